#include "engine/landscape/line_walk.h"

#include <algorithm>
#include <numeric>

#include "engine/calculus/folding.h"
#include "engine/calculus/tape_of.h"

namespace crease {
namespace {

// The cuts that one of the first cells may take, so that no one place uses up the budget.
constexpr int cutsForDoubt = 500;
constexpr int cutsForBends = 120;
/// A jump in the slope of less than this share of a typical one is not looked for.
constexpr double leastCorner = 1e-7;

double cellCost(const Objective& objective) { return 12 * objective.cost() + 100; }

const Tape* longSumOf(const Objective& objective) {
  return objective.seams().size() < Folding::fewestSeams ? nullptr : tapeOf(objective);
}

class Walker {
 public:
  Walker(const Objective& objective, const LineSpan& line, const LineScale& scale, Budget& budget)
      : objective_(objective), line_(line), scale_(scale), budget_(budget), grain_(line.grain()) {}

  /// Covers those of the first cells. A long sum is folded for a few of them at a time, and again for fewer, so that a
  /// line through n kinks takes about n log n operations.
  std::vector<LineCell> run(int first, int end) {
    const int parts = std::min(8, end - first);
    const Tape* tape = longSumOf(objective_);
    if (tape == nullptr || parts == 1) return walk(first, end);
    Folding folding(*tape, tape->size() - 1);
    for (int part = 0; part < parts; ++part) {
      const int from = first + (end - first) * part / parts;
      const int to = first + (end - first) * (part + 1) / parts;
      const Box box = Box::around(std::array{line_.at(placeOf(from - 0.25)), line_.at(placeOf(to + 0.25))});
      budget_.spend(50 * objective_.cost());
      const auto folded = folding.within(box, objective_.dimension());
      Walker inner(folded ? *folded : objective_, line_, scale_, budget_);
      for (LineCell& cell : inner.run(from, to)) {
        if (!cell.folded) cell.folded = folded;
        cells_.push_back(std::move(cell));
      }
    }
    return std::move(cells_);
  }

 private:
  /// What the seams do in a cell.
  struct Crossing {
    int function = -1;  ///< Of the seam that is located most sharply.
    bool mayJump = false;
    bool runsAlong = false;  ///< The line lies in a seam, so the enclosure of the slope says nothing.
    bool onlyNoise = true;   ///< Rounding hides where they cross.
    Range roots;             ///< The seam of `function` can cross only here.
  };

  [[nodiscard]] double placeOf(double cell) const {
    return std::lerp(line_.span.lo, line_.span.hi, cell / scale_.cells);
  }

  std::vector<LineCell> walk(int first, int end) {
    for (int cell = first; cell < end; ++cell) {
      first_ = {placeOf(cell), placeOf(cell + 1)};
      doubtCuts_ = cutsForDoubt;
      bendCuts_ = cutsForBends;
      vanishing_.clear();
      visit(first_);
    }
    return std::move(cells_);
  }

  void visit(const Range& span) {
    if (!(span.lo < span.hi)) return;
    const bool affordable = budget_.spend(cellCost(objective_));
    // With a little overlap, a seam on the border of two cells is seen from both.
    objective_.enclose(Box::around(std::array{line_.at(span.lo - grain_ / 2), line_.at(span.hi + grain_ / 2)}), {},
                       enclosure_);
    const Interval value = enclosure_.functions.back().value;
    if (value.empty() || value.lo > 1e300 || value.hi < -1e300) return cells_.push_back({span, LineCell::Void});
    const Interval slope = slopeOf(enclosure_.functions.back());
    const Crossing crossing = crossingIn(span);
    const double width = span.hi - span.lo;
    LineCell cell{span, LineCell::Smooth, !std::isfinite(value.width()), crossing.mayJump || value.partial,
                  crossing.function};

    const bool steep = !std::isfinite(slope.width()) && !crossing.runsAlong;
    const bool cornered = crossing.function >= 0 && !(slope.width() <= leastCorner * scale_.slope);
    if (value.partial || steep || cornered) {
      const bool narrow = width <= 4 * grain_ || (cornered && crossing.onlyNoise);
      if (!narrow && affordable && doubtCuts_-- > 0) return cut(span, crossing.roots);
      cell.kind = narrow ? LineCell::Doubtful : LineCell::Unresolved;
    } else if (width > 4 * grain_ && bends(value, slope, width) && affordable && bendCuts_-- > 0) {
      return cut(span, span);
    }
    cells_.push_back(cell);
  }

  /// Around `roots` if that is a small part, and otherwise in half.
  void cut(const Range& span, const Range& roots) {
    const double middle = std::midpoint(span.lo, span.hi);
    const bool closer = roots.hi - roots.lo < (span.hi - span.lo) / 2;
    const Range inner = closer ? roots : Range{middle, middle};
    visit({span.lo, inner.lo});
    visit(inner);
    visit({inner.hi, span.hi});
  }

  [[nodiscard]] bool bends(const Interval& value, const Interval& slope, double width) const {
    const double beyond = std::max(value.lo - scale_.heights.hi, scale_.heights.lo - value.hi);
    const double tolerance = std::max(0.25 * scale_.pixel, 0.05 * beyond);
    return value.width() > tolerance && !(slope.width() * width <= 2 * tolerance);
  }

  [[nodiscard]] Interval slopeOf(const Dual<Interval>& function) const {
    Interval sum(0);
    for (int axis = 0; axis < maxDimension; ++axis)
      sum = sum + chain(function.slope[axis], Interval(line_.direction[axis]));
    return sum;
  }

  void evaluate(double t, std::vector<Rounded>& functions) const {
    const Vec radius = Rounded::unit * (line_.origin.cwiseAbs() + 2 * std::abs(t) * line_.direction.cwiseAbs());
    objective_.evaluate(Site{line_.at(t), radius}, {}, functions);
  }

  /// Whether the function is zero all through the first cell in hand, as it is when the line lies in a kink.
  bool vanishes(int function) {
    if (vanishing_.empty()) {
      std::vector<Rounded> values;
      for (const double share : {0.11, 0.58, 0.93}) {
        evaluate(std::lerp(first_.lo, first_.hi, share), values);
        vanishing_.resize(values.size(), true);
        for (size_t index = 0; index < values.size(); ++index)
          vanishing_[index] = vanishing_[index] && values[index].value == 0;
      }
    }
    return vanishing_[function];
  }

  /// The mean value theorem rules out most of what plain intervals leave open, and gives Newton's step for the rest.
  Crossing crossingIn(const Range& span) {
    Crossing crossing{.roots = span};
    if (enclosure_.open.empty()) return crossing;
    const double middle = std::midpoint(span.lo, span.hi);
    const double reach = (span.hi - span.lo + grain_) / 2;
    evaluate(middle, tests_);
    double leastBlur = infinity;
    for (const int index : enclosure_.open) {
      const Seam& seam = objective_.seams()[index];
      const Interval rate = slopeOf(enclosure_.functions[seam.function]);
      const Rounded test = tests_[seam.function];
      const bool whole = !enclosure_.functions[seam.function].value.partial;
      if (rate.magnitude() == 0 || vanishes(seam.function)) {
        crossing.runsAlong = true;
        continue;
      }
      if (whole && std::abs(test.value) - test.error > rate.magnitude() * reach) continue;
      crossing.mayJump = crossing.mayJump || seam.mayJump;
      crossing.onlyNoise = crossing.onlyNoise && rate.magnitude() * reach <= 2 * test.error && test.error < infinity;
      const double blur = test.error / rate.magnitude();
      if (crossing.function >= 0 && !(blur < leastBlur)) continue;
      leastBlur = blur;
      crossing.function = seam.function;
      crossing.roots = span;
      if (!whole || rate.contains(0)) continue;
      const Interval root = Interval(middle) - Interval(test.value - test.error, test.value + test.error) / rate;
      if (root.empty()) continue;
      crossing.roots = {std::clamp(root.lo - grain_, span.lo, span.hi), std::clamp(root.hi + grain_, span.lo, span.hi)};
      if (crossing.roots.lo == crossing.roots.hi) crossing.roots = span;
    }
    return crossing;
  }

  const Objective& objective_;
  const LineSpan& line_;
  const LineScale& scale_;
  Budget& budget_;
  double grain_;
  std::vector<LineCell> cells_;

  Range first_;
  int doubtCuts_ = 0;
  int bendCuts_ = 0;
  std::vector<bool> vanishing_;
  Enclosure enclosure_;
  std::vector<Rounded> tests_;
};

}  // namespace

double firstCellCost(const Objective& objective, const LineSpan& line) {
  const Tape* tape = longSumOf(objective);
  const Vec point = line.at(std::lerp(line.span.lo, line.span.hi, 0.387));
  const bool folds = tape != nullptr && Folding(*tape, tape->size() - 1).within({point, point}, objective.dimension());
  return cellCost(objective) / (folds ? 8 : 1);
}

std::vector<LineCell> walkLine(const Objective& objective, const LineSpan& line, const LineScale& scale,
                               Budget& budget) {
  return Walker(objective, line, scale, budget).run(0, scale.cells);
}

}  // namespace crease
