#pragma once

#include <span>
#include <vector>

#include "engine/formula/graph.h"
#include "engine/tape/dual.h"
#include "engine/tape/seams.h"

namespace crease {

/// One function as a list of operations, each writing its own slot. The last slot is the result. It never changes, so
/// threads share it and bring their own slots.
class Tape {
 public:
  Tape(const Graph& graph, int output);

  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](int slot) const { return nodes_[slot]; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] Span placeOf(int slot) const { return places_[slot]; }
  /// In tape order, so a seam's function depends only on seams before it.
  [[nodiscard]] const std::vector<Seam>& seams() const { return seams_; }
  /// The seams of a switch (one) or a cone (its terms).
  [[nodiscard]] std::span<const Seam> seamsOf(int slot) const;
  /// The slot's degree as a piecewise polynomial. Any other operation counts as a cube.
  [[nodiscard]] int degreeOf(int slot) const { return degrees_[slot]; }

 private:
  std::vector<Node> nodes_;
  std::vector<Span> places_;
  std::vector<int> degrees_;
  std::vector<Seam> seams_;
};

/// How a tape's constant becomes a T.
template <class T>
struct Constant {
  static T from(Rounded constant) { return T(constant.value); }
};

template <>
struct Constant<Rounded> {
  static Rounded from(Rounded constant) { return constant; }
};

template <class T>
struct Constant<Dual<T>> {
  static Dual<T> from(Rounded constant) { return {Constant<T>::from(constant), Dual<T>().slope}; }
};

/// A switch at a single point.
template <class T>
T choose(Op /*unused*/, const T& test, const T& a, const T& b) {
  const double side = lead(test);
  return side > 0 ? a : side <= 0 ? b : T(undefined);
}

/// Fills `slots` for any kind of number, and returns the result. At its tip an abs is zero, and any other switch takes
/// its negative branch.
template <class T>
const T& evaluate(const Tape& tape, const std::array<T, maxDimension>& inputs, const Branches& branches,
                  std::vector<T>& slots) {
  slots.resize(tape.size());
  // Copies that no store can change stay in registers.
  T* const all = slots.data();
  const Branch* const frozen = branches.empty() ? nullptr : branches.data();
  T* slot = all;
  for (const Node& node : tape.nodes()) {
    const auto result = [&](Op op) __attribute__((always_inline)) {
      return compute(op, all[node.a], all[node.b], node.constant.value);
    };
    const auto branch = [&] { return frozen != nullptr ? frozen[node.index] : freeBranch; };
    // The commonest operations are named, so that their arithmetic is written in place.
    switch (node.op) {
      case Op::Constant: *slot = Constant<T>::from(node.constant); break;
      case Op::Input: *slot = inputs[node.index]; break;
      case Op::Add: *slot = result(Op::Add); break;
      case Op::Subtract: *slot = result(Op::Subtract); break;
      case Op::Multiply: *slot = result(Op::Multiply); break;
      case Op::Negate: *slot = result(Op::Negate); break;
      case Op::Square: *slot = result(Op::Square); break;
      case Op::Abs:
      case Op::Max:
      case Op::Min:
      case Op::If:
        if (branch() == freeBranch) {
          *slot = choose(node.op, all[node.test], all[node.a], all[node.b]);
        } else {
          const bool onFloor = branch() == tipBranch && node.op == Op::Abs;
          *slot = onFloor ? T(0.0) : all[branch() == positiveBranch ? node.a : node.b];
        }
        break;
      default: *slot = node.op == Op::Norm && branch() == tipBranch ? T(0.0) : result(node.op);
    }
    ++slot;
  }
  return slots.back();
}

/// The three variables, each carrying its own gradient.
template <class T>
std::array<Dual<T>, maxDimension> differentiable(const std::array<T, maxDimension>& inputs) {
  return {Dual<T>::variable(inputs[0], 0), Dual<T>::variable(inputs[1], 1), Dual<T>::variable(inputs[2], 2)};
}

inline std::array<double, maxDimension> inputsAt(const Vec& point) { return {point[0], point[1], point[2]}; }

/// Which slots the result depends on. `sideOf(slot)` says which branch a switch takes, or freeBranch for both.
template <class Side>
std::vector<bool> liveSlots(const Tape& tape, const Side& sideOf) {
  std::vector<bool> live(tape.size());
  live.back() = true;
  for (int at = tape.size() - 1; at >= 0; --at) {
    const Node& node = tape[at];
    if (!live[at] || node.a < 0) continue;
    const Branch side = isSwitch(node.op) ? sideOf(at) : freeBranch;
    if (side != negativeBranch) live[node.a] = true;
    if (side != positiveBranch) live[node.b] = true;
    if (side == freeBranch && node.test >= 0) live[node.test] = true;
  }
  return live;
}

}  // namespace crease
