#include "engine/calculus/proximal/newton.h"

#include <Eigen/Eigenvalues>

#include "engine/problem/projection.h"

namespace crease::proximal {
namespace {

/// φ along a stratum, to second order.
struct Model {
  Vec gradient = Vec::Zero();
  Vec noise = Vec::Zero();  ///< The gradient's rounding.
  Mat hessian = Mat::Zero();
};

class Newton {
 public:
  Newton(Penalized& problem, const Stratum& stratum) : problem_(problem), stratum_(stratum) {}

  std::optional<Candidate> from(Vec at) {
    if (!stratum_.zeros.empty()) {
      const std::optional<Site> site = siteNear(at);
      if (!site) return {};
      at = site->point;
      singular_ = singularAt(*site);
    }
    double previous = infinity;
    bool converged = false;
    for (int iteration = 0; iteration < 60 && !converged; ++iteration) {
      Vec step = stepAt(at);
      if (!step.allFinite() || problem_.overdrawn()) return {};
      for (int cut = 0; cut < 40 && stratum_.zeros.empty() && !defined(at + step); ++cut) step /= 2;
      at += step;
      const double size = largest(step) / problem_.lengthAt(at);
      converged = size <= 1e-14 || (size <= 1e-9 && size >= previous);
      previous = size;
    }
    std::optional<Site> site = siteNear(at);
    if (!site) return {};
    site->point = (site->point.array().abs() <= site->radius.array()).select(0, site->point);
    Rounded value = problem_.valueAt(*site);
    // Steps also shrink against an edge of the domain, however steep the slope is.
    if (!singular_ && residual_ > 1e-6 * problem_.lengthAt(at) && singularAt(*site)) converged = false;
    if (!converged || !onItsPiece(*site)) return Candidate{site->point, value};
    // The value is that on the cusp itself, so the steep rise beside it is no error.
    if (singular_) value.error = std::min(value.error, roundingOnCusp(site->point, value.value));
    return Candidate{site->point, value, held_, flat_};
  }

 private:
  std::optional<Site> siteNear(const Vec& at) {
    if (stratum_.zeros.empty()) return Site::at(at);
    problem_.spend(24);
    return project(problem_.objective, at, stratum_.zeros, stratum_.branches);
  }

  bool defined(const Vec& at) {
    problem_.spend(4);
    problem_.objective.evaluate(at, stratum_.branches, jets_);
    return !std::isnan(jets_.back().value);
  }

  /// Whether the piece ends on the stratum, as at a cusp or an edge of the domain. Its derivatives are useless there.
  bool singularAt(const Site& site) {
    Enclosure enclosure;
    problem_.enclose(problem_.cube(site.point, 1e-13 * problem_.lengthAt(site.point)), stratum_.branches, enclosure);
    return enclosure.functions.back().value.partial;
  }

  [[nodiscard]] double roundingOnCusp(const Vec& at, double value) const {
    const double moved = largest(at - problem_.point) / problem_.lambda * problem_.lengthAt(at);
    return 16 * epsilon * (std::abs(value) + problem_.penalty(at) + moved);
  }

  bool onItsPiece(const Site& site) {
    std::vector<Rounded> frozen;
    std::vector<Rounded> actual;
    problem_.objective.evaluate(site, stratum_.branches, frozen);
    problem_.objective.evaluate(site, {}, actual);
    return (frozen.back() - actual.back()).value == 0;
  }

  Model modelByDerivatives(const Vec& at, const Mat& tangent) {
    problem_.spend(24);
    const Vec slope = gradientOf(jets_.back());
    const Vec pull = (at - problem_.point) / problem_.lambda;
    Model model{slope + pull, 4 * epsilon * (slope.cwiseAbs() + pull.cwiseAbs()),
                problem_.objective.hessian(at, stratum_.branches) + Mat::Identity() / problem_.lambda};
    // Where the stratum bends, the gradient's normal part turns into it.
    const double shift = 1e-8 * problem_.lengthAt(at);
    const Vec across = model.gradient - tangent * model.gradient;
    for (int axis = 0; axis < problem_.dimension && held_ > 0; ++axis) {
      problem_.objective.evaluate(at + shift * tangent.col(axis), stratum_.branches, jets_);
      model.hessian.col(axis) += (Normals(jets_, stratum_.zeros).tangential(across) - tangent * across) / shift;
    }
    return model;
  }

  /// Differences of values on the stratum. Those for the gradient are of fourth order, to keep ten digits.
  Model modelByValues(const Vec& at, const Mat& tangent) {
    const double shift = 3e-4 * problem_.lengthAt(at);
    const auto value = [&](const Vec& direction) {
      const std::optional<Site> site = siteNear(at + shift * tangent * direction);
      return site ? problem_.valueAt(*site).value : undefined;
    };
    const double middle = value(Vec::Zero());
    const auto bend = [&](const Vec& way) { return (value(way) - 2 * middle + value(-way)) / square(shift); };
    Model model;
    for (int axis = 0; axis < problem_.dimension; ++axis) {
      const Vec way = Vec::Unit(axis);
      model.gradient[axis] = (8 * (value(way) - value(-way)) - (value(2 * way) - value(-2 * way))) / (12 * shift);
      model.noise[axis] = roundingOnCusp(at, middle) / (16 * shift);
      model.hessian(axis, axis) = bend(way);
      for (int other = 0; other < axis; ++other) {
        model.hessian(axis, other) = model.hessian(other, axis) =
            (bend(way + Vec::Unit(other)) - model.hessian(axis, axis) - model.hessian(other, other)) / 2;
      }
    }
    return model;
  }

  Vec stepAt(const Vec& at) {
    problem_.spend(8);
    problem_.objective.evaluate(at, stratum_.branches, jets_);
    const Normals normals(jets_, stratum_.zeros);
    Vec step = normals.newtonStep(jets_);
    held_ = normals.rank();
    flat_ = false;
    residual_ = 0;
    if (held_ >= problem_.dimension) return step;

    Mat tangent = Mat::Zero();
    for (int axis = 0; axis < problem_.dimension; ++axis) tangent.col(axis) = normals.tangential(Vec::Unit(axis));
    Model model = singular_ ? modelByValues(at, tangent) : modelByDerivatives(at, tangent);
    if (!model.gradient.allFinite()) return Vec::Constant(undefined);
    residual_ = problem_.lambda * largest(tangent * model.gradient);
    // |x|^1.5 has a slope at zero but no curvature.
    model.hessian = model.hessian.array().isFinite().select(model.hessian, 0);
    const Mat curvature = tangent * (model.hessian + model.hessian.transpose()) * tangent / 2;
    // Directions off the stratum get a curvature too, so that they do not mix with flat ones along it.
    const double stiff = std::max(curvature.cwiseAbs().maxCoeff(), 1 / problem_.lambda);
    const Eigen::SelfAdjointEigenSolver<Mat> solver(curvature + 4 * stiff * (Mat::Identity() - tangent));
    for (int index = 0; index < maxDimension; ++index) {
      const Vec direction = tangent * solver.eigenvectors().col(index);
      // The absolute value turns a step towards a saddle into one away from it.
      const double bend = std::abs(solver.eigenvalues()[index]);
      flat_ = flat_ || bend * problem_.lambda < 1e-5;
      if (const double rate = direction.dot(model.gradient); std::abs(rate) > direction.cwiseAbs().dot(model.noise))
        step -= rate / std::max(bend, epsilon * stiff) * direction;
    }
    return step;
  }

  Penalized& problem_;
  const Stratum& stratum_;
  std::vector<Jet> jets_;
  double residual_ = 0;  ///< Lambda times the slope along the stratum.
  int held_ = 0;
  bool flat_ = false;
  bool singular_ = false;
};

}  // namespace

std::optional<Candidate> minimizeOn(Penalized& problem, const Stratum& stratum, const Vec& start) {
  if (problem.overdrawn()) return {};
  return Newton(problem, stratum).from(start);
}

}  // namespace crease::proximal
