#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/models/fixed_point.h"
#include "engine/dynamics/methods/model_based.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

/// The first step of a run, on the whole table, as a map T = (1 − γ) I + γ S.
struct Update {
  const ShownRun& run;
  ModelUpdate settings;
  Budget& budget;

  [[nodiscard]] Vec undamped(const Vec& point) const {
    if (settings.lambda == 0) return point;
    if (budget.spent()) return Vec::Constant(undefined);
    try {
      const Proximal prox =
          modelStep(*run.request.problem, settings.kind, point, settings.lambda, settings.optimum, budget);
      return prox.unbounded ? Vec::Constant(undefined) : prox.points.back();
    } catch (const DomainError&) {
      return Vec::Constant(undefined);
    }
  }

  Vec operator()(const Vec& point) const { return point + settings.damping * (undamped(point) - point); }
};

std::optional<Update> firstUpdate(const LayerQuery& query) {
  for (const auto& run : query.runs) {
    if (run->method->family != modelFamily) continue;
    const std::unique_ptr<Stepper> stepper = run->method->stepper(run->request);
    if (const auto* scheme = dynamic_cast<const ModelBased*>(stepper.get()))
      return Update{*run, scheme->update(0), query.budget};
  }
  return {};
}

/// Adds a point to the last line, or ends that line if the point is not finite.
void extend(Curves& curves, const Vec& point) {
  if (point.allFinite())
    curves.lines.back().push_back(point);
  else if (!curves.lines.back().empty())
    curves.lines.emplace_back();
}

/// With one variable the map has a graph.
std::vector<Mark> lineMarks(const LayerQuery& query, const Update& update) {
  const Box& box = query.frame.box;
  Curves graph{{{}}};
  Dots images;
  for (int at = 0; at <= 160; ++at) {
    const Vec point = box.at(Vec(at / 160.0, 0, 0));
    const Vec image = update(point);
    // A jump of the map is left open.
    if (!graph.lines.back().empty() && std::abs(image.x() - graph.lines.back().back().y()) > box.size().x() / 8)
      graph.lines.emplace_back();
    extend(graph, Vec(point.x(), image.x(), 0));
    if (at % 5 == 0 && lifted(query.objective, image).allFinite())
      images.points.push_back(lifted(query.objective, image));
  }
  const Curves diagonal{{{Vec(box.lo.x(), box.lo.x(), 0), Vec(box.hi.x(), box.hi.x(), 0)}}};
  return {{"update images", onMap, Role::Model, std::move(images)},
          {"update plot", onPlot, Role::Model, Plot{"One step as a map", "x", "T(x)"}, -1, Stroke::Solid, "update"},
          {"update diagonal", onPlot, Role::Remark, diagonal, -1, Stroke::Dashed, "update"},
          {"update graph", onPlot, Role::Model, std::move(graph), -1, Stroke::Solid, "update"}};
}

/// The rows and the columns of a square grid of points.
Curves gridLines(const Objective& objective, const std::vector<Vec>& nodes, int side) {
  Curves curves;
  for (int line = 0; line < 2 * side; ++line) {
    curves.lines.emplace_back();
    for (int at = 0; at < side; ++at)
      extend(curves, lifted(objective, nodes[line < side ? line * side + at : at * side + line - side]));
  }
  std::erase_if(curves.lines, [](const auto& line) { return line.size() < 2; });
  return curves;
}

double squaredArea(const Vec& a, const Vec& b) { return a.squaredNorm() * b.squaredNorm() - square(a.dot(b)); }

/// The cells whose images have no area.
Region collapsed(const Objective& objective, const std::vector<Vec>& nodes, const std::vector<Vec>& images, int side) {
  Region region;
  for (int at = 0; at + side + 1 < side * side; ++at) {
    const auto area = [&](const std::vector<Vec>& of) {
      return squaredArea(of[at + side + 1] - of[at], of[at + side] - of[at + 1]);
    };
    if (at % side == side - 1 || !(area(images) < 1e-10 * area(nodes))) continue;
    region.polygons.emplace_back();
    for (const int corner : {at, at + 1, at + side + 1, at + side})
      region.polygons.back().push_back(lifted(objective, nodes[corner]));
  }
  return region;
}

std::vector<Mark> gridMarks(const LayerQuery& query) {
  const std::optional<Update> update = firstUpdate(query);
  if (!update) throw InputError("The update map needs a run of prox-point, prox-linear, prox-gradient or clipped.");
  if (query.dimension == 1) return lineMarks(query, *update);
  constexpr int side = 17;
  Raster grid = rasterOver(query, side);
  grid.box = grid.box.grown(grid.box.size() * (side / (side - 1.0) / 2 - 1) / 2);
  std::vector<Vec> nodes;
  std::vector<Vec> images;
  for (int index = 0; index < side * side; ++index) {
    nodes.push_back(cellCentre(grid, index));
    images.push_back((*update)(nodes.back()));
  }
  Region flattened = collapsed(query.objective, nodes, images, side);
  const bool lost = std::ranges::none_of(images, [](const Vec& image) { return image.allFinite(); });
  const std::string says = query.budget.spent()         ? "has been followed on a part of the grid only"
                           : lost                       ? "has no value on the grid"
                           : flattened.polygons.empty() ? "deforms the grid, and collapses none of its cells"
                                                        : "deforms the grid, and collapses the shaded cells";
  return {{"update collapsed", onMap, Role::Manifold, std::move(flattened)},
          {"update grid", onMap, Role::Remark, gridLines(query.objective, nodes, side), -1, Stroke::Faint},
          {"update image", inDomain, Role::Model, gridLines(query.objective, images, side)},
          caption("update caption", Role::Model, "T", fmt::format("({}) {}", update->run.method->name, says))};
}

std::string complexTex(std::complex<double> value) {
  if (value.imag() == 0) return roundedText(value.real(), 3);
  return fmt::format("{} {} {}i", roundedText(value.real(), 3), value.imag() < 0 ? "−" : "+",
                     roundedText(std::abs(value.imag()), 3));
}

std::optional<FixedPoint> fixedPointOf(const LayerQuery& query, const Update& update) {
  const Box& box = query.frame.box;
  const std::vector<Vec>& path = update.run.trajectory->points;
  const PointMap map = [&](const Vec& point) { return update.undamped(point); };
  for (const Vec& start : {path.back(), path.front(), box.centre()}) {
    if (!box.contains(start)) continue;
    std::optional<FixedPoint> fixed = fixedPointNear(map, start, query.dimension, largest(box.size()) / 2);
    if (!fixed || !box.contains(fixed->point)) continue;
    for (auto& value : fixed->eigenvalues) value = 1 - update.settings.damping + update.settings.damping * value;
    return fixed;
  }
  return {};
}

std::vector<Mark> spectrumMarks(const LayerQuery& query) {
  const std::optional<Update> update = firstUpdate(query);
  if (!update) return {};
  const std::optional<FixedPoint> fixed = fixedPointOf(query, *update);
  const auto say = [](std::string tex, std::string text) {
    return caption("spectrum caption", Role::Critical, std::move(tex), std::move(text));
  };
  if (!fixed) return {say("T", "has no fixed point in the box that a search could find")};
  std::vector<Mark> marks{
      {"fixed point", inDomain, Role::Critical, Dots{{lifted(query.objective, fixed->point)}, Glyph::Diamond}}};
  const std::string where = "the fixed point " + pointTex(fixed->point, query.dimension);
  if (fixed->eigenvalues.empty()) {
    marks.push_back(say("T", "has no Jacobian at " + where));
    return marks;
  }
  const auto add = [&](const std::string& id, Role role, Shape shape, Stroke stroke = Stroke::Solid) {
    marks.push_back({id, onPlot, role, std::move(shape), -1, stroke, "spectrum"});
  };
  Dots dots;
  std::vector<std::string> texts;
  double radius = 0;
  for (const auto& value : fixed->eigenvalues) {
    dots.points.emplace_back(value.real(), value.imag(), 0);
    texts.push_back(complexTex(value));
    radius = std::max(radius, std::abs(value));
  }
  const char* verdict = radius > 1 + 1e-5 ? "unstable" : radius < 1 - 1e-5 ? "attracting" : "neutral to first order";
  marks.push_back(say(fmt::format(R"(\operatorname{{eig}} ∇T = \{{{}\}})", fmt::join(texts, ",\\ ")),
                      fmt::format("at {}: {}", where, verdict)));
  add("spectrum plot", Role::Critical,
      Plot{.title = "Eigenvalues at the fixed point", .across = "\\mathrm{Re}", .up = "\\mathrm{Im}", .square = true});
  add("unit circle", Role::Bound, Curves{{circle(Vec::Zero(), 1)}}, Stroke::Dashed);
  for (size_t at = 0; at < texts.size(); ++at) {
    if (at == 0 || texts[at] != texts[at - 1])
      add(fmt::format("eigenvalue {}", at), Role::Critical, Label{dots.points[at], texts[at]});
  }
  add("eigenvalues", Role::Critical, std::move(dots));
  return marks;
}

}  // namespace

OptionalLayer updateMapLayer() {
  return {
      .name = "update-map",
      .title = "One step as a map",
      .meaning = "What one step of a model-based run does to a grid, and its Jacobian's eigenvalues at a fixed point.",
      .role = Role::Model,
      .parts = {{usesRuns, spectrumMarks}, {usesRuns | usesSlice, gridMarks}}};
}

}  // namespace crease
