#include "views/plane/extent.h"

#include <algorithm>

namespace crease {
namespace {

class Measure {
 public:
  explicit Measure(const std::array<bool, 3>& logarithmic) : logarithmic_(logarithmic) {}

  void operator()(const Dots& dots) { add(dots.points); }
  void operator()(const Curves& curves) { add(curves.lines); }
  void operator()(const Track& track) { add(track.points); }
  void operator()(const Arrow& arrow) { add(std::array{arrow.from, arrow.to}); }
  void operator()(const ConvexSet& set) { add(set.vertices); }
  void operator()(const Region& region) { add(region.polygons); }
  void operator()(const Raster& raster) { add(std::array{raster.box.lo, raster.box.hi}); }
  void operator()(const Handle& handle) { add(handle.at); }
  void operator()(const auto& /*other*/) {}

  void add(const Vec& point) {
    for (int axis = 0; axis < 3; ++axis) {
      const double value = point[axis];
      if (!(std::abs(value) < 1e300) || (logarithmic_[axis] && value <= 0)) continue;
      box.lo[axis] = std::min(box.lo[axis], value);
      box.hi[axis] = std::max(box.hi[axis], value);
    }
  }

  Box box{Vec::Constant(HUGE_VAL), Vec::Constant(-HUGE_VAL)};

 private:
  void add(const auto& several) {
    for (const auto& each : several) add(each);
  }

  std::array<bool, 3> logarithmic_;
};

}  // namespace

Box Extent::of(const Picture& picture, const Stage& stage) {
  if (std::exchange(logarithmic_, stage.projection.logarithmic) != stage.projection.logarithmic) measured_.clear();
  std::erase_if(measured_, [&](const auto& entry) { return std::ranges::count(picture.overlays, entry.first) == 0; });
  Measure all(logarithmic_);
  for (const Layer& layer : picture.overlays) {
    if (!layer) continue;
    if (!measured_.contains(layer)) {
      Measure measure(logarithmic_);
      for (const Mark& mark : *layer) {
        if (stage.holds(mark)) std::visit(measure, mark.shape);
      }
      measured_[layer] = measure.box;
    }
    all.add(measured_[layer].lo);
    all.add(measured_[layer].hi);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!logarithmic_[axis] || all.box.lo[axis] > all.box.hi[axis]) continue;
    all.box.lo[axis] = std::log10(all.box.lo[axis]);
    all.box.hi[axis] = std::log10(all.box.hi[axis]);
  }
  return all.box;
}

double grownInSteps(double usual, double needed) {
  constexpr double growth = 1.5;
  if (!(needed > usual)) return usual;
  return usual * std::pow(growth, std::ceil((std::log(needed) - std::log(usual)) / std::log(growth)));
}

}  // namespace crease
