#include "engine/landscape/faint_seams.h"

#include "engine/calculus/tape_of.h"
#include "engine/tape/tape.h"

namespace crease {
namespace {

constexpr size_t crowd = 250;

/// How much f can change with each slot, whichever way the switches go.
std::vector<double> influencesOf(const Tape& tape, const std::vector<Jet>& jets) {
  std::vector<double> influence(tape.size());
  influence.back() = 1;
  for (int at = tape.size() - 1; at >= 0; --at) {
    const Node& node = tape[at];
    if (node.a < 0) continue;
    Vec slopes(1, node.op == Op::Abs ? 0 : 1, 0);
    if (!isSwitch(node.op)) {
      const Jet result = compute(node.op, Jet::variable(jets[node.a].value, 0), Jet::variable(jets[node.b].value, 1),
                                 node.constant.value);
      slopes = gradientOf(result).cwiseAbs();
    }
    influence[node.a] += influence[at] * slopes[0];
    influence[node.b] += influence[at] * slopes[1];
  }
  return influence;
}

}  // namespace

std::vector<bool> faintSeams(const Objective& objective, const Frame& frame) {
  const Tape* tape = tapeOf(objective);
  if (tape == nullptr || objective.seams().size() <= crowd) return {};
  std::vector<bool> faint(objective.seams().size(), true);
  std::vector<Jet> jets;
  for (const Vec& place : {Vec(0.47, 0.54, 0), Vec(0, 0, 0), Vec(1, 0, 0), Vec(0, 1, 0), Vec(1, 1, 0)}) {
    objective.evaluate(frame.box.at(place), {}, jets);
    const std::vector<double> influence = influencesOf(*tape, jets);
    for (int at = 0; at < tape->size(); ++at) {
      const Node& node = (*tape)[at];
      if (node.op < Op::Norm) continue;
      const Vec jump = gradientOf(jets[node.a]) - (node.op == Op::Norm ? -1 : 1) * gradientOf(jets[node.b]);
      const double depth = influence[at] * jump.cwiseProduct(frame.box.size() / 8).norm() / 4;
      if (node.op != Op::If && depth < frame.pixel.z() / 2) continue;
      std::fill_n(faint.begin() + node.index, tape->seamsOf(at).size(), false);
    }
  }
  return faint;
}

}  // namespace crease
