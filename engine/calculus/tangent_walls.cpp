#include "engine/calculus/tangent_walls.h"

#include <algorithm>

namespace crease {
namespace {

constexpr double negligible = 1e-11;

Ray between(const Corner& from, const Corner& to, Rounded share) {
  const auto blend = [&](int i) { return (Rounded(1) - share) * from.ray[i] + share * to.ray[i]; };
  return {blend(0), blend(1), blend(2)};
}

/// How far each surface stands off the wall along a ray, for every choice of branches. A flat switch counts as a
/// surface too, by its own value against zero. Nothing if there are too many choices.
std::vector<double> standoffs(const Linearization& first, const std::vector<Rounded>& values, const Ray& ray, int axis,
                              int across) {
  Linearization level(first.tape(), values, {{first.approach().terms.front(), ray}, axis});
  std::vector<double> offsets;
  const bool listed = level.reliable() && level.forEachBranching(6, [&] {
    for (const int slot : level.steps()) {
      if (!level.tied(slot)) continue;
      const Vec test = valuesOf(level.normal(level.tape()[slot].test));
      offsets.push_back(test[across] == 0 ? test[axis] : test[axis] / test[across]);
      if (test[across] == 0) offsets.push_back(0);
    }
  });
  return listed ? offsets : std::vector<double>();
}

/// Adds the roots in (0, 1) of the quadratic with these values at 1/4, 1/2 and 3/4. Returns false at a double root.
bool addRoots(const Vec& samples, std::vector<double>& roots) {
  const Vec unit = samples / largest(samples);
  const double a = 8 * (unit[0] - 2 * unit[1] + unit[2]);
  const double b = 2 * (unit[2] - unit[0]);
  const double discriminant = b * b - 4 * a * unit[1];
  const bool touches = std::abs(discriminant) <= negligible && std::abs(b) <= (1 + negligible) * std::abs(a);
  const double q = -(b + std::copysign(touches ? 0 : std::sqrt(discriminant), b)) / 2;
  for (const double offset : {q / a, unit[1] / q}) {
    if (std::abs(offset) < 0.5 - negligible) roots.push_back(0.5 + offset);
  }
  return !touches;
}

}  // namespace

WallSurvey surveyWall(const Linearization& first, const std::vector<Rounded>& values, const Corner& from,
                      const Corner& to) {
  int axis = 0;
  int across = 0;
  valuesOf(from.wall).cwiseAbs().maxCoeff(&across);
  (valuesOf(between(from, to, Rounded(0.5))).cwiseAbs() - 9 * Vec::Unit(across)).maxCoeff(&axis);
  std::array<std::vector<double>, 3> offsets;
  for (int at = 0; at < 3; ++at)
    offsets[at] = standoffs(first, values, between(from, to, Rounded(0.25 * (at + 1))), axis, across);

  WallSurvey survey;
  survey.settled =
      !offsets[0].empty() && offsets[1].size() == offsets[0].size() && offsets[2].size() == offsets[0].size();
  std::vector<Vec> surfaces;
  for (size_t at = 0; survey.settled && at < offsets[0].size(); ++at) {
    const Vec surface(offsets[0][at], offsets[1][at], offsets[2][at]);
    if (std::ranges::count(surfaces, surface) == 0) surfaces.push_back(surface);
  }
  std::vector<double> breaks{0, 0.25, 0.5, 0.75, 1};
  for (size_t i = 0; i < surfaces.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Vec gap = surfaces[i] - surfaces[j];
      if (largest(gap) > negligible * largest(surfaces[i]) && !addRoots(gap, breaks)) survey.settled = false;
    }
  }
  std::ranges::sort(breaks);
  for (size_t at = 1; at < breaks.size(); ++at) {
    if (breaks[at] - breaks[at - 1] <= negligible) continue;
    survey.rays.push_back(between(from, to, Rounded(0.47 * breaks[at - 1] + 0.53 * breaks[at])));
    if (at + 1 < breaks.size()) survey.rays.push_back(between(from, to, Rounded(breaks[at], 1e-13)));
  }
  return survey;
}

}  // namespace crease
