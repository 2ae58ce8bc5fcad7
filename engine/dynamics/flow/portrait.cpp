#include "engine/dynamics/flow/portrait.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "engine/dynamics/flow/regime.h"
#include "engine/dynamics/flow/solve.h"
#include "engine/problem/feasible.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

/// A point of a path, in units of the spacing.
struct Footprint {
  Vec at;
  Vec heading;
  size_t piece = 0;
  bool railed = false;  ///< It slides along a curve, which other paths can only join.
};

/// Where the paths so far have been.
class Ground {
 public:
  Ground(int dimension, double spacing) : side_(static_cast<int>(1 / spacing) + 1), dimension_(dimension) {
    cells_.resize(static_cast<size_t>(std::pow(side_ + 2, dimension)));
  }

  void add(const Footprint& print) { cells_[cellOf(print.at)].push_back(print); }

  /// Whether a footprint within `reach`, which is at most 1, passes the test.
  template <class Test>
  [[nodiscard]] bool any(const Vec& at, double reach, const Test& test) const {
    const auto near = [&](const Footprint& other) {
      return (other.at - at).squaredNorm() < square(reach) && test(other);
    };
    const int middle = cellOf(at);
    for (int code = 0; code < std::array{3, 9, 27}[dimension_ - 1]; ++code) {
      int cell = middle;
      for (int axis = 0, rest = code, stride = 1; axis < dimension_; ++axis, rest /= 3, stride *= side_ + 2)
        cell += (rest % 3 - 1) * stride;
      if (std::ranges::any_of(cells_[cell], near)) return true;
    }
    return false;
  }

  [[nodiscard]] bool crowds(const Footprint& print, double reach) const {
    return any(print.at, reach, [&](const Footprint& other) {
      const double agreement = other.heading.dot(print.heading);
      if (print.railed)
        return other.railed && agreement > 0.9 && (print.at - other.at).normalized().dot(print.heading) > 0.95;
      return !other.railed && agreement > 0 && (other.piece == print.piece || agreement > 0.98);
    });
  }

 private:
  [[nodiscard]] int cellOf(const Vec& at) const {
    int cell = 0;
    for (int axis = dimension_ - 1; axis >= 0; --axis)
      cell = cell * (side_ + 2) + 1 + static_cast<int>(std::clamp(at[axis], 0.0, side_ - 1.0));
    return cell;
  }

  int side_;
  int dimension_;
  std::vector<std::vector<Footprint>> cells_;
};

class Portraitist {
 public:
  Portraitist(const Problem& problem, const Box& box, double slope, double spacing, Budget& budget)
      : problem_(problem),
        box_(box),
        unit_((box.size().array() > 0).select(spacing * box.size(), 1)),
        stride_(std::min(spacing / 3, 1.0 / 64) * largest(box.size())),
        time_(1e3 * largest(box.size()) / slope),
        thin_(std::ranges::any_of(problem.constraints, &Constraint::equality)),
        ground_(problem.dimension, spacing),
        budget_(budget) {}

  /// The path through a seed, or nothing if there is no room for one.
  std::vector<Vec> pathThrough(const Vec& seed) {
    budget_.spend(4 * problem_.whole->cost() + 100);
    const std::optional<Site> site = onEqualities(seed);
    if (!site || !box_.contains(site->point) || brokenConstraint(problem_.constraints, *site) != nullptr) return {};
    const Footprint print = printAt(site->point, -slopeAt(site->point));
    if (print.heading.isZero(0) || !print.heading.allFinite()) return {};
    const auto rival = [&](const Footprint& other) { return thin_ || !other.railed || problem_.dimension == 1; };
    if (ground_.any(print.at, 0.6, rival) || ground_.crowds(print, 1)) return {};
    return follow(thin_ ? *site : Site::at(upstream(site->point)));
  }

 private:
  std::optional<Site> onEqualities(const Vec& seed) {
    std::optional<Site> site = Site::at(seed);
    for (int sweep = 0; thin_ && sweep < 20 && brokenConstraint(problem_.constraints, *site) != nullptr; ++sweep) {
      for (const Constraint& constraint : problem_.constraints) {
        if (!constraint.equality) continue;
        budget_.spend(40 * constraint.function->cost());
        constraint.function->evaluate(site->point, {}, jets_);
        site = project(*constraint.function, site->point, std::array{static_cast<int>(jets_.size()) - 1});
        if (!site || largest((site->point - seed).cwiseQuotient(unit_)) > 0.5) return {};
      }
    }
    return site;
  }

  Vec slopeAt(const Vec& point) {
    budget_.spend(4 * problem_.whole->cost());
    problem_.whole->evaluate(point, {}, jets_);
    return std::isfinite(jets_.back().value) ? gradientOf(jets_.back()).stableNormalized() : Vec(Vec::Zero());
  }

  Footprint printAt(const Vec& point, const Vec& move) {
    problem_.whole->evaluate(point, {}, values_);
    Footprint print{(point - box_.lo).cwiseQuotient(unit_), move.cwiseQuotient(unit_).stableNormalized()};
    for (const Seam& seam : problem_.whole->seams())
      boost::hash_combine(print.piece, seam.cone < 0 && values_[seam.function] > 0);
    return print;
  }

  /// Climbs roughly against the flow while there is room. Only the flow from where it ends is drawn.
  Vec upstream(Vec point) {
    double stride = stride_;
    for (int step = 0; step < 200 && stride > stride_ / 20; ++step) {
      const Vec first = slopeAt(point);
      const Vec next = point + stride * slopeAt(point + stride / 2 * first);
      const Vec last = slopeAt(next);
      const bool clear = last.dot(first) > 0.95 && next != point && box_.contains(next) &&
                         isFeasible(problem_.constraints, next) && !ground_.crowds(printAt(next, -last), 0.6);
      if (clear) point = next;
      if (!clear) stride /= 2;
    }
    return point;
  }

  std::vector<Vec> follow(const Site& start) {
    std::vector<Footprint> prints;
    Vec previous = start.point;
    FlowPlan plan{.tolerance = 1e-6, .fewestSteps = 1, .longestStep = stride_};
    plan.enough = [&](const Vec& point, const Regime& regime) {
      if (largest(point - previous) < stride_ / 8) return false;
      Footprint& print = prints.emplace_back(printAt(point, point - previous));
      previous = point;
      print.railed = std::ssize(regime.held()) == problem_.dimension - 1;
      if (!regime.held().empty()) print.piece = 0;
      return !box_.contains(point) || ground_.crowds(print, 0.45);
    };
    try {
      Trajectory flow = solveFlow(problem_, start, time_, plan, budget_);
      // A stub between two neighbours is clutter, but a short way into a kink is not.
      if (prints.size() < 4 && flow.events.empty()) return {};
      ground_.add(printAt(start.point, -slopeAt(start.point)));
      for (const Footprint& print : prints) ground_.add(print);
      return std::move(flow.points);
    } catch (const DomainError&) {
      return {};
    }
  }

  const Problem& problem_;
  Box box_;
  Vec unit_;
  double stride_;
  double time_;
  bool thin_;
  Ground ground_;
  Budget& budget_;
  std::vector<Jet> jets_;
  std::vector<double> values_;
};

}  // namespace

std::vector<std::vector<Vec>> phasePortrait(const Problem& problem, const Box& box, double slope, double spacing,
                                            Budget& budget) {
  Portraitist portraitist(problem, box, slope, spacing, budget);
  std::vector<std::vector<Vec>> paths;
  // A coarse lattice first, so that a preview that is cut short is even. Its offsets avoid lines of symmetry.
  for (const double perSpacing : {0.4, 2.5}) {
    const int side = static_cast<int>(std::ceil(perSpacing / spacing));
    for (int index = 0; index < std::pow(side, problem.dimension) && !budget.spent(); ++index) {
      const Vec place = Eigen::Vector3i(index % side, index / side % side, index / side / side).cast<double>();
      std::vector<Vec> path = portraitist.pathThrough(box.at((place + Vec(0.43, 0.61, 0.53)) / side));
      if (path.size() > 1) paths.push_back(std::move(path));
    }
  }
  return paths;
}

}  // namespace crease
