#pragma once

#include <cstdint>
#include <vector>

namespace crease {

/// A function on whose zero set f may be nonsmooth: the test of a switch, or one term of a cone.
struct Seam {
  int function = 0;      ///< Its place among the functions that an evaluation returns.
  int cone = -1;         ///< For a term of a cone, the place of the cone.
  bool straight = true;  ///< The function is piecewise affine.
  bool mayJump = false;
};

enum Branch : std::int8_t {
  negativeBranch = -1,
  freeBranch = 0,  ///< Decided by the sign of the test.
  positiveBranch = 1,
  tipBranch = 2,  ///< A cone that is held at its tip, where it is zero.
};

/// A branch for each seam; empty if all are free. With all of them frozen a function is one smooth *piece*, which
/// extends beyond its own region.
using Branches = std::vector<Branch>;

}  // namespace crease
