#pragma once

#include <string>
#include <vector>

#include "engine/basics/facts.h"
#include "engine/swarm/swarm.h"

namespace crease {

struct Critical;

/// Where some of the starts end.
struct Limit {
  Vec point;         ///< Of a critical curve or region, one where a run ends.
  std::string kind;  ///< That of a critical point, or `curve`, `region`, or `unverified` where none was found.
  int starts = 0;
};

struct Basins {
  static constexpr int diverged = -1;
  static constexpr int undecided = -2;

  std::vector<Limit> limits;  ///< In lexicographic order.
  std::vector<int> fates;     ///< For each start, the number of its limit, or one of the above.
  std::vector<Vec> ends;

  [[nodiscard]] double shareOf(int fate) const;
};

/// A run has a limit if it rests, chatters or closes in at a critical set, or stands still elsewhere. It is undecided
/// while it is on its way, and has diverged if it speeds away from the box with no lower minimum ahead.
Basins basinsOf(const Flock& flock, const Problem& problem, const Box& box, std::span<const Vec> starts,
                Budget& budget);

Facts factsOf(const Basins& basins);

}  // namespace crease
