#include "engine/calculus/rules/autodiff_faults.h"

#include <algorithm>
#include <map>

#include "engine/calculus/chain_rule.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/calculus/rules/makeup.h"
#include "engine/problem/projection.h"

// Intervals tell which cells a seam may pass through. Each seam is tested where it crosses the sides of such a cell,
// and each pair of seams where they meet in it.
namespace crease {
namespace {

/// Cells are split off centre, so that seams at round numbers do not run along their sides.
constexpr double splitShare = 0.4937;
constexpr int patchHalvings = 6;

struct Tested {
  Vec point;
  bool faulty = false;
};

class FaultFinder {
 public:
  FaultFinder(const Problem& problem, const Box& box, double reluSlope, int halvings, Budget& budget)
      : problem_(problem), f_(*problem.whole), reluSlope_(reluSlope), halvings_(halvings), budget_(budget) {
    for (int axis = 0; axis < maxDimension; ++axis) {
      if (box.size()[axis] > 0) axes_.push_back(axis);
    }
    movable_ = box.size().cwiseSign();
    cell_ = std::ldexp(1.0, -halvings) * box.size() + (Vec::Ones() - movable_);
    // A seam along a side of the box counts too.
    visit(box.grown(1e-6 * box.size()), 0);
  }

  AutodiffFaults result() {
    for (const Vec& point : points_) {
      if (!budget_.spend(50.0 * static_cast<double>(faults_.segments.size() + faults_.points.size()))) break;
      const auto repeats = [&](const Vec& known) { return apart(point, known) < 1e-3; };
      if (!onSegment(point, 0) && std::ranges::none_of(faults_.points, repeats)) faults_.points.push_back(point);
    }
    faults_.complete = !budget_.spent();
    return std::move(faults_);
  }

 private:
  /// In cells.
  [[nodiscard]] double apart(const Vec& a, const Vec& b) const { return (a - b).cwiseQuotient(cell_).norm(); }

  /// Whether the point is on one of the segments from the `first` on.
  [[nodiscard]] bool onSegment(const Vec& point, size_t first) const {
    return std::ranges::any_of(std::span(faults_.segments).subspan(first), [&](const auto& ends) {
      return apart(point, nearestOnSegment(point, ends[0], ends[1])) < 0.5;
    });
  }

  void spend(double passes) { budget_.spend(passes * (f_.cost() + 10)); }

  /// Neighbouring cells and coincident seams ask about the same points.
  bool faulty(const Site& site) {
    const Vec place = (1e6 * site.point.cwiseQuotient(cell_)).array().round();
    const auto [entry, isNew] = known_.try_emplace({place.x(), place.y(), place.z()});
    if (isNew) entry->second = examine(site);
    return entry->second;
  }

  bool examine(const Site& site) {
    spend(250);
    try {
      const Expansion local(*problem_.graph, problem_.whole, site);
      if (local.first.regularity() != 0) return false;
      // Curved seams that meet are followed by series, to tell whether they part.
      const auto curved = [&](const Seam& seam) { return !seam.straight && local.values[seam.function].value == 0; };
      if (problem_.dimension > 1 && std::ranges::count_if(f_.seams(), curved) > 1) spend(8000);
      const Subdifferential clarke = local.germ->clarke();
      budget_.spend(3000.0 * static_cast<double>(clarke.vertices.size()));
      return !backpropagatesSubgradient(local.first, reluSlope_, clarke);
    } catch (const DomainError&) {
      budget_.spend(1e4);  // A refusal is dear.
      return false;        // There is no Clarke set to be outside of.
    }
  }

  /// Tests the place in the cell where the functions vanish that is near to `start`, if there is one.
  std::optional<Tested> test(const std::vector<int>& functions, const Vec& start, const Vec& movable, const Box& cell) {
    spend(100);
    const std::optional<Site> site = project(f_, start, functions, {}, movable);
    if (!site || !cell.grown(0.01 * cell.size()).contains(site->point)) return {};
    if (functions.size() > 1 && onSegment(site->point, firstInCell_)) return {};
    return Tested{site->point, faulty(*site)};
  }

  double valueOf(int function, const Vec& point) {
    spend(1);
    f_.evaluate(point, {}, values_);
    return values_[function];
  }

  /// Where a seam crosses the side of a cell that starts at `from` and runs along an axis.
  std::optional<Tested> crossing(int function, Vec from, int axis, const Box& cell) {
    Vec to = from;
    to[axis] = cell.hi[axis];
    const bool positive = valueOf(function, from) > 0;
    if (positive == (valueOf(function, to) > 0)) return {};
    for (int round = 0; round < 12; ++round) {
      const Vec middle = (from + to) / 2;
      ((valueOf(function, middle) > 0) == positive ? from : to) = middle;
    }
    return test({function}, positive ? from : to, Vec::Unit(axis), cell);
  }

  /// Keeps the part of a seam between two of its points that is faulty.
  void keepBetween(int function, Tested a, Tested b, const Box& cell) {
    if (!a.faulty) std::swap(a, b);
    if (!a.faulty) return;
    std::array<Vec, 2> segment{a.point, b.faulty ? b.point : a.point};
    for (int round = 0; round < 6 && !b.faulty; ++round) {
      const std::optional<Tested> middle = test({function}, (segment[1] + b.point) / 2, movable_, cell);
      if (!middle) break;
      (middle->faulty ? segment[1] : b.point) = middle->point;
    }
    if (segment[0] != segment[1]) faults_.segments.push_back(segment);
  }

  void keepPoint(const std::optional<Tested>& found) {
    if (found && found->faulty) points_.push_back(found->point);
  }

  void followSeam(int function, const Box& cell) {
    if (axes_.size() == 1) {
      keepPoint(crossing(function, cell.lo, axes_[0], cell));
      return;
    }
    std::vector<Tested> crossings;
    for (int side = 0; side < 4; ++side) {
      Vec from = cell.lo;
      if (const int across = axes_[1 - side % 2]; side >= 2) from[across] = cell.hi[across];
      if (const std::optional<Tested> found = crossing(function, from, axes_[side % 2], cell))
        crossings.push_back(*found);
    }
    for (size_t at = 1; at < crossings.size(); at += 2) keepBetween(function, crossings[at - 1], crossings[at], cell);
  }

  void searchCell(const Box& cell, const std::vector<int>& functions) {
    firstInCell_ = faults_.segments.size();
    for (size_t at = 0; at < functions.size() && !budget_.spent(); ++at) {
      followSeam(functions[at], cell);
      for (size_t other = 0; other < at && axes_.size() > 1; ++other)
        keepPoint(test({functions[other], functions[at]}, cell.centre(), movable_, cell));
    }
  }

  void visit(const Box& cell, int depth) {
    if (budget_.spent()) return;
    spend(50);
    f_.enclose(cell, {}, enclosure_);
    if (enclosure_.functions.back().value.empty()) return;
    std::vector<int> functions;
    bool inSlice = false;  // A seam holds all of the cell.
    for (const int seam : enclosure_.open) {
      const int function = f_.seams()[seam].function;
      if (enclosure_.functions[function].value.magnitude() == 0) {
        inSlice = problem_.dimension == 3;
      } else if (std::ranges::count(functions, function) == 0) {
        functions.push_back(function);
      }
    }
    const int count = static_cast<int>(axes_.size());
    const int patchDepth = count * std::min(halvings_, patchHalvings);
    if (inSlice && depth == patchDepth && faulty(Site::at(cell.centre()))) {
      faults_.patches.push_back(cell);
    } else if (depth == count * halvings_) {
      searchCell(cell, functions);
    } else if (!functions.empty() || (inSlice && depth < patchDepth)) {
      const int axis = axes_[depth % count];
      Box lower = cell;
      Box upper = cell;
      lower.hi[axis] = upper.lo[axis] = std::lerp(cell.lo[axis], cell.hi[axis], splitShare);
      visit(lower, depth + 1);
      visit(upper, depth + 1);
    }
  }

  const Problem& problem_;
  const Objective& f_;
  double reluSlope_;
  int halvings_;
  Budget& budget_;
  std::vector<int> axes_;
  Vec movable_;
  Vec cell_;  ///< The size of the smallest cells, and 1 along the flat axes.
  Enclosure enclosure_;
  std::vector<double> values_;
  std::map<std::array<double, 3>, bool> known_;
  std::vector<Vec> points_;
  size_t firstInCell_ = 0;  ///< The first segment of the cell that is being searched.
  AutodiffFaults faults_;
};

}  // namespace

AutodiffFaults autodiffFaults(const Problem& problem, const Box& box, double reluSlope, int halvings, Budget& budget) {
  const Makeup makeup = makeupOf(spellingOf(problem))[problem.whole.node];
  if (makeup.convexKinks || makeup.concaveKinks) return {.impossible = true};
  return FaultFinder(problem, box, reluSlope, halvings, budget).result();
}

}  // namespace crease
