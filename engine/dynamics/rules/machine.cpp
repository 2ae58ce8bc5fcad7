#include "engine/dynamics/rules/machine.h"

#include "engine/dynamics/first_order.h"
#include "engine/tape/tape.h"

namespace crease {

using Operation = Rule::Operation;

Machine::Machine(std::shared_ptr<const Rule> rule, std::shared_ptr<const Problem> problem)
    : rule_(std::move(rule)),
      problem_(std::move(problem)),
      slots_(rule_->names.size()),
      results_(rule_->nodes.size()) {}

Vec Machine::inSpace(const Quantity& quantity) const {
  return toVec(std::span(quantity.entries.data(), problem_->dimension));
}

const Quantity& Machine::evaluate(int node, Step& step, const Oracle& oracle) {
  const Rule::Node& todo = rule_->nodes[node];
  // A test of numbers leaves the other side alone, which may be undefined or ask the oracle.
  if (todo.operation == Operation::If) {
    const Quantity& test = evaluate(todo.parts[0], step, oracle);
    if (!test.vector && !std::isnan(test.entries[0]))
      return results_[node] = evaluate(todo.parts[test.entries[0] > 0 ? 1 : 2], step, oracle);
    evaluate(todo.parts[1], step, oracle);
    evaluate(todo.parts[2], step, oracle);
  } else {
    for (const int operand : todo.parts) evaluate(operand, step, oracle);
  }
  return results_[node] = todo.operation < Operation::Norm    ? arithmetic(todo)
                          : todo.operation < Operation::Value ? reduction(todo)
                                                              : question(todo, step, oracle);
}

template <class Entry>
Quantity Machine::elementwise(const Rule::Node& node, const Entry& entry) const {
  Quantity result;
  for (const int operand : node.parts) result.vector = result.vector || results_[operand].vector;
  if (!result.vector) return Quantity::number(entry(0));
  for (int axis = 0; axis < problem_->dimension; ++axis) result.entries[axis] = entry(axis);
  return result;
}

Quantity Machine::arithmetic(const Rule::Node& node) const {
  if (node.operation == Operation::Number) return Quantity::number(node.number);
  if (node.operation == Operation::Name) return slots_[node.index];
  if (node.operation == Operation::Coordinate) return Quantity::number(slots_[Rule::xSlot].entries[node.index]);
  const Quantity& a = part(node, 0);
  const Quantity& b = results_[node.parts.back()];
  const bool vector = a.vector || b.vector;
  switch (node.operation) {
    case Operation::Add: return {a.entries + b.entries, vector, a.points + b.points};
    case Operation::Compare:
    case Operation::Subtract: return {a.entries - b.entries, vector, a.points - b.points};
    case Operation::Negate: return {-a.entries, vector, -a.points};
    case Operation::Multiply:
      return {a.entries.cwiseProduct(b.entries), vector,
              a.vector && b.vector ? 0 : a.points * b.entries[0] + b.points * a.entries[0]};
    case Operation::Divide:
      return {a.entries.binaryExpr(b.entries, [](double top, double bottom) { return divide(top, bottom); }), vector,
              b.vector ? 0 : a.points / b.entries[0]};
    case Operation::Power:
      return elementwise(node, [&](int at) {
        return b.entries[at] == 2 ? square(a.entries[at]) : std::pow(a.entries[at], b.entries[at]);
      });
    case Operation::If:
      return elementwise(
          node, [&](int at) { return choose(Op::If, a.entries[at], part(node, 1).entries[at], b.entries[at]); });
    case Operation::Max: return extreme(node, 1);
    case Operation::Min: return extreme(node, -1);
    case Operation::Sign:
      return elementwise(node, [&](int at) { return a.entries[at] > 0 ? 1 : a.entries[at] < 0 ? -1 : a.entries[at]; });
    default:
      return elementwise(node, [&](int at) {
        thread_local std::vector<double> scratch;
        std::array<double, maxDimension> inputs{};
        for (int which = 0; which < std::ssize(node.parts); ++which) inputs.at(which) = part(node, which).entries[at];
        return crease::evaluate(*node.function, inputs, {}, scratch);
      });
  }
}

/// Of one vector it is the extreme coordinate.
Quantity Machine::extreme(const Rule::Node& node, double sign) const {
  const auto better = [sign](double best, double other) {
    return std::isnan(best) || sign * best >= sign * other ? best : other;
  };
  if (node.parts.size() == 1) return Quantity::number(part(node, 0).entries.head(problem_->dimension).redux(better));
  return elementwise(node, [&](int at) {
    double best = part(node, 0).entries[at];
    for (const int operand : node.parts) best = better(best, results_[operand].entries[at]);
    return best;
  });
}

Quantity Machine::reduction(const Rule::Node& node) const {
  const Vec first = inSpace(part(node, 0));
  switch (node.operation) {
    case Operation::Dot: return Quantity::number(first.dot(inSpace(part(node, 1))));
    case Operation::Sum: return part(node, 0).vector ? Quantity::number(first.sum()) : part(node, 0);
    case Operation::Mean: return Quantity::number(first.sum() / problem_->dimension);
    case Operation::Norm: {
      double length = 0;
      for (const int operand : node.parts) {
        const Quantity& term = results_[operand];
        length = std::hypot(length, term.vector ? inSpace(term).stableNorm() : term.entries[0]);
      }
      return Quantity::number(length);
    }
    default: {
      Quantity result{.vector = true};
      for (int axis = 0; axis < problem_->dimension; ++axis) {
        if (part(node, axis).vector && problem_->dimension > 1)
          throw InputError("In the rule: vec takes numbers. The coordinates of x are x1, x2 and x3.");
        result.entries[axis] = part(node, axis).entries[0];
      }
      return result;
    }
  }
}

Quantity Machine::question(const Rule::Node& node, Step& step, const Oracle& oracle) const {
  const Vec point = inSpace(part(node, 0));
  if (!point.allFinite()) return part(node, 0);
  switch (node.operation) {
    case Operation::Value: return Quantity::number(step.valueOf(oracle.function(), point));
    case Operation::Gradient: return {oracle.at(step, point).gradient, true};
    case Operation::Project: return {feasiblePoint(step, *problem_, point), true, 1};
    case Operation::Prox: {
      const Quantity& lambda = part(node, 1);
      if ((lambda.vector && step.dimension > 1) || !std::isfinite(lambda.entries[0]) || lambda.entries[0] < 0)
        throw InputError("In the rule: the t of prox(p, t) must be one number, and not negative.");
      if (!problem_->plus) step.charge(1, 0);
      const Objective& function = problem_->plus ? *problem_->plus : oracle.function();
      return {proximalPoint(step, *problem_, function, point, lambda.entries[0]), true, 1};
    }
    case Operation::Noise: return {point.cwiseProduct(step.random().inBall(step.dimension)), true};
    default: {
      Random random = step.random();
      Vec drawn = point;
      for (int axis = 0; axis < step.dimension; ++axis) drawn[axis] *= random.normal();
      return {drawn, true};
    }
  }
}

}  // namespace crease
