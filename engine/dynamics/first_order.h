#pragma once

#include "engine/dynamics/oracle.h"

namespace crease {

struct Proximal;

/// The headings of the menu of methods.
constexpr const char* subgradientFamily = "Subgradient steps";
constexpr const char* momentumFamily = "Momentum and scaling";
constexpr const char* samplingFamily = "Sampling a ball";

/// The setting `step`.
Setting stepSetting(const std::string& fallback = automatic);

/// Of several proximal points, the lexicographically largest. It notes a choice or a doubt.
Vec chosenMinimizer(Step& step, const Proximal& prox);
/// A minimizer of function(u) + |u − point|² / (2 lambda) over X. Of several it takes the lexicographically largest,
/// and notes the choice. Throws Overflow if there is none.
Vec proximalPoint(Step& step, const Problem& problem, const Objective& function, const Vec& point, double lambda);
/// The nearest point of X.
Vec feasiblePoint(Step& step, const Problem& problem, const Vec& point);

/// Shows a move that is tried, and whether f drops by more than is `wanted`.
void showTrial(Phase& phase, const Vec& from, const Vec& to, double drop, double wanted);

/// How a step ends: on X, if there are constraints, and for a proximal method through the proximal map of r.
class Landing {
 public:
  explicit Landing(const RunRequest& request, bool proximal = false)
      : problem_(request.problem), proximal_(proximal && problem_->plus) {}

  [[nodiscard]] bool proximal() const { return proximal_; }
  [[nodiscard]] bool active() const { return proximal_ || !problem_->constraints.empty(); }
  /// A method's pseudo-code, with the landing's line after it if there is one.
  [[nodiscard]] std::vector<std::string> after(std::vector<std::string> lines) const;
  /// Moves to where `target` lands, and tells that line. `alpha` is the step.
  void land(Step& step, int line, const Vec& target, double alpha) const {
    step.moveTo(active() ? landed(step, line, target, alpha) : target, alpha);
  }

 private:
  Vec landed(Step& step, int line, const Vec& target, double alpha) const;

  std::shared_ptr<const Problem> problem_;
  bool proximal_;
};

/// What methods share that ask for one subgradient, work out a move in lines of their own, and land.
class FirstOrder {
 public:
  explicit FirstOrder(const RunRequest& request, bool proximal = false)
      : landing_(request, proximal), oracle_(request, landing_.proximal() ? &Problem::loss : &Problem::whole) {}

  [[nodiscard]] std::vector<std::string> lines(const std::vector<std::string>& own) const {
    return landing_.after(oracle_.lines(own));
  }
  /// The number of one of the method's own lines.
  [[nodiscard]] int line(int own) const { return oracle_.ownLine() + own; }
  [[nodiscard]] bool sampled() const { return oracle_.sampled(); }

  Subgradient ask(Step& step) { return oracle_.ask(step); }
  /// With a landing, a zero subgradient need not leave the iterate where it is.
  bool stopsAt(Step& step, const Vec& gradient) const { return !landing_.active() && oracle_.stopsAt(step, gradient); }

  /// x ← x − alpha direction, as the method's own line `own`, which is its last. `more(Phase&)` adds to the drawing.
  template <class More>
  void move(Step& step, int own, double alpha, const Vec& direction, const More& more) const {
    const Vec to = step.x - alpha * direction;
    step.tell(line(own), [&](Phase& phase) {
      more(phase);
      showMove(phase, step.x, alpha, direction);
    });
    landing_.land(step, line(own + 1), to, alpha);
  }
  void move(Step& step, int own, double alpha, const Vec& direction) const {
    move(step, own, alpha, direction, [](Phase&) {});
  }

  static void showMove(Phase& phase, const Vec& from, double alpha, const Vec& direction);

 private:
  Landing landing_;
  Oracle oracle_;
};

}  // namespace crease
