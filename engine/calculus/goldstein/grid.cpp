#include "engine/calculus/goldstein/grid.h"

#include <algorithm>
#include <map>

#include "engine/calculus/goldstein/faces.h"
#include "engine/calculus/goldstein/samples.h"
#include "engine/convex/min_norm.h"

namespace crease::goldstein {

using Index = Eigen::Array3i;

class GridBuilder {
 public:
  GridBuilder(SubgradientGrid& grid, const Objective& objective, const Box& box, Budget& budget)
      : grid_(grid),
        ball_(objective, box.centre(), 0.6 * box.size().stableNorm(), budget),
        corners_{.box = box, .withGradient = true} {
    for (int axis = 0; axis < ball_.dimension; ++axis) corners_.counts.at(axis) = grid.counts_[axis] + 1;
  }

  void run() {
    ball_.spend(corners_.size(), 100.0 * corners_.size());
    ball_.objective.sample(corners_);
    visitKinks(Index::Zero(), grid_.counts_);
    for (int cell = 0; cell < grid_.counts_.prod(); ++cell) {
      grid_.starts_.push_back(grid_.samples_.size());
      const auto kinked = kinked_.find(cell);
      if (kinked != kinked_.end()) std::ranges::copy(kinked->second.samples, std::back_inserter(grid_.samples_));
      if (kinked == kinked_.end() || kinked->second.simple) addFromCorners(cell);
    }
    grid_.starts_.push_back(grid_.samples_.size());
  }

 private:
  struct Kinked {
    std::vector<SubgradientGrid::Sample> samples;
    bool simple = true;  ///< At most one kink crosses it, so its gradients' hull is about that kink's set.
  };

  [[nodiscard]] Box boxOf(const Index& from, const Index& to) const {
    const auto corner = [&](const Index& at) -> Vec {
      return grid_.origin_ + at.cast<double>().matrix().cwiseProduct(grid_.cell_).cwiseProduct(ball_.axes());
    };
    return {corner(from), corner(to)};
  }

  void visitKinks(const Index& from, const Index& to) {
    grid_.complete_ = grid_.complete_ && ball_.affords(2);
    if (!grid_.complete_) return;
    ball_.enclose(boxOf(from, to), {}, enclosure_);
    const Interval& value = enclosure_.functions.back().value;
    if (value.empty() || (enclosure_.open.empty() && !value.partial)) return;
    int axis = 0;
    if ((to - from).maxCoeff(&axis) == 1) {
      kinked_[from.x() + grid_.counts_.x() * (from.y() + grid_.counts_.y() * from.z())] = facesOf(boxOf(from, to));
      return;
    }
    Index lowerEnd = to;
    Index upperStart = from;
    lowerEnd[axis] = upperStart[axis] = (from[axis] + to[axis]) / 2;
    visitKinks(from, lowerEnd);
    visitKinks(upperStart, to);
  }

  static SubgradientGrid::Sample holeAt(const Vec& point) { return {point, Vec::Constant(undefined)}; }

  Kinked facesOf(const Box& box) {
    if (enclosure_.functions.back().value.partial) return {{holeAt(box.centre())}, false};
    grid_.complete_ = grid_.complete_ && enclosure_.open.size() <= mostSeamsCut;
    if (!grid_.complete_) return {};
    const std::vector<Spot> spots = facesIn(ball_, box, enclosure_);
    Kinked cell{{}, spots.size() <= 3};
    for (const auto& [face, point] : spots) {
      const std::optional<Site> site = siteOn(ball_, face, point);
      if (face.held.empty()) {
        if (const Vec gradient = ball_.gradient(point, face.branches); gradient.allFinite())
          cell.samples.push_back({point, gradient});
      } else if (site) {
        try {
          const Subdifferential set = ball_.clarke(*ball_.germAt(*site));
          for (const Vec& vertex : set.vertices) cell.samples.push_back({point, vertex});
          cell.samples.push_back({point, set.minNorm});
        } catch (const DomainError&) {
          return {{holeAt(point)}, false};
        }
      }
    }
    return cell;
  }

  /// The mean of the corners' gradients or, where they come near to zero, the shortest vector between them.
  void addFromCorners(int cell) {
    const Index& counts = grid_.counts_;
    const Index at(cell % counts.x(), cell / counts.x() % counts.y(), cell / counts.x() / counts.y());
    gradients_.clear();
    for (int corner = 0; corner < 1 << ball_.dimension; ++corner) {
      const Index place = at + Index(corner & 1, (corner >> 1) & 1, corner >> 2);
      const int index = place.x() + corners_.counts[0] * (place.y() + corners_.counts[1] * place.z());
      Vec& gradient = gradients_.emplace_back(Vec::Zero());
      for (int axis = 0; axis < ball_.dimension; ++axis) gradient[axis] = corners_.gradient.at(axis)[index];
      if (!std::isfinite(corners_.values[index])) gradient.setConstant(undefined);
    }
    Vec gradient = centroid(gradients_);
    if (gradient.norm() < Box::around(gradients_).size().norm()) gradient = minNorm(gradients_).point;
    grid_.samples_.push_back({boxOf(at, at + 1).centre(), gradient});
  }

  static constexpr size_t mostSeamsCut = 12;

  SubgradientGrid& grid_;
  Ball ball_;
  Field corners_;
  Enclosure enclosure_;
  std::map<int, Kinked> kinked_;
  std::vector<Vec> gradients_;
};

SubgradientGrid::SubgradientGrid(const Objective& objective, const Box& region, double delta, int cells, Budget& budget)
    : origin_(Vec::Zero()), cell_(Vec::Ones()), counts_(Index::Ones()) {
  const int dimension = objective.dimension();
  const int side = static_cast<int>(std::pow(cells, 1.0 / dimension));
  Box box;
  for (int axis = 0; axis < dimension; ++axis) {
    const double extent = region.size()[axis] + 2 * delta;
    cell_[axis] = (region.size()[axis] > 0 ? extent : largest(region.size()) + 2 * delta) / side;
    counts_[axis] = static_cast<int>(extent / cell_[axis]) + 3;
    // Kinks at round numbers must not run along the cells' sides.
    box.lo[axis] = origin_[axis] = region.lo[axis] - delta - 0.8731 * cell_[axis];
    box.hi[axis] = origin_[axis] + counts_[axis] * cell_[axis];
  }
  reach_ = cell_.cwiseMax(delta);
  GridBuilder(*this, objective, box, budget).run();
}

std::vector<Vec> SubgradientGrid::within(const Vec& point, double radius) const {
  std::vector<Vec> gradients;
  if (radius <= 0) return gradients;
  const auto cellOf = [&](const Vec& at) -> Index {
    return (at - origin_).cwiseQuotient(cell_).array().max(0).min((counts_ - 1).cast<double>()).cast<int>();
  };
  const Index lo = cellOf(point - radius * reach_);
  const Index hi = cellOf(point + radius * reach_);
  const Vec perLength = (radius * reach_).cwiseInverse();
  for (int z = lo.z(); z <= hi.z(); ++z) {
    for (int y = lo.y(); y <= hi.y(); ++y) {
      const int row = counts_.x() * (y + counts_.y() * z);
      for (size_t at = starts_[row + lo.x()]; at < starts_[row + hi.x() + 1]; ++at) {
        if ((samples_[at].point - point).cwiseProduct(perLength).squaredNorm() <= 1)
          gradients.push_back(samples_[at].gradient);
      }
    }
  }
  return gradients;
}

}  // namespace crease::goldstein
