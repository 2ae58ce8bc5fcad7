// Bounds the Hessian of each smooth part on the box, and carries the two constants through the outer operations.
#include <Eigen/Eigenvalues>

#include "engine/calculus/models.h"
#include "engine/calculus/models/curvature.h"

namespace crease {
namespace {

using namespace models;
using Curved = Dual<Dual<Interval>>;

/// What has no error passes none on, however steep the function outside it is.
double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

double above(const Interval& a) { return a.partial || a.empty() ? infinity : std::max(a.hi, 0.0); }
double below(const Interval& a) { return above(-a); }
double sizeOf(const Interval& a) { return std::max(above(a), below(a)); }

ErrorBound worse(const ErrorBound& a, const ErrorBound& b) {
  return {std::max(a.over, b.over), std::max(a.under, b.under)};
}

Curved variable(const Interval& range, int axis) {
  return Curved::variable(Dual<Interval>::variable(range, axis), axis);
}

/// A tangent plane is too high by the most negative curvature, and too low by the most positive.
ErrorBound tangentError(const Curved& part) {
  Mat middle;
  Mat radius;
  for (int entry = 0; entry < middle.size(); ++entry) {
    const Interval& second = part.slope[entry / maxDimension].slope[entry % maxDimension];
    if (part.value.value.partial || std::isinf(sizeOf(second))) return {};
    middle(entry) = (second.lo + second.hi) / 2;
    radius(entry) = second.width() / 2;
  }
  const Vec bends = Eigen::SelfAdjointEigenSolver<Mat>(middle, Eigen::EigenvaluesOnly).eigenvalues();
  const double doubt = radius.rowwise().sum().maxCoeff();
  // Gershgorin's discs are better where the entries vary much and the matrix is nearly diagonal.
  const Vec others = (middle.cwiseAbs() + radius).rowwise().sum() - middle.diagonal().cwiseAbs();
  const double least = std::max(bends[0] - doubt, (middle.diagonal() - others).minCoeff());
  const double most = std::min(bends[2] + doubt, (middle.diagonal() + others).maxCoeff());
  const double noise = 16 * Rounded::unit * largest(bends);
  return {least < -noise ? -least : 0, most > noise ? most : 0};
}

class Derivation {
 public:
  Derivation(const Tape& tape, Rewriting rewriting, const Box& box)
      : tape_(tape),
        rewriting_(rewriting),
        box_(box),
        curvature_(curvatures(tape, true)),
        outer_(outerSlots(tape, {tape.size() - 1}, curvature_, rewriting)),
        slots_(tape.size()) {}

  ErrorBound run(int dimension, Budget& budget) {
    // Smaller cells make the intervals tighter.
    const int side = std::clamp(static_cast<int>(std::pow(8e3 / tape_.size(), 1.0 / dimension)), 1, 64);
    for (int cell = 0; cell < std::pow(side, dimension); ++cell) {
      const Vec corner = Eigen::Vector3i(cell % side, cell / side % side, cell / side / side).cast<double>();
      survey({box_.at(corner / side), box_.at((corner + Vec::Ones()) / side)});
      budget.spend(150.0 * tape_.size());
    }
    for (int slot = 0; slot < tape_.size(); ++slot) {
      if (outer_[slot] && !curvature_[slot].smooth) slots_[slot].error = passedOn(slot);
    }
    return slots_.back().error;
  }

 private:
  /// What is known of a slot over the whole box.
  struct Known {
    Interval range{infinity, -infinity};
    double lipschitz = 0;
    ErrorBound error{0, 0};
  };

  void survey(const Box& cell) {
    const auto side = [&](int axis) { return Interval(cell.lo[axis], cell.hi[axis]); };
    evaluate(tape_, differentiable<Interval>({side(0), side(1), side(2)}), {}, first_);
    second_.resize(tape_.size());
    for (int slot = 0; slot < tape_.size(); ++slot) {
      const Node& node = tape_[slot];
      if (curvature_[slot].smooth) {
        second_[slot] = node.op == Op::Constant ? Curved(node.constant.value)
                        : node.op == Op::Input  ? variable(side(node.index), node.index)
                                                : operate(node, second_[node.a], second_[node.b]);
      }
      if (!outer_[slot]) continue;
      Known& known = slots_[slot];
      const auto& [value, slope] = first_[slot];
      known.range = {std::min(known.range.lo, value.lo), std::max(known.range.hi, value.hi),
                     known.range.partial || value.partial};
      known.lipschitz = std::max(known.lipschitz, Vec(sizeOf(slope[0]), sizeOf(slope[1]), sizeOf(slope[2])).norm());
      if (curvature_[slot].smooth && node.a >= 0) known.error = worse(known.error, tangentError(second_[slot]));
    }
  }

  [[gnu::noinline]] static Curved operate(const Node& node, const Curved& a, const Curved& b) {
    return compute(node.op, a, b, node.constant.value);
  }

  [[nodiscard]] ErrorBound passedOn(int slot) const {
    const Node& node = tape_[slot];
    const auto eitherWay = [&](int at) { return std::max(slots_[at].error.over, slots_[at].error.under); };
    const std::vector<int> arguments = argumentsOf(tape_, slot, rewriting_);
    if (node.op == Op::Max || node.op == Op::Min) return worse(slots_[node.a].error, slots_[node.b].error);
    double size = 0;
    if (node.op == Op::Abs) {
      size = eitherWay(node.a);
    } else if (node.op == Op::Norm) {
      for (const int term : arguments) size += std::pow(eitherWay(term), node.constant.value);
      size = std::pow(size, 1 / node.constant.value);
    } else if (rewriting_ == Rewriting::Inner && asHuber(tape_, slot)) {
      size = times(tape_[arguments[1]].constant.value, eitherWay(arguments[0]));
    } else {
      return throughSmooth(node, arguments);
    }
    return {size, size};
  }

  /// The mean value theorem passes on the operands' errors, and an operation that is linearized adds its own.
  [[nodiscard]] ErrorBound throughSmooth(const Node& node, const std::vector<int>& arguments) const {
    const Curved local = operate(node, operand(node.a, 0), operand(node.b, 1));
    ErrorBound total{0, 0};
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Known& part = slots_[arguments[i]];
      const Interval& slope = local.slope[i].value;
      total.over += times(above(slope), part.error.over) + times(below(slope), part.error.under);
      total.under += times(above(slope), part.error.under) + times(below(slope), part.error.over);
      for (size_t j = 0; j < arguments.size() && rewriting_ == Rewriting::All; ++j) {
        const Interval& bend = local.slope[i].slope[j];
        const double reach = times(part.lipschitz, slots_[arguments[j]].lipschitz);
        total.over += times(i == j ? below(bend) : sizeOf(bend), reach);
        total.under += times(i == j ? above(bend) : sizeOf(bend), reach);
      }
    }
    return total;
  }

  /// The values that an operation sees. One that is kept also sees those of its operand's model.
  [[nodiscard]] Curved operand(int slot, int axis) const {
    if (tape_[slot].op == Op::Constant) return Curved(tape_[slot].constant.value);
    Interval range = slots_[slot].range;
    if (rewriting_ == Rewriting::Inner) {
      const double reach = box_.size().squaredNorm() / 2;
      range = range + Interval(-slots_[slot].error.under * reach, slots_[slot].error.over * reach);
      if (curvature_[slot].nonnegative) range.lo = std::max(range.lo, 0.0);
    }
    return variable(range, axis);
  }

  const Tape& tape_;
  Rewriting rewriting_;
  Box box_;
  std::vector<Curvature> curvature_;
  std::vector<bool> outer_;
  std::vector<Known> slots_;
  std::vector<Dual<Interval>> first_;
  std::vector<Curved> second_;
};

}  // namespace

ErrorBound errorBound(const Problem& problem, ModelKind kind, const Box& box, Budget& budget) {
  if (kind == ModelKind::Exact) return {0, 0};
  const Part& part = kind == ModelKind::Linear ? problem.whole : problem.loss;
  if (!problem.graph || part.node < 0) return {};
  const Tape tape(*problem.graph, part.node);
  if (std::ranges::any_of(tape.seams(), &Seam::mayJump)) return {};
  if (kind == ModelKind::Piecewise) return Derivation(tape, Rewriting::All, box).run(problem.dimension, budget);

  const Curvature composite = curvatures(tape, true).back();
  if (!composite.convex) return {};
  ErrorBound bound = Derivation(tape, Rewriting::Inner, box).run(problem.dimension, budget);
  if (kind == ModelKind::ProxLinear) return bound;
  // A linear model supports the prox-linear one, which is convex. It misses a kink by a linear amount.
  if (spelledConvex(problem, part)) bound.over = 0;
  if (!composite.smooth) bound.under = infinity;
  return bound;
}

}  // namespace crease
