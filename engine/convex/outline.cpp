#include "engine/convex/outline.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <deque>
#include <map>

// The sphere of directions is cut into arcs or triangles, with the set's farthest point known for each corner. The
// support function is convex, so over one of them it exceeds that of the known points most where those are tied: at one
// direction on each side, and one inside. If nothing stands out there, nothing does anywhere in it.
namespace crease {
namespace {

struct Probe {
  Vec direction;
  Vec point;
};

class Tracer {
 public:
  Tracer(const Support& support, double tolerance) : support_(support), tolerance_(tolerance) {}

  std::vector<Vec> run(int dimension, const std::function<bool()>& proceed) {
    for (int axis = 0; axis < dimension; ++axis) {
      for (const double sign : {1, -1}) probe(sign * Vec::Unit(axis));
    }
    // An arc is a triangle whose last two corners are the same.
    for (int signs = 0; dimension > 1 && signs < 1 << dimension; ++signs) {
      const int second = 2 + (signs >> 1 & 1);
      waiting_.push_back({signs & 1, second, dimension == 2 ? second : 4 + (signs >> 2)});
    }
    for (; !waiting_.empty() && proceed(); waiting_.pop_front()) refine(waiting_.front());
    std::vector<Vec> points;
    points.reserve(probes_.size());
    for (const Probe& known : probes_) points.push_back(known.point);
    return points;
  }

 private:
  using Triangle = std::array<int, 3>;

  int probe(const Vec& direction) {
    probes_.push_back({direction, support_(direction)});
    return static_cast<int>(probes_.size()) - 1;
  }

  /// The probe in a direction, if it stands out from a known one, and otherwise -1.
  int beyond(const Vec& direction, int known) {
    const int found = probe(direction);
    if ((probes_[found].point - probes_[known].point).dot(direction) > tolerance_) return found;
    probes_.pop_back();
    return -1;
  }

  int splitOf(int from, int to) {
    const auto [entry, isNew] = splits_.try_emplace(std::minmax(from, to), -1);
    if (!isNew) return entry->second;
    const Probe a = probes_[from];
    const Probe b = probes_[to];
    const double leadOfA = (a.point - b.point).dot(a.direction);
    const double leadOfB = (b.point - a.point).dot(b.direction);
    // The set lies behind both supporting planes, which bounds how far it can stand out at the tie.
    if (std::min(leadOfA, leadOfB) <= 0) return -1;
    const double share = leadOfA / (leadOfA + leadOfB);
    const Vec tie = (1 - share) * a.direction + share * b.direction;
    if (share * leadOfB > tolerance_ * tie.norm()) entry->second = beyond(tie.normalized(), from);
    return entry->second;
  }

  void refine(Triangle corners) {
    if (corners[1] == corners[2]) {
      if (const int middle = splitOf(corners[0], corners[1]); middle >= 0)
        waiting_.insert(waiting_.end(), {{corners[0], middle, middle}, {middle, corners[1], corners[1]}});
      return;
    }
    // The longest side first keeps triangles from becoming slivers.
    const auto length = [&](int side) {
      return (probes_[corners[side]].direction - probes_[corners[(side + 1) % 3]].direction).squaredNorm();
    };
    Triangle sides{0, 1, 2};
    std::ranges::sort(sides, std::greater{}, length);
    for (const int side : sides) {
      const int next = corners[(side + 1) % 3];
      const int opposite = corners[(side + 2) % 3];
      if (const int middle = splitOf(corners[side], next); middle >= 0) {
        waiting_.insert(waiting_.end(), {{corners[side], middle, opposite}, {middle, next, opposite}});
        return;
      }
    }
    splitInside(corners);
  }

  void splitInside(const Triangle& corners) {
    const auto edge = [&](int to) {
      return Vec(probes_[corners[to]].point - probes_[corners[0]].point).stableNormalized();
    };
    Mat directions;
    for (int at = 0; at < 3; ++at) directions.col(at) = probes_[corners[at]].direction;
    const Vec normal = edge(1).cross(edge(2)).normalized();
    const Vec weights = directions.inverse() * normal;
    if (!(weights.array() > 0).all() && !(weights.array() < 0).all()) return;
    const int middle = beyond(weights[0] > 0 ? normal : Vec(-normal), corners[0]);
    for (int at = 0; middle >= 0 && at < 3; ++at) waiting_.push_back({corners[at], corners[(at + 1) % 3], middle});
  }

  const Support& support_;
  double tolerance_;
  std::vector<Probe> probes_;
  std::deque<Triangle> waiting_;
  std::map<std::pair<int, int>, int> splits_;
};

}  // namespace

std::vector<Vec> traceOutline(const Support& support, int dimension, double tolerance,
                              const std::function<bool()>& proceed) {
  return Tracer(support, tolerance).run(dimension, proceed);
}

}  // namespace crease
