#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <set>

#include "engine/calculus/branches_at.h"
#include "engine/calculus/goldstein.h"
#include "engine/layers/drawing.h"
#include "engine/layers/smoothing/smoothing.h"
#include "engine/layers/smoothing/tiles.h"

namespace crease::smoothing {
namespace {

constexpr int distinctColours = 8;
constexpr size_t mostSolids = 7;
/// Where segments sweep a surface in space, so many stand for it.
constexpr std::ptrdiff_t mostRulings = 8;

/// Gives pieces their colours. A piece is known by its gradient at one fixed point, so it keeps its colour as the probe
/// moves, and switches that cancel make no new one.
class Palette {
 public:
  explicit Palette(const LayerQuery& query) : query_(query) {}

  int of(const Branches& branches) {
    Vec gradient;
    for (const Vec& point : {query_.frame.box.at(Vec(0.6137, 0.5791, 0.6529)), query_.point}) {
      query_.objective.evaluate(point, branches, jets_);
      gradient = gradientOf(jets_.back());
      if (gradient.allFinite()) break;
    }
    const Vec rounded = (gradient.array().isFinite().select(gradient, 0) / query_.frame.slope * 1e7).array().round();
    const std::array key{rounded.x() + 0.0, rounded.y() + 0.0, rounded.z() + 0.0};
    const auto [entry, isNew] = colours_.try_emplace(key, static_cast<int>(colours_.size()));
    if (isNew && entry->second < distinctColours) {
      int colour = static_cast<int>(boost::hash_value(key) % 1009 % distinctColours);
      while (std::exchange(taken_.at(colour), true)) colour = (colour + 1) % distinctColours;
      entry->second = colour;
    }
    return entry->second;
  }

  /// That of the piece whose region holds a point.
  int at(const Vec& point) { return of(branchesAt(query_.objective, point)); }

 private:
  const LayerQuery& query_;
  std::map<std::array<double, maxDimension>, int> colours_;
  std::array<bool, distinctColours> taken_{};
  std::vector<Jet> jets_;
};

/// A set in gradient space, made of polygons that may have collapsed to segments or points.
class Image {
 public:
  /// A `thin` polygon stands for an arc.
  void add(std::vector<Vec> polygon, bool thin = false) {
    if (!std::ranges::all_of(polygon, [](const Vec& point) { return point.allFinite(); })) return;
    const auto farthestFrom = [&](const Vec& from) {
      return std::ranges::max(polygon, {}, [&](const Vec& point) { return (point - from).squaredNorm(); });
    };
    const Vec end = farthestFrom(polygon.front());
    const Vec start = farthestFrom(end);
    double area = 0;
    for (size_t at = 2; at < polygon.size(); ++at) {
      const Vec a = polygon[at - 1] - polygon[0];
      const Vec b = polygon[at] - polygon[0];
      area += a.x() * b.y() - a.y() * b.x();
    }
    if ((end - start).norm() <= 1e-12 * end.norm()) {
      if (dots_.points.empty() || dots_.points.back() != end) dots_.points.push_back(end);
    } else if (thin || std::abs(area) <= 1e-6 * (end - start).squaredNorm()) {
      if (lines_.lines.empty() || lines_.lines.back() != std::vector{start, end}) lines_.lines.push_back({start, end});
    } else {
      if (area < 0) std::ranges::reverse(polygon);
      region_.polygons.push_back(std::move(polygon));
    }
  }

  [[nodiscard]] bool empty() const { return dots_.points.empty() && lines_.lines.empty() && region_.polygons.empty(); }

  void draw(std::vector<Mark>& marks, Role role, int colour, Stroke stroke) {
    const std::string id = fmt::format("union {} ", colour);
    if (!region_.polygons.empty()) marks.push_back({id + "area", inGradientSpace, role, std::move(region_), colour});
    if (!lines_.lines.empty())
      marks.push_back({id + "lines", inGradientSpace, role, std::move(lines_), colour, stroke});
    const Stroke weight = dots_.points.size() > 3 ? Stroke::Faint : Stroke::Solid;
    if (!dots_.points.empty() && colour >= 0)
      marks.push_back({id + "dots", inGradientSpace, role, std::move(dots_), colour, weight});
  }

 private:
  Dots dots_;
  Curves lines_;
  Region region_;
};

class Union {
 public:
  Union(const LayerQuery& query, const GoldsteinSet& set, double delta)
      : query_(query), set_(set), delta_(delta), palette_(query) {}

  std::vector<Mark> run() {
    if (query_.dimension == 1) addStretches();
    if (query_.dimension == 2) addTiles();
    if (query_.dimension == 3) addSlice();
    addParts();
    kinks_.draw(marks_, Role::Kink, -1, query_.dimension == 3 && !set_.exact ? Stroke::Faint : Stroke::Solid);
    for (auto& [colour, image] : pieces_) image.draw(marks_, Role::Category, colour, Stroke::Bold);
    return std::move(marks_);
  }

 private:
  void addStretches() {
    std::vector<double> cuts{query_.point.x() - delta_, query_.point.x() + delta_};
    for (const UnionPart& part : set_.parts) {
      if (part.held > 0) cuts.push_back(part.point.x());
    }
    std::ranges::sort(cuts);
    std::vector<Jet> jets;
    for (size_t at = 1; at < cuts.size(); ++at) {
      const Vec from(cuts[at - 1], 0, 0);
      const Vec to(cuts[at], 0, 0);
      if ((to - from).x() <= 1e-12 * (delta_ + largest(to))) continue;
      const int colour = palette_.at((from + to) / 2);
      const std::vector<Vec> graph = draped(query_.objective, from + 1e-4 * (to - from), to - 1e-4 * (to - from));
      std::vector<Vec> slopes;
      std::vector<Vec> gradients;
      for (const Vec& point : graph) {
        query_.objective.evaluate(lowered(point, 1), {}, jets);
        slopes.push_back(atHeight(point, gradients.emplace_back(gradientOf(jets.back())).x(), 1));
      }
      pieces_[colour].add(gradients);
      const std::string id = fmt::format("ball piece {}", at);
      marks_.push_back({id, onGraph, Role::Category, Curves{{graph}}, colour, Stroke::Bold});
      marks_.push_back({id + " slope", onSlopes, Role::Category, Curves{{slopes}}, colour, Stroke::Bold});
    }
  }

  void addTiles() {
    Tiling tiling = tileBall(query_, delta_);
    tiled_ = !tiling.facets.empty();
    std::map<int, Region> tints;
    const bool cones = std::ranges::any_of(set_.parts, &UnionPart::curved);
    const double extent = largest(Box::around(set_.vertices).size());
    for (const Facet& facet : tiling.facets) {
      const int colour = palette_.of(facet.branches);
      std::vector<Vec>& outline = tints[colour].polygons.emplace_back();
      std::vector<Vec> gradients;
      for (const FacetCorner& corner : facet.corners) {
        outline.push_back(corner.point);
        gradients.push_back(corner.gradient);
      }
      // Around a cone's tip the gradient turns too fast for a facet, and the tip's own set is drawn instead.
      if (cones && largest(Box::around(gradients).size()) > extent / 5) continue;
      const Mat hessian = query_.objective.hessian(lowered(centroid(outline), 2), facet.branches);
      const double determinant = hessian(0, 0) * hessian(1, 1) - hessian(0, 1) * hessian(1, 0);
      pieces_[colour].add(std::move(gradients), std::abs(determinant) <= 1e-9 * hessian.squaredNorm());
    }
    for (std::vector<Vec>& sweep : tiling.sweeps) {
      if (!set_.exact) kinks_.add(std::move(sweep));
    }
    for (auto& [colour, tint] : tints)
      marks_.push_back({fmt::format("ball piece {}", colour), onMap, Role::Category, std::move(tint), colour});
  }

  void addSlice() {
    Raster tint = rasterOver(query_, query_.quick ? 40 : 160);
    tint.box = Box{query_.point, query_.point}.grown((tint.box.size().array() > 0).select(delta_, Vec::Zero()));
    query_.budget.spend(static_cast<double>(tint.values.size()) * 6 * query_.objective.cost());
    for (int index = 0; index < std::ssize(tint.values); ++index) {
      const Vec point = cellCentre(tint, index);
      tint.values[index] = static_cast<float>((point - query_.point).norm() <= delta_ ? palette_.at(point) : undefined);
    }
    marks_.push_back({"ball pieces", onMap, Role::Category, std::move(tint)});
    askForMore(query_);
  }

  /// The faces that the set itself was made from include the thinnest pieces, the junctions and the tips of cones.
  void addParts() {
    std::set<std::pair<int, Branches>> junctions;
    const auto isSegment = [](const UnionPart& part) { return part.vertices.size() == 2; };
    const std::ptrdiff_t stride =
        query_.dimension == 3 && !set_.exact ? 1 + std::ranges::count_if(set_.parts, isSegment) / mostRulings : 1;
    std::ptrdiff_t segments = 0;
    std::set<Branches> seen;
    for (const UnionPart& part : set_.parts) {
      if (part.held == 0) {
        Image& image = pieces_[palette_.of(part.branches)];
        if (image.empty() || query_.dimension == 3) image.add(part.vertices);
      } else if (query_.dimension == 3 && part.vertices.size() > 2) {
        // Many translucent sets on top of each other would hide everything, so one stands for each junction.
        if (!junctions.emplace(part.held, part.branches).second || junctions.size() > mostSolids) continue;
        marks_.push_back({fmt::format("union junction {}", junctions.size()), inGradientSpace, Role::Goldstein,
                          ConvexSet{part.vertices, true}, -1, Stroke::Faint});
      } else if (!tiled_ || set_.exact || part.vertices.size() > 2) {
        const bool first = seen.insert(part.branches).second;
        if (first || !isSegment(part) || segments++ % stride == 0) kinks_.add(part.vertices);
      }
    }
  }

  const LayerQuery& query_;
  const GoldsteinSet& set_;
  double delta_;
  Palette palette_;
  std::map<int, Image> pieces_;
  Image kinks_;
  bool tiled_ = false;
  std::vector<Mark> marks_;
};

}  // namespace

std::vector<Mark> unionMarks(const LayerQuery& query, const GoldsteinSet& set, double delta) {
  return delta > 0 ? Union(query, set, delta).run() : std::vector<Mark>{};
}

}  // namespace crease::smoothing
