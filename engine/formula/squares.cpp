#include "engine/formula/squares.h"

#include <array>
#include <map>
#include <optional>
#include <set>
#include "engine/formula/weighted_sum.h"

namespace crease {
namespace {

constexpr int mostVisits = 100'000;

/// The operands of a tree of products.
std::vector<int> factorsOf(const Graph& graph, int node) {
  std::vector<int> factors;
  std::vector<int> open{node};
  while (!open.empty()) {
    const int at = open.back();
    open.pop_back();
    if (graph[at].op == Op::Multiply && factors.size() + open.size() < 64) {
      open.insert(open.end(), {graph[at].a, graph[at].b});
    } else {
      factors.push_back(at);
    }
  }
  return factors;
}

/// Follows the spelling: sums, positive weights, and products whose other factors pair up, as in 2*x*x.
std::vector<int> spelledSquares(Graph& graph, int node) {
  std::vector<int> terms;
  std::vector<std::pair<int, int>> open{{node, graph.constant(1)}};  // A part, and the root of its weight.
  for (int visits = 0; !open.empty(); ++visits) {
    if (visits > mostVisits) return {};
    auto [at, scale] = open.back();
    open.pop_back();
    const Node part = graph[at];
    if (part.op == Op::Add) {
      open.insert(open.end(), {{part.b, scale}, {part.a, scale}});
      continue;
    }
    if (part.op == Op::Divide && graph.isConstant(part.b) && graph[part.b].constant.value > 0) {
      open.emplace_back(part.a, graph.binary(Op::Divide, scale, graph.unary(Op::Sqrt, part.b)));
      continue;
    }
    std::map<int, int> counts;
    for (const int factor : factorsOf(graph, at)) ++counts[factor];
    std::vector<int> unpaired;
    for (const auto& [factor, count] : counts) {
      for (int pair = 0; pair < count / 2; ++pair) scale = graph.binary(Op::Multiply, scale, factor);
      if (count % 2 == 0) continue;
      if (graph[factor].op == Op::Square) {
        scale = graph.binary(Op::Multiply, scale, graph[factor].a);
      } else if (graph.isConstant(factor) && graph[factor].constant.value >= 0) {
        scale = graph.is(factor, 0) ? factor : graph.binary(Op::Multiply, scale, graph.unary(Op::Sqrt, factor));
      } else {
        unpaired.push_back(factor);
      }
    }
    if (unpaired.empty()) {
      terms.push_back(scale);
    } else if (unpaired.size() == 1 && (graph[unpaired[0]].op == Op::Add || graph[unpaired[0]].op == Op::Divide) &&
               unpaired[0] != at) {
      open.emplace_back(unpaired[0], scale);
    } else {
      return {};
    }
  }
  return terms;
}

/// A part as level + factor × root².
struct Shifted {
  double level;
  double factor;
  int root;
};

/// By the half-angle formulas, with a factor of the sign that is asked for.
std::optional<Shifted> shiftedSquare(Graph& graph, int at, bool positive) {
  const Node part = graph[at];
  const auto half = [&](int angle) { return graph.binary(Op::Multiply, graph.constant(0.5), angle); };
  if (part.op == Op::Cosh && positive) return Shifted{1, 2, graph.unary(Op::Sinh, half(part.a))};
  if (part.op == Op::Cos || part.op == Op::Sin) {
    const int angle =
        part.op == Op::Cos ? part.a : graph.binary(Op::Subtract, part.a, graph.constant(std::numbers::pi / 2));
    return positive ? Shifted{-1, 2, graph.unary(Op::Cos, half(angle))}
                    : Shifted{1, -2, graph.unary(Op::Sin, half(angle))};
  }
  const Node base = graph[part.op == Op::Square ? part.a : at];
  if (positive || (base.op != Op::Sin && base.op != Op::Cos)) return {};
  return Shifted{1, -1, graph.unary(base.op == Op::Sin ? Op::Cos : Op::Sin, base.a)};
}

/// Squares that are spelled with waves, as in 2 − cos(x) − cos(y), or as the max or min of squares.
std::vector<int> hiddenSquares(Graph& graph, int node) {
  Rounded constant;
  std::vector<int> terms;
  const auto add = [&](Rounded weight, int root) {
    terms.push_back(graph.binary(Op::Multiply, graph.constant(apply(Op::Sqrt, weight)), root));
  };
  for (const auto& [part, weight] : summandsOf(graph, node)) {
    if (graph.isConstant(part)) {
      constant = constant + weight * graph[part].constant;
      continue;
    }
    if (const std::optional<Shifted> square = shiftedSquare(graph, part, weight.value > 0)) {
      constant = constant + weight * Rounded(square->level);
      add(weight * Rounded(square->factor), square->root);
      continue;
    }
    const std::optional<int> extreme = rootOfExtreme(graph, part);
    const std::vector<int> roots = extreme ? std::vector{*extreme} : spelledSquares(graph, part);
    if (roots.empty() || !(weight.value > 0)) return {};
    for (const int root : roots) add(weight, root);
  }
  return constant.value == 0 ? terms : std::vector<int>();
}

/// The symmetric matrix of a polynomial of degree at most two in (x, y, z, 1).
struct Quadratic {
  std::array<std::array<Rounded, 4>, 4> entries{};
  int degree = 0;

  [[nodiscard]] Rounded linear(int i) const { return i == 3 ? entries[3][3] : Rounded(2) * entries[i][3]; }

  template <class Entry>
  static Quadratic of(int degree, const Entry& entry) {
    Quadratic result{.degree = degree};
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) result.entries[i][j] = entry(i, j);
    }
    return result;
  }
};

std::optional<Quadratic> product(const Quadratic& a, const Quadratic& b) {
  if (a.degree + b.degree > 2) return {};
  if (a.degree > b.degree) return product(b, a);
  return Quadratic::of(a.degree + b.degree, [&](int i, int j) {
    return a.degree == 0 ? a.entries[3][3] * b.entries[i][j]
                         : Rounded(0.5) * (a.linear(i) * b.linear(j) + a.linear(j) * b.linear(i));
  });
}

std::optional<Quadratic> expand(const Graph& graph, int at, int& visits) {
  const Node& node = graph[at];
  if (++visits > 1000) return {};
  if (node.op == Op::Constant)
    return Quadratic::of(0, [&](int i, int j) { return i + j == 6 ? node.constant : Rounded(); });
  if (node.op == Op::Input) {
    return Quadratic::of(
        1, [&](int i, int j) { return Rounded(std::max(i, j) == 3 && std::min(i, j) == node.index ? 0.5 : 0); });
  }
  const std::optional<Quadratic> a = expand(graph, node.a, visits);
  const std::optional<Quadratic> b = node.b == node.a ? a : expand(graph, node.b, visits);
  if (!a || !b) return {};
  if (node.op == Op::Multiply || node.op == Op::Square) return product(*a, *b);
  if (node.op == Op::Divide && b->degree == 0) {
    return Quadratic::of(a->degree, [&](int i, int j) { return a->entries[i][j] / b->entries[3][3]; });
  }
  if (node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Negate) return {};
  return Quadratic::of(std::max(a->degree, b->degree),
                       [&](int i, int j) { return compute(node.op, a->entries[i][j], b->entries[i][j], 0); });
}

std::vector<int> completedSquares(Graph& graph, int node) {
  int visits = 0;
  const std::optional<Quadratic> quadratic = expand(graph, node, visits);
  if (!quadratic) return {};
  auto rest = quadratic->entries;
  std::vector<int> terms;
  for (int i = 0; i < 4; ++i) {
    const Rounded root = apply(Op::Sqrt, rest[i][i]);
    if (std::isnan(root.value)) return {};
    int term = graph.constant(0);
    for (int j = i; j < 4; ++j) {
      if (rest[i][j].value == 0) continue;
      if (root.value == 0) return {};
      const int weight = graph.constant(rest[i][j] / root);
      term = graph.binary(Op::Add, term, j == 3 ? weight : graph.binary(Op::Multiply, weight, graph.input(j)));
      for (int k = j; j > i && k < 4; ++k) rest[j][k] = rest[j][k] - rest[i][j] * rest[i][k] / rest[i][i];
    }
    terms.push_back(term);
  }
  return terms;
}

}  // namespace

std::pair<int, Rounded> asPower(const Graph& graph, int at, int depth) {
  const Node& node = graph[at];
  if (node.op == Op::Power) return {node.a, node.constant};
  if (depth > 16 || (node.op != Op::Square && node.op != Op::Multiply)) return {at, Rounded(1)};
  const auto [base, exponent] = asPower(graph, node.b, depth + 1);
  if (node.op == Op::Square) return {base, Rounded(2) * exponent};
  return base == node.a ? std::pair(base, exponent + Rounded(1)) : std::pair(at, Rounded(1));
}

std::vector<int> asSumOfPowers(Graph& graph, int node, Rounded p) {
  std::vector<int> terms;
  for (std::vector<int> open{node}; !open.empty();) {
    int at = open.back();
    open.pop_back();
    if (graph[at].op == Op::Add && terms.size() + open.size() < mostVisits) {
      open.insert(open.end(), {graph[at].b, graph[at].a});
      continue;
    }
    Rounded weight(1);
    if (const Node part = graph[at]; part.op == Op::Multiply && graph.isConstant(part.a) != graph.isConstant(part.b)) {
      weight = graph[graph.isConstant(part.a) ? part.a : part.b].constant;
      at = graph.isConstant(part.a) ? part.b : part.a;
    }
    const auto [base, exponent] = asPower(graph, at);
    const bool isAbs = graph[base].op == Op::Abs;
    if (weight.value <= 0 || (exponent - p).value != 0 || (!isAbs && std::fmod(exponent.value, 2) != 0)) return {};
    terms.push_back(
        graph.binary(Op::Multiply, graph.constant(raise(weight, Rounded(1) / p)), isAbs ? graph[base].a : base));
  }
  return terms;
}

std::vector<int> asSumOfSquares(Graph& graph, int node) {
  std::vector<int> terms = spelledSquares(graph, node);
  if (terms.empty()) terms = completedSquares(graph, node);
  return terms.empty() ? hiddenSquares(graph, node) : terms;
}

std::optional<int> rootOfExtreme(Graph& graph, int node) {
  const Node whole = graph[node];
  if (whole.op != Op::Max && whole.op != Op::Min) return {};
  std::optional<int> result;
  // The arguments of one call, however the graph has paired them.
  for (std::set<int> open{node}; !open.empty();) {
    const int at = open.extract(std::prev(open.end())).value();
    if (graph[at].op == whole.op) {
      open.insert({graph[at].a, graph[at].b});
      continue;
    }
    const std::vector<int> terms = spelledSquares(graph, at);
    if (terms.empty()) return {};
    const int root = graph.norm(terms);
    result = !result               ? root
             : whole.op == Op::Max ? graph.max(root, *result, whole.tie)
                                   : graph.min(root, *result, whole.tie);
  }
  return result;
}

}  // namespace crease
