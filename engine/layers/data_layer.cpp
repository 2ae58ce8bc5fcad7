// The rows of the table, which can be dragged, and the fit at the probe and at each run's iterate.
#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/formula/fit.h"
#include "engine/formula/table.h"
#include "engine/landscape/curves.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr size_t mostHandles = 40;

Mark onData(const std::string& id, Role role, Shape shape, int index = -1) {
  return {id, onPlot, role, std::move(shape), index, Stroke::Solid, "data"};
}

std::vector<Vec> pointsOf(const Problem& problem) {
  const Fit& fit = *problem.fit;
  std::vector<Vec> points;
  for (const std::vector<double>& row : problem.table->rows)
    points.emplace_back(row[fit.across], fit.up >= 0 ? row[fit.up] : 0, 0);
  return points;
}

/// Round bounds, so that they seldom move under a point that is being dragged.
Box boundsOf(const std::vector<Vec>& points) {
  Box box = Box::around(points);
  for (const int axis : {0, 1}) {
    const double size = box.size()[axis] > 0 ? box.size()[axis] : std::max(std::abs(box.lo[axis]), 1.0);
    const double grain = std::exp2(std::floor(std::log2(size / 3)));
    box.lo[axis] = grain * std::floor(box.lo[axis] / grain - 0.2);
    box.hi[axis] = grain * std::ceil(box.hi[axis] / grain + 0.2);
  }
  return box;
}

Handle handleOf(const Problem& problem, int row, const Box& bounds, const Vec& at) {
  const Fit& fit = *problem.fit;
  const bool level = fit.up < 0 || fit.up == fit.label;
  const std::string columns = problem.table->names[fit.across] + (level ? "" : "," + problem.table->names[fit.up]);
  return {at, [=](const Vec& to) {
            std::vector<double> numbers(level ? 1 : 2);
            for (int axis = 0; axis < std::ssize(numbers); ++axis) {
              numbers[axis] = roundToPlace(std::clamp(to[axis], bounds.lo[axis], bounds.hi[axis]),
                                           static_cast<int>(std::floor(std::log10(bounds.size()[axis]))) - 2);
            }
            return Edit{Edit::Target::DataRow, columns, pointText(numbers, 15), row};
          }};
}

std::vector<Mark> rowMarks(const LayerQuery& query) {
  const Table& table = *query.problem.table;
  const Fit& fit = *query.problem.fit;
  const std::vector<Vec> points = pointsOf(query.problem);
  const Box bounds = boundsOf(points);
  const auto name = [&](int column) {
    return column < 0 ? "" : texBody({{}, {Syntax::Form::Parameter, table.names[column]}});
  };
  std::vector<Mark> marks{
      onData("data", Role::Data, Plot{fit.residual ? "Data and fit" : "Data", name(fit.across), name(fit.up), bounds})};
  std::array classes{Dots{}, Dots{.glyph = Glyph::Square}};
  for (int row = 0; row < std::ssize(points); ++row) {
    const int kind = fit.label >= 0 && table.rows[row][fit.label] < 0 ? 1 : 0;
    classes[kind].points.push_back(points[row]);
    // Rings on hundreds of points would hide them, so those are grabbed by their dots.
    Mark handle = onData("row", fit.label < 0 ? Role::Data : Role::Category,
                         handleOf(query.problem, row, bounds, points[row]), kind);
    if (points.size() > mostHandles) handle.when = {-1, -1};
    if (row < 2000) marks.push_back(std::move(handle));
  }
  for (const int kind : {0, 1})
    marks.push_back(onData("rows", fit.label < 0 ? Role::Data : Role::Category, classes[kind], kind));
  return marks;
}

Curves fitAt(const LayerQuery& query, const Vec& point) {
  const Problem& problem = query.problem;
  if (!problem.fit->residual || largest(point) > 1e50) return {};
  const auto residual = compile(problem.fit->curveAt(point, *problem.table), problem.parameters, 2);
  const Box bounds = *query.shared("data bounds", [&] { return boundsOf(pointsOf(problem)); });
  const Landscape landscape = survey(residual, bounds, 256, 256, query.budget);
  if (!landscape.complete) askForMore(query);
  Curves curves = levelCurves(landscape.frame, landscape.surface, {0});
  for (std::vector<Vec>& line : curves.lines) {
    for (Vec& vertex : line) vertex.z() = 0;
  }
  return curves;
}

std::vector<Mark> probeFit(const LayerQuery& query) {
  std::vector<Mark> marks{onData("fit", Role::Probe, fitAt(query, query.point))};
  marks.front().stroke = Stroke::Dashed;
  return marks;
}

std::vector<Mark> runFits(const LayerQuery& query) {
  std::vector<Mark> marks;
  for (const auto& run : query.runs) {
    for (const int end : {0, 1}) {
      const Vec& iterate = run->trajectory->points[run->pointAt(query.step + end)];
      Mark& mark = marks.emplace_back(onData("fit", Role::Run, fitAt(query, iterate), run->index));
      (end == 0 ? mark.when.hi : mark.when.lo) = query.step + 0.5;
    }
  }
  return marks;
}

}  // namespace

LayerGroup dataLayers() {
  return {"Data",
          {{.name = "data",
            .title = "Data and fit",
            .meaning = "The table's rows, and the model at the probe and at each iterate.",
            .role = Role::Data,
            .parts = {{usesOnlyData, rowMarks}, {usesProbe, probeFit}, {usesRuns | usesStep, runFits}},
            .automatic = [](const Problem& problem) { return problem.fit != nullptr; }}}};
}

}  // namespace crease
