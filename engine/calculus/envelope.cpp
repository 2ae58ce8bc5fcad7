#include "engine/calculus/envelope.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/basics/text.h"
#include "engine/calculus/envelope/nearby.h"
#include "engine/calculus/formula_objective.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

constexpr double searchOperations = 3e7;
constexpr size_t mostRemembered = 100'000;

/// To first order the envelope is the least of linear functions, one for each proximal point.
class EnvelopeGerm final : public Germ {
 public:
  EnvelopeGerm(double value, const std::vector<Vec>& gradients, int dimension) : value_(value) {
    Graph graph;
    int least = -1;
    for (const Vec& gradient : gradients) {
      int plane = graph.constant(0);
      for (int axis = 0; axis < dimension; ++axis) {
        const int term = graph.binary(Op::Multiply, graph.constant(gradient[axis]), graph.input(axis));
        plane = graph.binary(Op::Add, plane, term);
      }
      least = least < 0 ? plane : graph.min(least, plane);
    }
    planes_ = compile(graph, least, dimension);
    germ_ = planes_->germAt(Site::at(Vec::Zero()));
  }

  [[nodiscard]] double value() const override { return value_; }
  [[nodiscard]] bool regular() const override { return planes_->seams().empty(); }
  std::vector<Cell> cells() override { return germ_->cells(); }
  Subdifferential clarke() override { return germ_->clarke(); }
  [[nodiscard]] ChainRule chainRule(const Subdifferential& clarke) const override { return germ_->chainRule(clarke); }

  Piece toward(std::initializer_list<Direction> directions) override {
    const Piece piece = germ_->toward(directions);
    return {piece.gradient, piece.error, {}, {}};
  }

 private:
  double value_;
  std::shared_ptr<const Objective> planes_;
  std::unique_ptr<Germ> germ_;
};

/// Global searches are made at the points of a lattice, and remembered. Between lattice points whose proximal points
/// are close together a local search will do. So a value never depends on what was asked before it.
class Envelope final : public Objective {
 public:
  Envelope(Problem problem, double lambda)
      : problem_(std::move(problem)), lambda_(lambda), spacing_(std::sqrt(lambda) / 8) {}

  [[nodiscard]] int dimension() const override { return problem_.dimension; }
  [[nodiscard]] const std::vector<Seam>& seams() const override { return seams_; }
  [[nodiscard]] double cost() const override { return envelope::nearbyCost(*problem_.whole); }

  void evaluate(const Vec& point, const Branches& /*branches*/, std::vector<double>& functions) const override {
    const double value = jetAt(point).value;
    functions.assign(1, value);
  }

  void evaluate(const Vec& point, const Branches& /*branches*/, std::vector<Jet>& functions) const override {
    const Jet jet = jetAt(point);
    functions.assign(1, jet);
  }

  void evaluate(const Site& site, const Branches& /*branches*/, std::vector<Rounded>& functions) const override {
    const Jet jet = jetAt(site.point);
    const double moved = gradientOf(jet).cwiseAbs().dot(site.radius);
    functions.assign(1, Rounded(jet.value, moved + 8 * Rounded::unit * std::abs(jet.value)));
  }

  void enclose(const Box& /*box*/, const Branches& /*branches*/, Enclosure& enclosure) const override {
    const Interval anything(-infinity, infinity);
    enclosure = {{{anything, {anything, anything, anything}}}, {}, {}};
  }

  [[nodiscard]] Mat hessian(const Vec& point, const Branches& /*branches*/) const override {
    const double shift = 1e-6 * (point.isZero(0) ? spacing_ : largest(point));
    Mat matrix = Mat::Zero();
    for (int axis = 0; axis < dimension(); ++axis) {
      const Vec step = shift * Vec::Unit(axis);
      matrix.col(axis) = (gradientOf(jetAt(point + step)) - gradientOf(jetAt(point - step))) / (2 * shift);
    }
    return (matrix + matrix.transpose()) / 2;
  }

  void sample(Field& field) const override {
    Budget unlimited;
    sampleEnvelope(problem_, lambda_, field, Rigour::Picture, unlimited);
  }

  [[nodiscard]] std::unique_ptr<Germ> germAt(const Site& site) const override {
    const Proximal prox = finiteAt(site.point);
    std::vector<Vec> gradients;
    gradients.reserve(prox.points.size());
    for (const Vec& point : prox.points) gradients.push_back(prox.gradient.value_or((site.point - point) / lambda_));
    return std::make_unique<EnvelopeGerm>(prox.value, gradients, dimension());
  }

  [[nodiscard]] Subgradient subgradient(const Vec& point) const override {
    const Proximal prox = finiteAt(point);
    return {prox.value, envelope::slopeOf(prox, point, lambda_)};
  }

 private:
  [[nodiscard]] Jet jetAt(const Vec& point) const {
    try {
      const auto [value, gradient] = subgradient(point);
      return {value, {gradient.x(), gradient.y(), gradient.z()}};
    } catch (const DomainError&) {
      return {undefined, {undefined, undefined, undefined}};
    }
  }

  [[nodiscard]] Proximal finiteAt(const Vec& point) const {
    if (!std::isfinite(point.squaredNorm() / lambda_)) throw Overflow("The Moreau envelope overflows.");
    std::optional<Proximal> prox = fromLattice(point);
    if (!prox) prox = search(point);
    if (prox->unbounded) {
      throw DomainError(fmt::format("The Moreau envelope is −∞ at {}: λ = {} is too large for this function.",
                                    pointText(coordinatesOf(point, dimension()), 6), roundedText(lambda_, 6)));
    }
    return *prox;
  }

  [[nodiscard]] Proximal search(const Vec& point) const {
    Budget budget(searchOperations);
    return proximalOf(problem_, point, lambda_, budget);
  }

  /// The proximal point of a point of the lattice, or NaN unless it has just one.
  [[nodiscard]] Vec anchor(const Vec& place) const {
    const std::array key{place.x(), place.y(), place.z()};
    std::unique_lock lock(mutex_);
    if (const auto known = anchors_.find(key); known != anchors_.end()) return known->second;
    lock.unlock();
    const Proximal prox = search(place * spacing_);
    lock.lock();
    if (anchors_.size() >= mostRemembered) anchors_.clear();
    return anchors_[key] = prox.points.size() == 1 ? prox.points.front() : Vec::Constant(undefined);
  }

  [[nodiscard]] std::optional<Proximal> fromLattice(const Vec& point) const {
    const Vec place = point / spacing_;
    if (!problem_.constraints.empty() || largest(place) > 1e9) return {};
    std::vector<Vec> anchors;
    Vec start = Vec::Zero();
    Vec margin = Vec::Zero();
    for (int corner = 0; corner < 1 << dimension(); ++corner) {
      Vec at = Vec::Zero();
      for (int axis = 0; axis < dimension(); ++axis) at[axis] = std::floor(place[axis]) + (corner >> axis) % 2;
      if (!anchors.emplace_back(anchor(at)).allFinite()) return {};
      start += (1 - (place - at).array().abs()).prod() * anchors.back();
    }
    margin.head(dimension()).setConstant(spacing_ / 4);
    const Box around = Box::around(anchors);
    if (largest(around.size()) > 4 * spacing_) return {};
    return envelope::proximalNear(*problem_.whole, point, lambda_, start, around.grown(margin));
  }

  Problem problem_;
  double lambda_;
  double spacing_;
  std::vector<Seam> seams_;
  mutable std::mutex mutex_;
  mutable std::map<std::array<double, maxDimension>, Vec> anchors_;
};

}  // namespace

Proximal proximalOf(const Problem& problem, const Vec& point, double lambda, Budget& budget) {
  return proximalMap(*problem.whole, point, lambda, budget, problem.constraints);
}

Problem envelopeProblem(const Problem& problem, double lambda) {
  if (!(lambda > 0) || !std::isfinite(lambda)) throw InputError("The envelope's lambda must be a positive number.");
  if (problem.maxOver >= 0) throw InputError("A min-max problem has no Moreau envelope to run on.");
  Problem result = Problem::of(std::make_shared<Envelope>(problem, lambda));
  result.parameters = problem.parameters;
  return result;
}

}  // namespace crease
