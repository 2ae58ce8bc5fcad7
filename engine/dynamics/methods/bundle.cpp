// The proximal bundle method, with Kiwiel's control of λ. A step is a run of null steps, each of which adds a cut to
// the model, and the serious step that ends it.
//
// On a function that is not convex a tangent plane can pass above f(x). So each is lowered until it is below f(x) by at
// least its error there, and by a multiple of its squared distance, which lets far planes fade.
#include <fmt/format.h>

#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

/// The share of the predicted decrease that makes a step serious.
constexpr double enough = 0.1;
/// After so many null steps in a row λ shrinks, which must end them.
constexpr int patience = 30;

class Bundle final : public StepperOf<Bundle> {
 public:
  explicit Bundle(const RunRequest& request)
      : function_(request.problem->whole.objective),
        box_(request.box),
        scales_(scalesOf(request)),
        lambda_(positiveSetting(request, "step")),
        tolerance_(nonnegativeSetting(request, "tolerance")),
        capacity_(std::max(countSetting(request, "cuts", 1000), function_->dimension() + 3)),
        convex_(spelledConvex(*request.problem, request.problem->whole)) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return {R"(m(u) = \operatorname{max}_{j}\, (f(x) − e_{j} + ⟨g_{j}, u − x⟩))",
            R"(p = \operatorname{argmin}\, m(u) + ‖u − x‖^{2}/(2λ))",
            R"(v = f(x) − m(p)\text{; stop if it is negligible})",
            R"(\text{add the cut at }p)",
            R"(\text{if }f(p) > f(x) − v/10\text{: null step, start over})",
            R"(\text{else serious step: }x ← p)"};
  }

  void advance(Step& step) override {
    if (bundle_.empty()) bundle_.push_back({step.x, step.subgradientOf(*function_, step.x)});
    const double negligible = negligibleAt(step.x);
    bool retried = false;
    bool atEdge = false;
    for (int nulls = 0;; ++nulls) {
      const std::vector<Cut> cuts = cutsFrom(step);
      const CutMinimum minimum = minimizeCuts(cuts, lambda_);
      const Vec p = movedBy(step.x, minimum.move);
      const double predicted = -minimum.level;
      step.charge(0, 100.0 * static_cast<double>(cuts.size()));
      if (!std::isfinite(predicted)) throw Overflow("The next iterate is too large to compute with.");
      tellModel(step, cuts, minimum);
      if (predicted <= negligible || p == step.x) {
        // A small λ predicts little anywhere, so the verdict needs a fair one.
        if (std::exchange(retried, true) || lambda_ >= scales_.time() / 4) return finish(step, minimum, atEdge);
        lambda_ = scales_.time() / 4;
        continue;
      }
      const std::optional<Subgradient> found = tryAt(step, p);
      atEdge = atEdge || !found;
      if (!found) {
        lambda_ /= 4;
        continue;
      }
      add({p, *found}, minimum.active);
      const double share = (step.value - found->value) / predicted;
      if (share >= enough) return serious(step, p, predicted, share);
      const Cut cut = cutOf(bundle_.back(), step);
      const bool futile = cut.at(minimum.move) < -predicted / 2 || nulls >= patience;
      if (futile || -cut.value > 10 * predicted) lambda_ *= std::max(0.1, 0.5 / (1 - share));
      ++nullSteps_;
      step.tell(4, [&](Phase& phase) { phase.say("f(p) = # > #", found->value, step.value - enough * predicted); });
    }
  }

  [[nodiscard]] Facts facts() const override { return {{"null_steps", static_cast<double>(nullSteps_)}}; }

 private:
  struct Sample {
    Vec point;
    Subgradient found;
  };

  [[nodiscard]] double steepness() const { return bundle_.front().found.gradient.stableNorm(); }

  [[nodiscard]] double negligibleAt(const Vec& x) const {
    std::vector<Rounded> values;
    function_->evaluate(Site::at(x), {}, values);
    return std::max(4 * values.back().error, tolerance_ * std::min(steepness(), scales_.slope) * scales_.length);
  }

  /// Its values are measured from f(x).
  [[nodiscard]] Cut cutOf(const Sample& sample, const Step& step) const {
    const Vec offset = step.x - sample.point;
    const double error = step.value - sample.found.value - sample.found.gradient.dot(offset);
    const double fading = convex_ ? 0 : 0.1 * steepness() * (offset / scales_.length).dot(offset);
    return {offset.isZero(0) ? 0 : -std::max(std::abs(error), fading), sample.found.gradient};
  }

  [[nodiscard]] std::vector<Cut> cutsFrom(const Step& step) const {
    std::vector<Cut> cuts;
    cuts.reserve(bundle_.size());
    for (const Sample& sample : bundle_) cuts.push_back(cutOf(sample, step));
    return cuts;
  }

  std::optional<Subgradient> tryAt(Step& step, const Vec& p) const {
    try {
      Subgradient found = step.subgradientOf(*function_, p);
      step.tell(3, [&](Phase& phase) {
        phase.say("f(p) = #,\\quad g = #", found.value, found.gradient);
        phase.dots(Role::Sample, {p}, "f(p)");
        phase.gradients(Role::Sample, {found.gradient}, "g");
      });
      return found;
    } catch (const DomainError&) {
      step.tell(3, [](Phase& phase) { phase.say(R"(f\text{ has no subgradient at }p\text{, so }λ\text{ shrinks})"); });
      return {};
    }
  }

  /// A full bundle loses its oldest cut that is neither active nor the iterate's own.
  void add(const Sample& sample, const std::vector<int>& active) {
    int oldest = 1;
    while (std::ranges::count(active, oldest) > 0) ++oldest;
    if (std::ssize(bundle_) >= capacity_) bundle_.erase(bundle_.begin() + oldest);
    bundle_.push_back(sample);
  }

  void serious(Step& step, const Vec& p, double predicted, double share) {
    step.tell(5, [&](Phase& phase) {
      phase.say("f(p) = # ≤ #,\\quad x ← #", bundle_.back().found.value, step.value - enough * predicted, p);
      phase.arrow(Role::Run, step.x, p);
    });
    step.moveTo(p, lambda_);
    std::swap(bundle_.front(), bundle_.back());
    // The minimizer of the parabola through f(x) and f(p) that has the predicted slope. If the cuts alone
    // held the step back, a larger λ would change nothing, and would grow without end.
    const bool heldByQuadratic = ((p - step.x) / lambda_).dot(p - step.x) > predicted / 4;
    if (share > 0.5 && heldByQuadratic) lambda_ *= 0.5 / std::max(1 - share, 0.1);
  }

  void finish(Step& step, const CutMinimum& minimum, bool atEdge) const {
    if (atEdge && minimum.move.norm() / lambda_ > 1e-3 * steepness())
      return step.stop(Status::LeftDomain, "The model leads out of the set on which f has subgradients.");
    step.stop(Status::Stationary,
              fmt::format("The model predicts a decrease of only {:.2g}, and its cuts combine to a slope of {:.2g}.",
                          std::abs(minimum.level), minimum.move.norm() / lambda_));
  }

  void tellModel(Step& step, std::vector<Cut> cuts, const CutMinimum& minimum) const {
    const Vec p = step.x + minimum.move;
    std::shared_ptr<const Objective> model;
    step.tell(0, [&](Phase& phase) {
      std::vector<Vec> points;
      std::vector<Vec> slopes;
      for (const Sample& sample : bundle_) {
        points.push_back(sample.point);
        slopes.push_back(sample.found.gradient);
      }
      for (Cut& cut : cuts) cut.value += step.value;
      model = cuttingPlanes(cuts, step.x, step.dimension).function;
      phase.say(cuts.size() == 1 ? R"(#\text{ cut})" : R"(#\text{ cuts})", static_cast<int>(cuts.size()));
      phase.graph(Role::Model, model, modelRegion(box_, step.x, p, step.dimension));
      phase.dots(Role::Memory, points);
      phase.gradients(Role::Memory, slopes);
    });
    step.tell(1, [&](Phase& phase) {
      std::vector<Vec> slopes;
      slopes.reserve(minimum.active.size());
      for (const int index : minimum.active) slopes.push_back(cuts[index].slope);
      phase.say("λ = #,\\quad p = #", lambda_, p);
      phase.dots(Role::Model, {p}, "p").function = model;
      phase.hull(Role::Model, slopes);
      phase.vector(Role::MinNorm, -minimum.move / lambda_, "(x − p)/λ");
    });
    step.tell(
        2, [&](Phase& phase) { phase.say("v = # − # = #", step.value, step.value + minimum.level, -minimum.level); });
  }

  std::shared_ptr<const Objective> function_;
  Box box_;
  Scales scales_;
  double lambda_;
  double tolerance_;
  int capacity_;
  bool convex_;
  std::vector<Sample> bundle_;  ///< The iterate's own comes first.
  int nullSteps_ = 0;
};

SettingValues suggest(const RunRequest& request) { return {{"step", defaultText(scalesOf(request).time() / 2)}}; }

}  // namespace

Method bundleMethod() {
  return {.name = "bundle",
          .title = "Proximal bundle method",
          .summary = "Collects cutting planes until their model predicts a step that f confirms.",
          .settings =
              {{"step", automatic, "The first proximal parameter λ. The method adapts it."},
               {"cuts", "12", "How many cutting planes are kept: at least 3 more than there are variables.", {}, true},
               {"tolerance",
                "1e-14",
                "It stops at a predicted decrease of this share of f's change across the box.",
                {},
                true}},
          .stepper = Bundle::make,
          .family = classicalFamily,
          .suggest = suggest};
}

}  // namespace crease
