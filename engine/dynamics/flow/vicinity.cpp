#include "engine/dynamics/flow/vicinity.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/models/rewriting.h"
#include "engine/calculus/tape_of.h"
#include "engine/formula/weighted_sum.h"
#include "engine/tape/bounds.h"

namespace crease {
namespace {

constexpr size_t fewestSeams = 200;

/// A ball inside `outer` that reaches ahead of the point, and that a small share of the kinks meet.
NearbyPart ballIn(const NearbyPart& outer, const Vec& point) {
  constexpr double lead = 0.6;
  const Objective& whole = *outer.objective;
  std::vector<Jet> jets;
  whole.evaluate(point, {}, jets);
  std::vector<double> distances;
  for (const Seam& seam : whole.seams()) {
    const double distance = std::abs(jets[seam.function].value) / gradientOf(jets[seam.function]).norm();
    if (distance > 1e-6 * largest(point) && distance < infinity) distances.push_back(distance);
  }
  const auto count = std::max<ptrdiff_t>(12, std::ssize(distances) / 12);
  if (std::ssize(distances) <= count) return {&whole};
  std::ranges::nth_element(distances, distances.begin() + count);
  const double radius = std::min(distances[count], outer.roomAt(point) / (1 + lead));
  const Vec ahead = -lead * radius * gradientOf(jets.back()).stableNormalized();
  return {&whole, ahead.allFinite() ? Vec(point + ahead) : point, radius};
}

/// Which slots are one polynomial of degree at most two throughout the box.
std::vector<bool> plainSlots(const Tape& tape, const Box& box) {
  thread_local std::vector<Dual<Interval>> bounds;
  boundSlots(tape, box, {}, bounds);
  std::vector<bool> plain(tape.size(), true);
  for (int slot = 0; slot < tape.size(); ++slot) {
    const Node& node = tape[slot];
    if (node.a < 0) continue;
    const bool decided =
        !isSwitch(node.op) || !(bounds[node.test].value.contains(0) || bounds[node.test].value.partial);
    plain[slot] = decided && node.op != Op::Norm && tape.degreeOf(slot) <= 2 && !bounds[slot].value.partial &&
                  plain[node.a] && plain[node.b];
  }
  return plain;
}

/// The sum of plain terms, as its Taylor polynomial. Its coefficients keep their rounding, so that slopes still cancel.
int quadraticOf(const Tape& tape, const std::vector<Summand>& terms, const Vec& centre, Graph& graph) {
  thread_local std::vector<Dual<Rounded>> first;
  thread_local std::vector<Dual<Jet>> second;
  const bool bends = std::ranges::any_of(terms, [&](const Summand& term) { return tape.degreeOf(term.node) == 2; });
  evaluate(tape, differentiable<Rounded>({Rounded(centre[0]), Rounded(centre[1]), Rounded(centre[2])}), {}, first);
  if (bends) evaluate(tape, differentiable(differentiable(inputsAt(centre))), {}, second);
  const auto total = [&](const auto& part) {
    Rounded sum;
    for (const Summand& term : terms) sum = sum + term.weight * part(term.node);
    return graph.constant(sum);
  };
  const auto plus = [&](int sum, int factor, int axis) {
    if (graph.is(factor, 0)) return sum;
    const int offset = graph.binary(Op::Subtract, graph.input(axis), graph.constant(Rounded(centre[axis])));
    return graph.binary(Op::Add, sum, graph.binary(Op::Multiply, factor, offset));
  };
  int value = total([&](int slot) { return first[slot].value; });
  for (int i = 0; i < maxDimension; ++i) {
    int slope = total([&](int slot) { return first[slot].slope[i]; });
    for (int j = 0; j < maxDimension && bends; ++j)
      slope = plus(slope, total([&](int slot) { return Rounded::typed(second[slot].slope[i].slope[j] / 2); }), j);
    value = plus(value, slope, i);
  }
  return value;
}

/// Null if most terms would be left as they are.
std::shared_ptr<const Objective> foldedIn(const Tape& tape, const NearbyPart& ball, int dimension) {
  Vec margin = Vec::Zero();
  margin.head(dimension).setConstant(ball.radius);
  const std::vector<bool> plain = plainSlots(tape, Box{ball.centre, ball.centre}.grown(margin));
  std::vector<Summand> folded;
  std::vector<Summand> kept;
  for (const Summand& term : summandsOf(tape, tape.size() - 1)) (plain[term.node] ? folded : kept).push_back(term);
  if (folded.size() < std::max(kept.size(), fewestSeams / 8)) return nullptr;

  Graph graph;
  std::vector<int> nodes(kept.size());
  std::ranges::transform(kept, nodes.begin(), &Summand::node);
  nodes = models::copied(tape, nodes, graph);
  int sum = graph.constant(0);
  for (size_t at = 0; at < kept.size(); ++at)
    sum = graph.binary(Op::Add, sum, graph.binary(Op::Multiply, graph.constant(kept[at].weight), nodes[at]));
  const int rest = quadraticOf(tape, folded, ball.centre, graph);
  const int root = graph.binary(Op::Add, sum, rest);
  return compile(graph, root, dimension);
}

}  // namespace

const NearbyPart& Vicinity::around(const Objective& whole, const Vec& point) {
  if (levels_.empty() || levels_.front().patch.objective != &whole) levels_ = {{{&whole}}};
  if (levels_.size() > 1 && levels_.back().patch.serves(point)) return levels_.back().patch;
  while (levels_.size() > 1 && !levels_.back().patch.serves(point)) levels_.pop_back();
  for (;;) {
    const NearbyPart& outer = levels_.back().patch;
    const Tape* tape = tapeOf(*outer.objective);
    if (tape == nullptr || tape->seams().size() < (levels_.size() == 1 ? fewestSeams : fewestSeams / 4)) return outer;
    work_ += 50 * outer.objective->cost();
    NearbyPart ball = ballIn(outer, point);
    const auto folded = ball.radius < infinity ? foldedIn(*tape, ball, whole.dimension()) : nullptr;
    if (!folded) return outer;
    ball.objective = folded.get();
    levels_.push_back({ball, folded});
  }
}

}  // namespace crease
