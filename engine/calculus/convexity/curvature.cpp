#include "engine/calculus/convexity/curvature.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

// The second derivative of a piecewise smooth function is a Hessian plus a measure on the kinks. The measure goes
// through a formula as a first derivative does, so its sign can be followed like an interval slope.
namespace crease::convexity {
namespace {

using Slope = Dual<Interval>;
using Bend = Dual<Slope>;

constexpr size_t mostFrozen = 3;

Interval either(const Interval& a, const Interval& b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi), a.partial || b.partial || a.empty() || b.empty()};
}

template <class T>
Dual<T> either(const Dual<T>& a, const Dual<T>& b) {
  return {either(a.value, b.value),
          {either(a.slope[0], b.slope[0]), either(a.slope[1], b.slope[1]), either(a.slope[2], b.slope[2])}};
}

Interval clipped(Interval a, const Interval& range) {
  a.lo = std::fmax(a.lo, range.lo);
  a.hi = std::fmin(a.hi, range.hi);
  return a;
}

/// A norm is the largest of the sums Σ wᵢuᵢ with w in the dual ball. So it bends like the sum with the best weights,
/// and beyond that only upwards, as a convex kink does. This is the range of one term's weight.
Interval weightOf(const Node& cone, const Interval& term, const Interval& length) {
  const Interval signs(term.lo < 0 ? -1 : 0, term.hi > 0 ? 1 : 0);
  return cone.constant.value == 2 && length.lo > 0 ? clipped(term / length, signs) : signs;
}

bool kinksAreConvex(const Tape& tape, const Enclosure& enclosure) {
  // Each slot's value, and in its first slope the sign of its kinks.
  std::vector<Slope> slots(tape.size());
  for (int at = 0; at < tape.size(); ++at) {
    const Node& node = tape[at];
    Interval sign;
    if (node.op == Op::Norm) {
      sign = {0, 1};
      for (const Seam& term : tape.seamsOf(at)) {
        const Slope& part = slots[term.function];
        sign = sign + weightOf(node, part.value, enclosure.functions[at].value) * part.slope[0];
      }
    } else if (isSwitch(node.op)) {
      const Branch side = enclosure.decided[node.index];
      const Interval own(node.op >= Op::Min ? -1 : 0, node.op == Op::Min ? 0 : 1);
      sign = side == freeBranch ? either(slots[node.a].slope[0], slots[node.b].slope[0]) + own
                                : slots[side == positiveBranch ? node.a : node.b].slope[0];
    } else if (node.a >= 0) {
      sign = compute(node.op, slots[node.a], slots[node.b], node.constant.value).slope[0];
    }
    slots[at] = {enclosure.functions[at].value, {sign, Interval(), Interval()}};
  }
  return slots.back().slope[0].lo >= 0;
}

/// The derivatives of the pieces with these branches, without what cones add upwards. Nothing if they
/// have no region in the box.
std::optional<Bend> bendOf(const Tape& tape, const Box& box, const Enclosure& enclosure, const Branches& branches) {
  const auto side = [&](int axis) { return Interval(box.lo[axis], box.hi[axis]); };
  const std::array inputs = differentiable(differentiable<Interval>({side(0), side(1), side(2)}));
  std::vector<Bend> slots(tape.size());
  for (int at = 0; at < tape.size(); ++at) {
    const Node& node = tape[at];
    const Interval& value = enclosure.functions[at].value;
    Bend& slot = slots[at];
    if (node.a < 0) {
      slot = node.op == Op::Input ? inputs.at(node.index) : Bend(node.constant.value);
    } else if (node.op == Op::Norm) {
      for (const Seam& term : tape.seamsOf(at)) {
        Bend weight;
        weight.value.value = weightOf(node, enclosure.functions[term.function].value, value);
        slot = slot + weight * slots[term.function];
      }
    } else if (isSwitch(node.op)) {
      const Branch branch = branches[node.index];
      slot = branch == freeBranch ? either(slots[node.a], slots[node.b])
                                  : slots[branch == positiveBranch ? node.a : node.b];
    } else {
      slot = compute(node.op, slots[node.a], slots[node.b], node.constant.value);
    }
    // A piece counts only in its own region, where it has the function's values.
    slot.value.value = node.op == Op::Norm ? value : clipped(slot.value.value, value);
    if (slot.value.value.lo > slot.value.value.hi) return {};
  }
  return slots.back();
}

double rhoOf(const Bend& bend, int dimension) {
  Mat middle = Mat::Zero();
  Mat radius = Mat::Zero();
  for (int row = 0; row < dimension; ++row) {
    for (int column = 0; column < dimension; ++column) {
      const Interval& entry = bend.slope.at(row).slope.at(column);
      // More on the diagonal can only help.
      middle(row, column) = row == column ? entry.lo : (entry.lo + entry.hi) / 2;
      radius(row, column) = row == column ? 0 : entry.width() / 2;
    }
  }
  if (!middle.allFinite() || !radius.allFinite()) return infinity;
  const double spread = radius.rowwise().sum().maxCoeff();
  // The axes that are not variables must not supply the least eigenvalue.
  for (int axis = dimension; axis < maxDimension; ++axis) middle(axis, axis) = middle.cwiseAbs().maxCoeff();
  return std::max(0.0, spread - leastCurvature(middle).first);
}

}  // namespace

std::pair<double, Vec> leastCurvature(const Mat& hessian) {
  const Eigen::SelfAdjointEigenSolver<Mat> solver(hessian);
  const double least = solver.eigenvalues()[0];
  return {std::abs(least) <= 1e-11 * largest(solver.eigenvalues()) ? 0 : least, solver.eigenvectors().col(0)};
}

Limits limitsOn(const Tape& tape, const Box& box, const Enclosure& enclosure, int dimension) {
  if (enclosure.functions.back().value.partial) return {};
  std::vector<int> switches;
  std::ranges::copy_if(enclosure.open, std::back_inserter(switches),
                       [&](int seam) { return tape.seams()[seam].cone < 0; });
  if (switches.size() > mostFrozen) switches.clear();

  Limits limits{0, 0, kinksAreConvex(tape, enclosure)};
  Branches branches = enclosure.decided;
  for (size_t pattern = 0; pattern < size_t{1} << switches.size(); ++pattern) {
    for (size_t at = 0; at < switches.size(); ++at)
      branches[switches[at]] = (pattern >> at) % 2 == 0 ? negativeBranch : positiveBranch;
    const std::optional<Bend> bend = bendOf(tape, box, enclosure, branches);
    if (!bend) continue;
    const auto& [x, y, z] = bend->value.slope;
    limits.slope = std::max(limits.slope, std::fmin(std::hypot(x.magnitude(), y.magnitude(), z.magnitude()), infinity));
    limits.rho = std::max(limits.rho, rhoOf(*bend, dimension));
  }
  return limits;
}

}  // namespace crease::convexity
