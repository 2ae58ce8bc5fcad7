#include "engine/basics/text.h"
#include "engine/landscape/landscape.h"
#include "engine/landscape/slice.h"
#include "engine/landscape/volume.h"
#include "engine/layers/ground.h"
#include "engine/layers/landscape_marks.h"

namespace crease {
namespace {

/// Each level has a Mesh, its creases, its rim and a Label that names it, all with its rank as their index.
void addLevelMarks(int rank, double level, Sheet sheet, std::vector<Mark>& marks) {
  if (sheet.mesh.triangles.empty()) return;
  const std::string id = "level " + std::to_string(rank);
  marks.push_back(
      {id + " name", onGraph, Role::Surface, Label{sheet.mesh.points[0], "f = " + roundedText(level, 15)}, rank});
  marks.push_back({id, onGraph, Role::Surface, std::move(sheet.mesh), rank});
  marks.push_back({id + " edges", onGraph, Role::Surface, std::move(sheet.edges), rank});
  marks.push_back({id + " rim", onGraph, Role::Surface, std::move(sheet.rim), rank, Stroke::Faint});
}

std::vector<Mark> volumeMarks(Volume volume, const std::vector<double>& levels) {
  std::vector<Mark> marks;
  for (int rank = 0; rank < std::ssize(levels); ++rank)
    addLevelMarks(rank, levels[rank], std::move(volume.levels[rank]), marks);
  if (volume.tangled) {
    marks.push_back({"tangled", onGraph, Role::Remark, Caption{"", "Approximate: there are too many kinks to draw."}});
  } else if (!volume.complete) {
    marks.push_back({"coarse", onGraph, Role::Remark, Caption{"", "Approximate: some detail is left out."}});
  } else if (levels.empty()) {
    marks.push_back({"nowhere", onGraph, Role::Remark, Caption{"", "f is constant or undefined in this box."}});
  }
  marks.push_back({"kink surfaces", onGraph, Role::Kink, std::move(volume.kinks.mesh)});
  marks.push_back({"kink rims", onGraph, Role::Contour, std::move(volume.kinks.rim)});
  const Stroke stroke = volume.junctions.size() > 12 || volume.curves.lines.size() > 24 ? Stroke::Faint : Stroke::Solid;
  marks.push_back({"kinks", onGraph, Role::Kink, std::move(volume.curves), -1, stroke});
  marks.push_back({"junctions", onGraph, Role::Kink, Dots{std::move(volume.junctions)}, -1, stroke});
  return marks;
}

decltype(Ground::snap) snapping(const std::shared_ptr<const Objective>& objective, const Frame& frame) {
  return
      [objective, frame](const Vec& point, const Vec& reach) { return snapInSpace(*objective, frame, point, reach); };
}

void putInSpace(const SlicePlane& plane, Mark& mark) {
  const auto move = [&](std::vector<Vec>& points) {
    for (Vec& point : points) point = plane.inSpace(point);
  };
  mark.spaces = onMap;
  if (auto* dots = std::get_if<Dots>(&mark.shape)) move(dots->points);
  if (auto* curves = std::get_if<Curves>(&mark.shape)) std::ranges::for_each(curves->lines, move);
  if (auto* raster = std::get_if<Raster>(&mark.shape))
    raster->box = {plane.inSpace(raster->box.lo), plane.inSpace(raster->box.hi)};
}

}  // namespace

Ground spaceGround(const GroundQuery& query) {
  const Objective& objective = *query.objective;
  const Frame frame = frameOf(objective, query.box, query.across, query.up);
  const std::vector<double> levels = tellingLevels(objective, query.box);
  Volume volume = surveyVolume({objective, frame, levels, query.across > 900 ? 40 : 32}, query.budget);
  const bool complete = volume.complete;
  return {frame, volumeMarks(std::move(volume), levels), complete, snapping(query.objective, frame)};
}

Ground sliceGround(const GroundQuery& query, const Range& heights) {
  const SlicePlane plane(query.box);
  Frame frame{{plane.inPlane(query.box.lo), plane.inPlane(query.box.hi)}, heights};
  frame.pixel = frame.box.size() / query.across;
  frame.pixel.z() = (heights.hi - heights.lo) / query.up;
  frame.slope = (heights.hi - heights.lo) / largest(query.box.size());
  const Landscape landscape = survey(restrictTo(plane, query.objective), frame, query.budget);
  std::vector<Mark> marks = mapMarks(landscape);
  for (Mark& mark : marks) putInSpace(plane, mark);
  const std::vector<float>& values = landscape.raster.values;
  if (std::ranges::count(values, values.front()) == std::ssize(values) && std::isfinite(values.front()))
    marks.push_back(
        {"level slice", onMap, Role::Remark, Caption{"f ≈ " + roundedText(values.front(), 4), "all over the slice"}});
  if (landscape.needsWarning(query.quick))
    marks.push_back(
        {"coarse slice", onMap, Role::Remark, Caption{"", "Approximate: the slice leaves out some detail."}});
  frame.box = query.box;
  // Snapping measures lengths against a box, which must not be flat.
  Frame thick = frame;
  thick.box = query.box.grown((query.box.size().array() == 0).cast<double>() * largest(query.box.size()) / 2);
  return {frame, std::move(marks), landscape.complete, snapping(query.objective, thick)};
}

}  // namespace crease
