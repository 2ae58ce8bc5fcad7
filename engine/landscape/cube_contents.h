#pragma once

#include "engine/landscape/cut_cube.h"
#include "engine/landscape/polylines.h"

namespace crease {

/// A surface in space whose lines are not joined yet.
struct LooseSheet {
  Mesh mesh;
  std::vector<Segment> edges;  ///< Where it has a crease.
  std::vector<Segment> rim;    ///< Where it leaves the frame's box.
};

/// What has been found in some cubes.
struct CubeContents {
  std::vector<LooseSheet> levels;
  LooseSheet kinks;
  std::vector<Segment> curves;
  std::vector<Vec> junctions;
  double work = 0;
  double passages = 0;   ///< How often a seam may pass through a cube.
  bool crowded = false;  ///< Some cube was not cut along its seams.
};

void addLevelSurface(const Objective& objective, CutCube& cube, SeamGauge& gauge, double level, LooseSheet& sheet);

/// Adds the faces, edges and vertices that are true kinks.
void addKinks(const CutCube& cube, SeamGauge& gauge, CubeContents& contents);

}  // namespace crease
