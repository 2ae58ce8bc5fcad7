#include <algorithm>

#include "engine/landscape/landscape.h"
#include "engine/landscape/pointer.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

class Snapper {
 public:
  Snapper(const Landscape& landscape, const Vec& point, const Vec& reach)
      : objective_(*landscape.objective),
        surface_(landscape.surface),
        point_(point.x(), point.y(), 0),
        reach_(reach.x(), reach.y(), 0),
        pointer_(objective_, point_, reach_) {}

  [[nodiscard]] Vec run() const {
    if (const std::optional<Vec> junction = toJunction()) return *junction;
    return toKink().value_or(pointer_.rounded(point_, 1));
  }

 private:
  [[nodiscard]] std::optional<Vec> toJunction() const {
    const auto nearest = std::ranges::min_element(
        surface_.junctions, {}, [&](const Junction& j) { return pointer_.offset(j.point).squaredNorm(); });
    if (nearest == surface_.junctions.end() || pointer_.offset(nearest->point).norm() > 1) return {};
    const Vec start(nearest->point.x(), nearest->point.y(), 0);
    if (const std::optional<Vec> plain = pointer_.shortest(start, nearest->functions, -1)) return plain;
    const std::optional<Site> site = project(objective_, start, nearest->functions);
    return site ? pointer_.shortest(site->point, nearest->functions, 1) : std::nullopt;
  }

  [[nodiscard]] std::optional<Vec> toKink() const {
    const auto gap = [&](const KinkEdge& edge) {
      return nearestOnSegment(Vec::Zero(), pointer_.offset(edge.ends[0]), pointer_.offset(edge.ends[1]));
    };
    const auto nearest =
        std::ranges::min_element(surface_.kinks, {}, [&](const KinkEdge& edge) { return gap(edge).squaredNorm(); });
    if (nearest == surface_.kinks.end() || gap(*nearest).norm() > 1) return {};
    const std::array functions{nearest->function};
    Vec start = point_;
    start.head<2>() += gap(*nearest).head<2>().cwiseProduct(reach_.head<2>());
    // The coordinate along the kink is kept short, and the other is solved for.
    const Vec along = (pointer_.offset(nearest->ends[1]) - pointer_.offset(nearest->ends[0])).cwiseAbs();
    const std::optional<Site> site =
        project(objective_, pointer_.rounded(start, 1), functions, {}, Vec::Unit(along.x() > along.y() ? 1 : 0));
    return site ? pointer_.shortest(site->point, functions, 1) : std::nullopt;
  }

  const Objective& objective_;
  const Surface& surface_;
  Vec point_;
  Vec reach_;
  Pointer pointer_;
};

}  // namespace

Vec snapToKinks(const Landscape& landscape, const Vec& point, const Vec& reach) {
  return Snapper(landscape, point, reach).run();
}

}  // namespace crease
