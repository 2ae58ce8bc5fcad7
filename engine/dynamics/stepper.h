#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/basics/random.h"
#include "engine/dynamics/method.h"
#include "engine/dynamics/phase.h"

// A method with steps is written once, as a Stepper. Running it, replaying one step with its explanation, and sending
// out many starts all use that one description. `methods/normalized.cpp` is a short example.
namespace crease {

/// Where a run stands between two steps.
struct Progress {
  int k = 0;
  Vec x = Vec::Zero();
  double value = 0;  ///< Of the whole problem, at x.
  double time = 0;
  double calls = 0;
  std::uint64_t seed = 1;
  Status status = Status::Finished;  ///< Any other means that it has stopped.
  std::string note;
  /// Of each of these, a run reports the first.
  std::string choice;
  std::string doubt;
  std::string remark;
};

/// Thrown out of a step when the budget is used up, so that no inner loop needs to check.
struct OutOfBudget {};

/// One step: what a method is given, and what it answers. A step that neither moves nor stops stays where it is.
class Step {
 public:
  Step(Progress& progress, int variables, Budget& work, Narration* narration)
      : k(progress.k),
        x(progress.x),
        value(progress.value),
        dimension(variables),
        budget(work),
        progress_(progress),
        narration_(narration) {}

  const int k;
  const Vec x;
  const double value;  ///< Of the whole problem at x. It is finite.
  const int dimension;
  Budget& budget;

  /// `duration` is how much of the flow's time the move stands for.
  void moveTo(const Vec& to, double duration) {
    progress_.x = to;
    progress_.time += duration;
    moved_ = true;
  }
  /// Ends the run, after the move if there is one. Throwing DomainError ends it too.
  void stop(Status why, std::string sentence) {
    progress_.status = why;
    progress_.note = std::move(sentence);
  }
  [[nodiscard]] bool moved() const { return moved_; }

  /// The step had several solutions to choose from.
  void noteChoice(const std::string& sentence) { keepFirst(progress_.choice, sentence); }
  /// The step is the best that a search found, with no proof.
  void noteDoubt(const std::string& sentence) { keepFirst(progress_.doubt, sentence); }
  void remark(const std::string& sentence) { keepFirst(progress_.remark, sentence); }

  /// Counts oracle calls, and charges the budget. Throws OutOfBudget.
  void charge(int calls, double operations) {
    progress_.calls += calls;
    if (!budget.spend(operations)) throw OutOfBudget{};
  }
  /// Each of these is one oracle call. The value is NaN where the function is undefined.
  double valueOf(const Objective& function, const Vec& point) {
    charge(1, function.cost() + 10);
    return function.value(point);
  }
  Subgradient subgradientOf(const Objective& function, const Vec& point) {
    charge(1, 3 * function.cost() + 20);
    return function.subgradient(point);
  }

  /// A new stream of this step's random numbers.
  Random random() { return Random{progress_.seed, static_cast<std::uint64_t>(k), streams_++}; }

  /// Explains a line of the pseudo-code: `describe(Phase&)` is called only if somebody listens. It must change nothing
  /// of the method's, and draw no random numbers.
  template <class Describe>
  void tell(int line, const Describe& describe) {
    if (narration_ != nullptr) [[unlikely]]
      describe(narration_->begin(line, dimension));
  }

 private:
  static void keepFirst(std::string& kept, const std::string& sentence) {
    if (kept.empty()) kept = sentence;
  }

  Progress& progress_;
  Narration* narration_;
  std::uint64_t streams_ = 0;
  bool moved_ = false;
};

/// A method with its settings read, and all that it carries from step to step. A copy goes on exactly as the original
/// would, on any thread. It learns its start from step 0, not from the request, so that copies can start elsewhere.
class Stepper {
 public:
  virtual ~Stepper() = default;

  [[nodiscard]] virtual std::unique_ptr<Stepper> copy() const = 0;
  /// The pseudo-code of one step, in TeX. Each two leading spaces indent a line once.
  [[nodiscard]] virtual std::vector<std::string> lines() const = 0;
  virtual void advance(Step& step) = 0;
  /// What it has to show when the run ends, such as a certificate.
  [[nodiscard]] virtual Facts facts() const { return {}; }
};

/// The base of a stepper `Self` that is constructed from a RunRequest. `Self::make` is its `Method::stepper`.
template <class Self>
class StepperOf : public Stepper {
 public:
  static std::unique_ptr<Stepper> make(const RunRequest& request) { return std::make_unique<Self>(request); }

  [[nodiscard]] std::unique_ptr<Stepper> copy() const final {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  StepperOf() = default;
  friend Self;
};

}  // namespace crease
