#pragma once

#include "engine/calculus/models/subproblem.h"
#include "engine/dynamics/batches.h"
#include "engine/dynamics/schedule.h"

// The model-based scheme of Davis and Drusvyatskiy: p minimizes f_x(u) + r(u) + |u − x|² / (2λ) over X, and
// x ← x + γ (p − x). Its methods differ only in the model f_x, which with a batch is one of the sampled terms.
namespace crease {

constexpr const char* modelFamily = "Minimizing a model";
constexpr const char* classicalFamily = "Classical solvers";

/// One step of the scheme as a map of the space.
struct ModelUpdate {
  ModelKind kind;
  double lambda = 0;
  double damping = 1;
  double optimum = 0;
};

class ModelBased final : public Stepper {
 public:
  /// `model` is the first line of the pseudo-code. {0} stands for the function that it is a model of.
  ModelBased(const RunRequest& request, ModelKind kind, std::string model);

  /// `step` with that default, `damping`, and those of mini-batches.
  static std::vector<Setting> settings(const std::string& step, std::vector<Setting> own = {});
  /// A step that suits the box, and is short enough for the model's error bound. It decays with a batch.
  static SettingValues suggest(const RunRequest& request, ModelKind kind);

  [[nodiscard]] std::unique_ptr<Stepper> copy() const override { return std::make_unique<ModelBased>(*this); }
  [[nodiscard]] std::vector<std::string> lines() const override;
  void advance(Step& step) override;

  [[nodiscard]] ModelUpdate update(int k) const { return {kind_, lambda_.at(k), damping_.at(k), optimum_}; }

 private:
  void tellModel(Step& step, const Problem& problem, double lambda, const Proximal& prox) const;

  std::shared_ptr<const Problem> problem_;
  Box box_;
  ModelKind kind_;
  std::string model_;
  Schedule lambda_;
  Schedule damping_;
  double optimum_;
  Batches batches_;
  std::string oracle_;  ///< Empty if the model takes the lexicographic subgradient, or none.
};

/// The setting `oracle`, for a method whose model has a tangent.
Setting oracleSetting();

/// The subgradient of a part of the problem that the oracle of that name takes at the iterate.
Subgradient askOracle(Step& step, const std::string& oracle, std::shared_ptr<const Problem> problem,
                      Part Problem::* part);

/// The minimizer that a step takes: of several, the lexicographically largest. It notes a choice or a doubt. If there
/// is none it stops the run.
std::optional<Vec> takeMinimizer(Step& step, const Proximal& prox);

/// Where a model is drawn: around x, far enough to show the point that it leads to, and not beyond the box for that.
Box modelRegion(const Box& box, const Vec& x, const Vec& target, int dimension);

}  // namespace crease
