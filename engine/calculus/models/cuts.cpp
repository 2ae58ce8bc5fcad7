#include "engine/calculus/models/cuts.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace crease {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Cuts that are held equal, and the minimizer on the flat where they are.
struct Face {
  std::array<int, maxDimension + 1> cuts{};
  int size = 0;
  std::array<double, maxDimension + 1> weights{1};
  Vec move = Vec::Zero();
};

/// Fills in the move and the weights. Fails if the slopes are affinely dependent, or a weight is negative.
bool solve(Face& face, std::span<const Cut> cuts, double lambda) {
  const Cut& base = cuts[face.cuts[0]];
  const int edges = face.size - 1;
  Mat basis = Mat::Zero();
  Mat upper = Mat::Identity();  // The differences of the slopes are basis × upper.
  Vec across = Vec::Zero();     // The move, in the basis.
  for (int edge = 0; edge < edges; ++edge) {
    const Cut& other = cuts[face.cuts[edge + 1]];
    const Vec difference = other.slope - base.slope;
    Vec rest = difference;
    for (int pass = 0; pass < 2; ++pass) rest -= basis * (basis.transpose() * rest);
    if (!(largest(rest) > 64 * epsilon * std::max(largest(base.slope), largest(other.slope)))) return false;
    basis.col(edge) = (rest / largest(rest)).normalized();
    upper.col(edge) = basis.transpose() * difference;
    across[edge] = (base.value - other.value - upper.col(edge).dot(across)) / upper(edge, edge);
  }
  Vec along = base.slope;
  for (int pass = 0; pass < 2; ++pass) along -= basis * (basis.transpose() * along);
  if (largest(along) <= 4 * epsilon * largest(base.slope)) along.setZero();
  face.move = basis * across - lambda * along;

  const Vec weights = upper.triangularView<Eigen::Upper>().solve(-across / lambda - basis.transpose() * base.slope);
  face.weights = {1 - weights.sum(), weights[0], weights[1], weights[2]};
  return face.move.allFinite() && std::ranges::min(face.weights) >= -16 * epsilon;
}

/// By how much a cut is above the face at its minimizer, beyond rounding.
double excess(const Cut& cut, const Face& face, std::span<const Cut> cuts) {
  const Cut& base = cuts[face.cuts[0]];
  const double size =
      std::abs(cut.value) + std::abs(base.value) + (largest(cut.slope) + largest(base.slope)) * largest(face.move);
  return cut.at(face.move) - base.at(face.move) - 4 * epsilon * size;
}

/// The minimizer for the face's cuts and one more, which is active there.
std::optional<Face> including(const Face& face, int entering, std::span<const Cut> cuts, double lambda) {
  std::optional<Face> best;
  double least = std::numeric_limits<double>::infinity();
  for (unsigned kept = 0; kept < 1U << face.size && kept < 15 && least > 0; ++kept) {
    Face trial{.cuts = {entering}, .size = 1};
    for (int at = 0; at < face.size; ++at) {
      if ((kept >> at & 1U) != 0) trial.cuts[trial.size++] = face.cuts[at];
    }
    if (!solve(trial, cuts, lambda)) continue;
    double gap = 0;
    for (int at = 0; at < face.size; ++at) gap = std::max(gap, excess(cuts[face.cuts[at]], trial, cuts));
    if (gap < least) std::tie(least, best) = std::pair(gap, trial);
  }
  return best;
}

}  // namespace

CutMinimum minimizeCuts(std::span<const Cut> cuts, double lambda) {
  Face face{.cuts = {static_cast<int>(cuts.size()) - 1}, .size = 1};
  solve(face, cuts, lambda);
  // Each exchange raises the dual value, so only rounding could make it cycle.
  for (size_t exchange = 0; exchange < 20 + 4 * cuts.size(); ++exchange) {
    const auto worst = std::ranges::max_element(cuts, {}, [&](const Cut& cut) { return excess(cut, face, cuts); });
    const int entering = static_cast<int>(worst - cuts.begin());
    if (!(excess(*worst, face, cuts) > 0) || std::count(face.cuts.begin(), face.cuts.begin() + face.size, entering) > 0)
      break;
    const std::optional<Face> next = including(face, entering, cuts, lambda);
    if (!next) break;
    face = *next;
  }
  return {face.move,
          cuts[face.cuts[0]].at(face.move),
          {face.cuts.begin(), face.cuts.begin() + face.size},
          {face.weights.begin(), face.weights.begin() + face.size}};
}

Vec movedBy(const Vec& centre, const Vec& move) {
  const Vec point = centre + move;
  return (point.array().abs() <= 8 * epsilon * centre.array().abs()).select(0, point);
}

}  // namespace crease
