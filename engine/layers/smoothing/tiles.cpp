#include "engine/layers/smoothing/tiles.h"

#include <algorithm>

#include "engine/layers/drawing.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease::smoothing {
namespace {

/// Keeps the part of a facet to the left of a line.
void clip(Facet& facet, const Vec& from, const Vec& to) {
  const Vec inward(from.y() - to.y(), to.x() - from.x(), 0);
  const auto depth = [&](const FacetCorner& corner) { return inward.dot(corner.point - from); };
  if (std::ranges::all_of(facet.corners, [&](const FacetCorner& corner) { return depth(corner) >= 0; })) return;
  std::vector<FacetCorner> kept;
  for (size_t at = 0; at < facet.corners.size(); ++at) {
    const FacetCorner& a = facet.corners[at];
    const FacetCorner& b = facet.corners[(at + 1) % facet.corners.size()];
    if (depth(a) >= 0) kept.push_back(a);
    if ((depth(a) >= 0) == (depth(b) >= 0)) continue;
    const double share = depth(a) / (depth(a) - depth(b));
    kept.push_back({a.point + share * (b.point - a.point), Vec::Zero(), false, depth(a) >= 0 ? -1 : a.cut});
  }
  facet.corners = std::move(kept);
}

class Tiler {
 public:
  Tiler(const LayerQuery& query, double delta) : query_(query), delta_(delta), rim_(circle(query.point, delta)) {}

  Tiling run() {
    const int cells = query_.quick ? 10 : 28;
    // Off centre, so that kinks through the probe do not run along the cells' sides.
    const Box box{query_.point - delta_ * Vec(1.0317, 1.0473, 0), query_.point + delta_ * Vec(1.001, 1.001, 0)};
    for (int row = 0; row < cells; ++row) {
      for (int column = 0; column < cells; ++column) {
        const Box cell{box.at(Vec(column, row, 0) / cells), box.at(Vec(column + 1, row + 1, 0) / cells)};
        if ((query_.point.cwiseMax(cell.lo).cwiseMin(cell.hi) - query_.point).norm() >= delta_) continue;
        query_.objective.enclose(cell, {}, enclosure_);
        // A preview gives up as soon as it can tell that the whole would take too long, even before a crowded cell.
        const double foreseen = 4 * square(static_cast<double>(enclosure_.open.size())) * query_.objective.cost();
        const double share = (row * cells + column + 1.0) / (cells * cells);
        if (!Budget(query_.budget).spend(foreseen) && (!query_.quick || work_ + foreseen > 1.5e7 * share)) {
          askForMore(query_);
          return {};
        }
        add(cell);
      }
    }
    askForMore(query_);
    return std::move(tiling_);
  }

 private:
  /// The cell that was last enclosed.
  void add(const Box& cell) {
    Patch patch = cutIntoFacets(query_.objective, query_.frame, cell, enclosure_);
    const double work = patch.work + 100 * query_.objective.cost();
    work_ += work;
    query_.budget.spend(work);
    for (Facet& facet : patch.facets) keepInBall(facet);
    std::erase_if(patch.facets, [](const Facet& facet) { return facet.corners.size() < 3; });
    for (size_t a = 0; a < patch.facets.size(); ++a) {
      for (size_t b = 0; b < a; ++b) addSweeps(patch.facets[a], patch.facets[b]);
    }
    std::ranges::move(patch.facets, std::back_inserter(tiling_.facets));
  }

  void keepInBall(Facet& facet) {
    const auto inside = [&](const FacetCorner& corner) {
      return (corner.point - query_.point).head<2>().norm() < delta_;
    };
    if (std::ranges::all_of(facet.corners, inside)) return;
    for (size_t at = 0; at + 2 < rim_.size(); at += 2) clip(facet, rim_[at], rim_[at + 2]);
    for (FacetCorner& corner : facet.corners) {
      const int cut = corner.cut;
      corner = cornerOf(query_.objective, facet, corner.point, jets_);
      corner.cut = cut;
    }
  }

  /// From the segment ab to the segment cd. If they cross, it is two triangles.
  void addSweep(const Vec& a, const Vec& b, const Vec& c, const Vec& d) {
    const auto turn = [](const Vec& u, const Vec& v) { return u.x() * v.y() - u.y() * v.x(); };
    const double alongFirst = turn(c - a, d - c) / turn(b - a, d - c);
    const double alongLast = turn(c - a, b - a) / turn(b - a, d - c);
    if (alongFirst > 1e-6 && alongFirst < 1 - 1e-6 && alongLast > 0 && alongLast < 1) {
      const Vec crossing = a + alongFirst * (b - a);
      tiling_.sweeps.push_back({a, c, crossing});
      tiling_.sweeps.push_back({b, d, crossing});
    } else if ((b - a).norm() > 1e-3 * (c - a).norm()) {
      tiling_.sweeps.push_back({a, c, d, b});
    }
  }

  /// Where edges of two facets lie on one cut and overlap.
  void addSweeps(const Facet& one, const Facet& other) {
    const auto endOf = [](const Facet& facet, size_t at) {
      return facet.corners[(at + 1) % facet.corners.size()].point;
    };
    for (size_t a = 0; a < one.corners.size(); ++a) {
      for (size_t b = 0; one.corners[a].cut >= 0 && b < other.corners.size(); ++b) {
        if (other.corners[b].cut != one.corners[a].cut) continue;
        const Vec along = lowered(endOf(one, a) - one.corners[a].point, 2);
        const auto earlier = [&](const Vec& p, const Vec& q) { return along.dot(p - q) < 0; };
        const Vec from = std::max(one.corners[a].point, endOf(other, b), earlier);
        const Vec to = std::min(endOf(one, a), other.corners[b].point, earlier);
        if (!(along.dot(to - from) > 1e-9 * along.squaredNorm())) continue;
        const auto slope = [&](const Facet& facet, const Vec& point) {
          return cornerOf(query_.objective, facet, point, jets_).gradient;
        };
        addSweep(slope(one, from), slope(other, from), slope(one, to), slope(other, to));
      }
    }
  }

  const LayerQuery& query_;
  double delta_;
  std::vector<Vec> rim_;
  double work_ = 0;
  Enclosure enclosure_;
  std::vector<Jet> jets_;
  Tiling tiling_;
};

}  // namespace

Tiling tileBall(const LayerQuery& query, double delta) { return Tiler(query, delta).run(); }

}  // namespace crease::smoothing
