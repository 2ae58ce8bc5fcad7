#include "engine/monitors/guarantees.h"

namespace crease::monitors {

// Each is in the file of its family.
std::vector<Guarantee> classicalGuarantees();
std::vector<Guarantee> weaklyConvexGuarantees();
std::vector<Guarantee> goldsteinGuarantees();
std::vector<Guarantee> asymptoticGuarantees();
std::vector<Guarantee> manifoldGuarantees();

std::span<const Guarantee> guarantees() {
  static const std::vector<Guarantee> table = [] {
    std::vector<Guarantee> all;
    for (const auto& family : {classicalGuarantees(), weaklyConvexGuarantees(), goldsteinGuarantees(),
                               asymptoticGuarantees(), manifoldGuarantees()})
      all.insert(all.end(), family.begin(), family.end());
    return all;
  }();
  return table;
}

void requireMinimizing(const Subject& subject) {
  if (subject.smoothed()) throw Unmet("the run follows the envelope, not f");
  if (subject.problem.maxOver >= 0) throw Unmet("it is about minimizing, and this is a min-max problem");
}

Report check(const Guarantee& guarantee, Subject& subject) {
  return complete({.title = guarantee.title, .statement = guarantee.statement, .up = guarantee.up},
                  [&](Report& report) {
                    requireMinimizing(subject);
                    guarantee.fill(subject, report);
                  });
}

}  // namespace crease::monitors
