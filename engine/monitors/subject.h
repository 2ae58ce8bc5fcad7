#pragma once

#include <any>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "engine/dynamics/method.h"

// A monitor watches one run that has been computed. This is what it is given, and how it measures along the run.
namespace crease {
struct LocalGeometry;
}

namespace crease::monitors {

/// A hypothesis fails. The message says which, as a clause: "f is not convex".
class Unmet : public InputError {
 public:
  using InputError::InputError;
};

/// Thrown when a preview cannot afford what it needs.
struct Postponed {};

/// Numbers at some of a run's points, in order. NaN means that there is none.
struct Series {
  std::vector<int> at;
  std::vector<double> values;
};

/// One costly measurement.
struct Trial {
  Budget budget;
  bool doubtful = false;  ///< It is the best that a search found, with no proof.
};

/// What one measurement gives.
using Row = std::array<double, 6>;

struct Samples {
  std::vector<int> at;
  std::vector<Row> rows;  ///< NaN where the measurement was refused.
  bool complete = true;   ///< No point was left out.
  int doubts = 0;
  std::string fault;  ///< The first refusal.

  [[nodiscard]] Series column(int index) const;
  /// What a reader should know of them, or nothing.
  [[nodiscard]] std::string note() const;
};

/// What the scene supplies.
struct Surroundings {
  Box box;
  double delta = 0;
  double lambda = 0;
  bool quick = false;
  std::function<LocalGeometry()> geometry;  ///< The manifold M.
  /// Keeps a result under a name for as long as the problem stays. It may be empty.
  std::function<std::any(const std::string&, const std::function<std::any()>&)> keep;
};

class Subject {
 public:
  /// All must outlive it. Each search gets as much as `allowance`, whose stop token cancels them.
  Subject(const Problem& watched, const Method& by, const RunRequest& asked, const Trajectory& path,
          Surroundings surroundings, const Budget& allowance);

  const Problem& problem;
  const Objective& f;
  const Method& method;
  const RunRequest& request;
  const Trajectory& run;
  const Surroundings around;
  const int last;  ///< The number of the run's last point.

  /// The run follows the Moreau envelope in place of f.
  [[nodiscard]] bool smoothed() const { return smoothed_; }
  [[nodiscard]] double valueAt(int k) const { return smoothed_ ? f.value(run.points[k]) : run.values[k]; }
  /// How far rounding may put off a value of f at a point, or anywhere along the run.
  [[nodiscard]] double roundingAt(const Vec& point) const;
  [[nodiscard]] double rounding() const;
  [[nodiscard]] std::string pointText(const Vec& point) const;

  /// Measures at the points from 0 to `end` − 1, on every core. If that is too much work it takes the early ones and
  /// ever fewer of the rest. `cost` is the work of one measurement, beyond what it charges to its trial.
  Samples sample(int end, double cost, const std::function<Row(int k, Trial&)>& measure);
  /// Takes the steps in order while the work allows. `take` returns the operations that it used.
  void follow(const std::function<double(int k)>& take);

  /// Throws Postponed if this is a preview, and the work is too much for one.
  void afford(double operations);
  /// `find(Budget&)` with a budget of its own. What it returns says whether it is `complete`.
  template <class Find>
  auto search(const Find& find) const {
    Budget own = allowance_;
    auto found = find(own);
    if (around.quick && (own.spent() || !found.complete)) throw Postponed{};
    return found;
  }
  /// What `make` returns for a region, made once.
  template <class Make, class Value = std::invoke_result_t<Make>>
  Value kept(const std::string& name, const Box& region, const Make& make) const {
    if (!around.keep) return make();
    return std::any_cast<Value>(around.keep(keyOf(name, region), [&] { return std::any(make()); }));
  }

  /// This is a preview that left something out.
  bool coarse = false;

 private:
  static std::string keyOf(const std::string& name, const Box& region);
  double measureAll(Samples& samples, const std::function<Row(int, Trial&)>& measure) const;

  const Budget allowance_;
  Budget work_;
  bool smoothed_;
};

/// `value(k)` for k from 0 to `end` − 1.
Series tabulate(int end, const std::function<double(int)>& value);

/// The least value so far.
Series leastSoFar(Series series);

}  // namespace crease::monitors
