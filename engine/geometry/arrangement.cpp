#include "engine/geometry/arrangement.h"

#include <algorithm>

#include "engine/calculus/folding.h"
#include "engine/calculus/formula_objective.h"
#include "engine/geometry/smooth_map.h"

namespace crease {
namespace {

/// The smooth operation of `node` on other operands.
int redone(Graph& graph, const Node& node, int a, int b) {
  switch (node.op) {
    case Op::Constant: return graph.constant(node.constant);
    case Op::Input: return graph.input(node.index);
    case Op::Multiply: return product(graph, a, b);
    case Op::Subtract: return difference(graph, a, b);
    case Op::Power: return graph.binary(Op::Raise, a, graph.constant(node.constant));
    case Op::Norm:
      return node.constant.value == 2 ? graph.unary(Op::Sqrt, a)
                                      : graph.binary(Op::Raise, a, graph.constant(Rounded(1) / node.constant));
    default: return node.op < Op::Negate ? graph.binary(node.op, a, b) : graph.unary(node.op, a);
  }
}

/// u for a whole power of u or its negative, which has the same zeros and a gradient there.
int baseOf(const Graph& graph, int at) {
  const Node& node = graph[at];
  if (node.op == Op::Square || node.op == Op::Negate) return baseOf(graph, node.a);
  const bool odd = node.op == Op::Multiply && graph[node.b].op == Op::Square && baseOf(graph, node.b) == node.a;
  return odd ? node.a : at;
}

}  // namespace

Arrangement::Arrangement(Problem problem) : problem_(std::move(problem)) {
  if (!problem_.graph || problem_.whole.node < 0) throw InputError("Strata are known only for a formula.");
  if (problem_.constraints.empty()) {
    objective_ = problem_.whole.objective;
    valueSlot_ = tape_.emplace(*problem_.graph, problem_.whole.node).size() - 1;
    return;
  }
  Graph graph = *problem_.graph;
  std::vector<int> limits;
  limits.reserve(problem_.constraints.size());
  for (const Constraint& constraint : problem_.constraints) limits.push_back(constraint.function.node);
  const int root = withSeams(graph, problem_.whole.node, limits);
  objective_ = compile(graph, root, dimension());
  valueSlot_ = tape_.emplace(graph, root).size() - 1;
  for (size_t layer = 0; layer < limits.size(); ++layer) valueSlot_ = tape()[valueSlot_].a;
}

const Constraint* Arrangement::constraintAt(int seam) const {
  const auto index = seam - (std::ssize(tape().seams()) - std::ssize(problem_.constraints));
  return index < 0 ? nullptr : &problem_.constraints[index];
}

std::vector<Rounded> Arrangement::valuesAt(const Site& site) const {
  std::vector<Rounded> values;
  objective_->evaluate(site, {}, values);
  return values;
}

std::vector<bool> Arrangement::marked(const std::vector<int>& slots) const {
  std::vector<bool> marks(tape().size());
  for (const int slot : slots) marks[slot] = true;
  return marks;
}

Rounded Arrangement::valueAt(const Site& site) const { return valuesAt(site)[valueSlot_]; }

bool Arrangement::allows(const Site& site) const {
  if (problem_.constraints.empty()) return true;
  const std::vector<Rounded> values = valuesAt(site);
  for (int seam = static_cast<int>(tape().seams().size()) - 1; constraintAt(seam) != nullptr; --seam) {
    const double excess = values[tape().seams()[seam].function].value;
    if (!(constraintAt(seam)->equality ? excess == 0 : excess <= 0)) return false;
  }
  return true;
}

std::vector<int> Arrangement::seamsThrough(const Site& site) const {
  const std::vector<Rounded> values = valuesAt(site);
  const std::vector<bool> live =
      liveSlots(tape(), [&](int slot) { return static_cast<Branch>(values[tape()[slot].test].sign()); });
  std::vector<int> seams;
  for (int slot = 0; slot < tape().size(); ++slot) {
    const Node& node = tape()[slot];
    if (!live[slot] || node.op < Op::Norm || values[node.op == Op::Norm ? slot : node.test].value != 0) continue;
    for (int term = 0; term < std::ssize(tape().seamsOf(slot)); ++term) seams.push_back(node.index + term);
  }
  return seams;
}

std::vector<int> Arrangement::functionsOf(std::span<const int> seams) const {
  std::vector<int> functions;
  for (const int seam : seams) functions.push_back(tape().seams()[seam].function);
  std::ranges::sort(functions);
  functions.erase(std::unique(functions.begin(), functions.end()), functions.end());
  return functions;
}

Pattern Arrangement::patternAt(const Site& site, std::vector<int> active, std::span<const int> borders) const {
  const std::vector<Rounded> values = valuesAt(site);
  Pattern pattern{.active = std::move(active)};
  const std::vector<bool> isActive = marked(pattern.active);
  for (const Seam& seam : tape().seams()) {
    const Branch side = values[seam.function].value > 0 ? positiveBranch : negativeBranch;
    pattern.branches.push_back(seam.cone < 0 ? side : values[seam.cone].value == 0 ? tipBranch : freeBranch);
  }
  for (const int seam : borders) {
    const Seam& border = tape().seams()[seam];
    if (border.cone >= 0 || isActive[border.function]) continue;
    pattern.borders.push_back(seam);
    if (constraintAt(seam) != nullptr) pattern.branches[seam] = negativeBranch;
  }
  return pattern;
}

std::vector<int> Arrangement::bordersOf(const Pattern& pattern, const std::vector<int>& ignored) const {
  const std::vector<bool> isIgnored = marked(ignored);
  const auto skipped = [&](int slot) { return isIgnored[tape()[slot].test]; };
  const std::vector<bool> live =
      liveSlots(tape(), [&](int slot) { return skipped(slot) ? freeBranch : pattern.branches[tape()[slot].index]; });
  std::vector<int> borders;
  for (int slot = 0; slot < tape().size(); ++slot) {
    if (live[slot] && isSwitch(tape()[slot].op) && !skipped(slot)) borders.push_back(tape()[slot].index);
  }
  return borders;
}

std::optional<Arrangement> Arrangement::folded(Folding& folding, const Box& box, const Enclosure& enclosure) const {
  std::vector<int> limits;
  for (const Seam& seam : std::span(tape().seams()).last(problem_.constraints.size())) limits.push_back(seam.function);
  const auto graph = std::make_shared<Graph>();
  const std::vector<int> nodes = folding.write(box, enclosure.functions, limits, *graph);
  if (nodes.empty()) return {};
  Problem local{.dimension = dimension(),
                .whole = {compile(*graph, nodes.back(), dimension()), nodes.back()},
                .constraints = problem_.constraints,
                .graph = graph};
  for (size_t at = 0; at < limits.size(); ++at) local.constraints[at].function.node = nodes[at];
  return Arrangement(std::move(local));
}

Frozen Arrangement::freeze(const Pattern& pattern) const {
  Frozen frozen;
  Graph& graph = frozen.graph;
  const int zero = graph.constant(0);
  std::vector<int> nodes(tape().size());
  const std::vector<bool> isActive = marked(pattern.active);
  for (int slot = 0; slot < tape().size(); ++slot) {
    const Node& node = tape()[slot];
    const Branch branch = node.op >= Op::Norm ? pattern.branches[node.index] : freeBranch;
    const int a = node.a < 0 ? -1 : nodes[node.a];
    const int b = node.b < 0 ? -1 : nodes[node.b];
    if (isSwitch(node.op)) {
      // On the seam both branches agree, and a constant is the plainer.
      const bool first = nodes[node.test] == zero ? !graph.isConstant(b) : branch == positiveBranch;
      nodes[slot] = first ? a : b;
    } else {
      nodes[slot] = branch == tipBranch ? zero : redone(graph, node, a, b);
    }
    // What vanishes is used as zero from here on, which keeps |u|^1.5 smooth along u = 0.
    if (isActive[slot]) frozen.equations.push_back(baseOf(graph, std::exchange(nodes[slot], zero)));
  }
  frozen.value = nodes[valueSlot_];
  for (const int seam : pattern.borders) {
    const int test = nodes[tape().seams()[seam].function];
    frozen.conditions.push_back(pattern.branches[seam] == positiveBranch ? test : graph.unary(Op::Negate, test));
  }
  return frozen;
}

}  // namespace crease
