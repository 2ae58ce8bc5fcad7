#include "engine/landscape/line_breaks.h"

#include <algorithm>
#include <numeric>

#include "engine/basics/text.h"

namespace crease {
namespace {

double simplestIn(const Range& span) {
  if (span.lo <= 0 && span.hi >= 0) return 0;
  const double middle = std::midpoint(span.lo, span.hi);
  const int leading = static_cast<int>(std::floor(std::log10(std::abs(middle))));
  for (int place = leading; place > leading - 17; --place) {
    if (const double number = roundToPlace(middle, place); number >= span.lo && number <= span.hi) return number;
  }
  return middle;
}

class Examiner {
 public:
  Examiner(const Objective& objective, const LineSpan& line, const LineScale& scale, const LineCell& cell)
      : objective_(objective), line_(line), scale_(scale), cell_(cell) {}

  [[nodiscard]] std::optional<LineBreak> run() const {
    const Range span{cell_.span.lo - line_.grain() / 4, cell_.span.hi + line_.grain() / 4};
    LineBreak found{.t = simplestIn(span), .left = at(span.lo), .right = at(span.hi)};
    found.value = at(found.t).value;
    if (cell_.unbounded || !std::isfinite(found.value)) return withNoValue(found);

    const double width = span.hi - span.lo;
    const double steepest = std::max(std::abs(found.left.slope), std::abs(found.right.slope));
    const double rise = std::abs(found.left.value - found.right.value);
    const double noise = 1e-7 * scale_.pixel + 1e-14 * std::abs(found.value) + 8 * width * steepest;
    // Where two pieces touch, rounding leaves a wide cell, across which the slope changes with no corner.
    const double bend = std::abs(at(span.lo - width).slope - found.left.slope) +
                        std::abs(at(span.hi + width).slope - found.right.slope);
    if (std::isnan(rise) || (cell_.mayJump && rise > noise)) {
      found.kind = LineBreak::Gap;
    } else if (steepens(found.left, -width) || steepens(found.right, width)) {
      found.kind = LineBreak::Cusp;
    } else if (!(std::abs(found.left.slope - found.right.slope) > 1e-7 * std::max(steepest, scale_.slope) + 4 * bend)) {
      return {};
    }
    return found;
  }

 private:
  [[nodiscard]] LineSample at(double t) const { return sampleAlong(objective_, line_, t); }

  /// Whether the slope keeps growing towards the break. It must do so twice, since a corner nearby can do it once.
  [[nodiscard]] bool steepens(const LineSample& side, double step) const {
    const auto slope = [&](double steps) { return std::abs(at(side.t + steps * step).slope); };
    const double nearest = std::abs(side.slope);
    return std::isinf(nearest) || (nearest > scale_.slope && nearest > 1.1 * slope(10) && slope(10) > 1.1 * slope(100));
  }

  /// The limit from one side, with a NaN value if the values do not settle. Very near to 0/0 they are all rounding
  /// error, so it is taken from a thousandth of a cell away.
  [[nodiscard]] LineSample limit(double t, double side) const {
    const double step =
        side * std::max(1e-3 * (line_.span.hi - line_.span.lo) / scale_.cells, cell_.span.hi - cell_.span.lo);
    LineSample near = at(t + step);
    const double farther = at(t + 10 * step).value;
    const double change = std::abs(near.value - farther);
    const bool grows = change > 0.5 * scale_.pixel && change > 0.9 * std::abs(farther - at(t + 100 * step).value);
    const bool oscillates = std::abs(near.slope * step) > 2 * std::max(change, scale_.pixel);
    if (grows || oscillates) near.value = undefined;
    return near;
  }

  [[nodiscard]] std::optional<LineBreak> withNoValue(LineBreak found) const {
    found.value = undefined;
    found.left = limit(found.t, -1);
    found.right = limit(found.t, 1);
    const auto runsOff = [&](const LineSample& side) {
      return std::isnan(side.value) && !std::isnan(at(side.t).value);
    };
    found.kind = cell_.unbounded && (runsOff(found.left) || runsOff(found.right)) ? LineBreak::Pole : LineBreak::Gap;
    // One branch of a switch may be unbounded where the other is taken.
    if (cell_.function >= 0 && std::isfinite(at(found.t).value)) found.value = at(found.t).value;
    return found;
  }

  const Objective& objective_;
  const LineSpan& line_;
  const LineScale& scale_;
  const LineCell& cell_;
};

}  // namespace

LineSample sampleAlong(const Objective& objective, const LineSpan& line, double t) {
  thread_local std::vector<Jet> jets;
  objective.evaluate(line.at(t), {}, jets);
  double slope = 0;
  for (int axis = 0; axis < maxDimension; ++axis) slope += chain(jets.back().slope[axis], line.direction[axis]);
  const bool finite = std::abs(jets.back().value) < 1e300;
  return {t, finite ? jets.back().value : undefined, finite ? slope : undefined};
}

std::optional<LineBreak> breakIn(const Objective& objective, const LineSpan& line, const LineScale& scale,
                                 const LineCell& cell) {
  return Examiner(objective, line, scale, cell).run();
}

}  // namespace crease
