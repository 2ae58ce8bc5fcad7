#include "engine/dynamics/flow/regime.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

Direction heading(const Vec& velocity) { return {velocity, 1e-12 * largest(velocity)}; }

/// Whether a gradient pushes towards the side that `outward` points away from, to within rounding.
bool pushesBack(const Vec& gradient, const Vec& outward) {
  return gradient.dot(outward) >= -1e-12 * gradient.norm() * outward.norm();
}

}  // namespace

Regime::Regime(const Objective& objective, const Site& site, Germ& germ, const Way& way)
    : objective_(objective), origin_(site.point), start_(way) {
  const Piece piece = germ.toward({heading(start_.velocity)});
  branches_ = piece.branches;

  const std::vector<Seam>& seams = objective.seams();
  std::vector<int> along;
  along.reserve(piece.along.size());
  objective.evaluate(site.point, branches_, jets_);
  for (const int seam : piece.along) {
    // A flat seam's gradient is rounding, and points anywhere.
    const Vec normal = gradientOf(jets_[seams[seam].function]).stableNormalized();
    if (std::abs(normal.dot(way.velocity)) <= 1e-3 * way.velocity.norm()) along.push_back(seams[seam].function);
  }
  const Normals normals(jets_, along);
  // What is held leaves room to move.
  held_.assign(normals.functions().begin(),
               normals.functions().begin() + std::min(normals.rank(), objective.dimension() - 1));

  const double slack =
      held_.empty() ? 0 : 1e-9 * std::max(largest(site.point), 1e-3) * gradientOf(jets_[held_.front()]).norm();
  for (size_t at = 0; at < seams.size(); ++at) {
    const Seam& seam = seams[at];
    if (std::ranges::count(held_, seam.function) > 0) continue;
    if (seam.cone < 0 || branches_[at] == tipBranch) {
      guards_.push_back(seam.cone < 0 ? Guard{seam.function, branches_[at]} : Guard{seam.function, 0, slack});
    } else if (cones_.empty() || cones_.back() != seam.cone) {
      cones_.push_back(seam.cone);
    }
  }

  floor_ = branches_;
  for (size_t at = 0; at < seams.size(); ++at) {
    if (seams[at].cone < 0 && std::ranges::count(held_, seams[at].function) > 0) floor_[at] = tipBranch;
  }
  if (!held_.empty() && !way.lingers) findSides(site, germ, normals);
}

void Regime::findSides(const Site& site, Germ& germ, const Normals& normals) {
  const int count = held_.size() == 1 ? 2 : 8;
  for (int at = 0; at < count; ++at) {
    const double angle = 2 * std::numbers::pi * (at + 0.1) / count;
    const Vec across = std::cos(angle) * normals.direction(0) + std::sin(angle) * normals.direction(count == 2 ? 0 : 1);
    Branches side = germ.toward({heading(start_.velocity), {across}}).branches;
    if (count == 2 || std::ranges::count(sides_, side) == 0) sides_.push_back(std::move(side));
  }
  // Another seam through the site may be only tangent to the held one, and part from it.
  std::vector<Rounded> values;
  objective_.evaluate(site, branches_, values);
  twoSided_ = count == 2 && std::ranges::none_of(objective_.seams(), [&](const Seam& seam) {
                return values[seam.function].value == 0 && (seam.cone >= 0 || seam.function != held_.front());
              });
}

Vec Regime::velocity(const Vec& point) const {
  objective_.evaluate(point, floor_, jets_);
  if (std::isnan(jets_.back().value)) return Vec::Constant(undefined);
  Vec downhill = -gradientOf(jets_.back());
  if (held_.empty()) return downhill;
  if (held_.size() == 1) {
    // One kink is the common case, and needs no square root.
    const Vec normal = gradientOf(jets_[held_.front()]);
    const double squared = normal.squaredNorm();
    if (squared > 1e-30 && squared < 1e30) return normal.cross(downhill.cross(normal)) / squared;
  }
  return Normals(jets_, held_).tangential(downhill);
}

std::optional<Site> Regime::settle(const Vec& point) const {
  std::optional<Site> site = held_.empty() ? Site::at(point) : project(objective_, point, held_, branches_);
  if (site) site->radius += 1e-14 * site->point.cwiseAbs().cwiseMax(origin_.cwiseAbs());
  return site;
}

std::optional<Site> Regime::land(const Vec& point, std::vector<int> functions) const {
  functions.insert(functions.begin(), held_.begin(), held_.end());
  return project(objective_, point, functions, branches_);
}

bool Regime::mayLinger(const Site& site, const Vec& along) const {
  const std::unique_ptr<Germ> germ = objective_.germAt(site);
  Subdifferential set = germ->clarke();
  if (start_.formal) set = germ->chainRule(set).formal;
  const Box extent = Box::around(set.vertices);
  return distanceToHull(-along, set.vertices) <= 1e-11 * std::max(largest(extent.lo), largest(extent.hi));
}

bool Regime::slides(const Site& site) const {
  if (held_.empty()) return true;
  if (twoSided_) {
    return std::ranges::all_of(std::array{0, 1}, [&](int side) {
      objective_.evaluate(site.point, sides_[side], jets_);
      return pushesBack(gradientOf(jets_.back()), (side == 0 ? 1 : -1) * gradientOf(jets_[held_.front()]));
    });
  }
  const Vec along = velocity(site.point);
  if (start_.lingers) return mayLinger(site, along);
  const Vec normal = gradientOf(jets_[held_.front()]);
  // A cone that is held within its slack is no longer at its tip, so its germ would not say.
  std::vector<Rounded> values;
  const auto strays = [&](const Guard& guard) {
    if (guard.side == 0 && values.empty()) objective_.evaluate(site, branches_, values);
    return guard.side == 0 && values[guard.function].value != 0;
  };
  if (std::ranges::any_of(guards_, strays)) return true;
  const std::unique_ptr<Germ> germ = objective_.germAt(site);
  if (held_.size() == 1) {
    return pushesBack(germ->toward({{normal}}).gradient, normal) &&
           pushesBack(germ->toward({{-normal}}).gradient, -normal);
  }
  const Vec steepest = steepestDescent(*germ);
  return (steepest - along).norm() <= 1e-10 * germ->toward({}).gradient.norm() + 1e-10 * along.norm();
}

std::vector<Vec> Regime::jumps(const Site& site) const {
  if (held_.empty()) return {};
  const Direction along = heading(velocity(site.point));
  const Normals normals(jets_, held_);
  if (normals.rank() == 0) return {};
  const std::unique_ptr<Germ> germ = objective_.germAt(site);
  std::vector<Vec> gradients;
  double noise = 0;
  for (const double first : {1.0, -1.0}) {
    for (const double second : {0.7, -0.7}) {
      const Piece piece =
          germ->toward({along, {first * normals.direction(0) + second * normals.direction(normals.rank() - 1)}});
      gradients.push_back(piece.gradient);
      noise = std::max(noise, 4 * piece.error + 1e-12 * largest(piece.gradient));
    }
  }
  std::vector<Vec> basis = affineBasis(gradients, noise);
  basis.resize(std::min(basis.size(), held_.size()));
  return basis;
}

Regime::Tip Regime::nextTip(const Vec& point, const Vec& velocity) const {
  if (cones_.empty()) return {};
  objective_.evaluate(point, branches_, jets_);
  Tip tip;
  int nearest = -1;
  for (const int cone : cones_) {
    const double time = -jets_[cone].value / gradientOf(jets_[cone]).dot(velocity);

    if (time > 0 && time < tip.time) std::tie(tip.time, nearest) = std::pair(time, cone);
  }
  for (const Seam& seam : objective_.seams()) {
    if (seam.cone < 0 || jets_[seam.cone].value == 0) continue;
    tip.clearance = std::fmin(tip.clearance, jets_[seam.cone].value / gradientOf(jets_[seam.function]).norm());
  }
  if (nearest >= 0) tip.terms = termsOf(nearest);
  return tip;
}

std::optional<Vec> Regime::awayFromTip(const Site& site) const {
  if (cones_.empty()) return {};
  std::vector<Rounded> values;
  objective_.evaluate(site, branches_, values);
  objective_.evaluate(site.point, branches_, jets_);
  for (const int cone : cones_) {
    const Normals normals(jets_, termsOf(cone));
    if (values[cone].value == 0 && normals.rank() > 0)
      return Vec(start_.velocity - normals.tangential(start_.velocity));
  }
  return {};
}

std::vector<int> Regime::termsOf(int cone) const {
  std::vector<int> terms;
  for (const Seam& seam : objective_.seams()) {
    if (seam.cone == cone) terms.push_back(seam.function);
  }
  return terms;
}

}  // namespace crease
