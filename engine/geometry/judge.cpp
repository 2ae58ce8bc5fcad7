#include "engine/geometry/judge.h"

#include <algorithm>

#include "engine/convex/min_norm.h"
#include "engine/geometry/smooth_map.h"
#include "engine/problem/feasible.h"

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

bool holdsZero(const Subdifferential& set, const NormalCone& cone, const Vec& error) {
  const Vec shortest = cone.generators.empty() ? set.minNorm : minNormOver(set.vertices, cone).point;
  const Box extent = Box::around(set.vertices);
  const Vec size = extent.lo.cwiseAbs().cwiseMax(extent.hi.cwiseAbs());
  if (cone.generators.empty()) return (shortest.array().abs() <= (1e-10 * size + 4 * error).array()).all();
  return largest(shortest) <= (set.curved || cone.curved ? 1e-3 : 1e-9) * largest(size) + 4 * largest(error);
}

/// For a regular function, whose set is known by its support function. That spares tracing a curved one.
bool surroundsZero(Germ& germ, const Vec& error) {
  double size = 0;
  const Vec shortest = minNorm([&](const Vec& direction) {
                         Vec gradient = germ.toward({{direction}}).gradient;
                         size = std::max(size, largest(gradient));
                         return gradient;
                       }).point;
  return largest(shortest) <= 2e-8 * size + 4 * largest(error);
}

}  // namespace

Judge::Verdict Judge::operator()(const Site& site) const {
  if (!box.grown(site.radius).contains(site.point) || !arrangement.allows(site)) return Verdict::No;
  budget.spend(150 * arrangement.objective().cost() + 1000);
  try {
    const std::unique_ptr<Germ> germ = arrangement.problem().whole->germAt(site);
    const NormalCone cone = normalCone(arrangement.problem().constraints, site);
    const Vec error = gradientError(arrangement, site);
    const bool atTip = std::ranges::any_of(arrangement.seamsThrough(site),
                                           [&](int seam) { return arrangement.tape().seams()[seam].cone >= 0; });
    if (atTip && germ->regular() && cone.generators.empty())
      return surroundsZero(*germ, error) ? Verdict::Clarke : Verdict::No;
    const Subdifferential set = germ->clarke();
    budget.spend((set.curved ? 2e4 : 2e3) * static_cast<double>(set.vertices.size() - 1));
    if (holdsZero(set, cone, error)) return Verdict::Clarke;
    return !germ->regular() && holdsZero(germ->chainRule(set).formal, cone, error) ? Verdict::Formal : Verdict::No;
  } catch (const DomainError&) {
    return Verdict::No;
  }
}

}  // namespace crease
