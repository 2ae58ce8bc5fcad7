#include "engine/geometry/judge.h"

#include <algorithm>
#include <numeric>

#include "engine/convex/directions.h"
#include "engine/convex/min_norm.h"
#include "engine/geometry/smooth_map.h"
#include "engine/problem/feasible.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

/// How far rounding and the site's radius may move a gradient.
Vec gradientError(const Arrangement& arrangement, const Site& site) {
  thread_local std::vector<Dual<Rounded>> slots;
  evaluate(arrangement.tape(), differentiable(roundedInputs(site)), {}, slots);
  const auto& slope = slots[arrangement.valueSlot()].slope;
  const Vec error(slope[0].error, slope[1].error, slope[2].error);
  return error.allFinite() ? error : Vec::Zero();
}

/// All subgradients have one part along the seams, so a clear slope there spares finding the whole set.
bool slopesAlong(const Arrangement& arrangement, const Site& site, const std::vector<int>& seams, const Vec& error) {
  const auto mayJump = [&](int seam) {
    return arrangement.tape().seams()[seam].mayJump && arrangement.constraintAt(seam) == nullptr;
  };
  if (seams.empty() || std::ranges::any_of(seams, mayJump)) return false;
  std::vector<Jet> jets;
  arrangement.objective().evaluate(site.point, arrangement.patternAt(site, {}).branches, jets);
  const std::vector<int> functions = arrangement.functionsOf(seams);
  if (!std::ranges::all_of(functions, [&](int function) { return gradientOf(jets[function]).allFinite(); }))
    return false;
  const Vec gradient = gradientOf(jets[arrangement.valueSlot()]);
  return largest(Normals(jets, functions).tangential(gradient)) > 1e-4 * largest(gradient) + 1e3 * largest(error);
}

/// Beside a flat cone's tip, the rounding of a term that is zero turns the gradient by far more than its length. On the
/// floor of that valley the term can be left out, and a slope along it then shows.
bool slopesAlongValley(const Arrangement& arrangement, const Site& site, std::vector<int> seams, Budget& budget) {
  const std::vector<Seam>& all = arrangement.tape().seams();
  std::vector<Rounded> values;
  arrangement.objective().evaluate(site, {}, values);
  const size_t through = seams.size();
  for (int at = 0; at < std::ssize(all); ++at) {
    const Rounded& term = values[all[at].function];
    if (all[at].cone < 0 || values[all[at].cone].value == 0) continue;
    if (std::abs(term.value) <= 16 * term.error && term.error > 1e-12 * values[all[at].cone].value) seams.push_back(at);
  }
  if (seams.size() == through) return false;
  budget.spend(200 * arrangement.objective().cost());
  Frozen floor = arrangement.freeze(arrangement.patternAt(site, arrangement.functionsOf(seams)));
  std::vector<int> walls(floor.equations.size());
  std::iota(walls.begin(), walls.end(), 0);
  floor.equations.push_back(floor.value);
  const SmoothMap map(floor.graph, floor.equations);
  const std::vector<Jet> jets = map.jets(site.point);
  const auto slope = map.jets(site).back().slope;
  const Vec gradient = gradientOf(jets.back());
  return largest(Normals(jets, walls).tangential(gradient)) >
         1e-4 * largest(gradient) + 1e3 * (slope[0].error + slope[1].error + slope[2].error);
}

bool holdsZero(const Subdifferential& set, const NormalCone& cone, const Vec& error) {
  const Vec shortest = cone.generators.empty() ? set.minNorm : minNormOver(set.vertices, cone).point;
  const Box extent = Box::around(set.vertices);
  const Vec size = extent.lo.cwiseAbs().cwiseMax(extent.hi.cwiseAbs());
  if (cone.generators.empty()) return (shortest.array().abs() <= (1e-10 * size + 4 * error).array()).all();
  return largest(shortest) <= (set.curved || cone.curved ? 1e-3 : 1e-9) * largest(size) + 4 * largest(error);
}

/// Whether the gradients next to the point surround zero, which is far quicker to find than the whole set. For a
/// regular function they are all of it.
bool surroundsZero(Germ& germ, bool curved, const Vec& error) {
  Vec size = Vec::Zero();
  const auto support = [&](const Vec& direction) {
    const Vec ahead = germ.toward({{direction}}).gradient;
    const Vec behind = germ.toward({{-direction}}).gradient;
    size = size.cwiseMax(ahead.cwiseAbs()).cwiseMax(behind.cwiseAbs());
    return Vec(ahead.dot(direction) >= behind.dot(direction) ? ahead : behind);
  };
  const Vec shortest = minNorm(support).point;
  const Vec tolerance = curved ? Vec::Constant(2e-8 * largest(size)) : Vec(1e-10 * size);
  return (shortest.array().abs() <= (tolerance + 4 * error).array()).all();
}

/// Whether the constraints' gradients vanish or cancel, as at a cusp, so that they may not span N_X.
bool degenerate(const Arrangement& arrangement, const Site& site, const std::vector<int>& seams,
                const NormalCone& cone) {
  if (!cone.qualified || cone.active.size() < 2) return !cone.qualified;
  std::vector<int> walls = seams;
  std::erase_if(walls, [&](int seam) { return arrangement.constraintAt(seam) == nullptr; });
  std::vector<Jet> jets;
  arrangement.objective().evaluate(site.point, arrangement.patternAt(site, {}).branches, jets);
  const std::vector<int> functions = arrangement.functionsOf(walls);
  return Normals(jets, functions).rank() < std::min(static_cast<int>(functions.size()), arrangement.dimension());
}

/// The gradient after some of Newton's steps towards a zero. They stop well short of a multiple one, so it has a
/// bearing.
Vec slopeTowardsWall(const Objective& function, Vec point) {
  Subgradient here = function.subgradient(point);
  for (int round = 0; round < 10 && here.gradient.squaredNorm() > 0; ++round) {
    point -= here.value / here.gradient.squaredNorm() * here.gradient;
    here = function.subgradient(point);
  }
  return here.gradient;
}

/// Adds the normals that are met on the way back to X from points around the site that break one constraint. Their
/// limits span N_X even where the gradients at the site do not.
void addNearbyNormals(const Problem& problem, const Site& site, const Vec& radii, NormalCone& cone) {
  const std::vector<Vec> ways =
      problem.dimension == 1 ? std::vector<Vec>{Vec::UnitX(), -Vec::UnitX()} : spreadDirections(61, problem.dimension);
  for (const Vec& way : ways) {
    // From a plane of symmetry, Newton's steps would miss the wall.
    const Site near = Site::at(site.point + (way + Vec(0.0113, 0.0137, 0.0151)).cwiseProduct(radii));
    const auto broken = [&](int at) {
      return !problem.constraints[at].equality && !(excessOf(problem.constraints[at], near) <= 0);
    };
    const auto count = std::ranges::count_if(cone.active, broken);
    for (const int at : cone.active) {
      const Constraint& constraint = problem.constraints[at];
      const double excess = excessOf(constraint, near);
      if (!(std::abs(excess) > 0) || (constraint.equality ? count > 0 : count > 1 || excess < 0)) continue;
      const Vec slope = slopeTowardsWall(*constraint.function, near.point);
      if (!slope.isZero(0)) cone.generators.emplace_back(std::copysign(1.0, excess) * slope.stableNormalized());
    }
  }
}

}  // namespace

Judge::Verdict Judge::operator()(const Site& site) const {
  if (!box.grown(site.radius).contains(site.point) || !arrangement.allows(site)) return Verdict::No;
  budget.spend(150 * arrangement.objective().cost() + 1000);
  const Vec error = gradientError(arrangement, site);
  const std::vector<int> seams = arrangement.seamsThrough(site);
  try {
    NormalCone cone = normalCone(arrangement.problem().constraints, site);
    if (degenerate(arrangement, site, seams, cone)) {
      budget.spend(3000 * arrangement.objective().cost() + 5e4);
      addNearbyNormals(arrangement.problem(), site, 3e-4 * box.size(), cone);
    } else if (slopesAlong(arrangement, site, seams, error) || slopesAlongValley(arrangement, site, seams, budget)) {
      return Verdict::No;
    }
    const std::unique_ptr<Germ> germ = arrangement.problem().whole->germAt(site);
    const bool atTip = std::ranges::any_of(seams, [&](int seam) { return arrangement.tape().seams()[seam].cone >= 0; });
    if (!seams.empty() && cone.generators.empty()) {
      if (surroundsZero(*germ, atTip, error)) return Verdict::Clarke;
      if (atTip && germ->regular()) return Verdict::No;
    }
    const Subdifferential set = germ->clarke();
    // Seams that touch make the set far dearer than its vertices show.
    const bool touching = std::ssize(arrangement.functionsOf(seams)) >= arrangement.dimension() && !germ->regular();
    budget.spend((set.curved ? 2e4 : 2e3) * static_cast<double>(set.vertices.size() - 1) + (touching ? 3e5 : 0));
    if (holdsZero(set, cone, error)) return Verdict::Clarke;
    return !germ->regular() && holdsZero(germ->chainRule(set).formal, cone, error) ? Verdict::Formal : Verdict::No;
  } catch (const DomainError&) {
    return Verdict::No;
  }
}

}  // namespace crease
