#include "engine/problem/projection.h"

#include <algorithm>

namespace crease {
namespace {

/// Of more functions than this, the first few may well be nearly parallel where others are not.
constexpr size_t mostInOrder = 12;

}  // namespace

Normals::Normals(const std::vector<Jet>& jets, std::span<const int> functions, const Vec& movable) {
  const auto independence = [&](int function) {
    const Vec gradient = gradientOf(jets[function]).cwiseProduct(movable);
    const Vec rest = tangential(gradient);
    return rest.allFinite() && largest(rest) > 0 ? largest(rest) / largest(gradient) : 0;
  };
  const bool inOrder = functions.size() <= mostInOrder;
  for (size_t at = 0; at < (inOrder ? functions.size() : maxDimension) && rank_ < maxDimension; ++at) {
    const int function = inOrder ? functions[at] : std::ranges::max(functions, {}, independence);
    if (independence(function) <= 1e-9) continue;
    const Vec gradient = gradientOf(jets[function]).cwiseProduct(movable);
    const Vec rest = tangential(gradient);
    basis_[rank_] = (rest / largest(rest)).normalized();
    for (int column = 0; column <= rank_; ++column) gradients_(rank_, column) = gradient.dot(basis_[column]);
    functions_[rank_++] = function;
  }
}

Vec Normals::tangential(const Vec& vector) const {
  Vec rest = vector;
  for (int index = 0; index < rank_; ++index) rest -= rest.dot(basis_[index]) * basis_[index];
  return rest;
}

Vec Normals::move(const Vec& changes) const {
  Vec amounts = Vec::Zero();
  Vec result = Vec::Zero();
  for (int index = 0; index < rank_; ++index) {
    amounts[index] = (changes[index] - gradients_.row(index).dot(amounts)) / gradients_(index, index);
    result += amounts[index] * basis_[index];
  }
  return result;
}

Vec Normals::newtonStep(const std::vector<Jet>& jets) const {
  Vec changes = Vec::Zero();
  for (int index = 0; index < rank_; ++index) changes[index] = -jets[functions_[index]].value;
  return move(changes);
}

std::optional<Site> project(const Objective& objective, const Vec& start, std::span<const int> functions,
                            const Branches& branches, const Vec& movable) {
  thread_local std::vector<Jet> jets;
  thread_local std::vector<Rounded> rounded;
  Vec point = start;
  double previous = infinity;
  int stagnant = 0;
  for (int iteration = 0; iteration < 60 && stagnant < 6; ++iteration) {
    objective.evaluate(point, branches, jets);
    const Normals normals(jets, functions, movable);
    Vec step = normals.newtonStep(jets);
    if (!step.allFinite()) return {};
    // Steps that shrink by 1/m are on their way to an m-fold root, which is exactly m of them away.
    const double ratio = largest(step) / previous;
    const double fold = std::round(1 / (1 - ratio));
    if (fold >= 2 && fold <= 6 && std::abs(ratio - (fold - 1) / fold) < 1e-4) step *= fold;
    point += step;
    // A coordinate that cancelled to rounding noise is zero: the junction at the origin is not at 1e-33.
    point = (point.array().abs() <= 1e-12 * step.array().abs()).select(0, point);
    // Steps that stop shrinking have reached the functions' own rounding, which near the origin exceeds the point's.
    const bool shrinking = largest(step) < 0.9 * std::exchange(previous, largest(step));
    stagnant += shrinking ? 0 : 1;
    if (shrinking && largest(step) > 1e-9 * largest(point) && iteration < 8) continue;

    Site site = Site::at(point);
    objective.evaluate(site, branches, rounded);
    for (int index = 0; index < normals.rank(); ++index) {
      const Rounded& residual = rounded[normals.functions()[index]];
      site.radius += normals.move((std::abs(residual.value) + 2 * residual.error) * Vec::Unit(index)).cwiseAbs();
    }
    const auto vanishes = [&](int function) { return rounded[function].value == 0; };
    if (!std::ranges::all_of(functions, vanishes)) objective.evaluate(site, branches, rounded);
    if (std::ranges::all_of(functions, vanishes)) return site;
  }
  return {};
}

}  // namespace crease
