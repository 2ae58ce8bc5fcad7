#include "engine/calculus/goldstein/survey.h"

#include <algorithm>
#include <deque>
#include <map>

namespace crease::goldstein {
namespace {

constexpr size_t mostSeamsInBox = 4;
/// By dimension: the halvings that anything bent gets, and the further splits that may go where it bends most.
constexpr std::array<int, 4> evenHalvings{0, 6, 6, 9};
constexpr std::array<int, 4> mostSplits{0, 2000, 1500, 1000};
constexpr double passesPerPlot = 300;
constexpr int deepestHalvings = 40;
/// A plot this urgent may hide something as large as all that was seen.
constexpr double alarming = 8;

struct Cell {
  Box box;
  int depth = 0;
  size_t seams = 0;  ///< Those that were open in its parent.
  int stalled = 0;   ///< The halvings since they last became fewer.
  int parting = 0;   ///< The halvings in a row at which they did.
  double owed = 0;   ///< The operations that it is likely to cost at least.
};

class Surveyor {
 public:
  explicit Surveyor(Ball& ball) : ball_(ball), even_(evenHalvings.at(ball.dimension)) {}

  Survey run() {
    // Off centre, so that the kinks through the centre do not run along the boxes' sides.
    waiting_.push_back({{ball_.bounds().lo - 0.043 * ball_.radius * ball_.axes(), ball_.bounds().hi}});
    for (int splits = 0; affordable();) {
      if (!waiting_.empty()) {
        const Cell cell = waiting_.front();
        waiting_.pop_front();
        owed_ -= cell.owed;
        examine(cell);
      } else if (!rough_.empty() && splits++ < mostSplits.at(ball_.dimension)) {
        auto node = rough_.extract(rough_.begin());
        split(node.mapped().first);
      } else {
        break;
      }
    }
    // Terms that cancel keep intervals wide however small the set is, so the gradients' own length counts too.
    const double allowed = alarming * std::max(1.0, largest(seen_.hi) / extent());
    result_.complete = affordable() && (rough_.empty() || rough_.begin()->first < allowed);
    for (auto& entry : rough_) result_.plots.push_back(std::move(entry.second.second));
    return std::move(result_);
  }

 private:
  /// Kinks that cannot all be listed are given up early, which leaves the budget to points spread over the ball.
  [[nodiscard]] bool affordable() const { return ball_.affords(reserve) && ball_.affordsMore(owed_); }

  void split(Cell cell) {
    // Seams that keep parting will need boxes with a few in each, and each of those has many faces.
    const double boxes = std::pow(static_cast<double>(cell.seams) / mostSeamsInBox, ball_.dimension);
    cell.owed = cell.parting >= 4 ? boxes * passesPerPlot * ball_.objective.cost() / 2 : 0;
    const Box box = cell.box;
    const int axis = cell.depth++ % ball_.dimension;
    for (const bool upper : {false, true}) {
      cell.box = box.half(axis, upper);
      if (!ball_.contains(ball_.innermost(cell.box))) continue;
      waiting_.push_back(cell);
      owed_ += cell.owed;
    }
  }

  void examine(Cell cell) {
    // Boxes overlap, so that what lies on the side of one is well inside another.
    Plot plot{cell.box.grown(0.04 * cell.box.size() + 16 * ball_.grain), {}};
    ball_.enclose(plot.box, {}, enclosure_);
    const std::vector<Seam>& seams = ball_.objective.seams();
    const std::vector<int>& open = enclosure_.open;
    const bool divisible =
        ball_.length(cell.box.size()) > 64 * ball_.slack() && cell.depth < deepestHalvings * ball_.dimension;
    const bool coarse = divisible && cell.depth < even_;
    // Seams that coincide or meet in a point never part.
    cell.stalled = std::exchange(cell.seams, open.size()) == open.size() ? cell.stalled + 1 : 0;
    cell.parting = cell.stalled == 0 && cell.depth > 0 ? cell.parting + 1 : 0;
    const bool crowded = open.size() > mostSeamsInBox && cell.stalled < ball_.dimension && cell.depth < even_ + 12;
    const bool cone = std::ranges::any_of(open, [&](int index) { return seams[index].cone >= 0; });
    plot.bent = cone || std::ranges::any_of(open, [&](int index) { return !seams[index].straight; });
    if ((divisible && crowded) || (coarse && plot.bent)) {
      split(cell);
      return;
    }

    plot.spots = facesIn(ball_, plot.box, enclosure_);
    double urgency = 0;
    for (const Spot& spot : plot.spots) {
      if (!spot.face.held.empty()) continue;
      ball_.enclose(plot.box, spot.face.branches, frozen_);
      const double spread = largest(slopesOf(frozen_.functions.back()).size());
      plot.bent = plot.bent || spread != 0;
      if (!plot.bent) continue;
      note(ball_.gradient(spot.point, spot.face.branches));
      if (!cone && std::isfinite(spread)) urgency = std::max(urgency, 2 * spread / extent());
      if (!spot.face.straight) urgency = std::max(urgency, wallUrgency(spot.face, plot.box, cell.depth));
    }
    // No slope is bounded at a cone, so its surroundings and its axis are simply sampled more closely.
    if (cone) urgency = cell.depth < 5 * ball_.dimension ? alarming / 2 : 0;
    if (coarse && plot.bent) {
      split(cell);
    } else if (divisible && urgency > 1) {
      rough_.emplace(urgency, std::pair(cell, std::move(plot)));
    } else {
      result_.plots.push_back(std::move(plot));
    }
  }

  void note(const Vec& gradient) {
    if (gradient.allFinite()) seen_ = {seen_.lo.cwiseMin(gradient), seen_.hi.cwiseMax(gradient)};
  }

  /// The size of the set so far.
  [[nodiscard]] double extent() const {
    return std::max({seen_.size().maxCoeff(), 1e-9 * largest(seen_.hi), std::numeric_limits<double>::min()});
  }

  /// Above 1 if a wall may turn back within the box, or be far steeper somewhere than it is seen to be.
  double wallUrgency(const Face& face, const Box& box, int depth) {
    double urgency = 0;
    for (const Face::Wall& wall : face.walls) {
      const Dual<Interval>& function = frozen_.functions[wall.function];
      const Box slopes = slopesOf(function);
      const double steepest = std::max(largest(slopes.lo), largest(slopes.hi));
      if (!function.value.contains(0) || !std::isfinite(steepest) || largest(slopes.size()) <= 0.7 * steepest) continue;
      if (depth < even_ + 3 * ball_.dimension) urgency = std::max(urgency, 1.5);
      double seen = 0;
      for (const Vec& point : {box.lo, box.hi, box.at(Vec(1, 0, 0.3)), box.at(Vec(0, 1, 0.7))}) {
        ball_.spend(8, 30);
        ball_.objective.evaluate(point, face.branches, jets_);
        seen = std::fmax(seen, largest(gradientOf(jets_[wall.function])));
      }
      if (steepest > 16 * seen) urgency = alarming / 2;
    }
    return urgency;
  }

  Ball& ball_;
  int even_;
  std::deque<Cell> waiting_;
  double owed_ = 0;
  std::multimap<double, std::pair<Cell, Plot>, std::greater<>> rough_;
  Survey result_;
  Box seen_{Vec::Constant(infinity), Vec::Constant(-infinity)};
  Enclosure enclosure_;
  Enclosure frozen_;
  std::vector<Jet> jets_;
};

}  // namespace

Survey survey(Ball& ball) { return Surveyor(ball).run(); }

}  // namespace crease::goldstein
