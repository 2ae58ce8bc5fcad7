#pragma once

#include "engine/calculus/goldstein/ball.h"

namespace crease::goldstein {

/// Throws the germ's DomainError at a point of both the ball and `region` where f is undefined or has an infinite
/// slope. Returns false if places were left where f may be undefined. What goes wrong on a seam is for the survey of
/// the seams to find.
bool ruleOutHazards(Ball& ball, const Box& region);

}  // namespace crease::goldstein
