#include "engine/tape/tape.h"

#include <algorithm>

namespace crease {
namespace {

int degree(const Node& node, const std::vector<int>& degrees) {
  if (node.a < 0) return node.op == Op::Input ? 1 : 0;
  const int a = degrees[node.a];
  const int b = degrees[node.b];
  switch (node.op) {
    case Op::Multiply:
    case Op::Square: return a + b;
    case Op::Divide: return a + 3 * b;
    case Op::Norm: return a;
    case Op::Add:
    case Op::Subtract:
    case Op::Negate: return std::max(a, b);
    case Op::Power: return a * static_cast<int>(std::clamp(std::ceil(node.constant.value), 3.0, 100.0));
    default: return std::max(a, b) * (isSwitch(node.op) ? 1 : 3);
  }
}

}  // namespace

Tape::Tape(const Graph& graph, int output) {
  const std::vector<bool> needed = graph.neededBy({output});
  const auto count = std::ranges::count(needed, true);
  nodes_.reserve(count);
  places_.reserve(count);
  std::vector<int> slotOf(graph.size(), -1);
  for (int at = 0; at <= output; ++at) {
    if (!needed[at]) continue;
    Node node = graph[at];
    for (int* operand : {&node.a, &node.b, &node.test}) {
      if (*operand >= 0) *operand = slotOf[*operand];
    }
    if (node.op >= Op::Norm) node.index = static_cast<int>(seams_.size());
    if (isSwitch(node.op)) seams_.push_back({node.test, -1, degrees_[node.test] <= 1, node.op == Op::If});
    if (node.op == Op::Norm) {
      for (const int term : graph.termsOf(at)) seams_.push_back({slotOf[term], size(), degrees_[slotOf[term]] <= 1});
    }
    slotOf[at] = size();
    degrees_.push_back(std::min(degree(node, degrees_), 1000));
    nodes_.push_back(node);
    places_.push_back(graph.placeOf(at));
  }
}

std::span<const Seam> Tape::seamsOf(int slot) const {
  const auto first = seams_.begin() + nodes_[slot].index;
  return {first, std::find_if(first + 1, seams_.end(), [slot](const Seam& seam) { return seam.cone != slot; })};
}

}  // namespace crease
