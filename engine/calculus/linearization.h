#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "engine/problem/germ.h"
#include "engine/tape/series.h"
#include "engine/tape/tape.h"

// A tape near a point, as a piecewise linear function of a direction.
//
// At the first level the direction w stands for the points p + t w, and each slot's coefficient of t is piecewise
// linear in w: only the switches that are tied at p still switch.
//
// Kinks that are tangent along some direction agree at that level, and a piece may hide between them. Level m looks at
// the points c(t) + t^m w along a curve c that is fixed to order m - 1. Each slot's coefficient of t^m is then
// piecewise *affine* in w, with the same slopes, and only the switches that are tied to order m - 1 still switch. Since
// w matters only across the curve, one of its coordinates is free to serve as the homogeneous one, and the level looks
// just like the first.
namespace crease {

using Ray = std::array<Rounded, maxDimension>;

inline Rounded dot(const Ray& a, const Ray& b) {
  const Rounded x = a[0] * b[0];
  const Rounded y = a[1] * b[1];
  const Rounded z = a[2] * b[2];
  return Rounded::settled(x.value + y.value + z.value, 1.5 * (x.error + y.error + z.error));
}

inline Vec valuesOf(const Ray& ray) { return {ray[0].value, ray[1].value, ray[2].value}; }

inline Ray rayOf(const Direction& d) {
  return {Rounded(d.vector[0], d.slack), Rounded(d.vector[1], d.slack), Rounded(d.vector[2], d.slack)};
}

/// A curve that leaves the point: its coefficients of t^0 up to t^(m-1).
struct Approach {
  std::vector<Ray> terms;
  int axis = -1;  ///< The axis that it mostly follows; none at the first level.

  [[nodiscard]] int level() const { return static_cast<int>(terms.size()); }
};

/// A slot's gradient on one piece, and at deeper levels its constant term.
struct Form {
  Ray gradient;
  Rounded offset;
};

class Linearization {
 public:
  /// `values` are the tape's slots at the point.
  Linearization(const Tape& tape, const std::vector<Rounded>& values, Approach approach);

  [[nodiscard]] const Tape& tape() const { return tape_; }
  [[nodiscard]] const Approach& approach() const { return approach_; }
  /// The slots that depend on a tie and that the result depends on, in order.
  [[nodiscard]] const std::vector<int>& steps() const { return steps_; }
  /// Whether the slot is a switch or a cone that is still undecided at this level.
  [[nodiscard]] bool tied(int slot) const { return slots_[slot].tied; }
  /// False if a series was not known far enough.
  [[nodiscard]] bool reliable() const { return reliable_; }
  /// +1 if the calculus rules show f to be Clarke regular, -1 if they show -f to be, and otherwise 0.
  [[nodiscard]] int regularity() const;

  /// The slot's coefficient as a linear function of the direction, on the piece that was last followed.
  [[nodiscard]] Ray normal(int slot) const;
  [[nodiscard]] const Ray& gradient() const { return forms_.back().gradient; }
  [[nodiscard]] const Ray& gradientAt(int slot) const { return forms_[slot].gradient; }
  /// The operands that an untied slot is a combination of.
  struct Term {
    int slot;
    Rounded weight;
  };
  [[nodiscard]] std::span<const Term> termsOf(int slot) const;

  void combine(int slot);
  void take(int slot, Branch branch) {
    forms_[slot] = forms_[branch == positiveBranch ? tape_[slot].a : tape_[slot].b];
  }
  /// Updates one slot for the first of the directions that decides it, and returns which that was.
  size_t follow(int slot, std::span<const Ray> directions);
  /// Updates every step. The axes break the ties that are left.
  void follow(std::span<const Ray> directions);
  /// Visits every choice of branches at the tied switches, whether or not it occurs. Does nothing and returns false if
  /// there are more than `most` of them, or a cone.
  bool forEachBranching(int most, const std::function<void()>& visit);
  /// Follows the directions through the whole tape.
  Piece toward(std::span<const Ray> directions);

 private:
  struct Slot {
    int firstTerm = 0;
    Rounded source;  ///< What the lower orders add to its offset.
    bool tied = false;
    bool moves = false;  ///< It depends on a tie.
    Branch branch = freeBranch;
  };

  void describe(int slot, const std::vector<Rounded>& values, const std::vector<Series>& series);
  void findSteps();
  size_t followCone(int slot, std::span<const Ray> directions);
  [[nodiscard]] Branch flatSide(int slot, std::span<const Ray> directions) const;
  [[nodiscard]] std::vector<Series> seriesAlong(const Ray& last, int order) const;

  const Tape& tape_;
  Approach approach_;
  std::vector<Slot> slots_;
  std::vector<Term> terms_;
  std::vector<Form> forms_;
  std::vector<int> steps_;
  bool reliable_ = true;
};

}  // namespace crease
