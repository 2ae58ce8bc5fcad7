#include "engine/landscape/facets.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <map>

#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr int domainEdge = -1;  // Stands among the positions in `Enclosure::open`.

Vec flat(const Vec& point) { return {point.x(), point.y(), 0}; }

class BoxCutter {
 public:
  BoxCutter(const Objective& objective, const Frame& frame, const Box& box, const Enclosure& enclosure)
      : objective_(objective), frame_(frame), box_(box), enclosure_(enclosure) {
    Polygon whole{{}, enclosure.decided};
    for (const Vec& corner :
         {Vec(box.lo), Vec(box.hi.x(), box.lo.y(), 0), Vec(box.hi), Vec(box.lo.x(), box.hi.y(), 0)}) {
      whole.ring.push_back({addVertex(Site::at(corner)), -1});
    }
    polygons_.push_back(std::move(whole));
  }

  Patch run() {
    if (enclosure_.functions.back().value.partial) cutAll(domainEdge);
    for (int position = 0; position < std::ssize(enclosure_.open); ++position) cutAll(position);
    for (Polygon& polygon : polygons_) finish(polygon);
    return std::move(patch_);
  }

 private:
  struct Vertex {
    Vec point;
    std::vector<double> levels;  ///< First 1 if f is defined and -1 if not, then each open seam's function.
  };
  struct Link {
    int vertex;
    int cut;
  };
  struct Polygon {
    std::vector<Link> ring;
    Branches branches;
  };

  [[nodiscard]] const Seam& seamAt(int position) const { return objective_.seams()[enclosure_.open[position]]; }
  [[nodiscard]] double level(int vertex, int position) const { return vertices_[vertex].levels[position + 1]; }
  [[nodiscard]] int sign(const Link& link, int position) const { return Rounded(level(link.vertex, position)).sign(); }
  void charge(double evaluations) { patch_.work += evaluations * objective_.cost(); }

  int addVertex(Site site) {
    Vertex vertex{site.point, {1}};
    if (!enclosure_.open.empty() || enclosure_.functions.back().value.partial) {
      thread_local std::vector<Rounded> values;
      site.radius += 16 * Rounded::unit * box_.lo.cwiseAbs().cwiseMax(box_.hi.cwiseAbs());
      objective_.evaluate(site, enclosure_.decided, values);
      charge(2);
      vertex.levels[0] = std::isnan(values.back().value) && std::isnan(objective_.value(site.point)) ? -1 : 1;
      for (const int seam : enclosure_.open) vertex.levels.push_back(values[objective_.seams()[seam].function].value);
    }
    vertices_.push_back(std::move(vertex));
    return static_cast<int>(vertices_.size()) - 1;
  }

  /// Where along an edge a seam's function is zero.
  double root(const Vec& from, const Vec& to, double first, double last, const Seam& seam) {
    if (seam.straight || !std::isfinite(first - last))
      return std::isfinite(first - last) ? first / (first - last) : 0.5;
    thread_local std::vector<double> values;
    const auto function = [&](double share) {
      objective_.evaluate(from + share * (to - from), enclosure_.decided, values);
      charge(1);
      return std::isfinite(values[seam.function]) ? values[seam.function] : 0;
    };
    std::uintmax_t iterations = 40;
    const auto close = [](double a, double b) { return b - a < 4 * Rounded::unit; };
    return boost::math::tools::toms748_solve(function, 0.0, 1.0, first, last, close, iterations).first;
  }

  int crossing(const Link& link, int next, int position) {
    const auto [a, b] = std::minmax(link.vertex, next);
    const auto [entry, isNew] = crossings_.try_emplace({a, b});
    if (!isNew) return entry->second;
    Vec from = vertices_[a].point;
    Vec to = vertices_[b].point;
    Site site;
    if (position == domainEdge) {
      if (level(a, position) < 0) std::swap(from, to);
      for (int halving = 0; halving < 40; ++halving)
        (std::isnan(objective_.value((from + to) / 2)) ? to : from) = (from + to) / 2;
      charge(40);
      site = Site::at(from);
    } else {
      site = Site::at(from + root(from, to, level(a, position), level(b, position), seamAt(position)) * (to - from));
      if (const int other = link.cut < 0 ? domainEdge : cuts_[link.cut];
          other != domainEdge && !seamAt(other).straight) {
        // The edge is only a chord of its seam. The junction is on the seam itself.
        const auto junction = project(
            objective_, site.point, std::array{seamAt(other).function, seamAt(position).function}, enclosure_.decided);
        const double room = std::min((site.point - from).norm(), (site.point - to).norm());
        if (junction && (junction->point - site.point).norm() < room && box_.contains(junction->point))
          site = *junction;
        charge(12);
      }
    }
    entry->second = addVertex(site);
    vertices_.back().levels[position + 1] = 0;
    return entry->second;
  }

  void cutAll(int position) {
    crossings_.clear();
    for (Polygon& polygon : std::exchange(polygons_, {})) {
      const auto has = [&](int side) {
        return std::ranges::any_of(polygon.ring, [&](const Link& link) { return sign(link, position) == side; });
      };
      if (has(1) && has(-1)) {
        cut(polygon, position);
      } else {
        const int side = has(1) ? 1 : has(-1) || position == domainEdge ? -1 : sideOfMiddle(polygon, position);
        keep(std::move(polygon), position, side);
      }
    }
  }

  int sideOfMiddle(const Polygon& polygon, int position) {
    Vec middle = Vec::Zero();
    for (const Link& link : polygon.ring)
      middle += vertices_[link.vertex].point / static_cast<double>(polygon.ring.size());
    return level(addVertex(Site::at(middle)), position) > 0 ? 1 : -1;
  }

  void keep(Polygon polygon, int position, int side) {
    if (position != domainEdge) polygon.branches[enclosure_.open[position]] = static_cast<Branch>(side);
    if (position != domainEdge || side > 0) polygons_.push_back(std::move(polygon));
  }

  /// Each run of negative corners becomes a polygon, and the rest one more.
  void cut(const Polygon& polygon, int position) {
    std::vector<Link> ring;
    for (size_t at = 0; at < polygon.ring.size(); ++at) {
      const Link& link = polygon.ring[at];
      const Link& next = polygon.ring[(at + 1) % polygon.ring.size()];
      ring.push_back(link);
      if (sign(link, position) * sign(next, position) < 0)
        ring.push_back({crossing(link, next.vertex, position), link.cut});
    }
    std::ranges::rotate(ring, std::ranges::find_if(ring, [&](const Link& link) { return sign(link, position) > 0; }));
    std::vector<Link> positive;
    std::vector<Link> negative;
    int runs = 0;
    for (const Link& link : ring) {
      if (sign(link, position) < 0) {
        if (negative.empty()) negative.push_back(positive.back());
        negative.push_back(link);
        continue;
      }
      if (!negative.empty()) {
        positive.back().cut = static_cast<int>(cuts_.size());
        negative.push_back({link.vertex, positive.back().cut});
        cuts_.push_back(position);
        keep({std::exchange(negative, {}), polygon.branches}, position, -1);
        // Two arcs in one polygon could be joined the other way.
        if (++runs > 1) patch_.seamError = infinity;
      }
      positive.push_back(link);
    }
    keep({std::move(positive), polygon.branches}, position, 1);
  }

  void finish(Polygon& polygon) {
    Facet facet{{}, std::move(polygon.branches)};
    for (const Link& link : polygon.ring) facet.corners.push_back({vertices_[link.vertex].point});
    thread_local std::vector<Jet> jets;
    std::vector<std::vector<Jet>> seamJets;
    for (size_t at = 0; at < facet.corners.size(); ++at) {
      facet.corners[at] = cornerOf(objective_, facet, facet.corners[at].point, jets);
      facet.corners[at].cut = polygon.ring[at].cut;
      seamJets.emplace_back();
      for (const int seam : enclosure_.open) seamJets.back().push_back(jets[objective_.seams()[seam].function]);
      charge(2);
    }
    for (size_t at = 0; at < facet.corners.size(); ++at) {
      const size_t next = (at + 1) % facet.corners.size();
      for (int position = 0; position < std::ssize(enclosure_.open); ++position) {
        if (seamAt(position).straight) continue;
        const bool chord =
            level(polygon.ring[at].vertex, position) == 0 && level(polygon.ring[next].vertex, position) == 0;
        measureSeam(facet, at, next, position, chord, seamJets[at][position], seamJets[next][position]);
      }
    }
    patch_.facets.push_back(std::move(facet));
  }

  /// How far a curved seam strays from an edge that stands for it, or reaches across an edge that should keep clear of
  /// it.
  void measureSeam(const Facet& facet, size_t from, size_t to, int position, bool chord, const Jet& a, const Jet& b) {
    const Vec& start = facet.corners[from].point;
    const Vec& end = facet.corners[to].point;
    const Vec edge = flat(end - start);
    const double perPixel =
        std::max(gradientOf(a).cwiseProduct(frame_.pixel).norm(), gradientOf(b).cwiseProduct(frame_.pixel).norm());
    const double side = facet.branches[enclosure_.open[position]];
    for (const double s : {0.1, 0.3, 0.5, 0.7, 0.9}) {
      const double rise = b.value - a.value;
      const double cubic =
          a.value + s * rise +
          s * (1 - s) * ((1 - s) * (gradientOf(a).dot(edge) - rise) - s * (gradientOf(b).dot(edge) - rise));
      patch_.seamError = std::fmax(patch_.seamError, (chord ? std::abs(cubic) : -side * cubic) / perPixel);
    }
    if (!chord || seamAt(position).mayJump ||
        frame_.outOfSight(std::min(start.z(), end.z()), std::max(start.z(), end.z())))
      return;
    const double miss =
        std::abs(objective_.value(flat(start + end) / 2) - (start.z() + end.z()) / 2) / frame_.pixel.z();
    const double steepness = facet.corners[from].gradient.cwiseProduct(frame_.pixel).norm() / frame_.pixel.z();
    patch_.seamError = std::fmax(patch_.seamError, miss / std::max(1.0, steepness / 4));
    charge(1);
  }

  const Objective& objective_;
  const Frame& frame_;
  const Box& box_;
  const Enclosure& enclosure_;
  std::vector<Vertex> vertices_;
  std::vector<Polygon> polygons_;
  std::vector<int> cuts_;  ///< The position of each cut's seam.
  std::map<std::pair<int, int>, int> crossings_;
  Patch patch_;
};

}  // namespace

Patch cutIntoFacets(const Objective& objective, const Frame& frame, const Box& box, const Enclosure& enclosure) {
  return BoxCutter(objective, frame, box, enclosure).run();
}

FacetCorner cornerOf(const Objective& objective, const Facet& facet, const Vec& point, std::vector<Jet>& jets) {
  objective.evaluate(flat(point), facet.branches, jets);
  FacetCorner corner{Vec(point.x(), point.y(), jets.back().value), gradientOf(jets.back())};
  const double reach = (facet.corners[0].point - facet.corners[facet.corners.size() / 2].point).head<2>().norm();
  const auto atTip = [&](const Seam& seam) {
    return seam.cone >= 0 && jets[seam.cone].value <= 1e-10 * reach * gradientOf(jets[seam.function]).norm() &&
           !gradientOf(jets[seam.function]).isZero(0);
  };
  corner.singular =
      !corner.point.allFinite() || !corner.gradient.allFinite() || std::ranges::any_of(objective.seams(), atTip);
  if (!corner.singular) return corner;

  Vec inward = Vec::Zero();
  for (const FacetCorner& other : facet.corners) inward += flat(other.point - point);
  objective.evaluate(flat(point) + 1e-7 * inward, facet.branches, jets);
  if (!std::isfinite(corner.point.z())) corner.point.z() = objective.value(flat(point));
  if (!std::isfinite(corner.point.z())) corner.point.z() = jets.back().value;
  corner.gradient = gradientOf(jets.back()).allFinite() ? gradientOf(jets.back()) : Vec::Zero();
  return corner;
}

}  // namespace crease
