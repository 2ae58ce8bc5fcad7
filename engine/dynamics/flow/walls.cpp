#include "engine/dynamics/flow/walls.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/dynamics/flow/descent.h"
#include "engine/formula/graph.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

double steepestSlope(Germ& germ) {
  double slope = 0;
  for (const Cell& cell : germ.cells()) slope = std::max(slope, cell.gradient.stableNorm());
  return slope;
}

/// A constraint that is tight, or broken by a hair.
struct Contact {
  size_t index;
  bool equality;
  double excess;
  std::unique_ptr<Germ> germ;
  double slope;

  [[nodiscard]] bool givesWay(const Vec& velocity, double speed) const {
    const double rate = germ->toward({{velocity}}).gradient.dot(velocity);
    if (excess != 0) return slope > 0 && (excess > 0 ? rate : -rate) >= 0;
    return (equality ? std::abs(rate) : rate) > 1e-6 * slope * speed;
  }
};

}  // namespace

Walls::Walls(const Problem& problem) : problem_(problem), heights_(problem.constraints.size(), 1) {
  if (problem.constraints.empty()) return;
  if (!problem.graph || problem.whole.node < 0) throw InputError("The flow keeps to constraints only for a formula.");
  graph_ = std::make_unique<Graph>(*problem.graph);
}

Walls::~Walls() = default;

const Objective& Walls::withHeights(const std::vector<double>& heights) {
  std::shared_ptr<const Objective>& known = built_[heights];
  if (known) return *known;
  int sum = problem_.whole.node;
  for (size_t at = 0; at < heights.size(); ++at) {
    const Constraint& constraint = problem_.constraints[at];
    const int node = constraint.function.node;
    const int excess = constraint.equality ? graph_->abs(node) : graph_->max(node, graph_->constant(0));
    sum = graph_->binary(Op::Add, sum, graph_->binary(Op::Multiply, graph_->constant(Rounded(heights[at])), excess));
    // X ends where a constraint is undefined, so the function must end there too.
    Enclosure everywhere;
    constraint.function->enclose({Vec::Constant(-infinity), Vec::Constant(infinity)}, {}, everywhere);
    if (everywhere.functions.back().value.partial)
      sum = graph_->binary(Op::Add, sum, graph_->binary(Op::Multiply, graph_->constant(0), node));
  }
  known = compile(*graph_, sum, problem_.dimension);
  return *known;
}

const Objective& Walls::around(const Site& site) {
  if (!graph_) return *problem_.whole;
  std::vector<Contact> contacts;
  for (size_t at = 0; at < heights_.size(); ++at) {
    const Constraint& constraint = problem_.constraints[at];
    const double excess = excessOf(constraint, site);
    if (excess < 0 && !constraint.equality) continue;
    std::unique_ptr<Germ> germ = constraint.function->germAt(site);
    const double slope = steepestSlope(*germ);
    contacts.push_back({at, constraint.equality, excess, std::move(germ), slope});
  }
  if (contacts.empty()) return withHeights(heights_);

  // Powers of two change no digits, and recur, so that few functions are compiled.
  const double speed = steepestSlope(*problem_.whole->germAt(site));
  for (const Contact& contact : contacts) {
    if (std::isnormal(speed / contact.slope))
      heights_[contact.index] = std::ldexp(4.0, std::ilogb(speed / contact.slope));
  }
  for (int attempt = 0; attempt < 14; ++attempt) {
    const Vec velocity = steepestDescent(*withHeights(heights_).germAt(site));
    const bool holds =
        std::ranges::none_of(contacts, [&](const Contact& contact) { return contact.givesWay(velocity, speed); });
    for (const Contact& contact : contacts) heights_[contact.index] *= 4;
    if (holds) break;
  }
  return withHeights(heights_);
}

bool Walls::breached(const Vec& point, double allowance) const {
  return brokenConstraint(problem_.constraints, {point, Vec::Constant(allowance)}) != nullptr;
}

}  // namespace crease
