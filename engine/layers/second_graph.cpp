#include "engine/layers/second_graph.h"

#include "engine/landscape/curves.h"
#include "engine/landscape/line_profile.h"
#include "engine/landscape/meshes.h"
#include "engine/landscape/volume.h"
#include "engine/layers/drawing.h"

namespace crease {
namespace {

/// A translucent surface shows less of its facets than the graph of f, so it is meshed with pixels this much larger.
constexpr double coarseness = 1.5;

std::vector<Mark> surfaceMarks(const std::string& id, Role role, Mesh mesh, Curves rim, Curves kinks) {
  std::vector<Mark> marks;
  marks.push_back({id, onGraph, role, std::move(mesh)});
  marks.push_back({id + " rim", onGraph, role, std::move(rim), -1, Stroke::Faint});
  marks.push_back({id + " kinks", onGraph, role, std::move(kinks)});
  return marks;
}

std::vector<Mark> graphOverPlane(const LayerQuery& query, const std::string& id, Role role, const Objective& function,
                                 const Box& region) {
  Frame frame = query.frame;
  frame.box = region;
  frame.heights = heightsWith(role, frame.heights);
  frame.pixel *= coarseness;
  Subdivision subdivision = subdivide(function, frame, query.budget);
  if (!subdivision.complete) askForMore(query);
  Surface surface = stitch(function, frame, std::move(subdivision));
  Curves rim = rimOf(surface.mesh, surface.places);
  // The surface also ends where it leaves by the floor or the ceiling.
  const double inset = 1e-3 * frame.pixel.z();
  for (auto& line : levelCurves(frame, surface, {frame.heights.lo + inset, frame.heights.hi - inset}).lines)
    rim.lines.push_back(std::move(line));
  Curves kinks = kinkCurves(frame, surface);
  return surfaceMarks(id, role, std::move(surface.mesh), std::move(rim), std::move(kinks));
}

std::vector<Mark> levelThroughProbe(const LayerQuery& query, const std::string& id, Role role,
                                    const Objective& function, const Box& region) {
  const double level = function.value(query.point);
  if (!std::isfinite(level)) return {};
  Frame frame = query.frame;
  frame.box = region;
  Volume volume = surveyVolume({function, frame, {level}, 20, false}, query.budget);
  if (!volume.complete) askForMore(query);
  Sheet& sheet = volume.levels[0];
  return surfaceMarks(id, role, std::move(sheet.mesh), std::move(sheet.rim), std::move(sheet.edges));
}

}  // namespace

std::vector<Mark> graphMarks(const LayerQuery& query, const std::string& id, Role role,
                             const std::shared_ptr<const Objective>& function, const Box& region) {
  if (!(region.size().head(query.dimension).minCoeff() > 0)) return {};
  if (query.dimension == 2) return graphOverPlane(query, id, role, *function, region);
  if (query.dimension == 3) return levelThroughProbe(query, id, role, *function, region);
  const double across = query.frame.inPixels(region.size()).x();
  const LineProfile profile =
      profileAlong(*function, {.span = {region.lo.x(), region.hi.x()}}, std::clamp(across, 64.0, 4096.0), query.budget);
  if (!profile.complete) askForMore(query);
  return {{id, onGraph, role, graphOf(profile)}};
}

std::vector<Mark> graphMarks(const std::string& id, Role role, const Field& field, int dimension, double level) {
  if (dimension == 1) {
    Curves curve{{{}}};
    for (int index = 0; index < field.size(); ++index)
      curve.lines[0].push_back(atHeight(field.point(index), field.values[index], 1));
    return {{id, onGraph, role, std::move(curve)}};
  }
  Mesh mesh = dimension == 2 ? gridGraph(field) : gridLevel(field, level);
  Curves rim = rimOf(mesh);
  return surfaceMarks(id, role, std::move(mesh), std::move(rim), {});
}

}  // namespace crease
