#pragma once

#include <unordered_map>
#include <vector>

#include "engine/basics/errors.h"
#include "engine/formula/rounded.h"

namespace crease {

/// What backpropagation does when a max or a min is tied. Nothing else depends on it.
enum class Tie : std::uint8_t {
  Mean,
  Pooled,  ///< The mean, as a part of a call with more arguments that may be tied too.
  Second,  ///< The second operand, as relu does.
};

/// One operation on earlier ones. An operation with one operand has b = a.
struct Node {
  Op op = Op::Constant;
  Tie tie = Tie::Mean;
  int a = -1;
  int b = -1;
  int test = -1;     ///< A switch's switching function.
  int index = -1;    ///< An input's number. On a tape, also the first seam of a switch or a cone.
  Rounded constant;  ///< A constant's value, a power's exponent, or a cone's p.
};

/// An expression in which equal parts are stored once and constants are folded. Operands come before their users.
class Graph {
 public:
  int constant(Rounded value);
  int constant(double value) { return constant(Rounded::typed(value)); }
  int input(int number);
  int binary(Op op, int a, int b);
  int unary(Op op, int a);

  /// Whole exponents become products, and p-th roots of sums of p-th powers become cones.
  int power(int base, int exponent);
  int abs(int a);
  int max(int a, int b, Tie tie = Tie::Mean) { return choice(Op::Max, binary(Op::Subtract, a, b), a, b, tie); }
  int min(int a, int b, Tie tie = Tie::Mean) { return choice(Op::Min, binary(Op::Subtract, b, a), a, b, tie); }
  int norm(std::vector<int> terms);
  /// `a` where `test` is positive, and `b` elsewhere.
  int choice(Op op, int test, int a, int b, Tie tie = Tie::Mean);

  /// The place in the user's text that new nodes come from.
  void setPlace(Span place) { place_ = place; }

  [[nodiscard]] const Node& operator[](int node) const { return nodes_[node]; }
  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] Span placeOf(int node) const { return places_[node]; }
  [[nodiscard]] bool isConstant(int node) const { return nodes_[node].op == Op::Constant; }
  [[nodiscard]] bool is(int node, double value) const {
    return isConstant(node) && nodes_[node].constant.value == value;
  }
  /// The expressions u whose |u|^p a cone adds up.
  [[nodiscard]] const std::vector<int>& termsOf(int cone) const { return coneTerms_.at(cone); }

  /// Which nodes `outputs` depend on.
  [[nodiscard]] std::vector<bool> neededBy(const std::vector<int>& outputs) const;

 private:
  int add(const Node& node);
  /// Where `known_` holds the node's twin, or else where it would go.
  int& entryFor(const Node& node);
  int cone(int sum, std::vector<int> terms, Rounded p);
  int wholePower(int base, double exponent);
  int realPower(int base, Rounded exponent);

  std::vector<Node> nodes_;
  std::vector<Span> places_;
  /// A hash set of nodes by number, with −1 for none. It is one block, since a table's millions come and go at each
  /// edit.
  std::vector<int> known_ = std::vector<int>(64, -1);
  std::unordered_map<int, std::vector<int>> coneTerms_;
  Span place_;
};

}  // namespace crease
