#include "engine/landscape/surface.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <unordered_map>

namespace crease {
namespace {

template <class Key, class Value>
using HashMap = std::unordered_map<Key, Value, boost::hash<Key>>;

/// With more seams, as in a table, those where only the curvature jumps would fill the picture.
constexpr size_t mostSeamsForBends = 100;

/// Numbers the points of the plane, giving those within rounding of each other one number.
class Places {
 public:
  explicit Places(const Box& box)
      : origin_(box.lo),
        tolerance_((1e-9 * box.size()).cwiseMax(1e-14 * box.lo.cwiseAbs().cwiseMax(box.hi.cwiseAbs()))) {}

  int of(const Vec& point) {
    constexpr double cell = 64;  // Tolerances to a side, so that a point is seldom near another cell.
    const Eigen::Array2d at = (point - origin_).head<2>().array() / tolerance_.head<2>().array() / cell + 0.381966;
    const Eigen::Array2d first = (at - 1 / cell).floor();
    const Eigen::Array2d last = (at + 1 / cell).floor();
    for (auto column = std::llround(first.x()); column <= std::llround(last.x()); ++column) {
      for (auto row = std::llround(first.y()); row <= std::llround(last.y()); ++row) {
        if (const auto found = numbers_.find({column, row}); found != numbers_.end()) return found->second;
      }
    }
    points_.push_back(point);
    return numbers_[{std::llround(std::floor(at.x())), std::llround(std::floor(at.y()))}] = size() - 1;
  }

  [[nodiscard]] const Vec& operator[](int place) const { return points_[place]; }
  [[nodiscard]] int size() const { return static_cast<int>(points_.size()); }

 private:
  Vec origin_;
  Vec tolerance_;
  HashMap<std::pair<long long, long long>, int> numbers_;
  std::vector<Vec> points_;
};

class Stitcher {
 public:
  Stitcher(const Objective& objective, const Frame& frame, Subdivision subdivision)
      : objective_(objective), frame_(frame), subdivision_(std::move(subdivision)), places_(frame.box) {}

  Surface run() {
    eachFacet([this](int patch, Facet& facet) { enterLines(patch, facet); });
    for (auto& [key, line] : lines_) {
      std::ranges::sort(line.stops);
      line.stops.erase(std::ranges::unique(line.stops).begin(), line.stops.end());
    }
    verticesAt_.resize(places_.size());
    eachFacet([this](int patch, Facet& facet) { addFacet(patch, facet); });
    findJunctions();
    return std::move(surface_);
  }

 private:
  /// A straight line or a cut that edges lie along, with every corner that any facet has on it.
  struct Line {
    Vec direction;
    std::vector<std::pair<double, int>> stops;
  };
  using LineKey = std::pair<int, double>;  ///< An axis as -1 or -2 with a coordinate, or a patch with its cut.

  struct Side {
    const Facet* facet;
    std::array<int, 2> corners;
  };

  template <class Visit>
  void eachFacet(const Visit& visit) {
    for (int patch = 0; patch < std::ssize(subdivision_.patches); ++patch) {
      for (Facet& facet : subdivision_.patches[patch]) visit(patch, facet);
    }
  }

  Line& lineOf(int patch, const FacetCorner& from, const FacetCorner& to) {
    const Vec edge = frame_.inPixels(to.point - from.point).cwiseAbs();
    const int along = edge.y() > edge.x() ? 1 : 0;
    if (from.cut < 0)
      return lines_.try_emplace({-1 - along, from.point[1 - along] + 0.0}, Line{Vec::Unit(along)}).first->second;
    return lines_.try_emplace({patch, from.cut}, Line{(to.point - from.point).cwiseProduct(Vec(1, 1, 0))})
        .first->second;
  }

  [[nodiscard]] std::pair<double, int> stopOf(const Line& line, int place) const {
    return {places_[place].head<2>().dot(line.direction.head<2>()), place};
  }

  void enterLines(int patch, const Facet& facet) {
    for (size_t at = 0; at < facet.corners.size(); ++at) {
      const FacetCorner& next = facet.corners[(at + 1) % facet.corners.size()];
      Line& line = lineOf(patch, facet.corners[at], next);
      line.stops.push_back(stopOf(line, places_.of(facet.corners[at].point)));
      line.stops.push_back(stopOf(line, places_.of(next.point)));
    }
  }

  /// Gives the facet a corner wherever a neighbour has one on its rim, and returns the corners' places.
  std::vector<int> conform(int patch, Facet& facet) {
    std::vector<FacetCorner> corners;
    std::vector<int> places;
    for (size_t at = 0; at < facet.corners.size(); ++at) {
      const FacetCorner& corner = facet.corners[at];
      const FacetCorner& next = facet.corners[(at + 1) % facet.corners.size()];
      const Line& line = lineOf(patch, corner, next);
      auto stop = std::ranges::lower_bound(line.stops, stopOf(line, places_.of(corner.point)));
      const auto end = std::ranges::lower_bound(line.stops, stopOf(line, places_.of(next.point)));
      for (const auto first = stop; stop != end; stop += stop < end ? 1 : -1) {
        corners.push_back(stop == first ? corner : cornerOf(objective_, facet, places_[stop->second], jets_));
        places.push_back(stop->second);
      }
    }
    facet.corners = std::move(corners);
    return places;
  }

  void addFacet(int patch, Facet& facet) {
    const std::vector<int> places = conform(patch, facet);
    const int count = static_cast<int>(places.size());
    if (count < 3 ||
        !std::ranges::all_of(facet.corners, [](const FacetCorner& corner) { return corner.point.allFinite(); }))
      return;
    for (const auto& triangle : triangulate(frame_, facet.corners)) {
      const auto [lo, hi] = std::minmax({facet.corners[triangle[0]].point.z(), facet.corners[triangle[1]].point.z(),
                                         facet.corners[triangle[2]].point.z()});
      if (frame_.outOfSight(lo, hi)) continue;
      const auto vertex = [&](int at) { return vertexOf(places[triangle[at]], facet.corners[triangle[at]]); };
      surface_.mesh.triangles.push_back({vertex(0), vertex(1), vertex(2)});
    }
    for (int at = 0; at < count && !objective_.seams().empty(); ++at) {
      const int next = (at + 1) % count;
      if (facet.corners[at].singular) singular_.emplace(places[at], facet.corners[at]);
      const auto partner = sides_.find({places[next], places[at]});
      if (partner == sides_.end()) {
        sides_.try_emplace({places[at], places[next]}, Side{&facet, {next, at}});
      } else {
        compare({places[at], places[next]}, {&facet, {at, next}}, partner->second);
        sides_.erase(partner);
      }
    }
  }

  [[nodiscard]] bool sameHeight(const Vec& a, const Vec& b) const {
    return std::abs(a.z() - b.z()) <= 0.05 * frame_.pixel.z() + 1e-9 * std::abs(a.z());
  }

  [[nodiscard]] bool sameSlope(const Vec& a, const Vec& b, bool singular) const {
    return (a - b).norm() <= (singular ? 1e-2 : 1e-9) * (a.norm() + frame_.slope);
  }

  int vertexOf(int place, const FacetCorner& corner) {
    Mesh& mesh = surface_.mesh;
    Vec point(places_[place].x(), places_[place].y(), frame_.withinReach(corner.point.z()));
    for (const int vertex : verticesAt_[place]) {
      if (!sameHeight(mesh.points[vertex], point)) continue;
      if (sameSlope(mesh.gradients[vertex], corner.gradient, false)) return vertex;
      point = mesh.points[vertex];
    }
    verticesAt_[place].push_back(static_cast<int>(mesh.points.size()));
    mesh.points.push_back(point);
    mesh.gradients.push_back(corner.gradient);
    surface_.places.push_back(place);
    return verticesAt_[place].back();
  }

  void compare(std::array<int, 2> places, const Side& left, const Side& right) {
    const Branches& ours = left.facet->branches;
    const auto seam =
        std::ranges::mismatch(ours, right.facet->branches, [](Branch a, Branch b) { return a * b >= 0; }).in1;
    if (seam == ours.end()) return;
    KinkEdge edge{.places = places, .function = objective_.seams()[seam - ours.begin()].function};
    // The gradient always differs around a cone's tip, so it takes the other end to show a kink.
    int evidence = 0;
    const Vec along = places_[places[1]] - places_[places[0]];
    const Vec leftwards = Vec(-along.y(), along.x(), 0).stableNormalized();
    for (const int end : {0, 1}) {
      const FacetCorner& a = left.facet->corners[left.corners[end]];
      const FacetCorner& b = right.facet->corners[right.corners[end]];
      edge.ends[end] = a.point;
      edge.normals[end] = a.gradient - b.gradient;
      const bool singular = a.singular || b.singular;
      if (!sameSlope(a.gradient, b.gradient, singular) || (!singular && !sameHeight(a.point, b.point)))
        evidence += singular ? 1 : 2;
      if (!sameHeight(a.point, b.point)) edge.normals[end].setZero();
      if (!sameSlope(a.gradient, b.gradient, singular)) edge.folds[end] = edge.normals[end].dot(leftwards);
    }
    if (evidence < 2) {
      if (objective_.seams()[seam - ours.begin()].cone < 0) compareCurvature(edge, ours, right.facet->branches);
      return;
    }
    surface_.kinks.push_back(edge);
    KinkEdge lip = edge;
    for (const int end : {0, 1}) lip.ends[end] = right.facet->corners[right.corners[end]].point;
    if (!sameHeight(lip.ends[0], edge.ends[0]) || !sameHeight(lip.ends[1], edge.ends[1])) surface_.lips.push_back(lip);
  }

  /// Keeps the edge if the Hessian jumps at one of its ends, or is unbounded at both.
  void compareCurvature(KinkEdge edge, const Branches& left, const Branches& right) {
    if (objective_.seams().size() > mostSeamsForBends) return;
    int evidence = 0;
    for (int end = 0; end < 2 && evidence < 2; ++end) {
      const Vec point(edge.ends[end].x(), edge.ends[end].y(), 0);
      const Mat ours = objective_.hessian(point, left);
      const double jump = (ours - objective_.hessian(point, right)).norm();
      if (!(jump <= 1e-7 * (ours.norm() + frame_.slope / largest(frame_.box.size()))) || std::isinf(jump))
        evidence += std::isfinite(jump) ? 2 : 1;
    }
    if (evidence < 2) return;
    for (const int end : {0, 1}) {
      objective_.evaluate(Vec(edge.ends[end].x(), edge.ends[end].y(), 0), left, jets_);
      edge.normals[end] = gradientOf(jets_[edge.function]);
    }
    surface_.bends.push_back(edge);
  }

  void findJunctions() {
    std::map<int, std::vector<int>> meeting;
    for (const KinkEdge& edge : surface_.kinks) {
      for (const int place : edge.places) meeting[place].push_back(edge.function);
    }
    for (auto& [place, functions] : meeting) {
      if (functions.size() > 2) surface_.junctions.push_back({places_[place], functions});
    }
    for (const auto& [point, function] : subdivision_.knots) surface_.junctions.push_back({point, {function}});
    for (auto first = singular_.begin(); first != singular_.end(); first = singular_.upper_bound(first->first)) {
      const auto differs = [&](const auto& other) {
        return !sameSlope(first->second.gradient, other.second.gradient, true);
      };
      if (std::any_of(first, singular_.upper_bound(first->first), differs))
        addTip(first->second.point, meeting.contains(first->first));
    }
  }

  void addTip(const Vec& point, bool onKink) {
    objective_.evaluate(Vec(point.x(), point.y(), 0), {}, jets_);
    Junction tip{point, {}, !onKink};
    for (const Seam& seam : objective_.seams()) {
      const double pixel = gradientOf(jets_[seam.function]).cwiseProduct(frame_.pixel).norm();
      if (seam.cone >= 0 && jets_[seam.cone].value <= 1e-3 * pixel) tip.functions.push_back(seam.function);
    }
    if (tip.functions.size() > 1) surface_.junctions.push_back(std::move(tip));
  }

  const Objective& objective_;
  const Frame& frame_;
  Subdivision subdivision_;
  Places places_;
  HashMap<LineKey, Line> lines_;
  HashMap<std::pair<int, int>, Side> sides_;  ///< Edges whose other side has not come yet.
  std::multimap<int, FacetCorner> singular_;
  std::vector<std::vector<int>> verticesAt_;
  std::vector<Jet> jets_;
  Surface surface_;
};

}  // namespace

Surface stitch(const Objective& objective, const Frame& frame, Subdivision subdivision) {
  return Stitcher(objective, frame, std::move(subdivision)).run();
}

}  // namespace crease
