#pragma once

#include <optional>
#include <vector>

#include "engine/basics/geometry.h"
#include "engine/formula/formula.h"

namespace crease {

/// A formula seen as fitting a model to its table: `mean(|xa + y − b|)` fits the line on which xa + y − b is zero.
struct Fit {
  int across = 0;  ///< The columns that the data is drawn against.
  int up = -1;     ///< −1 if the formula uses only one.
  int label = -1;  ///< A column of classes, −1 and 1.
  /// What the loss is taken of: a residual or a margin. There is none if more columns matter than a plane can show.
  std::optional<Formula> residual;

  /// A function of the two columns, as x and y, that is zero on the curve that the model at `point` predicts.
  [[nodiscard]] Formula curveAt(const Vec& point, const Table& table) const;
};

/// Nothing if the formula has no `mean` or `sum`.
std::optional<Fit> fitOf(const Formula& formula, const Table& table);

}  // namespace crease
