#include "engine/landscape/subdivision.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <deque>

#include "engine/calculus/tape_of.h"
#include "engine/landscape/faint_seams.h"
#include "engine/tape/tape.h"

namespace crease {
namespace {

/// Inside a triangle the error of a quadratic is at most 4/3 of that on its edges.
constexpr double edgeTolerance = 0.36;
constexpr double intervalWeight = 12;
/// What a box costs however short the formula is, with the stitching and the contours that follow.
constexpr double boxWork = 3500;
constexpr size_t mostSeamsInBox = 12;
constexpr size_t mostFacets = 80'000;
constexpr int firstHalvings = 6;

struct Verdict {
  int splitAxis = -1;     ///< Negative if the box is good as it is.
  bool quarters = false;  ///< Each half would surely be split across the other axis.
  std::vector<Facet> facets;
  int knot = -1;
  bool coarse = false;
  double error = 0;
  double work = 0;
};

class Examiner {
 public:
  Examiner(const Objective& objective, const Frame& frame, const std::vector<bool>& faint, const Box& box, bool final)
      : objective_(objective),
        frame_(frame),
        faint_(faint),
        box_(box),
        size_(frame.inPixels(box.size())),
        final_(final) {}

  Verdict run() {
    enclose(box_, enclosure_);
    if (!faint_.empty()) std::erase_if(enclosure_.open, [this](int seam) { return faint_[seam]; });
    const Interval range = enclosure_.functions.back().value;
    if (range.empty()) return verdict_;
    const bool hidden = frame_.outOfSight(range.lo, range.hi);
    if (range.partial && !hidden && splits(std::isfinite(range.width()) ? 3 : 1)) return verdict_;
    if (range.partial && !hidden && !std::isfinite(range.width())) return verdict_;  // A pole parts the sheets.
    if (enclosure_.open.size() > mostSeamsInBox && splits(6)) return verdict_;
    if (verdict_.coarse && enclosure_.open.size() > 3) enclosure_.open.clear();
    verdict_.knot = knottedSeam();
    if (verdict_.knot >= 0 && splits(1.5)) return verdict_;
    if (verdict_.coarse) verdict_.error = infinity;

    Patch patch = cutIntoFacets(objective_, frame_, box_, enclosure_);
    verdict_.work += patch.work + 150.0 * static_cast<double>(patch.facets.size());
    if (patch.seamError > edgeTolerance && splits(1)) return verdict_;
    // With no budget left to mend a spike, none is looked for.
    if (verdict_.coarse) verdict_.error = std::max(verdict_.error, patch.seamError);
    verdict_.coarse = verdict_.coarse || final_;
    if (!hidden && (sags(patch.facets) || (!final_ && hidesSpike(patch.facets)))) return verdict_;
    verdict_.facets = std::move(patch.facets);
    return verdict_;
  }

 private:
  void enclose(const Box& box, Enclosure& enclosure) {
    objective_.enclose(box, {}, enclosure);
    verdict_.work += intervalWeight * objective_.cost();
  }

  /// Asks for a split unless the box is already that few pixels wide. `axis` is a wish, granted unless it makes
  /// slivers.
  bool splits(double smallest, int axis = -1) {
    const int longer = size_.y() > size_.x() ? 1 : 0;
    if (size_[longer] <= smallest) return false;
    verdict_.coarse = final_;
    if (!final_)
      verdict_.splitAxis = axis >= 0 && size_[axis] > smallest && 3 * size_[axis] > size_[longer] ? axis : longer;
    return !final_;
  }

  /// A curved seam whose function may have a critical point in the box could form a loop or a crossing there.
  int knottedSeam() {
    thread_local std::vector<Rounded> centre;
    bool evaluated = false;
    for (const int index : enclosure_.open) {
      const Seam& seam = objective_.seams()[index];
      const auto& slope = enclosure_.functions[seam.function].slope;
      if (seam.straight || !slope[0].contains(0) || !slope[1].contains(0)) continue;
      if (!std::exchange(evaluated, true))
        objective_.evaluate(Site::at(box_.at(Vec(0.5003, 0.4991, 0))), enclosure_.decided, centre);
      const double value = std::abs(centre[seam.function].value);
      // One that is zero at an arbitrary point is zero all around it.
      if (value > 0 &&
          value <= 0.51 * (slope[0].magnitude() * box_.size().x() + slope[1].magnitude() * box_.size().y()))
        return seam.function;
    }
    return -1;
  }

  bool sags(const std::vector<Facet>& facets) {
    double worst = 0;
    std::array<double, 2> alongAxis{};
    for (const Facet& facet : facets) {
      for (const auto& triangle : triangulate(frame_, facet.corners)) {
        for (int side = 0; side < 3; ++side) {
          const FacetCorner& a = facet.corners[triangle[side]];
          const FacetCorner& b = facet.corners[triangle[(side + 1) % 3]];
          const double error = sag(frame_, a, b);
          worst = std::fmax(worst, error);
          for (const int axis : {0, 1}) {
            if (a.point[1 - axis] == b.point[1 - axis]) alongAxis[axis] = std::fmax(alongAxis[axis], error);
          }
        }
      }
    }
    if (final_) verdict_.error = std::max(verdict_.error, worst);
    verdict_.quarters = std::min(alongAxis[0], alongAxis[1]) > 1.5 * edgeTolerance && size_.head<2>().minCoeff() > 4;
    const int axis = alongAxis[1] > alongAxis[0] ? 1 : 0;
    return worst > edgeTolerance && splits(0.5, alongAxis[axis] > worst / 2 ? axis : -1);
  }

  /// The most that the graph can depart from a plane over the box, in pixels.
  [[nodiscard]] double bend(const Box& box, const Enclosure& enclosure) const {
    const auto& slope = enclosure.functions.back().slope;
    return (slope[0].width() * box.size().x() + slope[1].width() * box.size().y()) / 4 / frame_.pixel.z();
  }

  /// If intervals allow much more bending than the corners show, follows them down in search of a point that the
  /// facets miss.
  bool hidesSpike(const std::vector<Facet>& facets) {
    std::vector<Vec> gradients;
    for (const Facet& facet : facets) {
      for (const FacetCorner& corner : facet.corners) gradients.push_back(corner.gradient);
    }
    if (gradients.empty() || largest(size_) <= 2) return false;
    const double seen = Box::around(gradients).size().dot(box_.size()) / 4 / frame_.pixel.z();
    double possible = bend(box_, enclosure_);
    if (possible <= 4 * seen + 0.5) return false;
    Enclosure inner;
    for (Box part = box_; possible > 0.5 && largest(frame_.inPixels(part.size())) > 0.5;) {
      if (misses(facets, part.centre())) return splits(1);
      const int axis = frame_.inPixels(part.size()).y() > frame_.inPixels(part.size()).x() ? 1 : 0;
      std::array<double, 2> bends{};
      for (const int upper : {0, 1}) {
        enclose(part.half(axis, upper == 1), inner);
        bends[upper] = bend(part.half(axis, upper == 1), inner);
      }
      part = part.half(axis, bends[1] > bends[0]);
      possible = std::fmax(bends[0], bends[1]);
    }
    return false;
  }

  /// Whether the graph at a point is far from the tangent plane of every corner.
  bool misses(const std::vector<Facet>& facets, const Vec& point) {
    const double value = objective_.value(point);
    double lo = infinity;
    double hi = -infinity;
    for (const Facet& facet : facets) {
      for (const FacetCorner& corner : facet.corners) {
        const double gap = corner.point.z() + corner.gradient.dot(point - corner.point) - value;
        lo = std::min(lo, gap);
        hi = std::max(hi, gap);
      }
    }
    return std::max(lo, -hi) > 2 * frame_.pixel.z();
  }

  const Objective& objective_;
  const Frame& frame_;
  const std::vector<bool>& faint_;
  const Box& box_;
  Vec size_;
  bool final_;
  static inline thread_local Enclosure enclosure_;  ///< Its memory serves box after box.
  Verdict verdict_;
};

/// `boxWork`, and more for each function that takes as long as dozens of sums and products.
double overheadOf(const Objective& objective) {
  const Tape* tape = tapeOf(objective);
  const auto isDear = [](const Node& node) {
    return node.op == Op::Raise || (node.op > Op::Sqrt && node.op < Op::Norm);
  };
  return boxWork + (tape == nullptr ? 0 : 1000.0 * static_cast<double>(std::ranges::count_if(tape->nodes(), isDear)));
}

void halve(const Box& box, int axis, std::deque<Box>& into) {
  into.insert(into.end(), {box.half(axis, false), box.half(axis, true)});
}

}  // namespace

double leastBoxWork(const Objective& objective) { return 20 * objective.cost() + overheadOf(objective); }

Subdivision subdivide(const Objective& objective, const Frame& frame, Budget& budget) {
  std::deque<Box> open{frame.box};
  for (int halving = 1; halving < 1 << firstHalvings; ++halving) {
    halve(open.front(), std::ilogb(halving) % 2, open);
    open.pop_front();
  }

  // Breadth first, so that a budget that runs out leaves everything equally coarse.
  const std::vector<bool> faint = faintSeams(objective, frame);
  const double overhead = overheadOf(objective);
  const double leastWork = leastBoxWork(objective);
  Subdivision result;
  size_t facets = 0;
  while (!open.empty()) {
    const double owed = static_cast<double>(open.size()) * leastWork;
    const bool final = !Budget(budget).spend(owed) || facets + open.size() > mostFacets;
    std::vector<Verdict> verdicts(std::min<size_t>(open.size(), 128));
    tbb::parallel_for(size_t{0}, verdicts.size(), [&](size_t at) {
      Budget(budget).spend(0);  // So that it can be cancelled between any two boxes.
      verdicts[at] = Examiner(objective, frame, faint, open[at], final).run();
    });
    for (Verdict& verdict : verdicts) {
      const Box box = open.front();
      open.pop_front();
      budget.spend(verdict.work + overhead);
      if (verdict.splitAxis >= 0) {
        for (const bool upper : {false, true}) {
          const Box half = box.half(verdict.splitAxis, upper);
          if (verdict.quarters) {
            halve(half, 1 - verdict.splitAxis, open);
          } else {
            open.push_back(half);
          }
        }
        continue;
      }
      result.complete = result.complete && !verdict.coarse;
      result.error = std::max(result.error, verdict.error);
      if (verdict.knot >= 0) result.knots.emplace_back(box.centre(), verdict.knot);
      facets += verdict.facets.size();
      result.patches.push_back(std::move(verdict.facets));
    }
  }
  return result;
}

}  // namespace crease
