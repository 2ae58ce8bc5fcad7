#pragma once

#include <vector>

#include "engine/dynamics/trajectory.h"

namespace crease {

/// The stretch of a flow that one regime governs.
struct Leg {
  double time = 0;
  Vec point;
  Vec firstVelocity;
  Vec lastVelocity;
  double length = 0;
  std::vector<Vec> firstJumps;  ///< Normals of the kinks that it slides along.
  std::vector<Vec> lastJumps;
  bool passesTip = false;  ///< It was held on a flat cone's tip only until the cone rose clear of rounding.
  bool endsInTime = true;  ///< False if it only slowed down until rounding put it on a seam.
};

/// What a viewer would call events. Regimes change more often than that: at switches that cancel, and several times
/// within rounding of one junction.
std::vector<Event> eventsOf(const std::vector<Leg>& legs, double duration);

}  // namespace crease
