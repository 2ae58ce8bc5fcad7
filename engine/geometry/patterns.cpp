#include "engine/geometry/patterns.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/convex/directions.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

/// Seams with one cause are decided together.
int causeOf(const Seam& seam) { return seam.cone >= 0 ? -1 - seam.cone : seam.function; }

/// The open seams, by their causes.
std::vector<std::vector<int>> groupsOf(const Arrangement& arrangement, const Enclosure& enclosure) {
  std::map<int, std::vector<int>> byCause;
  for (const int index : enclosure.open) byCause[causeOf(arrangement.tape().seams()[index])].push_back(index);
  std::vector<std::vector<int>> groups;
  groups.reserve(byCause.size());
  for (auto& entry : byCause) groups.push_back(std::move(entry.second));
  return groups;
}

/// Adds each way to decide one group.
void extend(const Arrangement& arrangement, const std::vector<int>& group, const Pattern& pattern,
            std::vector<Pattern>& patterns) {
  const Constraint* constraint = arrangement.constraintAt(group.back());
  const bool cone = arrangement.tape().seams()[group.front()].cone >= 0;
  const auto add = [&](Branch branch) -> Pattern& {
    Pattern& next = patterns.emplace_back(pattern);
    for (const int seam : group) next.branches[seam] = branch;
    return next;
  };
  const bool equality = std::ranges::any_of(
      group, [&](int seam) { return arrangement.constraintAt(seam) && arrangement.constraintAt(seam)->equality; });
  if (equality || std::ssize(pattern.active) < arrangement.dimension()) {
    Pattern& on = add(cone ? tipBranch : negativeBranch);
    for (const int function : arrangement.functionsOf(group)) on.active.push_back(function);
  }
  if (cone) {
    add(freeBranch);
  } else if (!equality) {
    add(negativeBranch).borders.push_back(group.front());
    if (constraint == nullptr) add(positiveBranch).borders.push_back(group.front());
  }
}

bool excludesZero(const Interval& range, double slack) {
  slack += range.magnitude() < infinity ? 1e-13 * range.magnitude() : 0;
  return range.lo > slack || range.hi < -slack;
}

}  // namespace

bool rulesOut(const Arrangement& arrangement, const Box& box, const Enclosure& enclosure) {
  const Dual<Interval>& f = enclosure.functions[arrangement.valueSlot()];
  // Where f is undefined or overflows there is no set.
  if ((f.value.partial && f.value.empty()) || f.value.lo == infinity || f.value.hi == -infinity) return true;
  const std::vector<Seam>& seams = arrangement.tape().seams();
  std::vector<const Dual<Interval>*> walls;
  for (int seam = static_cast<int>(seams.size()) - 1; arrangement.constraintAt(seam) != nullptr; --seam) {
    const Dual<Interval>& excess = enclosure.functions[seams[seam].function];
    if (excess.value.contains(0)) {
      walls.push_back(&excess);
    } else if (arrangement.constraintAt(seam)->equality || !(excess.value.hi < 0)) {
      return true;
    }
  }
  if (walls.size() == 1) {
    // The gradient would have to be parallel to the wall's, or zero.
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      const Interval a = f.slope[axis] * walls[0]->slope[(axis + 1) % 3];
      const Interval b = f.slope[(axis + 1) % 3] * walls[0]->slope[axis];
      return excludesZero(a - b, 1e-9 * (a.magnitude() + b.magnitude())) &&
             (excludesZero(f.slope[axis], 0) || excludesZero(f.slope[(axis + 1) % 3], 0));
    });
  }
  if (!walls.empty() || std::ranges::none_of(f.slope, [](const Interval& slope) { return excludesZero(slope, 0); }))
    return false;
  // Intervals are not rounded outwards, and the slope of 0.1x + 0.2x − 0.3x is not quite zero.
  thread_local std::vector<Dual<Rounded>> slots;
  const Vec centre = box.centre();
  evaluate(arrangement.tape(), differentiable<Rounded>({Rounded(centre[0]), Rounded(centre[1]), Rounded(centre[2])}),
           {}, slots);
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    const double error = slots[arrangement.valueSlot()].slope[axis].error;
    return excludesZero(f.slope[axis], error < infinity ? 16 * error : 0);
  });
}

int choicesIn(const Arrangement& arrangement, const Enclosure& enclosure) {
  std::vector<int> causes = enclosure.open;
  for (int& seam : causes) seam = causeOf(arrangement.tape().seams()[seam]);
  std::ranges::sort(causes);
  return static_cast<int>(std::ranges::unique(causes).begin() - causes.begin());
}

std::vector<Pattern> everyPattern(const Arrangement& arrangement, const Enclosure& enclosure) {
  std::vector<Pattern> patterns(1);
  for (const Seam& seam : arrangement.tape().seams()) {
    const Branch side = enclosure.functions[seam.function].value.lo > 0 ? positiveBranch : negativeBranch;
    patterns.front().branches.push_back(seam.cone >= 0 ? freeBranch : side);
  }
  for (const std::vector<int>& group : groupsOf(arrangement, enclosure)) {
    for (const Pattern& pattern : std::exchange(patterns, {})) extend(arrangement, group, pattern, patterns);
  }
  return patterns;
}

std::vector<Pattern> patternsAround(const Arrangement& arrangement, const Site& junction, const Box& box,
                                    const Enclosure& enclosure, Budget& budget) {
  const std::vector<int> functions = arrangement.functionsOf(enclosure.open);
  const int dimension = arrangement.dimension();
  std::set<Pattern> patterns{arrangement.patternAt(junction, functions)};
  const auto visit = [&](const Vec& start, const std::vector<int>& active) {
    budget.spend(150 * arrangement.objective().cost());
    const std::optional<Site> site = project(arrangement.objective(), start, active);
    if (!site) return;
    // All that pass through it are made active, so that kinks that coincide give one pattern.
    patterns.insert(
        arrangement.patternAt(*site, arrangement.functionsOf(arrangement.seamsThrough(*site)), enclosure.open));
  };
  const auto around = [&](int count) {
    std::vector<Vec> starts =
        dimension == 1 ? std::vector<Vec>{Vec::UnitX(), -Vec::UnitX()} : spreadDirections(count, dimension);
    for (Vec& start : starts) start = junction.point + start.cwiseProduct(box.size()) / 2;
    return starts;
  };
  for (const Vec& start : around(dimension == 3 ? 120 : 61)) visit(start, {});
  for (size_t first = 0; first < functions.size() && dimension > 1; ++first) {
    for (const Vec& start : around(dimension == 3 ? 16 : 5)) visit(start, {functions[first]});
    for (size_t second = 0; second < first && dimension == 3 && !budget.spent(); ++second) {
      for (const Vec& start : around(4)) visit(start, {functions[first], functions[second]});
    }
  }
  return {patterns.begin(), patterns.end()};
}

}  // namespace crease
