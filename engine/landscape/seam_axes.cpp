#include "engine/landscape/seam_axes.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/geometry/tracing.h"
#include "engine/landscape/seam_gauge.h"

namespace crease {
namespace {

constexpr int startsPerSide = 3;
constexpr int mostIterations = 25;
constexpr int mostSeams = 12;

/// One switch's test. Its derivatives are taken in sides of the box.
class Test {
 public:
  /// Only the axes in `movable` count.
  Test(const Objective& objective, int function, const Frame& frame, const Vec& movable, Budget& budget)
      : objective_(objective),
        function_(function),
        box_(frame.box),
        scale_{box_.size().cwiseProduct(movable)},
        budget_(budget),
        gauge_(objective, frame, box_.size() / 16) {}

  std::optional<Vec> axisNear(const Vec& guess) {
    const std::optional<Vec> point = settle(guess);
    if (!point) return {};
    const Bending bending = bendingAt(*point);
    return bending.isAxis() && matters(*point, bending.crosses()) ? point : std::nullopt;
  }

  void addAxes(SeamAxes& axes) {
    std::vector<std::vector<Vec>> found;
    for (int index = 0; index < startsPerSide * startsPerSide * startsPerSide; ++index) {
      const Eigen::Vector3i cell(index % startsPerSide, index / startsPerSide % startsPerSide,
                                 index / startsPerSide / startsPerSide);
      const std::optional<Vec> start = settle(box_.at((cell.cast<double>() + Vec(0.43, 0.61, 0.37)) / startsPerSide));
      if (!start || std::ranges::any_of(found, [&](const auto& curve) { return liesOn(curve, *start, scale_); }))
        continue;
      const Bending bending = bendingAt(*start);
      if (!bending.isAxis()) continue;
      found.push_back(traceCurve(*start, bending.directions.col(0), 0.01, scale_,
                                 [this](const Vec& guess) { return settle(guess); }));
      sortInto(axes, found.back());
    }
  }

 private:
  /// The Hessian's eigenvalues and eigenvectors, the least in size first.
  struct Bending {
    Vec values;
    Mat directions;

    /// The test bends in two directions, and not in the third.
    [[nodiscard]] bool isAxis() const {
      return std::abs(values[1]) >= 1e-4 * std::abs(values[2]) && std::abs(values[0]) <= 1e-4 * std::abs(values[1]);
    }
    [[nodiscard]] bool crosses() const { return (values[1] < 0) != (values[2] < 0); }
  };

  const Jet& jetAt(const Vec& point) {
    budget_.spend(3 * objective_.cost() + 60);
    objective_.evaluate(point, {}, jets_);
    return jets_[function_];
  }

  Vec gradientAt(const Vec& point) { return scale_.absolute(gradientOf(jetAt(point))); }

  Bending bendingAt(const Vec& point) {
    constexpr double step = 1e-5;
    Mat hessian;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec offset = step * scale_.absolute(Vec::Unit(axis));
      hessian.col(axis) = (gradientAt(point + offset) - gradientAt(point - offset)) / (2 * step);
    }
    const Eigen::SelfAdjointEigenSolver<Mat> solver(hessian);
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int at) { return std::fmin(std::abs(solver.eigenvalues()[at]), infinity); });
    return {solver.eigenvalues()(order), solver.eigenvectors()(Eigen::all, order)};
  }

  /// Newton's method on the gradient, across the direction in which the test bends least.
  std::optional<Vec> settle(Vec point) {
    for (int iteration = 0; iteration < mostIterations && !budget_.spent(); ++iteration) {
      const Bending bending = bendingAt(point);
      const double most = std::abs(bending.values[2]);
      const Vec gradient = gradientAt(point);
      if (!(most > 0) || !gradient.allFinite()) return {};
      if (gradient.norm() < 1e-9 * most) {
        const bool on = std::abs(jetAt(point).value) < 1e-12 * most && box_.contains(point);
        return on ? std::optional(point) : std::nullopt;
      }
      for (const int at : {1, 2}) {
        const Vec direction = bending.directions.col(at);
        if (std::abs(bending.values[at]) > 1e-9 * most)
          point -= scale_.absolute(direction * direction.dot(gradient) / bending.values[at]);
      }
    }
    return {};
  }

  /// Whether the switch is in force at the point, and for a crossing, whether the seam is a kink next to it.
  bool matters(const Vec& point, bool crossing) {
    budget_.spend(60 * objective_.cost());
    if (crossing) return gauge_.codimension(point + scale_.absolute(askew(0, 3)) / 50, std::array{function_}) == 1;
    Enclosure enclosure;
    objective_.enclose(Box{point, point}.grown(1e-6 * scale_.sides), {}, enclosure);
    return std::ranges::any_of(enclosure.open,
                               [&](int seam) { return objective_.seams()[seam].function == function_; });
  }

  void sortInto(SeamAxes& axes, const std::vector<Vec>& curve) {
    const Curves* last = nullptr;
    for (size_t at = 1; at < curve.size(); ++at) {
      const Vec middle = (curve[at - 1] + curve[at]) / 2;
      const bool crossing = bendingAt(middle).crosses();
      if (!matters(settle(middle).value_or(middle), crossing)) {
        last = nullptr;
        continue;
      }
      Curves& kind = crossing ? axes.crossings : axes.handles;
      if (std::exchange(last, &kind) != &kind) kind.lines.push_back({curve[at - 1]});
      kind.lines.back().push_back(curve[at]);
    }
  }

  const Objective& objective_;
  int function_;
  Box box_;
  Scale scale_;
  Budget& budget_;
  SeamGauge gauge_;
  std::vector<Jet> jets_;
};

}  // namespace

SeamAxes seamAxes(const Objective& objective, const Frame& frame, Budget& budget) {
  std::vector<int> functions;
  for (const Seam& seam : objective.seams()) {
    if (!seam.straight && seam.cone < 0 && std::ssize(functions) < mostSeams &&
        std::ranges::count(functions, seam.function) == 0)
      functions.push_back(seam.function);
  }
  SeamAxes axes;
  for (const int function : functions) Test(objective, function, frame, Vec::Ones(), budget).addAxes(axes);
  return axes;
}

std::optional<Vec> axisNear(const Objective& objective, int function, const Frame& frame, const Vec& point,
                            const Vec& movable) {
  Budget budget;
  return Test(objective, function, frame, movable, budget).axisNear(point);
}

}  // namespace crease
