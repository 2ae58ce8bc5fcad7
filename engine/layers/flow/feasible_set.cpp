#include "engine/layers/flow/feasible_set.h"

#include "engine/calculus/formula_objective.h"
#include "engine/formula/graph.h"
#include "engine/landscape/polylines.h"
#include "engine/landscape/slice.h"
#include "engine/landscape/subdivision.h"
#include "engine/landscape/volume.h"
#include "engine/layers/drawing.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

constexpr float veilStrength = 0.62F;

/// A function whose zero set bounds X: an equality's own, or the largest of the inequalities', which has X's corners.
struct Wall {
  std::shared_ptr<const Objective> function;
  std::shared_ptr<const Objective> step;  ///< Zero on each side of one last seam, which is the wall.
  std::vector<Constraint> limits;         ///< The inequalities that cut an equality off.
  Stroke stroke = Stroke::Solid;
};

std::vector<Wall> wallsOf(const Problem& problem) {
  Graph graph = *problem.graph;
  const auto wall = [&](int node, std::vector<Constraint> limits) -> Wall {
    const int step = graph.choice(Op::If, node, graph.constant(0), graph.constant(0));
    return {compile(graph, node, problem.dimension), compile(graph, step, problem.dimension), std::move(limits)};
  };
  std::vector<Constraint> inequalities = problem.constraints;
  std::erase_if(inequalities, [](const Constraint& constraint) { return constraint.equality; });
  std::vector<Wall> walls;
  for (const Constraint& constraint : problem.constraints) {
    if (constraint.equality) walls.push_back(wall(constraint.function.node, inequalities));
  }
  if (inequalities.empty()) return walls;
  int worst = inequalities.front().function.node;
  for (const Constraint& constraint : inequalities) worst = graph.max(worst, constraint.function.node);
  walls.push_back(wall(worst, {}));
  // Beside an equality it is no part of X.
  if (walls.size() > 1) walls.back().stroke = Stroke::Faint;
  return walls;
}

/// Where a test changes its answer between two points, on the side of the first.
Vec lastAlike(Vec from, Vec to, const std::function<bool(const Vec&)>& test) {
  const bool first = test(from);
  for (int halving = 0; halving < 60; ++halving) (test((from + to) / 2) == first ? from : to) = (from + to) / 2;
  return from;
}

Raster veilOf(const LayerQuery& query) {
  Raster veil = rasterOver(query, query.dimension == 1 ? 2048 : 320);
  const Vec first = cellCentre(veil, 0);
  Field field{.box = {first, cellCentre(veil, static_cast<int>(veil.values.size()) - 1)}, .withGradient = true};
  for (int axis = 0; axis < maxDimension; ++axis) {
    if (query.slice.size()[axis] > 0) field.counts[axis] = veil.columns;
  }
  const Vec cell = query.slice.size() / veil.columns;
  for (const Constraint& constraint : query.problem.constraints) {
    if (constraint.equality) continue;
    constraint.function->sample(field);
    for (int at = 0; at < field.size(); ++at) {
      double change = 0;
      for (int axis = 0; axis < query.dimension; ++axis) change += std::abs(field.gradient[axis][at]) * cell[axis];
      const double excess = field.values[at];
      const double covered = std::abs(excess) < change / 2 ? 0.5 + excess / change : excess <= 0 ? 0 : 1;
      veil.values[at] = std::max(veil.values[at], veilStrength * static_cast<float>(covered));
    }
  }
  return veil;
}

Dots endsOnLine(const LayerQuery& query, const Wall& wall) {
  constexpr int parts = 2048;
  const auto within = [&](const Vec& point) { return wall.function->value(point) <= 0; };
  Dots ends;
  for (int at = 0; at < parts; ++at) {
    Vec from = query.slice.at(Vec::UnitX() * at / parts);
    Vec to = query.slice.at(Vec::UnitX() * (at + 1) / parts);
    if (within(from) == within(to)) continue;
    const Vec end = within(from) ? lastAlike(from, to, within) : lastAlike(to, from, within);
    if (isFeasible(wall.limits, end)) ends.points.push_back(lifted(query.objective, end));
  }
  return ends;
}

/// The mesh of a function has edges on its seams, with corners on them to rounding. These are the ones on the wall.
std::vector<Segment> edgesInPlane(const LayerQuery& query, const Wall& wall, const SlicePlane& plane) {
  const auto step = query.dimension == 3 ? restrictTo(plane, wall.step) : wall.step;
  const Box box{plane.inPlane(query.slice.lo), plane.inPlane(query.slice.hi)};
  const Frame frame{box, {-1, 1}, 1, box.size() / 1200 + Vec::UnitZ()};
  const Subdivision subdivision = subdivide(*step, frame, query.budget);
  if (!subdivision.complete) askForMore(query);
  const auto onWall = [&](const Vec& point, double pixels) {
    std::vector<Rounded> values;
    wall.function->evaluate(Site{point, pixels / 1200 * query.slice.size()}, {}, values);
    return std::abs(values.back().value) <= values.back().error;
  };
  std::vector<Segment> edges;
  for (const std::vector<Facet>& patch : subdivision.patches) {
    for (const Facet& facet : patch) {
      if (facet.branches.empty() || facet.branches.back() != positiveBranch) continue;
      for (size_t at = 0; at < facet.corners.size(); ++at) {
        const Vec from = plane.inSpace(facet.corners[at].point);
        const Vec to = plane.inSpace(facet.corners[(at + 1) % facet.corners.size()].point);
        if (onWall(from, 1e-4) && onWall(to, 1e-4) && onWall((from + to) / 2, 1)) edges.push_back({from, to});
      }
    }
  }
  return edges;
}

/// The parts of a line that keep to the limits, laid on the graph.
void addDraped(const LayerQuery& query, const std::vector<Vec>& line, std::span<const Constraint> limits,
               Curves& curves) {
  const auto allowed = [&](const Vec& point) { return isFeasible(limits, point); };
  const Vec size = (query.slice.size().array() > 0).select(query.slice.size(), 1);
  Vec previous = line.front();
  bool drawing = false;
  for (size_t at = 1; at < line.size(); ++at) {
    const Vec move = line[at] - line[at - 1];
    const int parts = 1 + static_cast<int>(400 * largest(move.cwiseQuotient(size)));
    for (int part = at == 1 ? 0 : 1; part <= parts; ++part) {
      const Vec point = line[at - 1] + move * part / parts;
      const bool inside = allowed(point);
      if (inside && !drawing) curves.lines.emplace_back();
      if (inside != drawing)
        curves.lines.back().push_back(lifted(query.objective, lastAlike(point, previous, allowed)));
      if (inside) curves.lines.back().push_back(lifted(query.objective, point));
      drawing = inside;
      previous = point;
    }
  }
}

}  // namespace

std::vector<Mark> feasibleSetMarks(const LayerQuery& query) {
  const unsigned spaces = query.dimension == 3 ? unsigned{onMap} : inDomain;
  std::vector<Mark> marks{{"infeasible", spaces, Role::Feasible, veilOf(query)}};
  for (const Wall& wall : wallsOf(query.problem)) {
    if (query.dimension == 1) {
      marks.push_back({"boundary", spaces, Role::Feasible, endsOnLine(query, wall)});
      continue;
    }
    Curves boundary;
    const Vec extent = Vec::Constant(largest(query.slice.size()));
    for (const auto& line : joinSegments(edgesInPlane(query, wall, SlicePlane(query.slice)), extent).lines)
      addDraped(query, line, wall.limits, boundary);
    marks.push_back({"boundary", spaces, Role::Feasible, std::move(boundary), -1, wall.stroke});
  }
  return marks;
}

std::vector<Mark> feasibleSurfaceMarks(const LayerQuery& query) {
  if (query.dimension < 3) return {};
  std::vector<Mark> marks;
  for (const Wall& wall : wallsOf(query.problem)) {
    Volume volume = surveyVolume({*wall.function, query.frame, {0}, 24, false}, query.budget);
    if (!volume.complete) askForMore(query);
    Sheet& sheet = volume.levels.front();
    std::erase_if(sheet.mesh.triangles, [&](const std::array<int, 3>& corners) {
      return std::ranges::none_of(corners,
                                  [&](int corner) { return isFeasible(wall.limits, sheet.mesh.points[corner]); });
    });
    Curves edges;
    for (const Curves* lines : {&sheet.edges, &sheet.rim}) {
      for (const auto& line : lines->lines) addDraped(query, line, wall.limits, edges);
    }
    marks.push_back({"boundary surface", onGraph, Role::Feasible, std::move(sheet.mesh)});
    marks.push_back({"boundary edges", onGraph, Role::Feasible, std::move(edges)});
  }
  return marks;
}

}  // namespace crease
