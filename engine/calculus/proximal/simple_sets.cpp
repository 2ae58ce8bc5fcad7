#include "engine/calculus/proximal/simple_sets.h"

#include <Eigen/LU>
#include <algorithm>
#include <bit>

#include "engine/calculus/models/curvature.h"
#include "engine/calculus/tape_of.h"
#include "engine/problem/feasible.h"

namespace crease::proximal {
namespace {

constexpr size_t mostCuts = 8;

bool isQuadratic(const Tape& tape) { return tape.seams().empty() && tape.degreeOf(tape.size() - 1) <= 2; }

/// Whether the function is convex, and each of its pieces is convex too and lies below it. The rules of composition
/// show that unless a kink lies inside something that grows on both sides of zero, such as a square.
bool boundedByItsPieces(const Tape& tape) {
  const std::vector<models::Curvature> known = models::curvatures(tape, false);
  for (int slot = 0; slot < tape.size(); ++slot) {
    const Node& node = tape[slot];
    if (node.a < 0 || (known[node.a].smooth && known[node.b].smooth)) continue;
    const bool scales = tape[node.a].op == Op::Constant || tape[node.b].op == Op::Constant;
    const std::array monotone{Op::Add, Op::Subtract, Op::Negate, Op::Divide, Op::Exp, Op::Max, Op::Min};
    if (node.op == Op::Multiply ? !scales : std::ranges::count(monotone, node.op) == 0) return false;
  }
  return known.back().convex;
}

/// r if the function is N − r, and −r if it is r − N, where N is the Euclidean norm of affine terms.
/// Such a constraint has the same boundary as a quadratic one.
std::optional<double> signedRadius(const Tape& tape) {
  const Node& own = tape[tape.size() - 1];
  if (own.op != Op::Subtract) return {};
  for (const auto& [cone, radius, sign] : {std::tuple(own.a, own.b, 1), std::tuple(own.b, own.a, -1)}) {
    const bool round = tape[cone].op == Op::Norm && tape[cone].constant.value == 2 && tape[radius].op == Op::Constant;
    if (round && tape.seamsOf(cone).size() == tape.seams().size() && std::ranges::all_of(tape.seams(), &Seam::straight))
      return sign * tape[radius].constant.value;
  }
  return {};
}

/// One smooth piece of a constraint, linearized at the iterate and scaled to a unit normal.
struct Cut {
  const Constraint* constraint;
  Branches branches;
  double level = 0;
  Vec normal = Vec::Zero();
  double slope = 0;  ///< The length of the gradient.
  double multiplier = 0;
};

bool positiveDefinite(const Mat& matrix) {
  return matrix(0, 0) > 1e-6 && matrix.topLeftCorner<2, 2>().determinant() > 1e-6 * matrix(0, 0) &&
         matrix.determinant() > 1e-6 * matrix.topLeftCorner<2, 2>().determinant();
}

/// The step that minimizes the quadratic model with the cuts in `tight` as equations, if it is the best for all cuts.
std::optional<Vec> stepWith(unsigned tight, std::vector<Cut>& cuts, const Mat& inverse, const Vec& pull) {
  Mat normals = Mat::Zero();
  Vec levels = Vec::Zero();
  int count = 0;
  for (size_t at = 0; at < cuts.size(); ++at) {
    if ((tight >> at & 1U) == 0) continue;
    normals.col(count) = cuts[at].normal;
    levels[count++] = cuts[at].level;
  }
  Mat gram = normals.transpose() * inverse * normals;
  for (int rest = count; rest < maxDimension; ++rest) gram(rest, rest) = 1;
  if (!(gram.determinant() > 1e-12 * gram.diagonal().prod())) return {};
  const Vec multipliers = gram.inverse() * (levels + normals.transpose() * inverse * pull);
  Vec step = inverse * (pull - normals * multipliers);
  const double slack = 1e-13 * (largest(pull) + largest(step));
  count = 0;
  for (size_t at = 0; at < cuts.size(); ++at) {
    Cut& cut = cuts[at];
    const bool held = (tight >> at & 1U) != 0;
    cut.multiplier = held ? multipliers[count++] : 0;
    const double excess = held ? -cut.multiplier : cut.level + cut.normal.dot(step);
    if (cut.constraint->equality ? !held && std::abs(excess) > slack : excess > slack) return {};
  }
  return step;
}

class Projector {
 public:
  Projector(const Problem& problem, const Vec& point) : problem_(problem), point_(point), at_(point) {}

  std::optional<Vec> run(Budget& budget) {
    for (int iteration = 0; iteration < 40; ++iteration) {
      for (const Constraint& constraint : problem_.constraints) budget.spend(20 * constraint.function->cost() + 100);
      if (!addCuts() || !linearize()) return {};
      const std::optional<Vec> step = nextStep();
      if (!step || !step->allFinite()) return {};
      at_ += *step;
      if (largest(*step) > 1e-9 * std::min(largest(at_ - point_), largest(at_)) + 1e-15 * largest(point_)) continue;
      // The last step's rounding is that of the pull, which may be far longer than the point. This one's is not.
      settle();
      if (isFeasible(problem_.constraints, at_)) return proved() ? std::optional(at_) : std::nullopt;
    }
    return {};
  }

 private:
  /// Adds the piece in force of each constraint that is broken.
  bool addCuts() {
    for (const Constraint& constraint : problem_.constraints) {
      if (isFeasible({&constraint, 1}, at_)) continue;
      constraint.function->evaluate(at_, {}, jets_);
      Branches branches;
      for (const Seam& seam : constraint.function->seams())
        branches.push_back(seam.cone >= 0                   ? freeBranch
                           : jets_[seam.function].value > 0 ? positiveBranch
                                                            : negativeBranch);
      const auto same = [&](const Cut& cut) { return cut.constraint == &constraint && cut.branches == branches; };
      if (std::ranges::none_of(cuts_, same)) cuts_.push_back({&constraint, std::move(branches)});
    }
    return cuts_.size() <= mostCuts;
  }

  bool linearize() {
    for (Cut& cut : cuts_) {
      cut.constraint->function->evaluate(at_, cut.branches, jets_);
      cut.slope = gradientOf(jets_.back()).norm();
      if (!std::isnormal(cut.slope)) return false;
      cut.level = jets_.back().value / cut.slope;
      cut.normal = gradientOf(jets_.back()) / cut.slope;
    }
    return true;
  }

  [[nodiscard]] Mat curvatureOf(const Cut& cut) const {
    return cut.multiplier / cut.slope * cut.constraint->function->hessian(at_, cut.branches);
  }

  std::optional<Vec> nextStep() {
    Mat hessian = Mat::Identity();
    for (const Cut& cut : cuts_) {
      if (cut.multiplier != 0) hessian += curvatureOf(cut);
    }
    const Mat inverse = positiveDefinite(hessian) ? Mat(hessian.inverse()) : Mat(Mat::Identity());
    for (unsigned tight = (1U << cuts_.size()) - 1; tight > 0; --tight) {
      if (std::popcount(tight) > problem_.dimension) continue;
      if (std::optional<Vec> step = stepWith(tight, cuts_, inverse, point_ - at_)) return step;
    }
    return {};
  }

  void settle() {
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (const Cut& cut : cuts_) {
        if (cut.multiplier == 0) continue;
        cut.constraint->function->evaluate(at_, cut.branches, jets_);
        at_ -= jets_.back().value / cut.slope * cut.normal;
      }
    }
    at_ = (at_.array().abs() <= 1e-15 * largest(at_ - point_)).select(0, at_);
  }

  bool proved() {
    Mat least = Mat::Identity();  // A lower bound on the Lagrangian's Hessian, everywhere.
    for (const Cut& cut : cuts_) {
      const Tape* tape = tapeOf(*cut.constraint->function);
      if (cut.multiplier == 0) continue;
      if (tape == nullptr) return false;
      if (isQuadratic(*tape)) {
        least += curvatureOf(cut);
      } else if (cut.multiplier < 0 || !boundedByItsPieces(*tape)) {
        const std::optional<double> radius = signedRadius(*tape);
        if (!radius) return false;
        least += curvatureOf(cut) + cut.multiplier * cut.slope / *radius * cut.normal * cut.normal.transpose();
      }
    }
    return positiveDefinite(least);
  }

  const Problem& problem_;

  Vec point_;
  Vec at_;
  std::vector<Cut> cuts_;
  std::vector<Jet> jets_;
};

}  // namespace

std::optional<Vec> nearestOnSimpleSet(const Problem& problem, const Vec& point, Budget& budget) {
  return problem.graph ? Projector(problem, point).run(budget) : std::nullopt;
}

}  // namespace crease::proximal
