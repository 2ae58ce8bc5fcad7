#pragma once

#include <map>
#include <memory>

#include "engine/dynamics/batches.h"

namespace crease {

class Tape;

/// Subgradients that the user has chosen, by step. The setting `picks` spells them `0: 0.5, 1; 7: -1, 0`.
using Picks = std::map<int, Vec>;
Picks parsePicks(std::string_view text, int dimension);
std::string picksText(const Picks& picks, int dimension);

/// The point of a polytope that is nearest to `point`.
Vec nearestInHull(const Vec& point, std::vector<Vec> vertices);

/// Where a method gets its subgradients. Off the kinks every oracle gives the gradient. On one, the setting `oracle`
/// says which element of the set is taken, unless the user has picked one. With a `batch` it is of a random part of f.
class Oracle {
 public:
  /// The method's own settings, followed by `oracle`, `batch`, `draw` and `picks`.
  static std::vector<Setting> settings(std::vector<Setting> own, const std::string& batch = "all");

  /// It differentiates that part of the problem.
  explicit Oracle(const RunRequest& request, Part Problem::* part = &Problem::whole);

  /// Its lines of pseudo-code, followed by the method's own. `where` is the point that it is asked about, in TeX.
  [[nodiscard]] std::vector<std::string> lines(const std::vector<std::string>& own,
                                               const std::string& where = "x") const;
  /// The same without the line that takes g, for a method that has its own words for that.
  [[nodiscard]] std::vector<std::string> afterBatch(std::vector<std::string> own) const;
  [[nodiscard]] int batchLines() const { return sampled() ? 1 : 0; }
  /// The number of the first of the method's own lines.
  [[nodiscard]] int ownLine() const { return batchLines() + 1; }
  [[nodiscard]] bool sampled() const { return batches_.sampled(); }

  /// A step's one question: draws the batch, takes the subgradient, and tells both, from line `first` on.
  Subgradient ask(Step& step, const Vec& point, int first = 0);
  Subgradient ask(Step& step) { return ask(step, step.x); }

  /// The same in parts, for a method that asks several times in a step. Only `picked` heeds the user's pick.
  void draw(Step& step, int line);
  [[nodiscard]] const Objective& function() const { return *(batch_.get()->*part_); }
  [[nodiscard]] Subgradient at(Step& step, const Vec& point) const;
  [[nodiscard]] Subgradient picked(Step& step, const Vec& point) const;
  /// On a kink, draws the set from which a subgradient was taken, and offers the choice.
  void offer(Phase& phase, const Vec& point, const Vec& taken) const;
  /// The same, with the subgradient as an arrow named g.
  void show(Phase& phase, const Vec& point, const Vec& taken) const;

  /// Stops the run, and says so, if this answer at the iterate proves it stationary. A zero from a batch proves
  /// nothing, and one from backpropagation may be no subgradient.
  bool stopsAt(Step& step, const Vec& gradient) const { return gradient.isZero(0) && stopsAtZero(step); }

 private:
  enum class Kind : std::uint8_t { Lexicographic, MinNorm, Random, Autodiff };
  bool stopsAtZero(Step& step) const;
  [[nodiscard]] Subgradient backpropagated(Step& step, const Vec& point) const;

  Kind kind_;
  Part Problem::* part_;
  Batches batches_;
  std::shared_ptr<const Problem> batch_;
  std::shared_ptr<const Picks> picks_;
  std::shared_ptr<const Tape> tape_;  ///< Of the function, for backpropagation without batches.
};

}  // namespace crease
