#include "engine/geometry/judge.h"

#include <algorithm>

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

}  // namespace

Judge::Verdict Judge::operator()(const Site& site) const {
  if (!box.grown(site.radius).contains(site.point) || !arrangement.allows(site)) return Verdict::No;
  budget.spend(150 * arrangement.objective().cost() + 1000);
  const Vec error = gradientError(arrangement, site);
  const std::vector<int> seams = arrangement.seamsThrough(site);
  if (slopesAlong(arrangement, site, seams, error)) return Verdict::No;
  try {
    const std::unique_ptr<Germ> germ = arrangement.problem().whole->germAt(site);
    const NormalCone cone = normalCone(arrangement.problem().constraints, site);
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
