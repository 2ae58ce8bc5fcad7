#include "engine/calculus/rules/nearby.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

Facts factsOf(const Verdict& verdict, Facts witness) {
  witness.insert(witness.begin(), {{"holds", verdict.holds}, {"proved", verdict.proved}});
  return witness;
}

Facts withSlope(Facts facts, const std::optional<Slope>& slope) {
  if (slope) facts.insert(facts.end(), {{"direction", slope->direction}, {"slope", slope->rate}});
  return facts;
}

Facts hullFacts(const HullVerdict& verdict) {
  Facts witness{{"distance", verdict.shortest.stableNorm()},
                {"gradients", verdict.combination.corners},
                {"weights", verdict.combination.weights}};
  if (!verdict.normal.isZero(0)) witness.push_back({"normal", verdict.normal});
  return factsOf(verdict, withSlope(std::move(witness), verdict.descent));
}

Facts splitFacts(const DcVerdict& verdict) {
  const Vec gap = verdict.inG - verdict.inH;
  Facts witness{{"distance", gap.stableNorm()}, {"in_h", verdict.inH}, {"in_g", verdict.inG}};
  if (!verdict.holds) witness = withSlope(std::move(witness), Slope{gap.stableNormalized(), -gap.stableNorm()});
  return factsOf(verdict, std::move(witness));
}

Facts robustFacts(const RobustTest& test, double delta) {
  if (test.found) return {{"found", true}, {"proved", true}, {"point", *test.found}};
  return {{"found", false},
          {"proved", test.ruledOut == delta},
          {"ruled_out", test.ruledOut},
          {"method", std::string(test.exact ? "pieces" : "intervals")}};
}

Facts ballFacts(const LayerQuery& query, double delta, double epsilon) {
  try {
    const auto [near, goldstein, robust] =
        nearbyStationarity(query.objective, query.point, delta, epsilon, query.budget);
    return {{"near_approximate", factsOf(near, {{"distance", near.distance}, {"point", near.point}})},
            {"goldstein", hullFacts(goldstein)},
            {"robust", robustFacts(robust, delta)}};
  } catch (const DomainError& error) {
    return {{"ball_refused", std::string(error.what())}};
  }
}

}  // namespace

Facts verdictFacts(const LayerQuery& query) {
  const double delta = query.scales.at("delta");
  const double epsilon = query.scales.at("epsilon");
  const Stationarity at = stationarity(query.problem, query.point, epsilon, query.budget);
  Facts facts{{"epsilon", epsilon}, {"delta", delta}};
  if (!query.problem.constraints.empty()) {
    facts.push_back({"feasible", at.feasible});
    facts.push_back({"note", std::string("Only the Clarke and Fréchet verdicts take the constraints into account.")});
  }
  facts.push_back({"clarke", at.feasible ? hullFacts(at.clarke) : factsOf(at.clarke, {})});
  facts.push_back({"frechet", factsOf(at.frechet, withSlope({}, at.frechet.steepest))});
  facts.push_back({"approximate", hullFacts(at.approximate)});
  if (at.dc) facts.push_back({"dc_critical", splitFacts(*at.dc)});
  std::ranges::move(ballFacts(query, delta, epsilon), std::back_inserter(facts));
  return {{"verdict", facts}};
}

}  // namespace crease
