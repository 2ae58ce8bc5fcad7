#include "engine/calculus/rules/term_text.h"

#include <algorithm>
#include <array>

#include "engine/basics/text.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

constexpr int mostNodes = 14;

/// How tightly a text holds together.
enum Binding : std::uint8_t { sum, product, power, atom };

class Speller {
 public:
  Speller(const Graph& graph, bool tex) : graph_(graph), tex_(tex) {}

  /// In brackets if it binds less tightly than `least`.
  std::string text(int node, Binding least = sum) {
    if (++visited_ > mostNodes) return {};
    const auto [own, binding] = spell(node);
    return binding < least ? "(" + own + ")" : own;
  }

  std::string scaled(double factor, int node) {
    if (factor == 1) return text(node);
    const std::string rest = text(node, product);
    return factor == -1 ? "-" + rest : joined(roundedText(factor, 3), rest);
  }

  [[nodiscard]] bool tooLong() const { return visited_ > mostNodes; }

 private:
  [[nodiscard]] std::string joined(const std::string& a, const std::string& b) const {
    return a + (!tex_ ? "*" : b.find_first_of("0123456789") == 0 ? "⋅" : "") + b;
  }

  std::string call(const std::string& name, const std::vector<int>& arguments) {
    std::string list;
    for (const int argument : arguments) list += (list.empty() ? "" : ", ") + text(argument);
    return (tex_ ? "\\operatorname{" + name + "}" : name) + "(" + list + ")";
  }

  std::string raised(int base, const std::string& exponent) {
    return text(base, atom) + (tex_                   ? "^{" + exponent + "}"
                               : exponent.size() == 1 ? "^" + exponent
                                                      : "^(" + exponent + ")");
  }

  std::string named(int at) {
    static constexpr std::array smooth{"sqrt", "exp",  "log",  "log10", "sin",      "cos",    "tan",
                                       "atan", "sinh", "cosh", "tanh",  "softplus", "sigmoid"};
    const Node& node = graph_[at];
    switch (node.op) {
      case Op::Input: return {"xyz"[node.index]};
      case Op::Abs: return tex_ ? "\\left|" + text(node.a) + "\\right|" : call("abs", {node.a});
      case Op::Max: return node.tie == Tie::Second ? call("relu", {node.a}) : call("max", {node.a, node.b});
      case Op::Min: return call("min", {node.a, node.b});
      case Op::Norm:
        return node.constant.value == 2 ? call("norm", graph_.termsOf(at))
                                        : raised(node.a, "1/" + roundedText(node.constant.value, 3));
      case Op::If: visited_ += mostNodes; return {};
      default: return call(smooth.at(static_cast<int>(node.op) - static_cast<int>(Op::Sqrt)), {node.a});
    }
  }

  std::pair<std::string, Binding> spell(int at) {
    const Node& node = graph_[at];
    // The graph sorts the operands of sums and products. Numbers read best last in one and first in the other.
    const auto [rest, number] =
        graph_.isConstant(std::max(node.a, 0)) ? std::pair(node.b, node.a) : std::pair(node.a, node.b);
    switch (node.op) {
      case Op::Constant: return {roundedText(node.constant.value, 3), node.constant.value < 0 ? sum : atom};
      case Op::Add: {
        const std::string second = text(number);
        return {text(rest) + (second.starts_with('-') ? " - " + second.substr(1) : " + " + second), sum};
      }
      case Op::Subtract: return {text(node.a) + " - " + text(node.b, product), sum};
      case Op::Negate: return {scaled(-1, node.a), sum};
      case Op::Multiply:
        if (!graph_.isConstant(number)) return {joined(text(node.a, product), text(node.b, product)), product};
        return {scaled(graph_[number].constant.value, rest), graph_[number].constant.value < 0 ? sum : product};
      case Op::Divide: return {text(node.a, product) + "/" + text(node.b, power), sum};
      case Op::Square: return {raised(node.a, "2"), power};
      case Op::Power: return {raised(node.a, roundedText(node.constant.value, 3)), power};
      case Op::Raise: return {raised(node.a, text(node.b)), power};
      default: return {named(at), atom};
    }
  }

  const Graph& graph_;
  bool tex_;
  int visited_ = 0;
};

}  // namespace

std::string termText(const Graph& graph, int node, double weight, bool tex) {
  Speller speller(graph, tex);
  const std::string text = speller.scaled(weight, node);
  return speller.tooLong() ? "" : text;
}

}  // namespace crease
