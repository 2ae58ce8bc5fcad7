#pragma once

#include "engine/monitors/report.h"

namespace crease {
struct GoldsteinSet;
struct Proximal;
}  // namespace crease

namespace crease::monitors {

/// Measures one quantity at a point of a run, on any thread.
struct Gauge {
  double cost = 0;  ///< Zero if it is only looked up, so that no point is left out.
  std::function<double(int k, Trial&)> at;
  std::string note;
};

struct Quantity {
  std::string name;  ///< As options and the user's own formulas spell it.
  std::string title;
  std::string tex;
  bool logarithmic = true;
  Gauge (*gauge)(Subject&) = nullptr;  ///< Throws Unmet if the run has no such quantity.
};

std::span<const Quantity> quantities();

Report watch(const Quantity& quantity, Subject& subject);

/// The quantity of that name along the run, as the report's measured side.
void measureNamed(std::string_view name, Subject& subject, Report& report);

/// A typed formula, or a comparison of two, in x, y, z, k, t, the quantities and the problem's parameters.
/// Throws InputError if it cannot be read.
Report watchOwn(const std::string& text, Subject& subject);

// What guarantees measure too. Each throws InputError where there is none.
GoldsteinSet goldsteinAt(const Subject& subject, int k, double delta, Trial& trial);
Proximal proximalAt(const Subject& subject, int k, Trial& trial);
/// The scene's manifold M.
LocalGeometry activeManifold(const Subject& subject);

}  // namespace crease::monitors
