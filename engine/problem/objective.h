#pragma once

#include <memory>
#include <vector>

#include "engine/basics/errors.h"
#include "engine/problem/field.h"
#include "engine/problem/germ.h"
#include "engine/tape/interval.h"
#include "engine/tape/seams.h"

namespace crease {

/// A point, and how far along each axis the point that was meant may be. Every kink within that passes through it.
struct Site {
  Vec point;
  Vec radius;

  /// A point that was typed, or is an iterate: it is known to half an ulp.
  static Site at(const Vec& point) { return {point, Rounded::unit * point.cwiseAbs()}; }
};

/// The value is too large for a double.
class Overflow : public DomainError {
 public:
  using DomainError::DomainError;
};

/// What intervals can tell about a box.
struct Enclosure {
  std::vector<Dual<Interval>> functions;
  Branches decided;       ///< Free where the box does not decide.
  std::vector<int> open;  ///< The seams that may pass through the box and matter there, in order.
};

struct Subgradient {
  double value;
  Vec gradient;
};

/// A piecewise smooth function. Meshes, the flow and the methods know a function only through this.
/// All of it may be called from several threads.
class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual int dimension() const = 0;
  /// A seam's function depends only on the seams before it.
  [[nodiscard]] virtual const std::vector<Seam>& seams() const = 0;
  /// The operations in one evaluation, for budgets.
  [[nodiscard]] virtual double cost() const = 0;

  /// Each of these fills `functions` with all that seams refer to, and f last. NaN means undefined.
  virtual void evaluate(const Vec& point, const Branches& branches, std::vector<double>& functions) const = 0;
  virtual void evaluate(const Vec& point, const Branches& branches, std::vector<Jet>& functions) const = 0;
  virtual void evaluate(const Site& site, const Branches& branches, std::vector<Rounded>& functions) const = 0;
  virtual void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) const = 0;
  [[nodiscard]] virtual Mat hessian(const Vec& point, const Branches& branches) const = 0;

  /// Fills the field on its grid, using every core. On a kink the gradient is the lexicographic subgradient.
  virtual void sample(Field& field) const = 0;

  /// These two throw DomainError where f is undefined, jumps or is not Lipschitz.
  [[nodiscard]] virtual std::unique_ptr<Germ> germAt(const Site& site) const = 0;
  /// The value and the lexicographic subgradient.
  [[nodiscard]] virtual Subgradient subgradient(const Vec& point) const = 0;

  [[nodiscard]] double value(const Vec& point) const {
    thread_local std::vector<double> functions;
    evaluate(point, {}, functions);
    return functions.back();
  }
};

}  // namespace crease
