#include "engine/calculus/models/curvature.h"

#include <algorithm>

namespace crease::models {
namespace {

constexpr Curvature affine{.convex = true, .concave = true, .polyhedral = true};

bool isConstant(const Tape& tape, int slot) { return tape[slot].op == Op::Constant; }

Curvature scaled(const Curvature& a, double factor) {
  return factor >= 0 ? a : Curvature{.convex = a.concave, .concave = a.convex, .polyhedral = a.polyhedral};
}

Curvature sum(const Curvature& a, const Curvature& b) {
  return {.convex = a.convex && b.convex,
          .concave = a.concave && b.concave,
          .nonnegative = a.nonnegative && b.nonnegative,
          .polyhedral = a.polyhedral && b.polyhedral};
}

/// Whether a convex function of it that grows away from zero, such as its square, is convex.
bool suitsEven(const Curvature& a) { return a.affine() || (a.convex && a.nonnegative); }

Curvature positive(bool convex) { return {.convex = convex, .nonnegative = true}; }

bool isPowerOf(const Tape& tape, int slot, int base) {
  while (slot != base) {
    const Node& node = tape[slot];
    if (node.op != Op::Square && (node.op != Op::Multiply || node.a != base)) return false;
    slot = node.b;
  }
  return true;
}

Curvature product(const Tape& tape, int slot, const std::vector<Curvature>& known) {
  const Node& node = tape[slot];
  if (isConstant(tape, node.a)) return scaled(known[node.b], tape[node.a].constant.value);
  if (isConstant(tape, node.b)) return scaled(known[node.a], tape[node.b].constant.value);
  if (const auto huber = asHuber(tape, slot)) return positive(suitsEven(known[huber->argument]));
  const Curvature& base = known[node.a];
  return isPowerOf(tape, node.b, node.a) && base.nonnegative ? positive(base.convex) : Curvature{};
}

Curvature composed(const Tape& tape, int slot, const std::vector<Curvature>& known) {
  const Node& node = tape[slot];
  const Curvature& a = known[node.a];
  const Curvature& b = known[node.b];
  Curvature both = sum(a, b);
  switch (node.op) {
    case Op::Add: return both;
    case Op::Subtract: return sum(a, scaled(b, -1));
    case Op::Negate: return scaled(a, -1);
    case Op::Multiply: return product(tape, slot, known);
    case Op::Divide: return isConstant(tape, node.b) ? scaled(a, tape[node.b].constant.value) : Curvature{};
    case Op::Raise: return positive(isConstant(tape, node.a) && tape[node.a].constant.value >= 1 && b.convex);
    case Op::Square:
    case Op::Cosh: return positive(suitsEven(a));
    case Op::Power: return positive(node.constant.value >= 1 && a.convex && a.nonnegative);
    case Op::Exp:
    case Op::Softplus: return positive(a.convex);
    case Op::Norm:
      return positive(
          std::ranges::all_of(tape.seamsOf(slot), [&](const Seam& term) { return suitsEven(known[term.function]); }));
    case Op::Abs: return {.convex = suitsEven(a), .nonnegative = true, .polyhedral = a.affine()};
    case Op::Max:
      both.concave = false;
      both.nonnegative = a.nonnegative || b.nonnegative;
      return both;
    case Op::Min: both.convex = false; return both;
    default: return {};
  }
}

std::string faultOf(Op op) {
  switch (op) {
    case Op::Add:
    case Op::Subtract: return "it has a concave part: a min, or a negative multiple of abs, max or norm";
    case Op::Multiply:
    case Op::Divide: return "a nonsmooth term is multiplied or divided by something that varies";
    case Op::If: return "an 'if' may hide any kind of kink, so write it with max or abs";
    case Op::Norm:
    case Op::Abs:
    case Op::Max:
    case Op::Min: return "one kink lies inside another in a way that need not be convex";
    default: return "a nonsmooth term lies inside a function that is not convex and increasing there";
  }
}

}  // namespace

std::vector<Curvature> curvatures(const Tape& tape, bool linearized) {
  std::vector<Curvature> known(tape.size());
  for (int slot = 0; slot < tape.size(); ++slot) {
    const Node& node = tape[slot];
    const bool smooth = node.a < 0 || (node.op < Op::Norm && known[node.a].smooth && known[node.b].smooth);
    known[slot] = node.a < 0 || (smooth && linearized) ? affine : composed(tape, slot, known);
    known[slot].smooth = smooth;
    if (node.op == Op::Constant) known[slot].nonnegative = node.constant.value >= 0;
  }
  return known;
}

std::optional<Huber> asHuber(const Tape& tape, int slot) {
  // c (t − c/2), where c = min(max(t, −d), d).
  const Node& node = tape[slot];
  if (node.op != Op::Multiply || tape[node.a].op != Op::Min || tape[node.b].op != Op::Subtract) return {};
  const Node& clamp = tape[node.a];
  const Node& floor = tape[clamp.a];
  const Node& half = tape[tape[node.b].b];
  const auto is = [&](int at, double value) { return isConstant(tape, at) && tape[at].constant.value == value; };
  if (floor.op != Op::Max || floor.a != tape[node.b].a || half.op != Op::Multiply) return {};
  const double width = tape[clamp.b].constant.value;
  const bool halved = (half.a == node.a && is(half.b, 0.5)) || (half.b == node.a && is(half.a, 0.5));
  if (!halved || width < 0 || !is(clamp.b, width) || !is(floor.b, -width)) return {};
  return Huber{floor.a, clamp.b};
}

std::vector<int> argumentsOf(const Tape& tape, int slot, Rewriting rewriting) {
  const Node& node = tape[slot];
  if (const auto huber = asHuber(tape, slot); huber && rewriting != Rewriting::All)
    return {huber->argument, huber->width};
  if (node.op == Op::If) return {node.a, node.b, node.test};
  if (node.op == Op::Abs || (node.op != Op::Norm && node.op >= Op::Negate && !isSwitch(node.op))) return {node.a};
  if (node.op != Op::Norm) return {node.a, node.b};
  std::vector<int> terms;
  for (const Seam& term : tape.seamsOf(slot)) terms.push_back(term.function);
  return terms;
}

std::vector<bool> outerSlots(const Tape& tape, const std::vector<int>& results, const std::vector<Curvature>& curvature,
                             Rewriting rewriting) {
  std::vector<bool> outer(tape.size());
  for (const int slot : results) outer[slot] = true;
  for (int slot = tape.size() - 1; slot >= 0; --slot) {
    if (!outer[slot] || tape[slot].a < 0 || (curvature[slot].smooth && rewriting != Rewriting::None)) continue;
    for (const int argument : argumentsOf(tape, slot, rewriting)) outer[argument] = true;
  }
  return outer;
}

std::string whyNotComposite(const Tape& tape) {
  const std::vector<Curvature> curvature = curvatures(tape, true);
  if (curvature.back().convex) return {};
  const std::vector<bool> outer = outerSlots(tape, {tape.size() - 1}, curvature, Rewriting::Inner);
  for (int slot = 0; slot < tape.size(); ++slot) {
    if (outer[slot] && !curvature[slot].convex && !curvature[slot].concave) return faultOf(tape[slot].op);
  }
  return faultOf(Op::Subtract);
}

}  // namespace crease::models
