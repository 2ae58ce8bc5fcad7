#include "engine/problem/projection.h"

#include <algorithm>

namespace crease {

Normals::Normals(const std::vector<Jet>& jets, std::span<const int> functions, const Vec& movable) {
  for (const int function : functions) {
    if (rank_ == maxDimension) break;
    const Vec gradient = gradientOf(jets[function]).cwiseProduct(movable);
    const Vec rest = tangential(gradient);
    if (!(largest(rest) > 1e-9 * largest(gradient)) || !rest.allFinite()) continue;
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
  double reach = 0;
  for (int iteration = 0; iteration < 60; ++iteration) {
    objective.evaluate(point, branches, jets);
    const Normals normals(jets, functions, movable);
    const Vec step = normals.newtonStep(jets);
    if (!step.allFinite()) return {};
    point += step;
    // A coordinate that cancelled to rounding noise is zero: the junction at the origin is not at 1e-33.
    reach = std::max(reach, largest(step));
    point = (point.array().abs() <= 8 * Rounded::unit * step.array().abs()).select(0, point);
    if (largest(step) > 1e-9 * std::max(largest(point), 1e-6 * reach)) continue;

    Site site = Site::at(point);
    objective.evaluate(site, branches, rounded);
    for (int index = 0; index < normals.rank(); ++index) {
      const Rounded& residual = rounded[normals.functions()[index]];
      site.radius += normals.move((std::abs(residual.value) + 2 * residual.error) * Vec::Unit(index)).cwiseAbs();
    }
    objective.evaluate(site, branches, rounded);
    if (std::ranges::all_of(functions, [&](int function) { return rounded[function].value == 0; })) return site;
    if (largest(step) <= 4 * Rounded::unit * largest(point)) break;
  }
  return {};
}

}  // namespace crease
