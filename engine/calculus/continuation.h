#pragma once

#include "engine/problem/problem.h"

namespace crease {

/// The same problem on X, with |u|^p for each u^p whose base a constraint keeps from being negative. So `x^1.5` over
/// `x >= 0` has a slope on both sides of its wall.
Problem continuedBeyondX(Problem problem);

}  // namespace crease
