#include "engine/formula/functions.h"

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

using Arguments = const std::vector<int>&;

Function smooth(std::string_view name, std::string_view usage, std::string_view meaning, Op op) {
  return {name, usage, meaning, 1, 1, [op](Graph& graph, Arguments a) { return graph.unary(op, a[0]); }};
}

/// A balanced tree keeps the nesting of switches shallow.
int extreme(Graph& graph, std::span<const int> arguments, int (Graph::*pair)(int, int, Tie), Tie tie = Tie::Mean) {
  if (arguments.size() == 1) return arguments.front();
  const int first = extreme(graph, arguments.first((arguments.size() + 1) / 2), pair, Tie::Pooled);
  return (graph.*pair)(first, extreme(graph, arguments.last(arguments.size() / 2), pair, Tie::Pooled), tie);
}

int relu(Graph& graph, int t) { return graph.max(t, graph.constant(0), Tie::Second); }

int clamp(Graph& graph, int t, int lo, int hi) { return graph.min(graph.max(t, lo), hi); }

/// c (t - c/2) with c = clamp(t, -d, d): continuous by construction, which an `if` would not be.
int huber(Graph& graph, Arguments a) {
  const int c = clamp(graph, a[0], graph.unary(Op::Negate, a[1]), a[1]);
  return graph.binary(Op::Multiply, c,
                      graph.binary(Op::Subtract, a[0], graph.binary(Op::Multiply, graph.constant(0.5), c)));
}

}  // namespace

std::span<const Function> functions() {
  static const std::vector<Function> table{
      {"abs", "abs(t)", "absolute value, also |t|", 1, 1, [](Graph& g, Arguments a) { return g.abs(a[0]); }},
      {"max", "max(a, b, ...)", "the largest argument", 1, Function::many,
       [](Graph& g, Arguments a) { return extreme(g, a, &Graph::max); }},
      {"min", "min(a, b, ...)", "the smallest argument", 1, Function::many,
       [](Graph& g, Arguments a) { return extreme(g, a, &Graph::min); }},
      {"relu", "relu(t)", "max(t, 0)", 1, 1, [](Graph& g, Arguments a) { return relu(g, a[0]); }},
      {"clamp", "clamp(t, lo, hi)", "min(max(t, lo), hi)", 3, 3,
       [](Graph& g, Arguments a) { return clamp(g, a[0], a[1], a[2]); }},
      {"hinge", "hinge(t)", "max(0, 1 - t)", 1, 1,
       [](Graph& g, Arguments a) { return relu(g, g.binary(Op::Subtract, g.constant(1), a[0])); }},
      {"huber", "huber(t, d)", "t^2/2 where |t| <= d, and d(|t| - d/2) elsewhere", 2, 2, huber},
      {"norm", "norm(a, b, ...)", "Euclidean length", 1, Function::many,
       [](Graph& g, Arguments a) { return g.norm(a); }},
      {"if", "if(a < b, p, q)", "p where the comparison holds, and q elsewhere", 3, 3, nullptr},
      {"mean", "mean(t)", "the mean of t over the rows of the table", 1, 1, nullptr},
      {"sum", "sum(t)", "the sum of t over the rows of the table", 1, 1, nullptr},
      {"resist", "resist(x)", "as the whole formula: an oracle that resists the first run", 1, 1,
       [](Graph&, Arguments) -> int { throw InputError("resist(x) must be the whole formula."); }},
      {"sqrt", "sqrt(t)", "square root", 1, 1, [](Graph& g, Arguments a) { return g.power(a[0], g.constant(0.5)); }},
      smooth("exp", "exp(t)", "e^t", Op::Exp),
      smooth("log", "log(t)", "natural logarithm", Op::Log),
      smooth("ln", "ln(t)", "natural logarithm", Op::Log),
      smooth("log10", "log10(t)", "logarithm to base 10", Op::Log10),
      smooth("sin", "sin(t)", "sine, in radians", Op::Sin),
      smooth("cos", "cos(t)", "cosine", Op::Cos),
      smooth("tan", "tan(t)", "tangent", Op::Tan),
      smooth("atan", "atan(t)", "inverse tangent, also arctan", Op::Atan),
      smooth("sinh", "sinh(t)", "hyperbolic sine", Op::Sinh),
      smooth("cosh", "cosh(t)", "hyperbolic cosine", Op::Cosh),
      smooth("tanh", "tanh(t)", "hyperbolic tangent", Op::Tanh),
      smooth("softplus", "softplus(t)", "log(1 + e^t)", Op::Softplus),
      smooth("sigmoid", "sigmoid(t)", "1/(1 + e^-t)", Op::Sigmoid),
  };
  return table;
}

std::vector<std::string> functionNames() {
  std::vector<std::string> names;
  for (const Function& function : functions()) names.emplace_back(function.name);
  return names;
}

const Function* findFunction(std::string_view name) {
  const std::string plain = lowerCase(name);
  const auto found = std::ranges::find(functions(), plain == "arctan" ? "atan" : plain, &Function::name);
  return found == functions().end() ? nullptr : &*found;
}

}  // namespace crease
