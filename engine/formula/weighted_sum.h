#pragma once

#include <queue>
#include <vector>

#include "engine/formula/graph.h"

namespace crease {

/// Adds up in pairs, which keeps the rounding small. `parts` must not be empty, and gains the partial sums.
template <class T, class Add>
T sumInPairs(std::vector<T>& parts, const Add& add) {
  for (size_t at = 0; at + 1 < parts.size(); at += 2) parts.push_back(add(parts[at], parts[at + 1]));
  return parts.back();
}

struct Summand {
  int node;
  Rounded weight;
};

/// A node of a graph or a tape as a weighted sum of parts that are no sums or multiples, each once.
template <class Nodes>
std::vector<Summand> summandsOf(const Nodes& nodes, int sum) {
  const auto constant = [&](int at) { return nodes[at].op == Op::Constant && nodes[at].constant.value != 0; };
  std::vector<Summand> summands;
  // Users are taken before their operands, so each weight is whole by the time that it is passed on.
  const auto earlier = [](const Summand& a, const Summand& b) { return a.node < b.node; };
  std::priority_queue<Summand, std::vector<Summand>, decltype(earlier)> open;
  const auto add = [&](int operand, Rounded share) { open.push({operand, share}); };
  for (add(sum, Rounded(1)); !open.empty();) {
    const int at = open.top().node;
    Rounded weight;
    for (; !open.empty() && open.top().node == at; open.pop()) weight = weight + open.top().weight;
    const Node& node = nodes[at];
    if (node.op == Op::Add || node.op == Op::Subtract) {
      add(node.a, weight);
      add(node.b, node.op == Op::Add ? weight : -weight);
    } else if (node.op == Op::Negate) {
      add(node.a, -weight);
    } else if (node.op == Op::Multiply && constant(node.a)) {
      add(node.b, weight * nodes[node.a].constant);
    } else if ((node.op == Op::Multiply || node.op == Op::Divide) && constant(node.b)) {
      add(node.a, compute(node.op, weight, nodes[node.b].constant, 0));
    } else {
      summands.push_back({at, weight});
    }
  }
  return summands;
}

}  // namespace crease
