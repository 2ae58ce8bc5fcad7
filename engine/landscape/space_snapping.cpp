#include <algorithm>

#include "engine/landscape/pointer.h"
#include "engine/landscape/seam_axes.h"
#include "engine/landscape/seam_gauge.h"
#include "engine/landscape/volume.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr size_t mostSeams = 6;

class SpaceSnapper {
 public:
  SpaceSnapper(const Objective& objective, const Frame& frame, const Vec& point, const Vec& reach)
      : objective_(objective),
        frame_(frame),
        point_(point),
        reach_(reach),
        pointer_(objective, point, reach),
        gauge_(objective, frame, frame.box.size() / 32) {}

  Vec run() {
    const std::vector<int> near = nearSeams();
    // The highest codimension wins, and then the nearest.
    std::pair<int, double> best{0, 0};
    Vec landing = pointer_.rounded(point_, 1);
    for (unsigned subset = 1; subset < 1U << near.size(); ++subset) {
      std::vector<int> functions;
      for (size_t at = 0; at < near.size(); ++at) {
        if ((subset >> at & 1) != 0) functions.push_back(near[at]);
      }
      const std::optional<Vec> place = functions.size() <= 3 ? placeOn(functions) : std::nullopt;
      if (!place) continue;
      const std::pair merit(gauge_.codimension(*place, functions), -pointer_.offset(*place).norm());
      if (merit > best) std::tie(best, landing) = std::pair(merit, *place);
    }
    for (const int function : near) {
      if (const std::optional<Vec> place = best.first < 2 ? placeOnAxis(function) : std::nullopt) return *place;
    }
    return landing;
  }

 private:
  /// The functions of the seams within reach, nearest first.
  [[nodiscard]] std::vector<int> nearSeams() const {
    Enclosure enclosure;
    objective_.enclose({point_ - reach_, point_ + reach_}, {}, enclosure);
    std::vector<Jet> jets;
    objective_.evaluate(point_, {}, jets);
    std::vector<std::pair<double, int>> seams;
    for (const int seam : enclosure.open) {
      const int function = objective_.seams()[seam].function;
      const double value = std::abs(jets[function].value);
      const double distance = value == 0 ? 0 : value / gradientOf(jets[function]).cwiseProduct(reach_).norm();
      if (std::isfinite(distance)) seams.emplace_back(distance, function);
    }
    std::ranges::sort(seams);
    std::vector<int> functions;
    for (const auto& [distance, function] : seams) {
      if (functions.size() < mostSeams && std::ranges::count(functions, function) == 0) functions.push_back(function);
    }
    return functions;
  }

  [[nodiscard]] std::optional<Vec> placeOnAxis(int function) const {
    const std::optional<Vec> place =
        axisNear(objective_, function, frame_, point_, (reach_.array() > 0).cast<double>());
    if (!place || pointer_.offset(*place).norm() > 1) return {};
    return pointer_.shortest(*place, std::array{function}, 1);
  }

  /// As few coordinates as possible are solved for, and the others are kept short.
  [[nodiscard]] std::optional<Vec> placeOn(const std::vector<int>& functions) const {
    const Vec free = (reach_.array() > 0).cast<double>();
    const std::optional<Site> foot = project(objective_, point_, functions, {}, free);
    if (!foot || pointer_.offset(foot->point).norm() > 1) return {};
    for (const unsigned axes : {1, 2, 4, 3, 5, 6}) {
      const Vec movable = free.cwiseProduct(Vec(axes & 1, axes >> 1 & 1, axes >> 2 & 1));
      const std::optional<Site> site = project(objective_, pointer_.rounded(foot->point, 1), functions, {}, movable);
      if (!site || pointer_.offset(site->point).norm() > pointer_.offset(foot->point).norm() + 0.3) continue;
      if (const std::optional<Vec> place = pointer_.shortest(site->point, functions, 1)) return place;
    }
    return pointer_.shortest(foot->point, functions, 1);
  }

  const Objective& objective_;
  const Frame& frame_;
  Vec point_;
  Vec reach_;
  Pointer pointer_;
  SeamGauge gauge_;
};

}  // namespace

Vec snapInSpace(const Objective& objective, const Frame& frame, const Vec& point, const Vec& reach) {
  return SpaceSnapper(objective, frame, point, reach).run();
}

}  // namespace crease
