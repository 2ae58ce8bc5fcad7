#include <algorithm>

#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/lines/profile_marks.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

constexpr const char* option = "line-direction";
constexpr const char* plot = "line";

/// The line through the probe, at unit speed, as far as it is in the box.
LineSpan lineOf(const LayerQuery& query) {
  const Vec given = lowered(toVec(parsePoint(query.options.at(option), option)), query.dimension);
  if (given.isZero(0)) throw InputError(std::string(option) + " must not be zero.");
  LineSpan line{query.point, (given / largest(given)).normalized(), {-infinity, infinity}};
  const Box& box = query.frame.box;
  for (int axis = 0; axis < query.dimension; ++axis) {
    if (line.direction[axis] == 0) continue;
    const double first = (box.lo[axis] - line.origin[axis]) / line.direction[axis];
    const double second = (box.hi[axis] - line.origin[axis]) / line.direction[axis];
    line.span = {std::max(line.span.lo, std::min(first, second)), std::min(line.span.hi, std::max(first, second))};
  }
  if (!(line.span.hi - line.span.lo > 1e4 * line.grain())) throw InputError("The line misses the box.");
  return line;
}

/// Applies `move` to every point of a mark of dots or curves.
void movePoints(Mark& mark, const std::function<Vec(const Vec&)>& move) {
  const auto moveAll = [&](std::vector<Vec>& points) { std::ranges::transform(points, points.begin(), move); };
  if (auto* dots = std::get_if<Dots>(&mark.shape)) moveAll(dots->points);
  if (auto* curves = std::get_if<Curves>(&mark.shape)) std::ranges::for_each(curves->lines, moveAll);
}

/// Dragging it turns the line. Near an axis or a diagonal it snaps, since kinks so often lie along those.
Handle turningHandle(const LayerQuery& query, const Vec& at) {
  const auto drag = [origin = query.point, dimension = query.dimension](const Vec& to) {
    Vec direction = lowered(to, dimension) - origin;
    direction = direction.isZero(0) ? Vec::UnitX() : Vec(direction / largest(direction));
    const Vec whole = direction.array().round();
    if (largest(direction - whole) < 0.04) direction = whole;
    std::string text;
    for (int axis = 0; axis < dimension; ++axis)
      text += (axis > 0 ? "," : "") + exactText(roundToPlace(direction[axis], -3));
    return Edit{Edit::Target::Option, option, text};
  };
  return {at, drag};
}

std::vector<Mark> plotMarks(const LayerQuery& query, const LineSpan& line, const LineProfile& profile) {
  std::vector<Mark> marks = profileMarks(profile, onPlot, Role::Tangent);
  marks.push_back({"line probe", onPlot, Role::Probe, Dots{{Vec(0, 0, query.objective.value(query.point))}}});
  for (Mark& mark : marks) movePoints(mark, [](const Vec& point) { return Vec(point.x(), point.z(), 0); });
  // The heights of the whole keep the plot still as the line turns.
  const auto [lo, hi] = query.frame.heights;
  const Box bounds{Vec(line.span.lo, lo - 0.05 * (hi - lo), 0), Vec(line.span.hi, hi + 0.05 * (hi - lo), 0)};
  marks.push_back({"line plot", onPlot, Role::Tangent, Plot{"Along the line", "t", "f(p+td)", bounds}});
  for (Mark& mark : marks) mark.plot = plot;
  return marks;
}

/// The one-sided derivatives at the probe, where it has them.
std::string slopesAtProbe(const LayerQuery& query, const Vec& direction) {
  try {
    const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
    const auto slope = [&](double side) {
      const Vec gradient = germ->toward({{side * direction, 4 * Rounded::unit}}).gradient;
      const double product = gradient.dot(direction);
      const double shown = std::abs(product) > 1e-14 * gradient.norm() ? product : 0;
      return (shown < 0 ? "−" : "") + roundedText(std::abs(shown), 3);
    };
    const std::string before = slope(-1);
    const std::string after = slope(1);
    return before == after ? "along which the slope at the probe is " + after
                           : "along which the slope jumps from " + before + " to " + after + " at the probe";
  } catch (const DomainError&) {
    return "is the direction of the line";
  }
}

std::vector<Mark> marks(const LayerQuery& query) {
  if (query.dimension == 1)
    return {caption("line", Role::Tangent, "", "With one variable the graph is its own slice.")};
  const LineSpan line = lineOf(query);
  const LineProfile profile = profileAlong(query.objective, line, 400, query.budget);
  std::vector<Mark> marks = plotMarks(query, line, profile);
  for (Mark& mark : profileMarks(profile, inDomain, Role::Tangent)) {
    if (mark.role != Role::Tangent) continue;
    movePoints(mark, [&](const Vec& point) { return atHeight(line.at(point.x()), point.z(), query.dimension); });
    marks.push_back(std::move(mark));
  }
  // The handle is behind the probe when there is no room ahead.
  const double reach = 0.22 * (line.span.hi - line.span.lo);
  const double side = line.span.hi >= reach ? 1 : -1;
  Handle handle = turningHandle(query, lifted(query.objective, line.at(side * reach)));
  if (side < 0)
    handle.drag = [forward = handle.drag, origin = query.point](const Vec& to) { return forward(2 * origin - to); };
  marks.push_back({"line label", onMap, Role::Tangent, Label{handle.at, side > 0 ? "d" : "-d"}});
  marks.push_back({"line handle", inDomain, Role::Tangent, std::move(handle)});
  marks.push_back(
      caption("line caption", Role::Tangent, "d = " + pointTex(line.direction, query.dimension),
              slopesAtProbe(query, line.direction) + (profile.complete ? "" : " (some detail is left out)")));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const LineSpan line = lineOf(query);
  const LineProfile profile = profileAlong(query.objective, line, 400, query.budget);
  std::vector<Facts> corners;
  for (const LineBreak& found : profile.breaks) {
    if (found.kind != LineBreak::Corner) continue;
    corners.push_back({{"t", found.t},
                       {"point", line.at(found.t)},
                       {"value", found.value},
                       {"slopes", std::vector{found.left.slope, found.right.slope}}});
  }
  return {
      {"line", Facts{{"direction", line.direction}, {"corners", std::move(corners)}, {"complete", profile.complete}}}};
}

}  // namespace

OptionalLayer lineSliceLayer() {
  return {.name = "line",
          .title = "Slice along a line",
          .meaning = "f along a line through the probe, as a function of one variable.",
          .role = Role::Tangent,
          .parts = {{usesProbe, marks}},
          .options = {{option, "1,0", "The direction of the line through the probe."}},
          .facts = facts};
}

}  // namespace crease
