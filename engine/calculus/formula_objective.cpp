#include "engine/calculus/formula_objective.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/cells.h"
#include "engine/calculus/chain_rule.h"
#include "engine/calculus/clarke.h"
#include "engine/calculus/lipschitz.h"
#include "engine/calculus/sampling.h"
#include "engine/calculus/tape_of.h"
#include "engine/convex/min_norm.h"
#include "engine/tape/bounds.h"

namespace crease {
namespace {

Ray inputsAt(const Site& site) {
  const auto input = [&](int axis) {
    const double coordinate = site.point[axis];
    return std::abs(coordinate) <= site.radius[axis] ? Rounded(0, site.radius[axis] + std::abs(coordinate))
                                                     : Rounded(coordinate, site.radius[axis]);
  };
  return {input(0), input(1), input(2)};
}

class FormulaGerm final : public Germ {
 public:
  FormulaGerm(const Tape& tape, const Site& site, std::vector<Rounded> values, int dimension)
      : values_(std::move(values)), linearization_(tape, values_, {{inputsAt(site)}}), dimension_(dimension) {}

  [[nodiscard]] double value() const override { return values_.back().value; }
  [[nodiscard]] bool regular() const override { return linearization_.regularity() > 0; }
  Subdifferential clarke() override { return clarkeSet(linearization_, values_, dimension_); }

  [[nodiscard]] ChainRule chainRule(const Subdifferential& clarke) const override {
    // For a regular function the rules are exact.
    if (linearization_.regularity() != 0) return {clarke, backpropagate(linearization_)};
    ChainRule result{formalSet(linearization_, dimension_), backpropagate(linearization_)};
    const Box extent = Box::around(result.formal.vertices);
    const double tolerance =
        1e-12 * std::max(largest(extent.lo), largest(extent.hi)) + (clarke.curved ? 1e-3 * largest(extent.size()) : 0);
    result.inClarke = distanceToHull(result.backpropagation, clarke.vertices) <= tolerance;
    return result;
  }

  Piece toward(std::initializer_list<Direction> directions) override {
    boost::container::small_vector<Ray, 3> rays;
    for (const Direction& direction : directions) rays.push_back(rayOf(direction));
    return linearization_.toward({rays.data(), rays.size()});
  }

  std::vector<Cell> cells() override {
    std::vector<Cell> cells;
    Budget budget(1e8);
    visitCells(linearization_, dimension_, budget, [&](const Corners& corners, const Ray& gradient, bool curved) {
      cells.push_back({raysOf(corners, dimension_), valuesOf(gradient), curved});
    });
    for (Cell& cell : cells) {
      if (cell.curved) cell.gradient = toward({{centroid(cell.rays)}}).gradient;
    }
    return cells;
  }

  [[nodiscard]] bool overflows() {
    linearization_.follow({});
    return !valuesOf(linearization_.gradient()).allFinite();
  }

 private:
  std::vector<Rounded> values_;
  Linearization linearization_;
  int dimension_;
};

class FormulaObjective final : public Objective {
 public:
  FormulaObjective(Tape tape, int dimension)
      : tape_(std::move(tape)), delicate_(delicateSlots(tape_)), dimension_(dimension) {}

  [[nodiscard]] int dimension() const override { return dimension_; }
  [[nodiscard]] const std::vector<Seam>& seams() const override { return tape_.seams(); }
  [[nodiscard]] double cost() const override { return tape_.size(); }
  [[nodiscard]] const Tape& tape() const { return tape_; }

  void evaluate(const Vec& point, const Branches& branches, std::vector<double>& functions) const override {
    crease::evaluate(tape_, crease::inputsAt(point), branches, functions);
  }

  void evaluate(const Vec& point, const Branches& branches, std::vector<Jet>& functions) const override {
    crease::evaluate(tape_, differentiable(crease::inputsAt(point)), branches, functions);
  }

  void evaluate(const Site& site, const Branches& branches, std::vector<Rounded>& functions) const override {
    crease::evaluate(tape_, inputsAt(site), branches, functions);
  }

  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) const override {
    boundSlots(tape_, box, branches, enclosure.functions);
    enclosure.decided.assign(seams().size(), freeBranch);
    enclosure.open.clear();
    const std::vector<bool> live = liveSlots(tape_, [&](int slot) {
      const Interval& test = enclosure.functions[tape_[slot].test].value;
      return enclosure.decided[tape_[slot].index] = test.partial || test.contains(0) ? freeBranch
                                                    : test.lo > 0                    ? positiveBranch
                                                                                     : negativeBranch;
    });
    for (int slot = 0; slot < tape_.size(); ++slot) {
      const Node& node = tape_[slot];
      if (!live[slot] || node.op < Op::Norm ||
          !enclosure.functions[node.op == Op::Norm ? slot : node.test].value.contains(0))
        continue;
      for (int seam = 0; seam < std::ssize(tape_.seamsOf(slot)); ++seam) enclosure.open.push_back(node.index + seam);
    }
  }

  [[nodiscard]] Mat hessian(const Vec& point, const Branches& branches) const override {
    thread_local std::vector<Dual<Jet>> slots;
    const Dual<Jet>& result =
        crease::evaluate(tape_, differentiable(differentiable(crease::inputsAt(point))), branches, slots);
    Mat matrix;
    for (int axis = 0; axis < maxDimension; ++axis) matrix.col(axis) = gradientOf(result.slope[axis]);
    return matrix;
  }

  void sample(Field& field) const override { sampleInLanes(*this, tape_, field); }

  [[nodiscard]] std::unique_ptr<Germ> germAt(const Site& site) const override {
    std::vector<Rounded> values;
    evaluate(site, {}, values);
    requireLipschitz(*this, tape_, site, values);
    auto germ = std::make_unique<FormulaGerm>(tape_, site, std::move(values), dimension_);
    if (germ->overflows()) {
      throw Overflow(
          fmt::format("The gradient overflows at {}.", pointText(coordinatesOf(site.point, dimension_), 10)));
    }
    return germ;
  }

  [[nodiscard]] Subgradient subgradient(const Vec& point) const override {
    thread_local std::vector<Rounded> values;
    thread_local std::vector<Jet> jets;
    evaluate(Site::at(point), {}, values);
    if (std::isfinite(values.back().value) &&
        std::ranges::none_of(delicate_, [](int slot) { return values[slot].value == 0; })) {
      evaluate(point, {}, jets);
      if (gradientOf(jets.back()).allFinite()) return {jets.back().value, gradientOf(jets.back())};
    }
    const std::unique_ptr<Germ> germ = germAt(Site::at(point));
    return {germ->value(), germ->toward({}).gradient};
  }

 private:
  Tape tape_;
  std::vector<int> delicate_;
  int dimension_;
};

}  // namespace

std::shared_ptr<const Objective> compile(const Formula& formula, const ParameterValues& parameters, int dimension) {
  Graph graph;
  const int output = lower(formula, parameters, graph);
  return compile(graph, output, dimension);
}

std::shared_ptr<const Objective> compile(const Graph& graph, int output, int dimension) {
  return std::make_shared<FormulaObjective>(Tape(graph, output), dimension);
}

const Tape* tapeOf(const Objective& objective) {
  const auto* formula = dynamic_cast<const FormulaObjective*>(&objective);
  return formula != nullptr ? &formula->tape() : nullptr;
}

}  // namespace crease
