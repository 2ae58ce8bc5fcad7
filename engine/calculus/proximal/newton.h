#pragma once

#include <optional>
#include <vector>

#include "engine/calculus/proximal/minimizers.h"

namespace crease::proximal {

/// A set on which φ is smooth: the part of one piece on which some functions vanish.
struct Stratum {
  Branches branches;
  std::vector<int> zeros;
};

/// The point that Newton's method reaches on the stratum, with the true value of φ. It counts as polished only if the
/// method converged and the piece is f itself there.
std::optional<Candidate> minimizeOn(Penalized& problem, const Stratum& stratum, const Vec& start);

}  // namespace crease::proximal
