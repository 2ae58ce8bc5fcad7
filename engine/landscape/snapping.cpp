#include <algorithm>

#include "engine/basics/text.h"
#include "engine/landscape/landscape.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

class Snapper {
 public:
  Snapper(const Landscape& landscape, const Vec& point, const Vec& reach)
      : objective_(*landscape.objective),
        surface_(landscape.surface),
        point_(point),
        reach_(reach.x(), reach.y(), infinity) {}

  [[nodiscard]] Vec run() const {
    if (const std::optional<Vec> junction = toJunction()) return *junction;
    return toKink().value_or(rounded(point_, 1));
  }

 private:
  /// The offset from the pointer, in reaches.
  [[nodiscard]] Vec offset(const Vec& place) const { return (place - point_).cwiseQuotient(reach_); }

  /// Keeps so many digits below the size of the reach.
  [[nodiscard]] Vec rounded(const Vec& point, int digits) const {
    const auto round = [&](int axis) {
      return roundToPlace(point[axis], static_cast<int>(std::lround(std::log10(reach_[axis]))) - digits);
    };
    return {round(0), round(1), 0};
  }

  [[nodiscard]] bool liesOn(const Vec& point, std::span<const int> functions) const {
    std::vector<Rounded> values;
    objective_.evaluate(Site::at(point), {}, values);
    return offset(point).norm() <= 1.5 &&
           std::ranges::all_of(functions, [&](int function) { return values[function].value == 0; });
  }

  /// The shortest decimal near `point` at which the functions vanish. Typed constants make junctions at such points,
  /// even where kinks touch or one crosses itself and Newton's method is of little use.
  [[nodiscard]] std::optional<Vec> shortest(const Vec& point, std::span<const int> functions, int fewestDigits) const {
    for (int digits = fewestDigits; digits <= 12; ++digits) {
      if (liesOn(rounded(point, digits), functions)) return rounded(point, digits);
    }
    return liesOn(point, functions) ? std::optional(point) : std::nullopt;
  }

  [[nodiscard]] std::optional<Vec> toJunction() const {
    const auto nearest = std::ranges::min_element(surface_.junctions, {},
                                                  [&](const Junction& j) { return offset(j.point).squaredNorm(); });
    if (nearest == surface_.junctions.end() || offset(nearest->point).norm() > 1) return {};
    const Vec start(nearest->point.x(), nearest->point.y(), 0);
    if (const std::optional<Vec> plain = shortest(start, nearest->functions, -1)) return plain;
    const std::optional<Site> site = project(objective_, start, nearest->functions);
    return site ? shortest(site->point, nearest->functions, 1) : std::nullopt;
  }

  [[nodiscard]] std::optional<Vec> toKink() const {
    const auto gap = [&](const KinkEdge& edge) {
      return nearestOnSegment(Vec::Zero(), offset(edge.ends[0]), offset(edge.ends[1]));
    };
    const auto nearest =
        std::ranges::min_element(surface_.kinks, {}, [&](const KinkEdge& edge) { return gap(edge).squaredNorm(); });
    if (nearest == surface_.kinks.end() || gap(*nearest).norm() > 1) return {};
    const std::array functions{nearest->function};
    Vec start = point_;
    start.head<2>() += gap(*nearest).head<2>().cwiseProduct(reach_.head<2>());
    // The coordinate along the kink is kept short, and the other is solved for.
    const Vec along = (offset(nearest->ends[1]) - offset(nearest->ends[0])).cwiseAbs();
    const std::optional<Site> site =
        project(objective_, rounded(start, 1), functions, {}, Vec::Unit(along.x() > along.y() ? 1 : 0));
    return site ? shortest(site->point, functions, 1) : std::nullopt;
  }

  const Objective& objective_;
  const Surface& surface_;
  Vec point_;
  Vec reach_;
};

}  // namespace

Vec snapToKinks(const Landscape& landscape, const Vec& point, const Vec& reach) {
  return Snapper(landscape, point, reach).run();
}

}  // namespace crease
