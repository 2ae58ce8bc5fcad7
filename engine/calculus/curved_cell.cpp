#include "engine/calculus/curved_cell.h"

#include <algorithm>
#include <deque>
#include <map>

#include "engine/convex/cone_search.h"

namespace crease {

CurvedCell::CurvedCell(std::shared_ptr<Linearization> linearization, std::vector<Vec> rays)
    : linearization_(std::move(linearization)), rays_(std::move(rays)), middle_(centroid(rays_).normalized()) {
  const Tape& tape = linearization_->tape();
  std::vector<bool> afterCone(tape.size());
  for (const int slot : linearization_->steps()) {
    const Node& node = tape[slot];
    afterCone[slot] = (node.op == Op::Norm && linearization_->tied(slot)) || afterCone[node.a] || afterCone[node.b];
    if (isSwitch(node.op) && linearization_->tied(slot) && afterCone[node.test]) tests_.push_back(node.test);
  }
}

CurvedCell::Sample CurvedCell::sample(const Vec& direction) const {
  linearization_->follow(std::array{rayOf({direction, 1e-15}), rayOf({middle_})});
  Sample result{direction, valuesOf(linearization_->gradient()), infinity};
  for (const int test : tests_) {
    const Vec normal = valuesOf(linearization_->normal(test));
    const double level = normal.dot(direction);
    result.clearance = std::fmin(result.clearance, std::abs(level) / (normal - level * direction).norm());
  }
  return result;
}

/// How much may be missed between two samples: the bulge of the gradient over its chord, or, where a kink may pass
/// between them, what the gradient can change over that angle.
double CurvedCell::flaw(const Sample& a, const Sample& b, const Sample& middle) const {
  const double angle = (a.direction - b.direction).norm();
  if (angle < 1e-12) return 0;
  const double bulge = (middle.gradient - nearestOnSegment(middle.gradient, a.gradient, b.gradient)).norm();
  const bool nearKink = std::min({a.clearance, b.clearance, middle.clearance}) < angle / 2;
  if (angle > 0.5) return infinity;
  // On an arc a kink is a point, and cheap to pin down: its gradients are corners of the set.
  return nearKink ? std::max(bulge, angle * extent_ * (rays_.size() == 2 ? 1e7 : 0.5)) : bulge;
}

bool CurvedCell::trace(double tolerance, Budget& budget) {
  const double cost = 4.0 * static_cast<double>(linearization_->steps().size());
  const auto add = [&](const Vec& direction) {
    samples_.push_back(sample(direction));
    extent_ = std::max(extent_, (samples_.back().gradient - samples_.front().gradient).norm());
    budget.spend(cost);
    return static_cast<int>(samples_.size()) - 1;
  };
  std::map<std::pair<int, int>, int> middles;
  const auto middleOf = [&](int a, int b) {
    const auto [entry, isNew] = middles.try_emplace(std::minmax(a, b), a);
    if (isNew && a != b) entry->second = add((samples_[a].direction + samples_[b].direction).normalized());
    return entry->second;
  };

  // A fan of triangles. An arc is a triangle with two corners the same.
  std::deque<std::array<int, 3>> open;
  for (const Vec& ray : rays_) add(ray);
  const int count = static_cast<int>(rays_.size());
  for (int at = 2; at < count; ++at) open.push_back({0, at - 1, at});
  if (count == 2) open.push_back({0, 1, 1});

  for (; !open.empty() && !budget.spent(); open.pop_front()) {
    const std::array<int, 3> corners = open.front();
    std::array<double, 3> flaws{};
    for (int edge = 0; edge < 3; ++edge) {
      const int middle = middleOf(corners[edge], corners[(edge + 1) % 3]);
      flaws[edge] = flaw(samples_[corners[edge]], samples_[corners[(edge + 1) % 3]], samples_[middle]);
    }
    const auto worst = std::ranges::max_element(flaws) - flaws.begin();
    if (flaws[worst] <= std::max(tolerance * extent_, 1e-13 * largest(samples_.front().gradient))) continue;
    const int a = corners[worst];
    const int b = corners[(worst + 1) % 3];
    const int middle = middleOf(a, b);
    open.push_back({a, middle, count == 2 ? middle : corners[(worst + 2) % 3]});
    open.push_back({middle, b, count == 2 ? b : corners[(worst + 2) % 3]});
  }
  return open.empty();
}

std::vector<Vec> CurvedCell::gradients() const {
  std::vector<Vec> result;
  result.reserve(samples_.size());
  for (const Sample& seen : samples_) result.push_back(seen.gradient);
  return result;
}

const CurvedCell::Sample& CurvedCell::farthest(const Vec& direction) const {
  return *std::ranges::max_element(samples_, {}, [&](const Sample& seen) { return seen.gradient.dot(direction); });
}

Vec CurvedCell::support(const Vec& direction) const {
  const auto score = [&](const Vec& approach) { return sample(approach).gradient.dot(direction); };
  return sample(climbInCone(rays_, farthest(direction).direction, score)).gradient;
}

}  // namespace crease
