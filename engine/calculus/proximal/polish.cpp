#include "engine/calculus/proximal/polish.h"

#include <algorithm>

#include "engine/calculus/proximal/newton.h"

namespace crease::proximal {
namespace {

/// Every combination of so many features is tried. Further ones stay as they are at the start.
constexpr size_t mostFeatures = 4;

/// Somewhere a minimizer can be caught: a kink, a cone's tip or axis, a wall of X, or an edge of the domain.
struct Feature {
  std::vector<int> functions;  ///< They vanish on it.
  int seam = -1;               ///< A wall or an edge has none.
  bool sided = false;          ///< It is a switch, with a piece on each side.
  double distance = 0;
};

void hold(Stratum& stratum, const Feature& feature) {
  stratum.zeros.insert(stratum.zeros.end(), feature.functions.begin(), feature.functions.end());
  if (feature.seam >= 0 && !feature.sided) stratum.branches[feature.seam] = tipBranch;
}

/// The features in a box, nearest to `start` first.
std::vector<Feature> featuresOf(const Penalized& problem, const Enclosure& enclosure, const std::vector<Jet>& jets) {
  std::vector<Feature> features;
  int cone = -1;
  for (const int index : enclosure.open) {
    const Seam& seam = problem.objective.seams()[index];
    if (const Constraint* wall = problem.set.wallAt(index)) {
      if (!wall->equality) features.push_back({{seam.function}});
      continue;
    }
    if (seam.cone < 0 || seam.cone != cone) features.push_back({{}, index, seam.cone < 0});
    features.back().functions.push_back(seam.function);
    cone = seam.cone;
  }
  // An objective does not name the edges of its domain. The last function to vanish before one that may be undefined
  // is likely its argument, and a wrong guess only wastes a try.
  int vanishing = -1;
  for (int at = 0; at < std::ssize(enclosure.functions) && features.size() < 2 * mostFeatures; ++at) {
    const Interval& value = enclosure.functions[at].value;
    if (value.partial && vanishing >= 0) features.push_back({{std::exchange(vanishing, -1)}});
    if (!value.partial && value.contains(0) && value.width() > 0) vanishing = at;
  }
  for (Feature& feature : features) {
    const Jet& jet = jets[feature.functions.front()];
    feature.distance = std::fmin(std::abs(jet.value) / gradientOf(jet).norm(), infinity);
  }
  std::ranges::stable_sort(features, {}, &Feature::distance);
  return features;
}

}  // namespace

void polish(Penalized& problem, const Vec& start, const Box& around, Minimizers& minimizers,
            const std::function<bool()>& enough) {
  const Objective& objective = problem.objective;
  Enclosure enclosure;
  problem.enclose(around, {}, enclosure);
  std::vector<Jet> jets;
  objective.evaluate(start, {}, jets);
  const std::vector<Feature> features = featuresOf(problem, enclosure, jets);
  Stratum first{{}, problem.set.equations()};
  for (const Seam& seam : objective.seams())
    first.branches.push_back(seam.cone >= 0                  ? freeBranch
                             : jets[seam.function].value > 0 ? positiveBranch
                                                             : negativeBranch);

  const auto solve = [&](const Stratum& stratum) {
    if (const std::optional<Candidate> found = minimizeOn(problem, stratum, start)) minimizers.offer(*found);
    return enough && enough();
  };
  Stratum junction = first;
  for (const Feature& feature : features) hold(junction, feature);
  if (enough && solve(junction)) return;
  std::vector<Stratum> strata{first};
  for (const Feature& feature : std::span(features).first(std::min(features.size(), mostFeatures))) {
    for (Stratum stratum : std::vector(strata)) {
      strata.push_back(stratum);
      hold(strata.back(), feature);
      if (!feature.sided) continue;
      Branch& branch = stratum.branches[feature.seam];
      branch = branch == positiveBranch ? negativeBranch : positiveBranch;
      strata.push_back(std::move(stratum));
    }
  }
  if (features.size() > mostFeatures) strata.push_back(junction);
  for (const Stratum& stratum : strata) {
    if (solve(stratum)) return;
  }
}

}  // namespace crease::proximal
