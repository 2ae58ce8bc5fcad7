#include "engine/geometry/pieces.h"

#include "engine/problem/projection.h"

namespace crease {

PieceNumbers::PieceNumbers(std::shared_ptr<const Arrangement> arrangement, Box box)
    : arrangement_(std::move(arrangement)), box_(std::move(box)) {}

int PieceNumbers::at(const Vec& point) {
  const Tape& tape = arrangement_->tape();
  arrangement_->objective().evaluate(point, {}, values_);
  if (!std::isfinite(values_.back())) return -1;
  Branches branches(tape.seams().size(), freeBranch);
  for (int seam = 0; seam < std::ssize(branches); ++seam) {
    const bool positive = values_[tape.seams()[seam].function] > 0;
    const Constraint* constraint = arrangement_->constraintAt(seam);
    if (constraint != nullptr && positive && !constraint->equality) return -1;
    if (tape.seams()[seam].cone < 0) branches[seam] = positive ? positiveBranch : negativeBranch;
  }
  const auto [entry, isNew] = known_.try_emplace(std::move(branches), 0);
  if (isNew) entry->second = numberOf(entry->first);
  return entry->second;
}

int PieceNumbers::numberOf(const Branches& branches) {
  std::vector<Rounded> values;
  const auto valueAt = [&](const Vec& fraction) {
    arrangement_->objective().evaluate(Site::at(box_.at(fraction)), branches, values);
    return values.back().value;
  };
  const double base = valueAt({0.819, 0.671, 0.549});
  std::pair print(static_cast<float>(base), static_cast<float>(valueAt({0.638, 0.942, 0.799}) - base));
  // A piece that does not reach so far stands alone.
  if (std::isnan(print.second)) print = {std::numeric_limits<float>::infinity(), static_cast<float>(known_.size())};
  return prints_.try_emplace(print, count()).first->second;
}

std::optional<KinkPoint> kinkBetween(const Objective& objective, const Vec& a, const Vec& b, const Vec& movable) {
  std::vector<double> first;
  std::vector<Jet> second;
  objective.evaluate(a, {}, first);
  objective.evaluate(b, {}, second);
  for (const Seam& seam : objective.seams()) {
    if (seam.cone >= 0 || (first[seam.function] > 0) == (second[seam.function].value > 0)) continue;
    const std::optional<Site> site = project(objective, (a + b) / 2, std::array{seam.function}, {}, movable);
    if (!site || (site->point - a).norm() > 2 * (b - a).norm()) continue;
    std::vector<Jet> jets;
    objective.evaluate(site->point, {}, jets);
    const Vec normal = gradientOf(jets[seam.function]).stableNormalized();
    try {
      const std::unique_ptr<Germ> germ = objective.germAt(*site);
      const Piece ahead = germ->toward({{normal}});
      const Piece behind = germ->toward({{-normal}});
      const double up = ahead.gradient.dot(normal);
      const double down = -behind.gradient.dot(normal);
      if (!(std::abs(up + down) > 4 * (ahead.error + behind.error))) continue;
      const bool holds = up >= 0 && down >= 0;
      return KinkPoint{site->point, normal,
                       holds                  ? Passage::Slides
                       : up <= 0 && down <= 0 ? Passage::Leaves
                                              : Passage::Crosses};
    } catch (const DomainError&) {
      return {};
    }
  }
  return {};
}

}  // namespace crease
