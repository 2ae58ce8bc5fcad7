#pragma once

#include <QPainter>

#include "views/style.h"

namespace crease {

/// The title, and the formula as it was read.
void paintHeading(QPainter& painter, const QRectF& area, const Picture& picture, const Style& style);

/// The runs with their outcomes. Those that do not fit are counted.
void paintLegend(QPainter& painter, const QRectF& area, const std::vector<LegendEntry>& legend, const Style& style);

}  // namespace crease
