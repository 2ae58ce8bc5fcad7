#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/problem/objective.h"
#include "engine/tape/tape.h"

namespace crease {

// These fold away a zero factor, and a node less itself.
int product(Graph& graph, int a, int b);
int difference(Graph& graph, int a, int b);

using Partials = std::array<int, maxDimension>;

/// Adds the gradients of `nodes` to a graph that has no switches.
std::vector<Partials> gradientsOf(Graph& graph, const std::vector<int>& nodes);

/// A node equal to `value` whose last seams have `tests` as their functions, so that one tape computes them all.
int withSeams(Graph& graph, int value, std::span<const int> tests);

/// Several nodes of a graph that has no switches, evaluated together.
class SmoothMap {
 public:
  SmoothMap(Graph& graph, std::span<const int> outputs);

  [[nodiscard]] int size() const { return static_cast<int>(branches_.size()); }
  [[nodiscard]] double cost() const { return tape_.size(); }

  [[nodiscard]] std::vector<Rounded> values(const Site& site) const;
  [[nodiscard]] std::vector<Jet> jets(const Vec& point) const;
  [[nodiscard]] std::vector<Dual<Rounded>> jets(const Site& site) const;
  [[nodiscard]] std::vector<Dual<Interval>> enclose(const Box& box) const;
  /// Whether an exponential is too small for a double there, so that a zero may be no zero.
  [[nodiscard]] bool underflows(const Vec& point) const;

 private:
  template <class T>
  std::vector<T> at(const std::array<T, maxDimension>& inputs) const;

  Tape tape_;
  Branches branches_;
};

/// The coordinates with their errors. One that cannot be told from zero is zero.
std::array<Rounded, maxDimension> roundedInputs(const Site& site);

}  // namespace crease
