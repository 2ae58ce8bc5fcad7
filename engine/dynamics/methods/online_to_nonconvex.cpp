// The conversion of Cutkosky, Mehta and Orabona. The gradient at a uniform point of a move u gives f's change along it
// without bias, so choosing moves is online linear optimization, here by clipped gradient descent. The points of a
// block of T moves lie within δ of their mean, so the mean of their gradients lies in the Goldstein set there.
#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

constexpr int longestBlock = 1'000'000;
constexpr const char* usualBlock = "10";

struct Block {
  Vec point = Vec::Zero();
  Vec gradient = Vec::Zero();
  int end = 0;  ///< The iterate after its last step.

  [[nodiscard]] Facts facts() const {
    return {
        {"end", static_cast<double>(end)}, {"point", point}, {"gradient", gradient}, {"norm", gradient.stableNorm()}};
  }
};

class OnlineToNonconvex final : public StepperOf<OnlineToNonconvex> {
 public:
  explicit OnlineToNonconvex(const RunRequest& request)
      : oracle_(request),
        eta_(request, "step"),
        length_(countSetting(request, "block", longestBlock)),
        delta_(positiveSetting(request, "delta")) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    std::vector<std::string> lines = oracle_.lines({"x ← x + u", R"(u ← u − ηg\text{, clipped to the length }δ/T)",
                                                    R"(\text{every }T\text{ steps, average the }y\text{ and the }g)"},
                                                   "y");
    lines.insert(lines.begin(), R"(y = \text{a random point of }[x, x + u])");
    return lines;
  }

  void advance(Step& step) override {
    const Vec to = step.x + u_;
    const Vec y = step.x + step.random().uniform() * u_;
    step.tell(0, [&](Phase& phase) {
      phase.say(R"(u = #,\quad y = #)", u_, y);
      phase.path(Role::Memory, {step.x, to}).stroke = Stroke::Dashed;
      phase.dots(Role::Sample, {y}, "y");
    });
    const Vec g = oracle_.ask(step, y, 1).gradient;
    step.tell(line(0), [&](Phase& phase) {
      phase.say("x ← # + # = #", step.x, u_, to);
      phase.arrow(Role::Run, step.x, to);
    });
    step.moveTo(to, eta_.at(step.k));
    learn(step, to, g);
    average(step, y, g);
  }

  [[nodiscard]] Facts facts() const override {
    if (last_.end == 0) return {};
    return {{"best_block", best_.facts()}, {"last_block", last_.facts()}};
  }

 private:
  [[nodiscard]] int line(int own) const { return 1 + oracle_.ownLine() + own; }

  void learn(Step& step, const Vec& x, const Vec& g) {
    const double radius = delta_ / length_;
    const Vec wanted = u_ - eta_.at(step.k) * g;
    u_ = wanted.stableNorm() > radius ? Vec(radius * wanted.stableNormalized()) : wanted;
    step.tell(line(1), [&](Phase& phase) {
      phase.say(R"(u ← #,\quad δ/T = #)", u_, radius);
      phase.ball(Role::Memory, x, radius);
      phase.arrow(Role::Memory, x, x + u_, "u");
    });
  }

  void average(Step& step, const Vec& y, const Vec& g) {
    open_.point += y / length_;
    open_.gradient += g / length_;
    if ((step.k + 1) % length_ != 0) return;
    open_.end = step.k + 1;
    last_ = std::exchange(open_, {});
    if (best_.end == 0 || last_.gradient.stableNorm() < best_.gradient.stableNorm()) best_ = last_;
    step.tell(line(2), [&](Phase& phase) {
      phase.say(R"(\text{the mean of the }g\text{ has the length }#)", last_.gradient.stableNorm());
      phase.dots(Role::Goldstein, {last_.point});
      phase.ball(Role::Goldstein, last_.point, delta_);
      phase.vector(Role::Goldstein, last_.gradient, R"(\text{mean})");
    });
  }

  Oracle oracle_;
  Schedule eta_;
  int length_;
  double delta_;
  Vec u_ = Vec::Zero();
  Block open_;
  Block last_;
  Block best_;
};

/// η = D/(L√T) for moves no longer than D, as online gradient descent wants.
SettingValues suggest(const RunRequest& request) {
  const Scales scales = scalesOf(request);
  RunRequest filled = request;
  filled.settings.try_emplace("block", usualBlock);
  std::string& delta = filled.settings.try_emplace("delta", automatic).first->second;
  if (delta == automatic) delta = defaultText(scales.length / 2);
  const double steps = countSetting(filled, "block", longestBlock);
  return {{"delta", delta},
          {"step", defaultText(positiveSetting(filled, "delta") / steps / scales.slope / std::sqrt(steps))}};
}

}  // namespace

Method onlineToNonconvexMethod() {
  return {.name = "online-to-nonconvex",
          .title = "Online-to-nonconvex",
          .summary = "Learns its next move online, from the gradient at a random point of the last one.",
          .settings = Oracle::settings({{"delta", automatic, "How far δ a block of steps can go."},
                                        {"block", usualBlock, "The number T of steps in a block."},
                                        {"step", automatic, "The learning rate η, a formula in k.", {}, true}}),
          .stepper = OnlineToNonconvex::make,
          .family = samplingFamily,
          .suggest = suggest};
}

}  // namespace crease
