#include "engine/calculus/rules/stationarity.h"

#include <fmt/format.h>

#include "engine/calculus/rules/minkowski.h"
#include "engine/calculus/rules/steepest.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// Shares of the longest gradient: what rounding leaves of zero, and what the tracing of a curved set may.
constexpr double roundingShare = 1e-13;
constexpr double tracingShare = 2e-3;

/// A point of a set as a combination of its vertices. On a curved boundary it may lie beyond them, and stands alone.
MinNorm combinationFor(const Subdifferential& set, const Vec& point) {
  std::vector<Vec> offsets = set.vertices;
  for (Vec& offset : offsets) offset -= point;
  MinNorm found = minNorm(offsets);
  Vec residual = Vec::Zero();
  for (size_t at = 0; at < found.corners.size(); ++at) residual += found.weights[at] * found.corners[at];
  if (residual.stableNorm() > 1e-9 * reachOf(set.vertices)) return {point, {point}, {1}};
  for (Vec& corner : found.corners) {
    const auto nearest =
        std::ranges::min_element(offsets, {}, [&](const Vec& offset) { return largest(offset - corner); });
    corner = set.vertices[nearest - offsets.begin()];
  }
  found.point = point;
  return found;
}

HullVerdict judge(const Subdifferential& set, const ConstrainedMinNorm& least, double epsilon) {
  const double length = least.point.stableNorm();
  HullVerdict verdict{
      {length <= epsilon * (1 + roundingShare)}, least.point, combinationFor(set, least.subgradient), least.normal, {}};
  verdict.proved = verdict.holds || set.exact || set.curved;
  if (!verdict.holds) verdict.descent = Slope{-least.point / length, -length};
  return verdict;
}

FrechetVerdict judgeFrechet(Germ& germ, const Subdifferential& set, const HullVerdict& clarke, const NormalCone& cone,
                            const Objective& objective, Budget& budget) {
  // For a regular function the two notions are one, and the shortest subgradient gives the steepest descent.
  if (germ.regular() && clarke.descent) return {{false, clarke.proved}, clarke.descent};
  FrechetVerdict verdict{{}, steepestSlope(germ, cone.generators, objective.cost(), budget)};
  if (!verdict.steepest) verdict.steepest = clarke.descent;
  const double noise = (set.curved ? 1e-9 : 10 * roundingShare) * reachOf(set.vertices);
  if (verdict.steepest && clarke.holds && (germ.regular() || set.vertices.size() == 1))
    verdict.steepest->rate = std::max(verdict.steepest->rate, 0.0);
  if (verdict.steepest && clarke.holds && std::abs(verdict.steepest->rate) <= noise) verdict.steepest->rate = 0;
  verdict.holds = clarke.holds && (!verdict.steepest || verdict.steepest->rate >= 0);
  verdict.proved = verdict.holds ? germ.regular() || (set.exact && !budget.spent()) : clarke.proved;
  return verdict;
}

DcVerdict judgeSplit(const Problem& problem, const Site& site, bool stationary) {
  DcVerdict verdict{{}, problem.positive->germAt(site)->clarke(), problem.minus->germAt(site)->clarke(), {}, {}};
  std::tie(verdict.inH, verdict.inG) = nearestPair(verdict.h.vertices, verdict.g.vertices);
  const double reach = reachOf(verdict.h.vertices) + reachOf(verdict.g.vertices);
  const double gap = (verdict.inH - verdict.inG).stableNorm();
  const bool meet = stationary || gap <= roundingShare * reach;
  const bool traced = verdict.h.curved || verdict.g.curved;
  verdict.holds = meet || (traced && gap <= tracingShare * reach);
  verdict.proved = meet || (traced ? !verdict.holds : verdict.h.exact && verdict.g.exact);
  if (verdict.holds)
    verdict.inG = verdict.inH = (verdict.inH.array().abs() <= roundingShare * reach).select(0, verdict.inH);
  return verdict;
}

}  // namespace

HullVerdict judgeHull(const Subdifferential& set, double epsilon) {
  if (!(epsilon >= 0)) throw InputError(fmt::format("The tolerance epsilon must be 0 or more: not {}.", epsilon));
  return judge(set, {set.minNorm, set.minNorm, Vec::Zero()}, epsilon);
}

Stationarity stationarity(const Problem& problem, const Vec& point, double epsilon, Budget& budget) {
  const Site site = Site::at(point);
  const std::unique_ptr<Germ> germ = problem.whole->germAt(site);
  const Subdifferential set = germ->clarke();
  Stationarity result{.feasible = isFeasible(problem.constraints, point), .approximate = judgeHull(set, epsilon)};
  if (problem.minus) result.dc = judgeSplit(problem, site, set.minNorm.isZero(0));
  if (!result.feasible) return result;

  const NormalCone cone = normalCone(problem.constraints, computedSite(point));
  result.clarke = cone.generators.empty()
                      ? judgeHull(set, 0)
                      : judge(set, minNormOver(*problem.whole, problem.constraints, computedSite(point)), 0);
  // Normals that are missing could only help to make the point stationary.
  result.clarke.proved = result.clarke.proved && (result.clarke.holds || cone.qualified);
  result.frechet = judgeFrechet(*germ, set, result.clarke, cone, *problem.whole, budget);
  result.frechet.proved = result.frechet.proved && (result.frechet.holds || cone.qualified);
  return result;
}

}  // namespace crease
