#include <algorithm>

#include "engine/basics/text.h"
#include "engine/landscape/curves.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/ground.h"
#include "engine/layers/landscape_marks.h"

namespace crease {
namespace {

/// Fewer levels where the surface is so rough that their curves would be a blur, and slow to draw.
std::vector<double> levelsOf(const Landscape& landscape) {
  constexpr double mostSegments = 60'000;
  const auto [lo, hi] = landscape.frame.heights;
  const Mesh& mesh = landscape.surface.mesh;
  double segmentsPerLevel = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto [low, high] = std::minmax({mesh.points[a].z(), mesh.points[b].z(), mesh.points[c].z()});
    segmentsPerLevel += (std::min(high, hi) - std::max(low, lo)) / (hi - lo);
  }
  return segmentsPerLevel > mostSegments ? std::vector<double>()
                                         : roundNumbers(lo, hi, std::min(26.0, mostSegments / segmentsPerLevel));
}

std::vector<Mark> landscapeMarks(const Landscape& landscape, bool quick) {
  std::vector<Mark> marks = mapMarks(landscape);
  marks.insert(marks.begin(), {"surface", onGraph, Role::Surface, landscape.surface.mesh});
  if (landscape.needsWarning(quick)) {
    marks.push_back({"coarse", onGraph, Role::Remark, Caption{"", "Approximate: some detail is left out."}});
  } else if (landscape.surface.mesh.triangles.empty()) {
    marks.push_back({"nowhere", onGraph, Role::Remark, Caption{"", "f has no finite value in this box."}});
  }
  return marks;
}

}  // namespace

std::vector<Mark> mapMarks(const Landscape& landscape) {
  const Frame& frame = landscape.frame;
  const Surface& surface = landscape.surface;
  Dots tips;
  for (const Junction& junction : surface.junctions) {
    if (junction.tip) tips.points.push_back(junction.point);
  }
  std::vector<Mark> marks;
  marks.push_back({"values", onMap, Role::Surface, landscape.raster});
  marks.push_back({"levels", onMap | onGraph, Role::Contour, levelCurves(frame, surface, levelsOf(landscape))});
  for (const auto& [id, kind] : {std::pair("seams", Role::Seam), {"ridges", Role::Ridge}, {"kinks", Role::Kink}})
    marks.push_back({id, onMap | onGraph, kind, kinkCurves(frame, surface, kind)});
  marks.push_back({"tips", onMap | onGraph, Role::Kink, std::move(tips)});
  return marks;
}

Ground planeGround(const GroundQuery& query) {
  const auto landscape =
      std::make_shared<const Landscape>(survey(query.objective, query.box, query.across, query.up, query.budget));
  const auto snap = [landscape](const Vec& point, const Vec& reach) { return snapToKinks(*landscape, point, reach); };
  return {landscape->frame, landscapeMarks(*landscape, query.quick), landscape->complete, snap, landscape};
}

}  // namespace crease
