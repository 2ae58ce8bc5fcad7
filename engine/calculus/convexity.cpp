#include "engine/calculus/convexity.h"

#include <algorithm>
#include <queue>

#include "engine/calculus/convexity/curvature.h"
#include "engine/calculus/convexity/findings.h"
#include "engine/calculus/goldstein/faces.h"
#include "engine/calculus/goldstein/hazards.h"
#include "engine/calculus/goldstein/samples.h"

// Branch and bound. Each part of the box is sampled on every piece and kink in it, and bounded by intervals. The part
// with the worst bound on ρ is halved next.
namespace crease {
namespace {

using namespace convexity;

/// By dimension, the halvings that every part gets in which anything bends.
constexpr std::array<int, 4> evenHalvings{0, 7, 8, 9};
constexpr int mostSplits = 1500;
constexpr int deepestHalvings = 40;
constexpr size_t mostSeams = 8;
/// The bound on ρ is good enough within this factor of the estimate.
constexpr double closeEnough = 1.01;

struct Plot {
  Box box;
  int depth = 0;
  double rho = infinity;
  double slope = infinity;

  bool operator<(const Plot& other) const { return rho != other.rho ? rho < other.rho : depth > other.depth; }
};

class Search {
 public:
  Search(const Objective& objective, const Tape* tape, const Box& box, Budget& budget)
      : ball_(objective, box.centre(), 0.6 * box.size().stableNorm(), budget),
        tape_(tape),
        box_(box),
        // What lies on the rim belongs to the outside, as the kink of −|x| does for x ≥ 0.
        inner_(box.grown(-(1e-12 * box.size() + 64 * ball_.grain))),
        findings_(ball_, inner_),
        result_(findings_.result) {}

  Convexity run() {
    try {
      result_.complete = goldstein::ruleOutHazards(ball_, box_);
      subdivide();
    } catch (const DomainError& error) {
      return {.standing = Standing::NotLipschitz, .smooth = false, .fault = error.what()};
    }
    const bool bounded = findings_.climb();
    result_.complete = result_.complete && ball_.affords();
    // Terms that cancel leave a curvature that is only rounding.
    if (result_.rho * largest(box_.size()) <= 1e-11 * result_.lipschitz) result_.rho = 0;
    collectBounds();
    result_.standing = result_.kink                    ? Standing::Lipschitz
                       : !bounded && !result_.rhoBound ? Standing::Regular
                       : result_.rho > 0               ? Standing::WeaklyConvex
                                                       : Standing::Convex;
    return result_;
  }

 private:
  void subdivide() {
    std::queue<Plot> waiting({Plot{inner_}});
    const auto split = [&](const Plot& plot) {
      // Off the middle, so that kinks at round numbers do not run along the sides.
      const int axis = plot.depth % ball_.dimension;
      Plot lower{plot.box, plot.depth + 1, plot.rho, plot.slope};
      Plot upper = lower;
      lower.box.hi[axis] = upper.box.lo[axis] = goldstein::arbitraryPoint(plot.box)[axis];
      waiting.push(lower);
      waiting.push(upper);
    };
    for (int splits = 0; ball_.affords(1);) {
      if (!waiting.empty()) {
        Plot plot = waiting.front();
        waiting.pop();
        if (!examine(plot) && plot.depth < evenHalvings.at(ball_.dimension)) {
          split(plot);
        } else {
          plots_.push(plot);
        }
      } else if (!result_.kink && worthSplitting(plots_.top()) && splits++ < mostSplits) {
        split(plots_.top());
        plots_.pop();
      } else {
        return;
      }
    }
    result_.complete = false;
    for (; !waiting.empty(); waiting.pop()) plots_.push(waiting.front());
  }

  [[nodiscard]] bool worthSplitting(const Plot& plot) const {
    return plot.rho > closeEnough * result_.rho && plot.depth < deepestHalvings * ball_.dimension;
  }

  /// Returns whether f is piecewise affine there, with all of its pieces and kinks seen.
  bool examine(Plot& plot) {
    ball_.enclose(plot.box, {}, enclosure_);
    const std::vector<Seam>& seams = ball_.objective.seams();
    const auto any = [&](const auto& test) {
      return std::ranges::any_of(enclosure_.open, [&](int index) { return test(seams[index]); });
    };
    Limits limits{.slope = steepest(enclosure_)};
    if (tape_ != nullptr && !any([](const Seam& seam) { return seam.mayJump; })) {
      ball_.spend(300.0 * (1 << std::min<size_t>(enclosure_.open.size(), 3)), 2000);
      limits = limitsOn(*tape_, plot.box, enclosure_, ball_.dimension);
    }
    bool affine =
        enclosure_.open.size() <= mostSeams && !any([](const Seam& seam) { return !seam.straight || seam.cone >= 0; });
    if (enclosure_.open.size() > mostSeams) enclosure_.open.resize(2);
    affine = sampleFaces(plot.box) && affine && ball_.affords(goldstein::reserve);
    plot.rho = std::min(plot.rho, affine ? 0 : limits.convexKinks ? limits.rho : infinity);
    plot.slope = std::min(plot.slope, affine ? result_.lipschitz : limits.slope);
    return affine;
  }

  /// Returns whether the gradient of each piece is constant.
  bool sampleFaces(const Box& box) {
    bool constant = true;
    bool seen = false;
    for (const auto& [face, point] : goldstein::facesIn(ball_, box, enclosure_)) {
      if (face.held.empty()) {
        seen = true;
        findings_.onPiece(point, face.branches);
        if (constant) ball_.enclose(box, face.branches, frozen_);
        constant = constant && goldstein::slopesOf(frozen_.functions.back()).size().isZero(0);
      } else if (const std::optional<Site> site = goldstein::siteOn(ball_, face, point)) {
        if (inner_.contains(site->point)) findings_.onKink(*site);
      }
    }
    return constant && seen;
  }

  static double steepest(const Enclosure& enclosure) {
    const Box slopes = goldstein::slopesOf(enclosure.functions.back());
    return std::fmin(slopes.lo.cwiseAbs().cwiseMax(slopes.hi.cwiseAbs()).norm(), infinity);
  }

  void collectBounds() {
    if (!result_.kink && plots_.top().rho < infinity) result_.rhoBound = std::max(plots_.top().rho, result_.rho);
    double slope = result_.lipschitz;
    for (; !plots_.empty(); plots_.pop()) slope = std::max(slope, plots_.top().slope);
    if (slope < infinity) result_.lipschitzBound = slope;
  }

  goldstein::Ball ball_;
  const Tape* tape_;
  Box box_;
  Box inner_;
  Findings findings_;
  Convexity& result_;
  std::priority_queue<Plot> plots_;
  Enclosure enclosure_;
  Enclosure frozen_;
};

}  // namespace

std::string nameOf(Standing standing) {
  constexpr std::array names{"convex", "weakly convex", "regular", "Lipschitz", "not Lipschitz"};
  return names.at(static_cast<size_t>(standing));
}

Convexity convexityOn(const Problem& problem, const Box& box, Budget& budget) {
  if (!problem.graph || problem.whole.node < 0) return convexityOn(*problem.whole, box, budget);
  const Tape tape(*problem.graph, problem.whole.node);
  return Search(*problem.whole, &tape, box, budget).run();
}

Convexity convexityOn(const Objective& objective, const Box& box, Budget& budget) {
  return Search(objective, nullptr, box, budget).run();
}

}  // namespace crease
