#include "engine/geometry/manifold.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "engine/geometry/smooth_map.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

Normals normalsOf(const std::vector<Jet>& jets, int count) {
  static constexpr std::array<int, maxDimension> first{0, 1, 2};
  return {jets, std::span(first).first(count)};
}

/// The weights of the equations' gradients in a vector's normal part.
Vec multipliers(const Normals& normals, const Vec& vector) {
  Vec weights = Vec::Zero();
  for (int at = 0; at < normals.rank(); ++at)
    weights[normals.functions()[at]] = vector.dot(normals.move(Vec::Unit(at)));
  return weights;
}

std::vector<Vec> tangentsOf(const Normals& normals, int variables) {
  std::vector<Vec> tangents;
  std::vector<Vec> rests(variables);
  for (int axis = 0; axis < variables; ++axis) rests[axis] = normals.tangential(Vec::Unit(axis));
  while (std::ssize(tangents) + normals.rank() < variables) {
    const Vec next = std::ranges::max_element(rests, {}, [](const Vec& rest) { return rest.norm(); })->normalized();
    for (Vec& rest : rests) rest -= rest.dot(next) * next;
    tangents.push_back(next);
  }
  return tangents;
}

/// A sum of Hessians, with a bound on each entry's error.
struct HessianSum {
  Mat value = Mat::Zero();
  Mat error = Mat::Zero();

  void add(double weight, std::span<const Dual<Rounded>> gradient) {
    for (int entry = 0; entry < 9 && weight != 0; ++entry) {
      const Rounded& part = gradient[entry / 3].slope[entry % 3];
      value(entry) += weight * part.value;
      error(entry) += std::abs(weight) * (4 * part.error + 1e-13 * std::abs(part.value));
    }
  }

  [[nodiscard]] std::vector<Curvature> along(const std::vector<Vec>& tangents) const {
    const auto count = std::ssize(tangents);
    if (count == 0 || !value.allFinite()) return {};
    // The rows beyond the tangents are given eigenvalues that sort last.
    Mat reduced = (4 * value.cwiseAbs().maxCoeff() + 1e-300) * Mat::Identity();
    for (int entry = 0; entry < count * count; ++entry)
      reduced(entry / count, entry % count) = tangents[entry / count].dot(value * tangents[entry % count]);
    const Eigen::SelfAdjointEigenSolver<Mat> solver(reduced);
    std::vector<Curvature> curvatures;
    for (int at = 0; at < count; ++at) {
      Vec direction = Vec::Zero();
      for (int part = 0; part < count; ++part) direction += solver.eigenvectors()(part, at) * tangents[part];
      const double size = direction.dot(value * direction);
      const double doubt = direction.cwiseAbs().dot(error * direction.cwiseAbs());
      curvatures.push_back({std::abs(size) > doubt ? size : 0, direction});
    }
    return curvatures;
  }
};

HessianSum lagrangian(const std::vector<Dual<Rounded>>& gradients, const Vec& weights, int count) {
  HessianSum sum;
  for (int at = 0; at < count; ++at) sum.add(-weights[at], std::span(gradients).subspan(3 * at));
  return sum;
}

}  // namespace

Manifold::Manifold(const Arrangement& arrangement, const Pattern& pattern, Vec anchor)
    : variables_(arrangement.dimension()), anchor_(std::move(anchor)) {
  Frozen frozen = arrangement.freeze(pattern);
  std::erase_if(frozen.equations, [&](int node) { return frozen.graph.isConstant(node); });
  codimension_ = static_cast<int>(frozen.equations.size());
  std::vector<int> nodes = frozen.equations;
  nodes.push_back(frozen.value);
  std::vector<int> partials;
  for (const Partials& gradient : gradientsOf(frozen.graph, nodes))
    partials.insert(partials.end(), gradient.begin(), gradient.end());
  functions_ = std::make_shared<SmoothMap>(frozen.graph, nodes);
  gradients_ = std::make_shared<SmoothMap>(frozen.graph, partials);
  borders_ = std::make_shared<SmoothMap>(frozen.graph, frozen.conditions);
  formulas_ = std::make_shared<Frozen>(std::move(frozen));
}

double Manifold::cost() const { return 100 * (functions_->cost() + gradients_->cost()); }

double Manifold::value(const Vec& point) const { return functions_->values(Site::at(point)).back().value; }

double Manifold::residual(const Vec& point) const { return functions_->values(Site::at(point)).front().value; }

Vec Manifold::tangential(const Vec& point, const Vec& vector) const {
  return normalsOf(functions_->jets(point), codimension_).tangential(vector);
}

bool Manifold::withinBorders(const Vec& point) const {
  return std::ranges::all_of(borders_->values({point, 8 * Rounded::unit * point.cwiseAbs()}),
                             [](const Rounded& condition) { return condition.value >= 0; });
}

std::optional<Site> Manifold::settle(const Vec& point) const {
  Site site{point, Vec::Zero()};
  for (int iteration = 0; iteration < 40; ++iteration) {
    const std::vector<Jet> jets = functions_->jets(site.point);
    const Normals normals = normalsOf(jets, codimension_);
    const Vec step = normals.newtonStep(jets);
    if (!step.allFinite() || normals.rank() < codimension_) return {};
    site.point += step;
    site.point = (site.point.array().abs() <= 1e-14 * step.array().abs()).select(0, site.point);
    site.radius = 8 * Rounded::unit * site.point.cwiseAbs();
    const std::vector<Rounded> values = functions_->values(site);
    if (std::any_of(values.begin(), values.end() - 1, [](const Rounded& rest) { return rest.value != 0; })) continue;
    for (int at = 0; at < codimension_; ++at)
      site.radius += normals.move(2 * values[at].error * Vec::Unit(at)).cwiseAbs();
    return site;
  }
  return {};
}

std::optional<Vec> Manifold::descend(const Vec& point, const Vec& start) const {
  std::optional<Site> foot = settle(start);
  for (int iteration = 0; foot && iteration < 60; ++iteration) {
    const Vec offset = foot->point - point;
    const Normals normals = normalsOf(functions_->jets(foot->point), codimension_);
    if (normals.tangential(offset).norm() <= 1e-13 * offset.norm()) break;
    // Newton's step for half the squared distance, kept downhill where that is not convex.
    HessianSum sum = lagrangian(gradients_->jets(*foot), multipliers(normals, offset), codimension_);
    sum.value += Mat::Identity();
    Vec step = Vec::Zero();
    for (const Curvature& part : sum.along(tangentsOf(normals, variables_)))
      step -= offset.dot(part.direction) / std::max(part.value, 0.05) * part.direction;
    std::optional<Site> next;
    for (int halving = 0; halving < 12 && !next; ++halving, step /= 2) {
      next = settle(foot->point + step);
      if (next && (next->point - point).norm() > offset.norm() * (1 + 1e-14)) next.reset();
    }
    if (!next) break;
    const Vec moved = next->point - std::exchange(foot, next)->point;
    if (largest(moved) <= 4 * largest(foot->radius)) break;
  }
  return foot ? std::optional(foot->point) : std::nullopt;
}

std::optional<Vec> Manifold::nearest(const Vec& point) const {
  if (dimension() == 0) return anchor_;
  std::optional<Vec> found = descend(point, point);
  if (found && (*found - point).norm() <= (anchor_ - point).norm() * (1 + 1e-12)) return found;
  return descend(point, anchor_);
}

double Manifold::distance(const Vec& point) const {
  const std::optional<Vec> foot = nearest(point);
  if (!foot) return undefined;
  const std::vector<Rounded> values = functions_->values({point, 8 * Rounded::unit * point.cwiseAbs()});
  const bool on = std::all_of(values.begin(), values.end() - 1, [](const Rounded& rest) { return rest.value == 0; });
  const double gap = (*foot - point).stableNorm();
  return on && gap <= 1e-9 * largest(point) ? 0 : gap;
}

Riemannian Manifold::riemannian(const Site& site) const {
  const std::vector<Jet> jets = functions_->jets(site.point);
  const std::vector<Dual<Rounded>> gradients = gradients_->jets(site);
  const auto ofValue = std::span(gradients).last(maxDimension);
  const Vec gradient(ofValue[0].value.value, ofValue[1].value.value, ofValue[2].value.value);
  const Vec error(ofValue[0].value.error, ofValue[1].value.error, ofValue[2].value.error);
  const Normals normals = normalsOf(jets, codimension_);

  Riemannian result{.tangents = tangentsOf(normals, variables_)};
  for (int at = 0; at < normals.rank(); ++at) result.normals.push_back(normals.direction(at));
  HessianSum sum = lagrangian(gradients, multipliers(normals, gradient), codimension_);
  sum.add(1, ofValue);
  result.curvatures = sum.along(result.tangents);
  for (const Vec& tangent : result.tangents) {
    const double slope = gradient.dot(tangent);
    if (!(std::abs(slope) <= tangent.cwiseAbs().dot(4 * error + 1e-13 * gradient.cwiseAbs())))
      result.gradient += slope * tangent;
  }
  for (const Curvature& part : result.curvatures)
    result.hessian += part.value * part.direction * part.direction.transpose();
  return result;
}

}  // namespace crease
