#pragma once

#include "engine/basics/budget.h"
#include "engine/landscape/frame.h"

namespace crease {

/// A surface in space.
struct Sheet {
  Mesh mesh;
  Curves edges;  ///< Where it has a crease.
  Curves rim;    ///< Where it leaves the box.
};

/// A function of three variables over a box, as it will be drawn. Vertices lie on what they stand for. A grid finds
/// them, so a closed part that fits between its points may be missed.
struct Volume {
  std::vector<Sheet> levels;  ///< The boundary of each sublevel set.
  Sheet kinks;
  Curves curves;  ///< Where kink surfaces meet, and the axes of cones.
  std::vector<Vec> junctions;
  bool complete = true;  ///< It has the grid that was asked for, and no cell held too many seams to follow.
  bool tangled = false;  ///< There are too many seams to show, so f was treated as smooth.
};

struct VolumeQuery {
  const Objective& objective;
  Frame frame;
  std::vector<double> levels;
  int cells = 32;  ///< Along each side, if the budget allows. A multiple of 4.
  bool withKinks = true;
};

Volume surveyVolume(const VolumeQuery& query, Budget& budget);

/// Up to three round values, ascending, whose level surfaces are well apart. Around a minimum or a maximum that is
/// inside the box they are closed.
std::vector<double> tellingLevels(const Objective& objective, const Box& box);

/// The nearest junction, or else point of a kink curve, or else of a kink surface within `reach`, or else the point
/// itself, with as few digits as it can have. An axis with no reach keeps its coordinate.
Vec snapInSpace(const Objective& objective, const Frame& frame, const Vec& point, const Vec& reach);

}  // namespace crease
