#pragma once

#include "views/space/glass.h"

// The landscape of three variables. Its marks of Role::Surface belong to the level whose rank is their index.
namespace crease {

/// The level surfaces with their edges, and the kink surfaces. With `faint` the levels give way to the kinks.
void addLandscape(Glazier& glazier, const std::vector<Mark>& landscape, const Stage& stage, bool faint);

/// The plane across `axis` at `place`, and the curves in which it cuts the level surfaces.
void addSlice(Glazier& glazier, const std::vector<Mark>& landscape, const Stage& stage, int axis, double place);

/// Names the levels from the top right corner down, the highest first.
void paintLevelKey(QPainter& painter, const std::vector<Mark>& landscape, const QRectF& area, const Style& style);

}  // namespace crease
