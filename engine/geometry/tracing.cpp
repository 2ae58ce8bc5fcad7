#include "engine/geometry/tracing.h"

#include <algorithm>
#include <utility>

namespace crease {
namespace {

constexpr int mostTries = 20'000;
constexpr double shortestStep = 1e-11;

bool nearChord(const Vec& from, const Vec& to, const Vec& point, const Scale& scale) {
  const Vec a = scale.relative(from - point);
  const Vec b = scale.relative(to - point);
  return nearestOnSegment(Vec::Zero(), a, b).norm() <= 0.06 * (a - b).norm() + 1e-8;
}

std::vector<Vec> traceOneWay(const Vec& start, Vec heading, double longest, const Scale& scale,
                             const Corrector& correct) {
  std::vector<Vec> points{start};
  double step = longest / 4;
  bool grows = true;
  for (int tries = 0; tries < mostTries && step > shortestStep; ++tries) {
    const Vec last = points.back();
    const Vec guess = last + scale.absolute(step * heading);
    const std::optional<Vec> next = correct(guess);
    const double bend = next ? scale.distance(*next, guess) / step : 1;
    if (bend > (points.size() == 1 ? 0.8 : 0.3)) {
      step /= 2;
      grows = false;
      continue;
    }
    heading = scale.relative(*next - last).normalized();
    if (points.size() > 5 && nearChord(last, *next, start, scale) && heading.dot(scale.relative(start - last)) > 0) {
      points.push_back(start);
      break;
    }
    // The halving steps towards an end leave one point.
    if (points.size() > 1 && scale.distance(last, points[points.size() - 2]) < 1e-3 * longest && !grows)
      points.pop_back();
    points.push_back(*next);
    // A long curve in a narrow valley would otherwise take millions of steps.
    const double allowed = std::max(longest, std::min(1e-3, scale.distance(*next, start) / 64));
    step = std::min(allowed, bend > 0.08 ? step / 2 : std::exchange(grows, true) && bend < 0.03 ? 2 * step : step);
  }
  return points;
}

/// The direction in which a curve runs into its last point.
Vec lastHeading(const std::vector<Vec>& curve, const Scale& scale) {
  const auto apart = [&](const Vec& point) { return scale.distance(point, curve.back()) > 1e-3; };
  const auto before = std::find_if(curve.rbegin(), curve.rend(), apart);
  return before == curve.rend() ? Vec::Zero() : scale.relative(curve.back() - *before).normalized();
}

}  // namespace

void closeCusps(std::vector<Vec>& first, std::vector<Vec>& second, const Scale& scale) {
  if (first.front() == first.back() || second.front() == second.back()) return;
  const auto endOf = [&](std::vector<Vec> curve, bool front) {
    if (front) std::ranges::reverse(curve);
    return std::pair(curve.back(), lastHeading(curve, scale));
  };
  const auto extend = [&](std::vector<Vec>& curve, bool front, const std::vector<Vec>& other, bool otherFront) {
    const Vec gap =
        scale.relative((otherFront ? other.front() : other.back()) - (front ? curve.front() : curve.back()));
    if (gap.norm() > 0.03 || gap.norm() < 1e-7) return;
    const auto [tip, heading] = endOf(other, otherFront);
    if (gap.normalized().dot(heading) > 0.95 && endOf(curve, front).second.dot(heading) > 0.8)
      curve.insert(front ? curve.begin() : curve.end(), tip);
  };
  for (const bool front : {false, true}) {
    for (const bool otherFront : {false, true}) {
      extend(first, front, second, otherFront);
      extend(second, otherFront, first, front);
    }
  }
}

std::vector<Vec> traceCurve(const Vec& start, const Vec& tangent, double step, const Scale& scale,
                            const Corrector& correct) {
  std::vector<Vec> ahead = traceOneWay(start, tangent, step, scale, correct);
  if (ahead.size() > 1 && ahead.back() == start) return ahead;
  std::vector<Vec> curve = traceOneWay(start, -tangent, step, scale, correct);
  std::ranges::reverse(curve);
  curve.insert(curve.end(), ahead.begin() + 1, ahead.end());
  return curve;
}

bool liesOn(const std::vector<Vec>& curve, const Vec& point, const Scale& scale) {
  const Vec perSide = scale.relative(Vec::Ones());
  const auto holds = [&](const Vec& from, const Vec& to) {
    // Nearly every chord is much farther off than it is long.
    const double reach = 3 * (to - from).cwiseProduct(perSide).squaredNorm() + 1e-14;
    return (point - from).cwiseProduct(perSide).squaredNorm() <= reach && nearChord(from, to, point, scale);
  };
  return std::ranges::adjacent_find(curve, holds) != curve.end();
}

}  // namespace crease
