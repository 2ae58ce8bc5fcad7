#include "engine/calculus/models/steepest.h"

#include "engine/calculus/rules/steepest.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

class RaySearch {
 public:
  RaySearch(const Objective& objective, const Vec& from, const Vec& direction, Budget& budget)
      : objective_(objective), from_(from), direction_(direction), budget_(budget), lowest_(valueAt(0)) {}

  [[nodiscard]] Vec at(double distance) const { return from_ + distance * direction_; }

  /// Whether the function still falls at that distance, and is no higher than at the last one where it did.
  bool fallsAt(double distance) {
    const Rounded value = valueAt(distance);
    if (!std::isfinite(value.value) || (value - lowest_).value > 0) return false;
    objective_.evaluate(at(distance), {}, jets_);
    if (!(gradientOf(jets_.back()).dot(direction_) < 0)) return false;
    lowest_ = value;
    return true;
  }

  /// The point, moved on to the kinks that pass within the rounding of the way there.
  Site landing(double distance) {
    Site site{at(distance), Vec::Zero()};
    for (int axis = 0; axis < objective_.dimension(); ++axis) {
      site.radius[axis] = 16 * Rounded::unit * (std::abs(from_[axis]) + distance);
      if (std::abs(site.point[axis]) <= site.radius[axis]) site.point[axis] = 0;
    }
    objective_.evaluate(site, {}, values_);
    std::vector<int> kinks;
    for (const Seam& seam : objective_.seams()) {
      if (values_[seam.function].value == 0 && !seam.mayJump) kinks.push_back(seam.function);
    }
    const std::optional<Site> exact = kinks.empty() ? std::nullopt : project(objective_, site.point, kinks);
    if (!exact || largest(exact->point - site.point) > 1e3 * largest(site.radius)) return site;
    return {exact->point, exact->radius.cwiseMax(site.radius)};
  }

 private:
  Rounded valueAt(double distance) {
    budget_.spend(8 * objective_.cost());
    objective_.evaluate(Site::at(at(distance)), {}, values_);
    return values_.back();
  }

  const Objective& objective_;
  Vec from_;
  Vec direction_;
  Budget& budget_;
  std::vector<Rounded> values_;
  std::vector<Jet> jets_;
  Rounded lowest_;
};

}  // namespace

Steepest steepestDescent(const Objective& objective, const Site& site, Budget& budget) {
  budget.spend(200 * objective.cost());
  const std::unique_ptr<Germ> germ = objective.germAt(site);
  Steepest best{.set = germ->clarke()};
  if (germ->regular() || best.set.vertices.size() == 1) {
    best.rate = best.set.minNorm.stableNorm();
    best.direction = -best.set.minNorm.stableNormalized();
    return best;
  }
  const double noise = 64 * Rounded::unit * largest(Box::around(best.set.vertices).size());
  const std::optional<Slope> least = steepestSlope(*germ, {}, objective.cost(), budget);
  if (least && least->rate < -noise) std::tie(best.rate, best.direction) = std::pair(-least->rate, least->direction);
  return best;
}

RayMinimum minimizeAlong(const Objective& objective, const Vec& from, const Vec& direction, double length,
                         Budget& budget) {
  RaySearch ray(objective, from, direction, budget);
  double near = 0;
  double far = std::max(length / 1024, 8 * Rounded::unit * largest(from));
  while (ray.fallsAt(far)) {
    if (far > 1e30 * (length + largest(from))) return {infinity, Site::at(from)};
    near = far;
    far *= far < 4 * length ? 1.25 : 2;
  }
  if (objective.value(ray.at(far)) == -infinity) return {infinity, Site::at(from)};
  while (true) {
    const double middle = (near + far) / 2;
    if (middle <= near || middle >= far || ray.at(near) == ray.at(far) || ray.at(middle) == from) break;
    (ray.fallsAt(middle) ? near : far) = middle;
  }
  const double distance = objective.value(ray.at(far)) <= objective.value(ray.at(near)) ? far : near;
  return {distance, ray.landing(distance)};
}

}  // namespace crease
