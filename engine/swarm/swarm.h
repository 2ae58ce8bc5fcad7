#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/dynamics/method.h"

namespace crease {

/// Where one start of a swarm was at each of the moments asked for. After it has stopped, it stays where it was.
struct Sighting {
  int start = 0;
  std::span<const Vec> points;
  Status status = Status::Finished;  ///< `LeftDomain` also for a start that the method refuses.
};

/// One run from many starts at once, on every core. Each start goes as `runMethod` would take it, to rounding.
class Flock {
 public:
  /// The request's own start is not used. Throws InputError if the method cannot run with it.
  /// A quick pass gives its budget as `hurry`. Long runs are then cut short, which uses that budget up.
  Flock(const Method& method, const RunRequest& request, Budget* hurry = nullptr);

  /// The run's last moment: its steps, or the flow's time.
  [[nodiscard]] double length() const { return continuous() ? request_.time : request_.steps; }
  [[nodiscard]] bool continuous() const { return method_.continuous; }
  /// How far from a critical point the method may stop by design: its δ, or 0 if it has none.
  [[nodiscard]] double stoppingRadius() const;
  /// Roughly the operations that a start in that box takes.
  [[nodiscard]] double workPerStart(const Box& box) const;

  /// `moments` are in order. `see` is called once for each start, from any thread. With `ownSeeds`, start i has the
  /// request's seed plus i. The budget only cancels: each start has one of its own.
  void release(std::span<const Vec> starts, std::span<const double> moments, bool ownSeeds, const Budget& budget,
               const std::function<void(const Sighting&)>& see) const;

 private:
  Status follow(const Vec& start, std::uint64_t seed, std::span<const double> moments, std::span<Vec> points,
                Budget& budget) const;
  [[nodiscard]] double allowance() const;

  const Method& method_;
  RunRequest request_;
  std::shared_ptr<const Stepper> stepper_;
  Budget* hurry_;
};

/// The centres of `count` cells along each axis of the box that is not flat, with the first axis varying fastest.
std::vector<Vec> cellCentres(const Box& box, int count);

}  // namespace crease
