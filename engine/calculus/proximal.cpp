#include "engine/calculus/proximal.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/proximal/convex_proof.h"
#include "engine/calculus/proximal/polish.h"
#include "engine/calculus/proximal/search.h"
#include "engine/calculus/proximal/witness.h"

namespace crease {
namespace {

using namespace proximal;

/// How far the search went, and what it showed.
struct Reach {
  double radius = 0;
  bool closed = false;    ///< Nothing beyond the radius is as good as the best point.
  bool escaping = false;  ///< The best point is about as far away as the search went.
  std::optional<std::string> witness;
};

Reach searchOutwards(Penalized& problem, Search& search, Minimizers& minimizers) {
  const Vec& point = problem.point;
  const double size = std::max(1.0, largest(point));
  // The quadratic overflows not far beyond this.
  const double farthest = 1e140 * std::sqrt(problem.lambda);
  const double horizon = std::min(1e12 * std::max(size, std::sqrt(problem.lambda)), farthest);
  Reach reach{std::min(std::sqrt(problem.lambda), size) + 1e-9 * largest(point), false, false, {}};
  Vec previous = point;
  for (bool first = true;; first = false, reach.radius *= 16) {
    reach.witness = search.extendTo(reach.radius);
    if (reach.witness) return reach;
    reach.closed = search.excludesBeyond(reach.radius);
    if (reach.closed) return reach;
    if (first && !search.excludesBeyond(horizon)) reach.witness = fallAlongCompass(problem, minimizers);
    if (reach.witness) return reach;

    const Vec best = minimizers.all().empty() ? point : minimizers.best().point;
    reach.escaping = largest(best - point) > reach.radius / 32;
    if (reach.escaping && best != previous) reach.witness = fallAlongRay(problem, best, best - previous, minimizers);
    previous = best;
    if (reach.witness || problem.workLeft() <= 0 || reach.radius >= farthest) return reach;
    if (reach.radius >= horizon && !reach.escaping && !search.excludesBeyond(farthest)) return reach;
  }
}

/// (point − prox) / lambda. A short move loses its digits to the subtraction, but where f is smooth it is f's gradient.
Vec envelopeGradient(const Penalized& problem, const Candidate& prox) {
  const Vec move = problem.point - prox.point;
  if (prox.held > 0 || largest(move) > 1e-6 * largest(problem.point)) return move / problem.lambda;
  std::vector<Jet> jets;
  problem.objective.evaluate(prox.point, {}, jets);
  const Vec slope = gradientOf(jets.back());
  const bool agrees = largest(problem.lambda * slope - move) <= 8 * epsilon * largest(problem.point);
  return agrees ? slope : Vec(move / problem.lambda);
}

/// Why the result is not certified, or nothing if it is.
std::string doubtAbout(const Reach& reach, const Search& search, const Minimizers& minimizers) {
  const std::string radius = roundedText(reach.radius, 2);
  if (minimizers.continuum())
    return fmt::format("The minimizers found within {} appear to fill a curve or a region; these are samples.", radius);
  if (reach.escaping && !reach.closed)
    return fmt::format("The best point found is far out in the search, which ended at {}: there may be no minimum.",
                       radius);
  if (minimizers.all().front().held == Candidate::unpolished) {
    return fmt::format(
        "This is the best point found within {}, but it could not be polished: it may be inexact, or the infimum may "
        "not be attained.",
        radius);
  }
  if (!search.proved())
    return fmt::format("This is the best found within {}, but intervals could not rule out a better point.", radius);
  if (!reach.closed) return fmt::format("Intervals rule out a better point within {}, but not beyond.", radius);
  return {};
}

[[noreturn]] void refuseEmpty(std::span<const Constraint> constraints, bool proved, double radius) {
  std::string all;
  for (const Constraint& constraint : constraints) all += (all.empty() ? "" : " and ") + constraint.text;
  if (proved)
    throw InputError(fmt::format("The feasible set is empty: no point of the domain of f satisfies {}.", all));
  throw InputError(fmt::format(
      "The feasible set appears to be empty: a search out to {} found no point of the domain of f that satisfies {}.",
      roundedText(radius, 2), all));
}

}  // namespace

Proximal proximalMap(const Objective& objective, const Vec& point, double lambda, Budget& budget,
                     std::span<const Constraint> constraints) {
  if (std::isnan(lambda) || lambda < 1e-300 || lambda > 1e300)
    throw InputError("Lambda must be a positive number, between 1e-300 and 1e300.");
  if (!point.allFinite()) throw InputError("The point of a proximal map must be finite.");
  Penalized problem(objective, point, lambda, budget, constraints);
  Minimizers minimizers(problem);
  minimizers.offer(point);
  Search search(problem, minimizers);
  const ConvexProof proof{objective, constraints, problem, minimizers};
  const bool solved = proof.holdsAtOnce();
  const Reach reach = solved ? Reach() : searchOutwards(problem, search, minimizers);
  if (reach.witness) return {-infinity, {}, {}, true, false, *reach.witness};
  if (minimizers.all().empty() && !constraints.empty())
    refuseEmpty(constraints, reach.closed && search.proved(), reach.radius);
  if (minimizers.all().empty()) {
    throw DomainError(fmt::format("No point at which f has a finite value was found within {} of {}.",
                                  roundedText(reach.radius, 2),
                                  pointText(coordinatesOf(point, problem.dimension), 10)));
  }

  if (minimizers.all().front().flat) polish(problem, point, {point, point}, minimizers);
  Proximal result{infinity, {}, {}, false, false, solved ? "" : doubtAbout(reach, search, minimizers)};
  if (!result.note.empty() && proof.holds()) result.note.clear();
  result.certified = result.note.empty();
  result.value = std::ranges::min(minimizers.all(), {}, [](const Candidate& a) { return a.value.error; }).value.value;
  for (const Candidate& candidate : minimizers.all()) result.points.push_back(candidate.point);
  // Coordinates that differ only by rounding must not decide the order.
  const double grain = std::max(1e-8 * problem.lengthAt(minimizers.best().point), 1e-300);
  std::ranges::sort(result.points, {}, [&](const Vec& at) {
    return std::array{std::round(at[0] / grain), std::round(at[1] / grain), std::round(at[2] / grain)};
  });
  if (result.points.size() == 1) result.gradient = envelopeGradient(problem, minimizers.all().front());
  return result;
}

}  // namespace crease
