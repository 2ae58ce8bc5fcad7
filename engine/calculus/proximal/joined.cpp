#include "engine/calculus/proximal/joined.h"

#include <algorithm>

namespace crease::proximal {

Joined::Joined(const Objective& objective, std::span<const Constraint> constraints) : objective_(objective) {
  if (constraints.empty()) {
    members_.push_back({&objective, nullptr, 0, -1});
    return;
  }
  int offset = 0;
  std::vector<double> values;
  const auto add = [&](const Objective& part, const Constraint* constraint) {
    part.evaluate(Vec(Vec::Zero()), {}, values);
    members_.push_back(
        {&part, constraint, static_cast<int>(seams_.size()), offset + static_cast<int>(values.size()) - 1});
    for (const Seam& seam : part.seams())
      seams_.push_back({seam.function + offset, seam.cone < 0 ? -1 : seam.cone + offset, seam.straight, seam.mayJump});
    if (constraint != nullptr) seams_.push_back({members_.back().result, -1, false});
    offset = members_.back().result + 1;
    cost_ += part.cost() + 5;
  };
  for (const Constraint& constraint : constraints) add(*constraint.function, &constraint);
  add(objective, nullptr);
}

const Constraint* Joined::wallAt(int seam) const {
  for (size_t at = 1; at < members_.size(); ++at) {
    if (members_[at].firstSeam == seam + 1) return members_[at - 1].constraint;
  }
  return nullptr;
}

std::vector<int> Joined::equations() const {
  std::vector<int> functions;
  for (const Member& wall : walls()) {
    if (wall.constraint->equality) functions.push_back(wall.result);
  }
  return functions;
}

bool Joined::feasible(const std::vector<Rounded>& functions) const {
  return std::ranges::all_of(walls(), [&](const Member& wall) {
    return wall.constraint->equality ? functions[wall.result].value == 0 : functions[wall.result].value <= 0;
  });
}

bool Joined::outside(const Enclosure& enclosure) const {
  return std::ranges::any_of(walls(), [&](const Member& wall) {
    const Interval& excess = enclosure.functions[wall.result].value;
    return (excess.empty() && excess.partial) || excess.lo > 0 || (wall.constraint->equality && excess.hi < 0);
  });
}

bool Joined::inside(const Enclosure& enclosure) const {
  return std::ranges::all_of(walls(), [&](const Member& wall) {
    const Interval& excess = enclosure.functions[wall.result].value;
    return !excess.partial && excess.hi < 0;
  });
}

const Branches& Joined::branchesOf(const Member& member, const Branches& branches) const {
  branches_.clear();
  if (branches.empty()) return branches_;
  const auto first = branches.begin() + member.firstSeam;
  branches_.assign(first, first + std::ssize(member.objective->seams()));
  return branches_;
}

template <class Place, class Number>
void Joined::gather(const Place& place, const Branches& branches, std::vector<Number>& functions) const {
  auto& own = std::get<std::vector<Number>>(numbers_);
  functions.clear();
  for (const Member& member : members_) {
    member.objective->evaluate(place, branchesOf(member, branches), own);
    functions.insert(functions.end(), own.begin(), own.end());
  }
}

void Joined::evaluate(const Vec& point, const Branches& branches, std::vector<double>& functions) const {
  gather(point, branches, functions);
}

void Joined::evaluate(const Vec& point, const Branches& branches, std::vector<Jet>& functions) const {
  gather(point, branches, functions);
}

void Joined::evaluate(const Site& site, const Branches& branches, std::vector<Rounded>& functions) const {
  gather(site, branches, functions);
}

void Joined::enclose(const Box& box, const Branches& branches, Enclosure& enclosure) const {
  enclosure.functions.clear();
  enclosure.decided.clear();
  enclosure.open.clear();
  for (const Member& member : members_) {
    member.objective->enclose(box, branchesOf(member, branches), enclosure_);
    std::ranges::copy(enclosure_.functions, std::back_inserter(enclosure.functions));
    std::ranges::copy(enclosure_.decided, std::back_inserter(enclosure.decided));
    // The kinks of a constraint matter only where its wall may be.
    const bool matters = member.constraint == nullptr || enclosure_.functions.back().value.contains(0);
    for (size_t at = 0; matters && at < enclosure_.open.size(); ++at)
      enclosure.open.push_back(enclosure_.open[at] + member.firstSeam);
    if (member.constraint == nullptr) continue;
    if (matters) enclosure.open.push_back(static_cast<int>(enclosure.decided.size()));
    enclosure.decided.push_back(matters ? freeBranch : negativeBranch);
  }
}

Mat Joined::hessian(const Vec& point, const Branches& branches) const {
  return objective_.hessian(point, branchesOf(members_.back(), branches));
}

}  // namespace crease::proximal
