#include "engine/basics/text.h"
#include "engine/landscape/curves.h"
#include "engine/layers/layers.h"

namespace crease {

std::vector<Mark> landscapeMarks(const Landscape& landscape) {
  const Frame& frame = landscape.frame;
  const Surface& surface = landscape.surface;
  Dots tips;
  for (const Junction& junction : surface.junctions) {
    if (junction.tip) tips.points.push_back(junction.point);
  }
  std::vector<Mark> marks;
  marks.push_back({"surface", onGraph, Role::Surface, surface.mesh});
  marks.push_back({"values", onMap, Role::Surface, landscape.raster});
  marks.push_back({"levels", onMap | onGraph, Role::Contour,
                   levelCurves(frame, surface, roundNumbers(frame.heights.lo, frame.heights.hi, 26))});
  marks.push_back({"kinks", onMap | onGraph, Role::Kink, kinkCurves(frame, surface)});
  marks.push_back({"tips", onMap | onGraph, Role::Kink, std::move(tips)});
  if (!landscape.complete) {
    marks.push_back({"coarse", onGraph, Role::Remark, Caption{"", "Approximate: some detail is left out."}});
  } else if (surface.mesh.triangles.empty()) {
    marks.push_back({"nowhere", onGraph, Role::Remark, Caption{"", "f has no finite value in this box."}});
  }
  return marks;
}

}  // namespace crease
