#include "engine/calculus/proximal/polish.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "engine/problem/projection.h"

namespace crease::proximal {
namespace {

/// Every combination of so many features is tried. Further ones stay as they are at the start.
constexpr size_t mostFeatures = 4;

/// Somewhere a minimizer can be caught: a kink, a cone's tip or axis, or an edge of the domain.
struct Feature {
  std::vector<int> functions;  ///< They vanish on it.
  int seam = -1;               ///< An edge has none.
  bool sided = false;          ///< It is a switch, with a piece on each side.
  double distance = 0;
};

/// A set on which φ is smooth.
struct Stratum {
  Branches branches;
  std::vector<int> zeros;

  void hold(const Feature& feature) {
    zeros.insert(zeros.end(), feature.functions.begin(), feature.functions.end());
    if (feature.seam >= 0 && !feature.sided) branches[feature.seam] = tipBranch;
  }
};

template <class Matrix>
Matrix finitePart(const Matrix& matrix) {
  return matrix.array().isFinite().select(matrix, 0);
}

/// The features in a box, nearest to `start` first.
std::vector<Feature> featuresOf(const Objective& objective, const Enclosure& enclosure, const std::vector<Jet>& jets) {
  std::vector<Feature> features;
  int cone = -1;
  for (const int index : enclosure.open) {
    const Seam& seam = objective.seams()[index];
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

class Newton {
 public:
  Newton(Penalized& problem, const Stratum& stratum) : problem_(problem), stratum_(stratum) {}

  std::optional<Candidate> from(Vec at) {
    double previous = infinity;
    bool converged = false;
    for (int iteration = 0; iteration < 60 && !converged; ++iteration) {
      Vec step = stepAt(at);
      if (!step.allFinite() || problem_.workLeft() < -1e8) return {};
      // A step that leaves the domain is shortened, unless it aims at the edge.
      for (int cut = 0; cut < 40 && stratum_.zeros.empty() && !defined(at + step); ++cut) step /= 2;
      at += step;
      const double size = largest(step) / problem_.lengthAt(at);
      converged = size <= 1e-14 || (size <= 1e-9 && size >= previous);
      previous = size;
    }
    const std::optional<Site> site =
        stratum_.zeros.empty() ? Site::at(at) : project(problem_.objective, at, stratum_.zeros, stratum_.branches);
    if (!site) return {};
    const Rounded value = problem_.valueAt(*site);
    if (!converged || !trusted_ || !onItsPiece(*site)) return Candidate{site->point, value};
    return Candidate{site->point, value, held_, flat_};
  }

 private:
  bool defined(const Vec& at) {
    problem_.spend(4);
    problem_.objective.evaluate(at, stratum_.branches, jets_);
    return !std::isnan(jets_.back().value);
  }

  /// Whether the frozen piece is f itself there.
  bool onItsPiece(const Site& site) {
    std::vector<Rounded> frozen;
    std::vector<Rounded> actual;
    problem_.objective.evaluate(site, stratum_.branches, frozen);
    problem_.objective.evaluate(site, {}, actual);
    return (frozen.back() - actual.back()).value == 0;
  }

  /// The Hessian of φ along the stratum, which bends with it.
  Mat curvatureAt(const Vec& at, const Mat& tangent, const Vec& gradient) {
    problem_.spend(24);
    Mat hessian = finitePart(problem_.objective.hessian(at, stratum_.branches)) + Mat::Identity() / problem_.lambda;
    const double shift = 1e-8 * problem_.lengthAt(at);
    const Vec normalPart = gradient - tangent * gradient;
    for (int axis = 0; axis < problem_.dimension && held_ > 0; ++axis) {
      problem_.objective.evaluate(at + shift * tangent.col(axis), stratum_.branches, jets_);
      hessian.col(axis) += (Normals(jets_, stratum_.zeros).tangential(normalPart) - tangent * normalPart) / shift;
    }
    return tangent * (hessian + hessian.transpose()) * tangent / 2;
  }

  Vec stepAt(const Vec& at) {
    problem_.spend(8);
    problem_.objective.evaluate(at, stratum_.branches, jets_);
    const Normals normals(jets_, stratum_.zeros);
    Vec step = normals.newtonStep(jets_);
    held_ = normals.rank();
    flat_ = false;
    trusted_ = true;
    if (held_ >= problem_.dimension) return step;

    Mat tangent = Mat::Zero();
    const Vec slope = gradientOf(jets_.back());
    for (int axis = 0; axis < problem_.dimension; ++axis) {
      tangent.col(axis) = normals.tangential(Vec::Unit(axis));
      // At a cusp the slope is infinite, which does no harm on an axis that is normal to the stratum.
      trusted_ = trusted_ && (std::isfinite(slope[axis]) || largest(tangent.col(axis)) < 1e-12);
    }
    const Vec pull = (at - problem_.point) / problem_.lambda;
    const Vec gradient = finitePart(slope) + pull;
    const Vec noise = 4 * epsilon * (finitePart(slope).cwiseAbs() + pull.cwiseAbs());
    const Mat curvature = curvatureAt(at, tangent, gradient);
    // Directions off the stratum get a curvature too, so that they do not mix with flat ones along it.
    const double stiff = std::max(curvature.cwiseAbs().maxCoeff(), 1 / problem_.lambda);
    const Eigen::SelfAdjointEigenSolver<Mat> solver(curvature + 4 * stiff * (Mat::Identity() - tangent));
    for (int index = 0; index < maxDimension; ++index) {
      const Vec direction = tangent * solver.eigenvectors().col(index);
      // The absolute value turns a step towards a saddle into one away from it.
      const double bend = std::abs(solver.eigenvalues()[index]);
      flat_ = flat_ || bend * problem_.lambda < 1e-5;
      if (const double rate = direction.dot(gradient); std::abs(rate) > direction.cwiseAbs().dot(noise))
        step -= rate / std::max(bend, epsilon * stiff) * direction;
    }
    return step;
  }

  Penalized& problem_;
  const Stratum& stratum_;
  std::vector<Jet> jets_;
  int held_ = 0;
  bool flat_ = false;
  bool trusted_ = true;
};

}  // namespace

void polish(Penalized& problem, const Vec& start, const Box& around, Minimizers& minimizers) {
  const Objective& objective = problem.objective;
  Enclosure enclosure;
  problem.enclose(around, {}, enclosure);
  std::vector<Jet> jets;
  objective.evaluate(start, {}, jets);
  const std::vector<Feature> features = featuresOf(objective, enclosure, jets);
  Stratum first;
  for (const Seam& seam : objective.seams())
    first.branches.push_back(seam.cone >= 0                  ? freeBranch
                             : jets[seam.function].value > 0 ? positiveBranch
                                                             : negativeBranch);

  const auto solve = [&](const Stratum& stratum) {
    if (const std::optional<Candidate> found = Newton(problem, stratum).from(start)) minimizers.offer(*found);
  };
  std::vector<Stratum> strata{first};
  for (const Feature& feature : std::span(features).first(std::min(features.size(), mostFeatures))) {
    for (Stratum stratum : std::vector(strata)) {
      strata.push_back(stratum);
      strata.back().hold(feature);
      if (!feature.sided) continue;
      Branch& branch = stratum.branches[feature.seam];
      branch = branch == positiveBranch ? negativeBranch : positiveBranch;
      strata.push_back(std::move(stratum));
    }
  }
  for (const Stratum& stratum : strata) solve(stratum);
  if (features.size() <= mostFeatures) return;
  for (const Feature& feature : features) first.hold(feature);
  solve(first);
}

}  // namespace crease::proximal
