#include "engine/geometry/piece_text.h"

#include <algorithm>
#include <map>
#include <optional>

#include "engine/basics/text.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

/// Factors as they are printed, with their powers.
using Monomial = std::map<std::string, int>;

struct Term {
  Monomial factors;
  Rounded weight;
};

/// In the order in which the terms first appear.
using Sum = std::vector<Term>;

void add(Sum& sum, const Term& term) {
  auto like = std::ranges::find(sum, term.factors, &Term::factors);
  if (like == sum.end()) like = sum.insert(like, {term.factors, Rounded()});
  like->weight = like->weight + term.weight;
  if (like->weight.value == 0) sum.erase(like);
}

Sum times(const Sum& a, const Sum& b) {
  Sum result;
  for (const Term& left : a) {
    for (Term term : b) {
      for (const auto& [factor, power] : left.factors) term.factors[factor] += power;
      std::erase_if(term.factors, [](const auto& entry) { return entry.second == 0; });
      add(result, {term.factors, left.weight * term.weight});
    }
  }
  return result;
}

class Speller {
 public:
  Speller(int digits, size_t longest, bool expanding) : digits_(digits), longest_(longest), expanding_(expanding) {}

  std::string run(const Graph& graph, int output) {
    const std::vector<bool> needed = graph.neededBy({output});
    std::vector<Sum> sums(output + 1);
    for (int at = 0; at <= output; ++at) {
      if (!needed[at]) continue;
      const Node& node = graph[at];
      sums[at] = node.a < 0 ? leaf(node) : combine(node.op, sums[node.a], sums[node.b]);
      if (sums[at].size() > longest_ / 3 || overlong_) return {};
    }
    const std::string whole = text(sums[output]);
    return overlong_ ? "" : whole;
  }

 private:
  static Sum atom(const std::string& name) { return {{{{name, 1}}, Rounded(1)}}; }
  static Sum number(Rounded value) { return value.value == 0 ? Sum() : Sum{{{}, value}}; }
  static Sum leaf(const Node& node) {
    return node.op == Op::Input ? atom(std::string(1, "xyz"[node.index])) : number(node.constant);
  }

  std::string bracketed(const Sum& sum) {
    const std::string inner = text(sum);
    return inner.find_first_not_of("xyz0123456789.") == std::string::npos ? inner : "(" + inner + ")";
  }

  /// The sum as a single term.
  Sum whole(const Sum& sum) { return sum.size() > 1 ? atom(bracketed(sum)) : sum; }

  Sum product(const Sum& a, const Sum& b) {
    const auto constant = [](const Sum& sum) { return sum.size() == 1 && sum.front().factors.empty(); };
    return expanding_ || constant(a) || constant(b) ? times(a, b) : times(whole(a), whole(b));
  }

  Sum combine(Op op, Sum a, const Sum& b) {
    static const std::map<Op, std::string> names{
        {Op::Sqrt, "sqrt"},        {Op::Exp, "exp"},   {Op::Log, "log"},   {Op::Log10, "log10"},
        {Op::Sin, "sin"},          {Op::Cos, "cos"},   {Op::Tan, "tan"},   {Op::Atan, "atan"},
        {Op::Sinh, "sinh"},        {Op::Cosh, "cosh"}, {Op::Tanh, "tanh"}, {Op::Sigmoid, "sigmoid"},
        {Op::Softplus, "softplus"}};
    switch (op) {
      case Op::Add:
      case Op::Subtract:
        for (const Term& term : b) add(a, {term.factors, op == Op::Add ? term.weight : -term.weight});
        return a;
      case Op::Negate: return times(number(Rounded(-1)), a);
      case Op::Multiply:
      case Op::Square: return product(a, b);
      case Op::Divide: {
        Sum inverse = b.empty() ? atom("0") : whole(b);
        inverse.front().weight = Rounded(1) / inverse.front().weight;
        for (auto& entry : inverse.front().factors) entry.second *= -1;
        return product(a, inverse);
      }
      case Op::Raise: return atom("(" + bracketed(a) + "^" + bracketed(b) + ")");
      default: return atom(names.at(op) + "(" + text(a) + ")");
    }
  }

  [[nodiscard]] std::string text(const Term& term) const {
    const std::string size = roundedText(std::abs(term.weight.value), digits_);
    std::string above = size == "1" ? "" : size;
    std::string below;
    for (const auto& [factor, power] : term.factors) {
      const std::string raised = factor + (std::abs(power) == 1 ? "" : "^" + std::to_string(std::abs(power)));
      power > 0 ? above += (above.empty() ? "" : "*") + raised : below += "/" + raised;
    }
    return (above.empty() ? "1" : above) + below;
  }

  /// A sum starts with a positive term if it has one, and otherwise its constant comes last.
  std::string text(Sum sum) {
    std::ranges::stable_partition(sum, [](const Term& term) { return !term.factors.empty(); });
    const auto lead = std::ranges::find_if(sum, [](const Term& term) { return term.weight.value > 0; });
    if (lead != sum.end()) std::rotate(sum.begin(), lead, lead + 1);
    std::string result;
    for (const Term& term : sum) {
      const bool negative = term.weight.value < 0;
      overlong_ = overlong_ || !std::isfinite(term.weight.value);
      result += (result.empty() ? (negative ? "-" : "") : negative ? " - " : " + ") + text(term);
    }
    overlong_ = overlong_ || result.size() > longest_;
    return result.empty() ? "0" : result;
  }

  int digits_;
  size_t longest_;
  bool expanding_;
  bool overlong_ = false;
};

}  // namespace

std::string pieceText(const Graph& graph, int node, int digits, size_t longest) {
  const std::string kept = Speller(digits, longest, false).run(graph, node);
  const std::string expanded = Speller(digits, longest, true).run(graph, node);
  return kept.empty() || (!expanded.empty() && expanded.size() <= kept.size()) ? expanded : kept;
}

}  // namespace crease
