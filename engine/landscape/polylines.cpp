#include "engine/landscape/polylines.h"

#include <algorithm>
#include <map>
#include <set>

namespace crease {
namespace {

/// Segments as a graph, which is used up as it is walked.
class Network {
 public:
  Network(const std::vector<Segment>& segments, Vec extent) : extent_(std::move(extent)) {
    for (const auto& [from, to] : segments) {
      if (!(to - from).allFinite()) continue;
      const int first = nodeAt(from);
      const int second = nodeAt(to);
      if (first == second) continue;
      neighbours_[first].insert(second);
      neighbours_[second].insert(first);
    }
  }

  Curves lines() {
    Curves curves;
    // Loose ends first, so that an open line comes in one part.
    for (const bool loose : {true, false}) {
      for (int node = 0; node < std::ssize(points_); ++node) {
        while (loose ? neighbours_[node].size() % 2 == 1 : !neighbours_[node].empty())
          curves.lines.push_back(walkFrom(node));
      }
    }
    return curves;
  }

 private:
  int nodeAt(const Vec& point) {
    // The offset keeps round coordinates away from the borders of the cells.
    const Vec cell = (1e6 * (point - (points_.empty() ? point : points_[0])).array() / extent_.array() + 0.382).floor();
    const auto [entry, isNew] = nodes_.try_emplace({cell[0], cell[1], cell[2]}, static_cast<int>(points_.size()));
    if (isNew) {
      points_.push_back(point);
      neighbours_.emplace_back();
    }
    return entry->second;
  }

  [[nodiscard]] Vec heading(const Vec& from, const Vec& to) const {
    return (to - from).cwiseQuotient(extent_).normalized();
  }

  /// At a fork it goes on as straight as it can.
  std::vector<Vec> walkFrom(int node) {
    std::vector<Vec> line{points_[node]};
    while (!neighbours_[node].empty()) {
      const Vec before = line.size() > 1 ? heading(line[line.size() - 2], line.back()) : Vec::Zero();
      const auto straightness = [&](int other) { return before.dot(heading(points_[node], points_[other])); };
      const int next = *std::ranges::max_element(neighbours_[node], {}, straightness);
      if (straightness(next) > 1 - 1e-12) line.pop_back();
      line.push_back(points_[next]);
      neighbours_[node].erase(next);
      neighbours_[next].erase(node);
      node = next;
    }
    return line;
  }

  Vec extent_;
  std::map<std::array<double, 3>, int> nodes_;
  std::vector<Vec> points_;
  std::vector<std::set<int>> neighbours_;
};

}  // namespace

Curves joinSegments(const std::vector<Segment>& segments, const Vec& extent) {
  return Network(segments, extent).lines();
}

}  // namespace crease
