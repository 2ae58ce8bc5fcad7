#pragma once

#include "engine/monitors/report.h"

namespace crease::monitors {

/// A theorem that checks itself along a run.
struct Guarantee {
  std::string name;
  std::string title;
  std::string statement;  ///< TeX.
  std::string up;         ///< Its measured side, in TeX.
  /// Measures first, so that the curve is there even if it then throws Unmet.
  void (*fill)(Subject&, Report&) = nullptr;
  bool usesManifold = false;
};

std::span<const Guarantee> guarantees();

Report check(const Guarantee& guarantee, Subject& subject);

/// Throws Unmet unless the run minimizes f itself.
void requireMinimizing(const Subject& subject);

/// How a schedule behaves as k → ∞, judged from its formula at k up to 10⁹.
struct Decay {
  double power = 0;  ///< α is about k^(−power) (log k)^(−logarithm).
  double logarithm = 0;

  explicit Decay(const Subject& subject);
  [[nodiscard]] bool vanishes() const;
  /// Whether Σα^exponent is finite.
  [[nodiscard]] bool summable(int exponent) const;
};

}  // namespace crease::monitors
