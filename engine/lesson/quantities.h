#pragma once

#include <deque>
#include <string>

#include "engine/lesson/inspection.h"

namespace crease {

/// The numbers of a scene by name, each found when it is first asked for: `value`, `clarke.min_norm.norm`,
/// `run.1.end.x`. A name is a path into the facts that `inspect` gives, or into those of the probe and the runs.
class Quantities {
 public:
  /// Both must outlive it. `position` is on the timeline.
  Quantities(const Scene& scene, const LayerQuery& query, double position);

  /// Throws InputError, with the names that there are, if there is no such thing.
  Fact find(const std::string& path);

  /// A formula of quantities, such as `value - moreau.value`.
  double number(const std::string& formula);
  /// A formula's value to three digits, or a point or a word.
  std::string text(const std::string& formula);
  /// Comparisons joined by `and`, `or` and `not`. `=` allows for rounding, and `~` for three digits.
  bool holds(const std::string& condition);

 private:
  const Fact& root(const std::string& name);
  bool compares(const std::string& comparison);

  const LayerQuery& query_;
  std::deque<Fact> known_;
  std::vector<Inquiry> open_;
  std::string refusal_;
};

}  // namespace crease
