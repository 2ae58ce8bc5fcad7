#include "engine/calculus/clarke.h"

#include <algorithm>
#include <set>

#include "engine/calculus/cells.h"
#include "engine/calculus/curved_cell.h"
#include "engine/calculus/tangent_walls.h"
#include "engine/convex/directions.h"
#include "engine/convex/farthest.h"
#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

constexpr double cellOperations = 1e8;
constexpr double deeperOperations = 3e7;
constexpr double curvedOperations = 4e7;
constexpr int deepestOrder = 48;

constexpr double curvedTolerance = 8e-4;

/// Directions that agree to nine digits.
class DirectionSet {
 public:
  bool insert(const Vec& direction) {
    const Vec digits = (direction.normalized() * 1e9).array().round() + 0.0;
    return seen_.insert({digits[0], digits[1], digits[2]}).second;
  }

 private:
  std::set<std::array<double, 3>> seen_;
};

/// Rounding grows with each order. Once it shows in the curve, kinks that agree so far cannot be told apart.
bool blurred(const Approach& approach) {
  double size = 0;
  for (int order = 1; order < approach.level(); ++order)
    size = std::max(size, largest(valuesOf(approach.terms[order])));
  return std::ranges::any_of(approach.terms.back(), [size](const Rounded& part) { return part.error > 1e-7 * size; });
}

class Explorer {
 public:
  Explorer(const Linearization& first, const std::vector<Rounded>& values, int dimension, bool hidden)
      : first_(std::make_shared<Linearization>(first)), values_(values), dimension_(dimension) {
    const Tape& tape = first.tape();
    for (const int slot : first.steps()) {
      if (!first.tied(slot)) continue;
      for (const Seam& seam : tape.seamsOf(slot)) degree_ = std::max(degree_, tape.degreeOf(seam.function));
    }
    goesDeeper_ = dimension > 1 && degree_ > 1 && hidden;
    if (goesDeeper_) findRamification();
  }

  Subdifferential run() {
    Budget budget(cellOperations);
    explore(first_, budget);
    Subdifferential set;
    const double tolerance = 4 * error_ + 1e-14 * size(gradients_);
    for (const CurvedCell& cell : curved_) {
      const std::vector<Vec> traced = cell.gradients();
      set.curved = set.curved || !affineBasis(traced, tolerance + 1e-12 * size(traced)).empty();
      gradients_.insert(gradients_.end(), traced.begin(), traced.end());
    }
    const double extent = Box::around(gradients_).size().maxCoeff();
    set.vertices = convexHull(gradients_, set.curved ? std::max(tolerance, 1e-9 * extent) : tolerance, set.curved);
    set.minNorm = set.curved ? curvedMinNorm(set.vertices, extent) : minNorm(set.vertices).point;
    if (largest(set.minNorm) <= 2 * error_) set.minNorm.setZero();
    set.exact = !set.curved && (complete_ || holdsEveryBranch(set.vertices, tolerance));
    return set;
  }

  LimitingGradients limits() {
    Budget budget(cellOperations);
    explore(first_, budget);
    LimitingGradients limits{.complete = complete_};
    const double tolerance = 4 * error_ + 1e-12 * size(gradients_);
    std::vector<Vec> points = flat_;
    for (const CurvedCell& cell : curved_) {
      const std::vector<Vec> traced = cell.gradients();
      if (affineBasis(traced, tolerance).empty()) {
        points.push_back(traced.front());
      } else {
        limits.traced.insert(limits.traced.end(), traced.begin(), traced.end());
      }
    }
    for (const Vec& point : points) {
      if (std::ranges::none_of(limits.points, [&](const Vec& known) { return largest(known - point) <= tolerance; }))
        limits.points.push_back(point);
    }
    return limits;
  }

 private:
  static double size(const std::vector<Vec>& points) {
    double result = 0;
    for (const Vec& point : points) result = std::max(result, largest(point));
    return result;
  }

  /// |x|^1.5 has a power series along x = t^2, though none along x = t.
  void findRamification() {
    const Tape& tape = first_->tape();
    for (int slot = 0; slot < tape.size(); ++slot) {
      if (tape[slot].op != Op::Power || values_[slot].value != 0) continue;
      for (int factor = 1; ramification_ * factor <= 10; ++factor) {
        const double order = tape[slot].constant.value * ramification_ * factor;
        if (std::abs(order - std::round(order)) > 1e-9) continue;
        ramification_ *= factor;
        break;
      }
    }
  }

  void explore(const std::shared_ptr<Linearization>& level, Budget& budget) {
    std::vector<std::vector<Vec>> curved;
    std::vector<Ray> ties;
    DirectionSet seen;
    const bool finished =
        visitCells(*level, dimension_, budget, [&](const Corners& corners, const Ray& gradient, bool isCurved) {
          if (goesDeeper_) findTies(corners, level->approach().axis, seen, ties);
          if (!isOpen(corners)) return;
          if (isCurved) {
            curved.push_back(raysOf(corners, dimension_));
          } else {
            record(gradient);
            flat_.push_back(gradients_.back());
          }
        });
    complete_ = complete_ && finished && level->reliable();
    if (!finished) scatter(*level);
    for (std::vector<Vec>& rays : curved) {
      curved_.emplace_back(level, std::move(rays));
      complete_ =
          curved_.back().trace(dimension_ == 2 ? curvedTolerance / 4 : curvedTolerance, curvedBudget_) && complete_;
      record(level->gradient());
    }
    for (const Ray& tie : ties) deepen(level->approach(), tie);
  }

  void record(const Ray& gradient) {
    gradients_.push_back(valuesOf(gradient));
    for (const Rounded& part : gradient) error_ = std::max(error_, part.error);
  }

  /// With too many cells to list, directions spread over the sphere still give true gradients.
  void scatter(Linearization& level) {
    if (level.approach().level() > 1) return;
    for (const Vec& direction : spreadDirections(200, dimension_)) {
      level.follow(std::array<Ray, 1>{rayOf({direction})});
      record(level.gradient());
    }
  }

  /// Two kinks in one wall, or three through one ray, may have a piece between them.
  void findTies(const Corners& corners, int axis, DirectionSet& seen, std::vector<Ray>& ties) {
    for (size_t at = 0; at < corners.size(); ++at) {
      const Corner& corner = corners[at];
      const Corner& next = corners[(at + 1) % corners.size()];
      const auto usable = [&](const Ray& ray) {
        return axis < 0 ? !valuesOf(ray).head(dimension_).isZero(0) : ray[axis].value > 0;
      };
      const auto offer = [&](const Ray& ray) {
        if (usable(ray) && seen.insert(valuesOf(ray))) ties.push_back(ray);
      };
      const int alongWalls = std::max(corner.wallTies, corners[(at + corners.size() - 1) % corners.size()].wallTies);
      if (corner.ties >= 3 && corner.ties > alongWalls) offer(corner.ray);
      if (corner.wallTies < 2) continue;
      if (dimension_ == 3 && axis >= 0) {
        // A line of ties: one point stands for it.
        const Vec normal = valuesOf(corner.wall);
        const Ray& end = usable(corner.ray) ? corner.ray : next.ray;
        if (usable(end) && lines_.insert(normal) && lines_.insert(-normal)) offer(end);
        continue;
      }
      offer(corner.ray);
      offer(next.ray);
      if (dimension_ < 3 || !walls_.insert(valuesOf(corner.ray).normalized() + valuesOf(next.ray).normalized()))
        continue;
      tangentSurfaces_ = true;
      const bool affordable = deeperBudget_.spend(200.0 * first_->tape().size());
      const WallSurvey survey = affordable ? surveyWall(*first_, values_, corner, next) : WallSurvey{{}, false};
      complete_ = complete_ && survey.settled;
      std::ranges::for_each(survey.rays, offer);
    }
  }

  void deepen(Approach approach, Ray tie) {
    if (approach.axis < 0) {
      valuesOf(tie).cwiseAbs().maxCoeff(&approach.axis);
      approach.terms.resize(ramification_);
    } else {
      const Rounded scale = std::exchange(tie[approach.axis], Rounded());
      for (Rounded& part : tie) part = part / scale;
    }
    approach.terms.push_back(tie);
    const int lastLevel = std::min(ramification_ * std::max(10, 2 * degree_), deepestOrder);
    if (approach.level() > lastLevel || blurred(approach)) {
      complete_ = complete_ && ramification_ * degree_ <= deepestOrder;
      return;
    }
    if (!deeperBudget_.spend(first_->tape().size() * (10.0 + square(approach.level())))) {
      complete_ = false;
      return;
    }
    const auto level = std::make_shared<Linearization>(first_->tape(), values_, std::move(approach));
    const DirectionSet outerLines = std::exchange(lines_, {});
    const int mark = ++explored_;
    explore(level, deeperBudget_);
    lines_ = outerLines;
    // Surfaces that part only beyond their curvatures may part otherwise in directions that were not tried.
    const int order = level->approach().level();
    if (tangentSurfaces_ && explored_ == mark && order > 2 && order < lastLevel) complete_ = false;
  }

  /// Whether the hull holds the gradient of every choice of branches, so that nothing can be missing from it.
  bool holdsEveryBranch(const std::vector<Vec>& vertices, double tolerance) {
    bool holds = true;
    return first_->forEachBranching(10, [&] {
      holds = holds && distanceToHull(valuesOf(first_->gradient()), vertices) <= tolerance;
    }) && holds;
  }

  /// The minimum-norm element of the true set, not of the polytope that traces it.
  Vec curvedMinNorm(const std::vector<Vec>& vertices, double extent) {
    if (minNorm(vertices).point.isZero(0)) return Vec::Zero();
    const int regularity = first_->regularity();
    const auto support = [&](const Vec& direction) -> Vec {
      if (regularity != 0) {
        first_->follow(std::array<Ray, 1>{rayOf({regularity * direction})});
        return valuesOf(first_->gradient());
      }
      Vec best = farthestOf(vertices, direction);
      for (const CurvedCell& cell : curved_) {
        if (cell.reach(direction) < best.dot(direction) - 4 * curvedTolerance * extent * direction.norm()) continue;
        if (const Vec found = cell.support(direction); found.dot(direction) > best.dot(direction)) best = found;
      }
      return best;
    };
    const Vec point = minNorm(support).point;
    return (point.array().abs() < 1e-9 * extent).select(0, point);
  }

  std::shared_ptr<Linearization> first_;
  const std::vector<Rounded>& values_;
  int dimension_;
  int degree_ = 0;
  int ramification_ = 1;
  bool goesDeeper_ = false;
  Budget deeperBudget_{deeperOperations};
  Budget curvedBudget_{curvedOperations};

  std::vector<Vec> gradients_;
  std::vector<Vec> flat_;  ///< Those of the cells that are not curved.
  std::vector<CurvedCell> curved_;
  double error_ = 0;
  bool complete_ = true;
  bool tangentSurfaces_ = false;
  DirectionSet walls_;
  int explored_ = 0;
  DirectionSet lines_;
};

}  // namespace

Subdifferential clarkeSet(const Linearization& first, const std::vector<Rounded>& values, int dimension) {
  if (!first.steps().empty()) return Explorer(first, values, dimension, first.regularity() == 0).run();
  return {{valuesOf(first.gradient())}, valuesOf(first.gradient())};
}

LimitingGradients limitingGradients(const Linearization& first, const std::vector<Rounded>& values, int dimension,
                                    bool hidden) {
  if (!first.steps().empty()) return Explorer(first, values, dimension, hidden).limits();
  return {{valuesOf(first.gradient())}, {}};
}

}  // namespace crease
