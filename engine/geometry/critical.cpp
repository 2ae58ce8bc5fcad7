#include "engine/geometry/critical.h"

#include <algorithm>
#include <map>

#include "engine/calculus/continuation.h"
#include "engine/geometry/factors.h"
#include "engine/geometry/judge.h"
#include "engine/geometry/kinds.h"
#include "engine/geometry/plateaus.h"
#include "engine/geometry/root_search.h"
#include "engine/geometry/tracing.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// Curves and regions are sampled after so many halvings of each side, with one, two and three variables.
constexpr std::array resolutions{9, 7, 5};

/// Once the budget is spent, points are still given their kinds for this long. The rest are left out.
constexpr double graceOperations = 5e8;

using Verdict = Judge::Verdict;

/// Makes regions, curves and points of the roots that have one verdict, each taking in what lies on it.
class Gathering {
 public:
  Gathering(const Judge& judge, Verdict verdict, const std::vector<const Root*>& roots)
      : judge_(judge),
        verdict_(verdict),
        scale_{judge.box.size()},
        plateaus_(judge.arrangement, judge.box, resolutions.at(judge.arrangement.dimension() - 1), wide(roots)) {
    for (const Root* root : roots) {
      if (judge.budget.spent()) break;
      if (root->dimension == 1 && !root->equations->trivial() && !covered(root->site)) trace(*root);
    }
    for (const Root* root : roots) {
      if (root->dimension == 0 && !covered(root->site) && !endsCurve(*root)) points_.push_back(*root);
    }
    mergePoints();
  }

  CriticalSets sets() {
    CriticalSets sets{.regions = plateaus_.regions()};
    for (const Root& root : points_) {
      const Vec inside = root.site.point.cwiseMax(judge_.box.lo).cwiseMin(judge_.box.hi);
      sets.points.push_back({{inside, root.site.radius}, judge_.arrangement.valueAt(root.site).value});
    }
    for (const Curve& curve : curves_) sets.curves.push_back({curve.points, curve.value.value});
    Budget grace(graceOperations);
    for (size_t at = 0; at < sets.points.size() && verdict_ == Verdict::Clarke; ++at) {
      sets.points[at].kind = classify(points_[at], judge_.budget.spend(0) ? judge_.budget : grace);
      if (grace.spent()) sets.points.resize(at + 1);
    }
    return sets;
  }

  /// False if something looked like a curve and was none.
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  struct Curve {
    std::vector<Vec> points;
    Rounded value;
  };

  static std::vector<const Root*> wide(std::vector<const Root*> roots) {
    std::erase_if(roots, [](const Root* root) { return root->dimension < 2 && !root->equations->trivial(); });
    return roots;
  }

  bool onCurve(const Vec& point, const Rounded& value) {
    return std::ranges::any_of(curves_, [&](const Curve& curve) {
      if (!sameValue(curve.value, value)) return false;
      judge_.budget.spend(10.0 * static_cast<double>(curve.points.size()));
      return liesOn(curve.points, point, scale_);
    });
  }

  bool covered(const Site& site) {
    const Rounded value = judge_.arrangement.valueAt(site);
    return plateaus_.absorb(site.point, value) || onCurve(site.point, value);
  }

  /// Rounding may part a curve from a multiple root at its end.
  [[nodiscard]] bool endsCurve(const Root& root) const {
    const auto near = [&](const Vec& end) { return scale_.distance(end, root.site.point) < blurOf(root) + 1e-5; };
    const Rounded value = judge_.arrangement.valueAt(root.site);
    return std::ranges::any_of(curves_, [&](const Curve& curve) {
      return (blurOf(root) > 0 || sameValue(curve.value, value)) &&
             (near(curve.points.front()) || near(curve.points.back()));
    });
  }

  void trace(const Root& root) {
    const Rounded value = judge_.arrangement.valueAt(root.site);
    const std::vector<Vec> points =
        traceCurve(root.site.point, root.tangents.front(), 2 * root.extent, scale_, [&](const Vec& guess) {
          const std::optional<Site> site =
              judge_.budget.spent() ? std::nullopt : root.equations->nearest(guess, judge_.budget);
          const bool goesOn = site && judge_(*site) == verdict_ && !plateaus_.absorb(site->point, value);
          return goesOn ? std::optional<Vec>((site->point.array().abs() <= site->radius.array()).select(0, site->point))
                        : std::nullopt;
        });
    if (isLong(points) && !isLevel(root, points, value)) {
      complete_ = false;
      return;
    }
    if (isLong(points)) return addNewParts(points, value);
    points_.push_back(root);
    points_.back().extent = 1e-7;
  }

  /// Roots that are merely dense, as those of sin(1/x) are, can be traced too. But they are simple, or f differs at
  /// them.
  [[nodiscard]] bool isLevel(const Root& root, const std::vector<Vec>& points, const Rounded& value) const {
    constexpr size_t samples = 16;
    size_t faults = 0;
    for (size_t sample = 0; sample < samples; ++sample) {
      const double place = (static_cast<double>(sample) + 0.37) / samples * static_cast<double>(points.size() - 1);
      const auto at = static_cast<size_t>(place);
      const Vec between = points[at] + (place - std::floor(place)) * (points[at + 1] - points[at]);
      const std::optional<Site> site = root.equations->nearest(between, judge_.budget);
      if (site &&
          (!sameValue(judge_.arrangement.valueAt(*site), value) || isSimple(*root.equations, *site, judge_.budget)))
        ++faults;
    }
    return faults < samples / 4;
  }

  [[nodiscard]] bool isLong(const std::vector<Vec>& points) const {
    return scale_.relative(Box::around(points).size()).norm() > 1e-7;
  }

  /// A trace may have run on along a curve that it touches.
  void addNewParts(const std::vector<Vec>& points, const Rounded& value) {
    std::vector<std::vector<Vec>> parts{{points.front()}};
    bool behind = onCurve(points.front(), value);
    for (const Vec& point : std::span(points).subspan(1)) {
      if (judge_.budget.spent() && !curves_.empty()) return;
      const bool known = onCurve(point, value);
      if (std::exchange(behind, known) && known && scale_.distance(parts.back().back(), point) > 1e-3)
        parts.emplace_back();
      parts.back().push_back(point);
    }
    for (std::vector<Vec>& part : parts) {
      const bool repeats = std::ranges::all_of(part, [&](const Vec& point) { return onCurve(point, value); });
      if (isLong(part) && !repeats) addCurve({std::move(part), value});
    }
  }

  /// Curves that end at one point become one.
  void addCurve(Curve curve) {
    std::vector<Vec>& own = curve.points;
    const auto meet = [&](const Vec& a, const Vec& b) { return scale_.distance(a, b) < 1e-7; };
    for (Curve& other : curves_) {
      if (sameValue(other.value, curve.value)) closeCusps(own, other.points, scale_);
    }
    for (int end = 0; end < 2 && !meet(own.front(), own.back()); ++end) {
      std::ranges::reverse(own);
      const auto next = std::ranges::find_if(curves_, [&](const Curve& other) {
        const std::vector<Vec>& points = other.points;
        return !meet(points.front(), points.back()) &&
               (meet(points.front(), own.back()) || meet(points.back(), own.back()));
      });
      if (next == curves_.end()) continue;
      if (!meet(next->points.front(), own.back())) std::ranges::reverse(next->points);
      own.insert(own.end(), next->points.begin() + 1, next->points.end());
      curves_.erase(next);
    }
    closeCusps(own, own, scale_);
    if (meet(own.front(), own.back())) own.back() = own.front();
    curves_.push_back(std::move(curve));
  }

  [[nodiscard]] static double blurOf(const Root& root) {
    return root.simple || root.exact ? 0 : 4 * root.extent + 1e-11;
  }

  /// Whether rounding alone tells a multiple root from another.
  [[nodiscard]] bool blursInto(const Root& root, const Root& other) const {
    return !root.simple && !judge_.budget.spent() && scale_.distance(root.site.point, other.site.point) < 1e-2 &&
           joined(*root.equations, root.site.point, other.site.point, judge_.budget);
  }

  /// A point is found once for each stratum that it borders. The sharpest finding is kept.
  void mergePoints() {
    std::ranges::stable_sort(points_, {},
                             [](const Root& root) { return std::pair(blurOf(root), -root.equations->codimension()); });
    std::multimap<double, size_t> byPlace;
    const auto place = [&](const Root& root) { return scale_.relative(root.site.point).dot(askew(0, 3)); };
    for (Root& root : std::exchange(points_, {})) {
      const Vec leeway = 2 * root.site.radius + (blurOf(root) + 1e-14) * scale_.sides;
      const double window = root.simple ? scale_.relative(leeway).sum() + 1e-9 : 1e-2;
      const auto same = [&](const auto& entry) {
        judge_.budget.spend(30);
        const Site& other = points_[entry.second].site;
        return ((other.point - root.site.point).array().abs() <= (leeway + 2 * other.radius).array()).all() ||
               blursInto(root, points_[entry.second]);
      };
      if (std::any_of(byPlace.lower_bound(place(root) - window), byPlace.upper_bound(place(root) + window), same))
        continue;
      if (root.dimension > 0 && covered(root.site)) continue;
      byPlace.emplace(place(root), points_.size());
      points_.push_back(std::move(root));
    }
    std::ranges::sort(points_, {}, [&](const Root& root) {
      const Vec digits = (1e10 * scale_.relative(root.site.point)).array().round();
      return std::array{digits[0], digits[1], digits[2]};
    });
  }

  CriticalKind classify(const Root& root, Budget& budget) {
    double room = 1;
    // The points are in order along x.
    for (const int way : {-1, 1}) {
      for (auto at = &root - points_.data() + way; at >= 0 && at < std::ssize(points_); at += way) {
        const Vec offset = scale_.relative(points_[at].site.point - root.site.point);
        if (std::abs(offset.x()) > room) break;
        room = std::min(room, offset.norm());
      }
    }
    for (const Curve& curve : curves_) {
      for (const Vec& point : curve.points) room = std::min(room, scale_.distance(point, root.site.point));
    }
    try {
      return kindOf(judge_.arrangement, root.site, scale_, blurOf(root) > 0 ? blurOf(root) + 1e-8 : 0, room, budget);
    } catch (const DomainError&) {
      return CriticalKind::Other;
    }
  }

  const Judge& judge_;
  Verdict verdict_;
  Scale scale_;
  Plateaus plateaus_;
  std::vector<Curve> curves_;
  std::vector<Root> points_;
  bool complete_ = true;
};

/// Along a curve where a boundary has no gradient the equations hold throughout, and so single out no point.
bool followsSingularCurve(const Arrangement& arrangement, const std::vector<const Root*>& roots) {
  const std::vector<Constraint> sheets = sheetsOf(arrangement.problem());
  const auto singular = [&](const Root* root) {
    if (root->dimension == 0 || !arrangement.allows(root->site)) return false;
    return std::ranges::any_of(sheets, [&](const Constraint& sheet) {
      try {
        return excessOf(sheet, root->site) == 0 && !normalCone({&sheet, 1}, root->site).qualified;
      } catch (const DomainError&) {
        return false;
      }
    });
  };
  return !sheets.empty() && std::ranges::any_of(roots, singular);
}

}  // namespace

Critical findCritical(const Problem& problem, const Box& box, Budget& budget) {
  const Arrangement arrangement(continuedBeyondX(problem));
  Roots roots = findRoots(Arrangement(withFactorSeams(arrangement.problem())), box,
                          resolutions.at(problem.dimension - 1), budget);
  // What a search found before its budget ran out is still checked, within a share of the work that it did.
  Budget reserve(roots.boxes * (30 * arrangement.objective().cost() + 1000));
  const Judge judge{arrangement, box, budget.spent() ? reserve : budget};
  std::ranges::stable_sort(roots.found, {}, &Root::dimension);
  std::map<Verdict, std::vector<const Root*>> judged;
  for (Root& root : roots.found) {
    budget.spend(0);
    if (judge.budget.spent()) break;
    if (root.dimension == 0) tidy(root);
    judged[judge(root.site)].push_back(&root);
  }
  Gathering clarke(judge, Verdict::Clarke, judged[Verdict::Clarke]);
  Critical critical{clarke.sets()};
  critical.spurious = Gathering(judge, Verdict::Formal, judged[Verdict::Formal]).sets();
  critical.complete = roots.complete && !judge.budget.spent() && clarke.complete() &&
                      !followsSingularCurve(arrangement, judged[Verdict::No]);
  return critical;
}

}  // namespace crease
