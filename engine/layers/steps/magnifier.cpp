#include "engine/layers/steps/magnifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "engine/basics/text.h"
#include "engine/landscape/landscape.h"
#include "engine/landscape/slice.h"
#include "engine/layers/drawing.h"
#include "engine/layers/landscape_marks.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/plot_names.h"
#include "engine/layers/preview.h"
#include "engine/layers/shown_run.h"
#include "engine/layers/steps/telling.h"

namespace crease {
namespace {

/// A move of less than this share of the box cannot be read on the map.
constexpr double smallMove = 0.08;
constexpr int trail = 200;
constexpr double pixels = 300;
/// A plot is seldom square, so f is drawn this share of the window's side beyond it.
constexpr double spare = 0.45;

/// The nearby iterates, and the points that the step looks at first. A ball stays in plain view, even if a line search
/// goes far beyond it.
Box extentOf(const Trajectory& run, int k, int stepsBehind, const Telling& telling) {
  const auto last = static_cast<int>(run.points.size()) - 1;
  std::vector<Vec> points(run.points.begin() + std::max(k - stepsBehind, 0),
                          run.points.begin() + std::min(k + 1, last) + 1);
  double radius = 0;
  for (const TimedPhase& timed : telling.phases) {
    for (const Phase::Figure& figure : timed.phase.figures) {
      if (figure.kind == Phase::Figure::Kind::Arrow) points.push_back(figure.points.back());
      if (figure.kind != Phase::Figure::Kind::Ball || figure.role == Role::Memory) continue;
      points.emplace_back(figure.points[0] - figure.radii);
      points.emplace_back(figure.points[0] + figure.radii);
      radius = std::max(radius, largest(figure.radii) + largest(figure.points[0] - run.points[k]));
    }
  }
  std::erase_if(points, [&](const Vec& point) {
    return !point.allFinite() || (radius > 0 && largest(point - run.points[k]) > (1.5 + stepsBehind) * radius);
  });
  return Box::around(points);
}

/// A cube around the extent. Its size is a power of √2 and its centre lies on a grid, so it changes only now and then.
Box windowOf(const Box& extent, const LayerQuery& query) {
  const double size = extent.size().head(query.dimension).maxCoeff();
  const double wanted = size > 0 ? std::max({0.7 * size, 1e-12 * largest(extent.centre()), 1e-100})
                                 : largest(query.frame.box.size()) / 40;
  const double half = std::exp2(std::ceil(2 * std::log2(wanted)) / 2);
  const Vec centre = (extent.centre() / (half / 4)).array().round() * (half / 4);
  const Vec reach = lowered(Vec::Constant(half), query.dimension);
  return Box{centre, centre}.grown(reach);
}

/// With one variable it shows the graph, and otherwise a plane through the iterate, parallel to the map.
class Lens {
 public:
  Lens(const LayerQuery& query, const ShownRun& run, int k, const Box& window)
      : query_(query), run_(run), k_(k), window_(flattened(window)), plane_(window_) {}

  [[nodiscard]] Vec place(const Vec& point) const {
    return query_.dimension == 1 ? Vec(point.x(), point.z(), 0) : plane_.inPlane(point);
  }

  /// The plot, and f behind it.
  [[nodiscard]] std::vector<Mark> ground() const {
    const int dimension = query_.dimension;
    Box bounds{plane_.inPlane(window_.lo), plane_.inPlane(window_.hi)};
    const double zoom = largest(query_.frame.box.size()) / largest(window_.size());
    const std::string times = exactText(parseNumber(roundedText(zoom, 2), "zoom"));
    Plot plot{zoom > 1 ? "Magnified ×" + times : "Around the iterate", nameOf(0), dimension == 1 ? "f" : nameOf(1),
              bounds, dimension > 1};
    std::vector<Mark> marks;
    if (dimension == 1) {
      const std::vector<Vec> graph = graphOf(query_.objective);
      plot.bounds = boundsOf(graph);
      marks.push_back({"graph", 0, Role::Surface, Curves{{graph}}});
    } else if (!waitsForFullPass(query_)) {
      const auto& whole = query_.problem.whole.objective;
      const auto flat = dimension == 3 ? restrictTo(plane_, whole) : whole;
      const Landscape landscape = survey(flat, bounds.grown(spare * bounds.size()), pixels, pixels, query_.budget);
      if (!landscape.complete) askForMore(query_);
      marks = mapMarks(landscape);
      std::erase_if(marks, [](const Mark& mark) { return std::holds_alternative<Raster>(mark.shape); });
    }
    marks.insert(marks.begin(), {"plot", 0, Role::Remark, plot});
    return marks;
  }

  [[nodiscard]] Mark path() const {
    const Trajectory& run = *run_.trajectory;
    Track track{.stepped = true};
    const int last = std::min(iterateAt(run_, query_.step + 1) + 1, static_cast<int>(run.points.size()) - 1);
    for (int at = std::max(k_ - trail, 0); at <= std::min(last, k_ + 10 * trail); ++at) {
      track.stops.push_back(static_cast<int>(track.points.size()));
      track.points.push_back(place(query_.dimension == 1 ? lifted(query_.objective, run.points[at]) : run.points[at]));
      track.times.push_back(run_.positions[at]);
    }
    return {"path", 0, Role::Run, std::move(track), run_.index};
  }

  [[nodiscard]] std::vector<Mark> marksOf(const Phase::Figure& figure) const {
    const bool line = query_.dimension == 1;
    const bool graph = figure.kind == Phase::Figure::Kind::Graph;
    if (figure.inGradientSpace() || (graph && !line)) return {};
    if (graph) return {{"", 0, figure.role, Curves{{graphOf(*figure.function)}}}};
    const auto inView = [&](const Vec& point, int number) {
      return place(line ? liftedFor(figure, query_.objective, point, number) : point);
    };
    if (figure.kind != Phase::Figure::Kind::Ball || line)
      return figureMarks(figure, query_.dimension, run_.index, inView);
    // A ball is seen from across the plane, as one circle.
    Phase::Figure flat = figure;
    flat.points = {place(figure.points[0])};
    flat.radii = place(figure.radii);
    return figureMarks(flat, 2, run_.index, [](const Vec& point, int /*number*/) { return point; });
  }

 private:
  [[nodiscard]] std::vector<Vec> graphOf(const Objective& function) const {
    constexpr int parts = 512;
    std::vector<Vec> graph;
    for (int at = 0; at <= parts; ++at)
      graph.push_back(place(lifted(function, window_.at(Vec(1.0 * at / parts, 0, 0)))));
    query_.budget.spend(parts * function.cost());
    return graph;
  }

  [[nodiscard]] Box flattened(Box window) const {
    for (int axis = 0; axis < query_.dimension; ++axis) {
      if (query_.slice.size()[axis] == 0) window.lo[axis] = window.hi[axis] = run_.trajectory->points[k_][axis];
    }
    return window;
  }

  [[nodiscard]] std::string nameOf(int own) const { return std::string(1, "xyz"[plane_.axis(own)]); }

  [[nodiscard]] std::optional<Box> boundsOf(std::vector<Vec> graph) const {
    std::erase_if(graph, [](const Vec& point) { return !point.allFinite(); });
    if (graph.empty()) return {};
    const Box box = Box::around(graph);
    return box.grown(Vec(0, box.size().y() > 0 ? box.size().y() / 12 : window_.size().x(), 0));
  }

  const LayerQuery& query_;
  const ShownRun& run_;
  int k_;
  Box window_;
  SlicePlane plane_;
};

std::vector<Mark> closeUp(const LayerQuery& query, std::string_view plot, int stepsBehind) {
  const ShownRun& run = chosenRun(query);
  const Telling telling = tellingOf(query, run);
  const int k = telling.phases.empty() ? iterateAt(run, query.step) : telling.phases.front().k;
  const Lens lens(query, run, k, windowOf(extentOf(*run.trajectory, k, stepsBehind, telling), query));
  std::vector<Mark> marks = lens.ground();
  marks.push_back(lens.path());
  for (const TimedPhase& timed : telling.phases) {
    for (size_t at = 0; at < timed.phase.figures.size(); ++at) {
      for (Mark& mark : lens.marksOf(timed.phase.figures[at])) {
        mark.when = {timed.when.lo, timed.figureUntil[at]};
        marks.push_back(std::move(mark));
      }
    }
  }
  for (size_t at = 0; at < marks.size(); ++at) {
    marks[at].id = fmt::format("{} {}", plot, at);
    marks[at].spaces = onPlot;
    marks[at].plot = plot;
  }
  return marks;
}

std::vector<Mark> marks(const LayerQuery& query) { return closeUp(query, magnifierPlot, 4); }

}  // namespace

std::vector<Mark> stepCloseUp(const LayerQuery& query) {
  const std::vector<Vec>& points = chosenRun(query).trajectory->points;
  const auto small = [limit = smallMove * largest(query.frame.box.size())](const Vec& from, const Vec& to) {
    return from != to && (to - from).norm() < limit;
  };
  return std::ranges::adjacent_find(points, small) == points.end() ? std::vector<Mark>() : closeUp(query, stepPlot, 0);
}

OptionalLayer magnifierLayer() {
  return {.name = "magnifier",
          .title = "Magnifier",
          .meaning = "Follows the iterate at the scale of its steps, so that a small zigzag stays visible.",
          .role = Role::Run,
          .parts = {{usesRuns | usesStep | usesSlice, marks}},
          .options = {runOption()}};
}

}  // namespace crease
