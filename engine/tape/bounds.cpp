// Each interval is written straight into its slot, field by field. Copying one whole just after its flag was set stalls
// the processor for longer than the arithmetic takes.
#include "engine/tape/bounds.h"

namespace crease {
namespace {

using Slot = Dual<Interval>;

inline void set(Interval& to, const Interval& from) {
  to.lo = from.lo;
  to.hi = from.hi;
  to.partial = from.partial;
}

[[gnu::always_inline]] inline Interval times(const Interval& a, const Interval& b) {
  const double p = a.lo * b.lo;
  const double q = a.lo * b.hi;
  const double r = a.hi * b.lo;
  const double s = a.hi * b.hi;
  Interval product(std::min(std::min(p, q), std::min(r, s)) + 0.0, std::max(std::max(p, q), std::max(r, s)) + 0.0,
                   a.partial || b.partial);
  if (std::isnan(p + q + r + s) || a.lo > a.hi || b.lo > b.hi) set(product, a * b);
  return product;
}

template <class Slope>
[[gnu::always_inline]] inline void fill(Slot& slot, const Interval& value, const Slope& slope) {
  set(slot.value, value);
  for (int axis = 0; axis < maxDimension; ++axis) set(slot.slope[axis], slope(axis));
}

/// Whether the slot is a constant, and the other is so plain that the constant's slopes of zero add nothing.
inline bool merelyScales(const Node& factor, const Slot& other) {
  return factor.op == Op::Constant && !other.value.partial && other.value.lo <= other.value.hi;
}

void computeInto(Slot& slot, const Node& node, const Slot& a, const Slot& b) {
  switch (node.op) {
    case Op::Add: return fill(slot, a.value + b.value, [&](int i) { return a.slope[i] + b.slope[i]; });
    case Op::Subtract: return fill(slot, a.value - b.value, [&](int i) { return a.slope[i] - b.slope[i]; });
    case Op::Negate: return fill(slot, -a.value, [&](int i) { return -a.slope[i]; });
    case Op::Multiply:
      return fill(slot, times(a.value, b.value),
                  [&](int i) { return times(a.value, b.slope[i]) + times(b.value, a.slope[i]); });
    case Op::Square: {
      const Interval twice = times(Interval(2), a.value);
      return fill(slot, square(a.value), [&](int i) { return times(twice, a.slope[i]); });
    }
    default: slot = compute(node.op, a, b, node.constant.value);
  }
}

}  // namespace

void boundSlots(const Tape& tape, const Box& box, const Branches& branches, std::vector<Slot>& slots) {
  const auto flat = [](int) { return Interval(); };
  slots.resize(tape.size());
  for (auto next = slots.begin(); const Node& node : tape.nodes()) {
    Slot& slot = *next++;
    const Branch branch = node.op < Op::Norm || branches.empty() ? freeBranch : branches[node.index];
    if (node.op == Op::Constant) {
      fill(slot, Interval(node.constant.value), flat);
    } else if (node.op == Op::Input) {
      fill(slot, {box.lo[node.index], box.hi[node.index]}, [&](int i) { return Interval(i == node.index ? 1 : 0); });
    } else if (branch == tipBranch && node.op <= Op::Abs) {
      fill(slot, Interval(), flat);
    } else if (node.op == Op::Multiply &&
               (merelyScales(tape[node.a], slots[node.b]) || merelyScales(tape[node.b], slots[node.a]))) {
      const bool first = tape[node.a].op == Op::Constant;
      const Interval& factor = slots[first ? node.a : node.b].value;
      const Slot& other = slots[first ? node.b : node.a];
      fill(slot, times(factor, other.value), [&](int i) { return times(factor, other.slope[i]); });
    } else if (!isSwitch(node.op)) {
      computeInto(slot, node, slots[node.a], slots[node.b]);
    } else if (branch == freeBranch) {
      slot = choose(node.op, slots[node.test], slots[node.a], slots[node.b]);
    } else {
      const Slot& taken = slots[branch == positiveBranch ? node.a : node.b];
      fill(slot, taken.value, [&](int i) -> const Interval& { return taken.slope[i]; });
    }
  }
}

}  // namespace crease
