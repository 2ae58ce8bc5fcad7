#include "engine/landscape/line_profile.h"

#include <algorithm>

#include "engine/landscape/line_breaks.h"

namespace crease {
namespace {

using Height = double LineSample::*;

/// The values at evenly spaced points, which tell what is usual from what is extreme.
class Census {
 public:
  Census(const std::vector<LineSample>& samples, Height height) {
    for (const LineSample& sample : samples) {
      if (std::abs(sample.*height) < 1e300) sorted_.push_back(sample.*height);
    }
    if (sorted_.empty()) sorted_.push_back(0);
    std::ranges::sort(sorted_);
  }

  [[nodiscard]] double quantile(double share) const {
    return sorted_[std::lround(share * static_cast<double>(sorted_.size() - 1))];
  }

  /// The upper end of a range for `sign` 1, and the lower for -1. It is `extreme`, unless that is more than `tolerated`
  /// spreads beyond what is usual.
  [[nodiscard]] double end(double sign, double extreme, double tolerated) const {
    double spread = quantile(0.75) - quantile(0.25);
    if (spread == 0) spread = quantile(1) - quantile(0);
    const double usual = quantile(0.5 + sign / 4);
    return spread > 0 && sign * (extreme - usual) > tolerated * spread ? usual + 2.5 * sign * spread : extreme;
  }

 private:
  std::vector<double> sorted_;
};

Range roomy(Range range, double margin) {
  const double size = std::max(std::abs(range.lo), std::abs(range.hi));
  const double span = range.hi - range.lo;
  const double room = span <= 1e-13 * size || span < 1e-300 ? std::max(size, 1.0) : margin * span;
  return {range.lo - room, range.hi + room};
}

class Profiler {
 public:
  Profiler(const Objective& objective, const LineSpan& line) : objective_(objective), line_(line) {}

  LineProfile run(double across, Budget& budget) {
    const int wanted = across > 1024 ? 2048 : across > 400 ? 1024 : 512;
    const double cellCost = firstCellCost(objective_, line_);
    scale_.cells = wanted;
    while (scale_.cells > 32 && !Budget(budget).spend(1.5 * scale_.cells * cellCost)) scale_.cells /= 2;
    std::vector<LineSample> even;
    const int count = std::min(scale_.cells, 256);
    even.reserve(count);
    for (int index = 0; index < count; ++index)
      even.push_back(at(std::lerp(line_.span.lo, line_.span.hi, (index + 0.5) / count)));
    const Census values(even, &LineSample::value);
    const Census slopes(even, &LineSample::slope);
    measure(values, slopes);

    follow(walkLine(objective_, line_, scale_, budget));
    if (scale_.cells < wanted) budget.spend(wanted * cellCost * 1.5);
    profile_.complete = profile_.complete && !budget.spent();
    profile_.typicalSlope = scale_.slope;
    profile_.heights = roomy({heightEnd(values, -1), heightEnd(values, 1)}, 0.02);
    const auto slopeEnd = [&](double sign) { return slopes.end(sign, extreme(&LineSample::slope, sign).slope, 8); };
    profile_.slopes = roomy({std::min(slopeEnd(-1), 0.0), std::max(slopeEnd(1), 0.0)}, 0.12);
    return std::move(profile_);
  }

 private:
  [[nodiscard]] LineSample at(double t) const { return sampleAlong(objective_, line_, t); }

  void measure(const Census& values, const Census& slopes) {
    scale_.heights = roomy({values.end(-1, values.quantile(0), 12), values.end(1, values.quantile(1), 12)}, 0);
    const double height = scale_.heights.hi - scale_.heights.lo;
    scale_.pixel = height / scale_.cells;
    scale_.slope = std::max(std::abs(slopes.quantile(0.2)), std::abs(slopes.quantile(0.8)));
    if (!std::isnormal(scale_.slope)) scale_.slope = height / (line_.span.hi - line_.span.lo);
  }

  /// A sharp corner is kept apart from the wide doubt around a place where two pieces touch.
  [[nodiscard]] bool isOnePlace(const LineCell& first, const LineCell& next) const {
    const bool narrow = std::max(first.span.hi - first.span.lo, next.span.hi - next.span.lo) <= 32 * line_.grain();
    return first.kind == LineCell::Doubtful && next.kind == first.kind && (narrow || first.function == next.function);
  }

  void follow(const std::vector<LineCell>& cells) {
    for (auto cell = cells.begin(); cell != cells.end();) {
      LineCell whole = *cell;
      for (++cell; cell != cells.end() && isOnePlace(whole, *cell); ++cell) {
        whole = {{whole.span.lo, cell->span.hi},           whole.kind,
                 whole.unbounded || cell->unbounded,       whole.mayJump || cell->mayJump,
                 std::max(whole.function, cell->function), whole.folded};
      }
      const Objective& here = whole.folded ? *whole.folded : objective_;
      profile_.complete = profile_.complete && whole.kind != LineCell::Unresolved;
      if (whole.kind == LineCell::Doubtful) {
        if (const auto found = breakIn(here, line_, scale_, whole)) cross(*found);
      } else if (whole.kind == LineCell::Void || whole.unbounded) {
        endArc();
      } else if (whole.span.hi > trusted_) {
        if (arc_.empty()) add(sampleAlong(here, line_, std::max(whole.span.lo, trusted_)));
        add(sampleAlong(here, line_, whole.span.hi));
      }
    }
    endArc();
  }

  void add(const LineSample& sample) { std::isnan(sample.value) ? endArc() : arc_.push_back(sample); }

  void endArc() {
    if (arc_.size() > 1) profile_.arcs.push_back(arc_);
    arc_.clear();
  }

  /// Ends the arc at the break, and begins the next one there.
  void cross(const LineBreak& found) {
    // Rounding can make one hole look like several.
    if (found.t < trusted_) return;
    const bool joined = found.kind == LineBreak::Corner || found.kind == LineBreak::Cusp;
    const auto end = [&](const LineSample& side) {
      return std::isnan(side.value) ? at(side.t) : LineSample{found.t, joined ? found.value : side.value, side.slope};
    };
    while (!arc_.empty() && arc_.back().t >= found.left.t) arc_.pop_back();
    add(end(found.left));
    endArc();
    add(end(found.right));
    trusted_ = found.right.t;
    profile_.breaks.push_back(found);
  }

  [[nodiscard]] LineSample extreme(Height height, double sign) const {
    std::optional<LineSample> best;
    const auto consider = [&](const LineSample& sample) {
      if (std::abs(sample.*height) < 1e300 && (!best || sign * (sample.*height - (*best).*height) > 0)) best = sample;
    };
    for (const std::vector<LineSample>& arc : profile_.arcs) std::ranges::for_each(arc, consider);
    for (const LineBreak& found : profile_.breaks) consider({found.t, found.value, undefined});
    return best.value_or(LineSample{});
  }

  /// A spike is shown whole. A pole is cut off, and so is a wall at the end of the span.
  [[nodiscard]] double heightEnd(const Census& values, double sign) const {
    const LineSample most = extreme(&LineSample::value, sign);
    const auto near = [&](double t) { return std::abs(most.t - t) <= (line_.span.hi - line_.span.lo) / scale_.cells; };
    const bool pole = std::ranges::any_of(
        profile_.breaks, [&](const LineBreak& found) { return found.kind == LineBreak::Pole && near(found.t); });
    const bool wall = near(line_.span.lo) || near(line_.span.hi) || !profile_.complete;
    return values.end(sign, most.value, pole ? 2.5 : wall ? 12 : infinity);
  }

  const Objective& objective_;
  const LineSpan& line_;
  LineScale scale_;
  LineProfile profile_;
  std::vector<LineSample> arc_;
  double trusted_ = -infinity;  ///< Up to here the line has been dealt with.
};

/// Adds the samples after the first that a line needs to stay within `tolerance` of them all.
void thin(std::span<const LineSample> arc, Height height, double tolerance, std::vector<Vec>& line) {
  const LineSample& first = arc.front();
  const LineSample& last = arc.back();
  const auto close = [&](const LineSample& sample) {
    return std::abs(sample.*height -
                    std::lerp(first.*height, last.*height, (sample.t - first.t) / (last.t - first.t))) <= tolerance;
  };
  if (arc.size() <= 2 || std::ranges::all_of(arc, close)) {
    line.emplace_back(last.t, 0, last.*height);
    return;
  }
  thin(arc.first(arc.size() / 2 + 1), height, tolerance, line);
  thin(arc.subspan(arc.size() / 2), height, tolerance, line);
}

}  // namespace

LineProfile profileAlong(const Objective& objective, const LineSpan& line, double across, Budget& budget) {
  return Profiler(objective, line).run(across, budget);
}

Curves graphOf(const LineProfile& profile, Height height) {
  const Range& range = height == &LineSample::value ? profile.heights : profile.slopes;
  Curves graph;
  for (const std::vector<LineSample>& arc : profile.arcs) {
    // f may have a value where its formula has no slope.
    const auto known = [height](const LineSample& sample) { return std::isfinite(sample.*height); };
    for (auto first = arc.begin(); (first = std::find_if(first, arc.end(), known)) != arc.end();) {
      const auto end = std::find_if_not(first, arc.end(), known);
      std::vector<Vec>& line = graph.lines.emplace_back(1, Vec(first->t, 0, (*first).*height));
      thin({std::exchange(first, end), end}, height, 5e-5 * (range.hi - range.lo), line);
    }
  }
  return graph;
}

}  // namespace crease
