#include "engine/calculus/envelope.h"
#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {
namespace {

using namespace smoothing;

struct Sampled {
  Field field;
  EnvelopeReport report;
};

Sampled sampled(const LayerQuery& query, double lambda) {
  Sampled envelope{surfaceGrid(query), {}};
  // With constraints each point takes a search of its own.
  for (int& count : envelope.field.counts) count = query.problem.constraints.empty() ? count : (count + 2) / 3;
  const Rigour rigour = query.quick ? Rigour::Sketch : Rigour::Picture;
  envelope.report = sampleEnvelope(query.problem, lambda, envelope.field, rigour, query.budget);
  askForMore(query);
  return envelope;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const double lambda = query.scales.at("lambda");
  const auto envelope = query.shared("envelope " + exactText(lambda), [&] { return sampled(query, lambda); });
  const auto& [field, report] = *envelope;
  if (report.unbounded == field.size())
    return {caption("envelope surface caption", Role::Envelope, "f_{λ} = -∞", "everywhere, so there is no surface")};
  const bool solid = query.dimension == 3;
  const double level = solid ? proximalOf(query.problem, query.point, lambda, query.budget).value : 0;
  std::vector<Mark> marks = surfaceMarks("envelope", Role::Envelope, field, query.dimension, level);
  std::string text = solid ? "has this level surface through the probe" : "is the Moreau envelope";
  if (report.unbounded > 0) {
    text += "; it is −∞ where it is missing";
  } else if (report.ridged) {
    text += "; it has a ridge where the proximal point jumps";
  }
  if (!report.polished && !query.quick) text += " (from a grid)";
  marks.push_back(caption("envelope surface caption", Role::Envelope, "f_{λ}", text));
  return marks;
}

}  // namespace

OptionalLayer envelopeLayer() {
  return {"envelope",
          "Moreau envelope",
          "The surface that the tip of a paraboloid traces as it slides under the graph.",
          Role::Envelope,
          {{usesProbeInSpace, marks}},
          {"lambda"}};
}

}  // namespace crease
