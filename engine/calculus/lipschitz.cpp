#include "engine/calculus/lipschitz.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

bool isRoot(Op op) { return op == Op::Sqrt || op == Op::Power || op == Op::Raise; }

class Inspection {
 public:
  Inspection(const Objective& objective, const Tape& tape, const Site& site, const std::vector<Rounded>& values)
      : objective_(objective), tape_(tape), site_(site), values_(values) {}

  void run() const {
    const std::vector<bool> live = liveSlots(tape_, [this](int slot) { return sideOf(slot); });
    for (int slot = 0; slot < tape_.size(); ++slot) {
      const Node& node = tape_[slot];
      if (!live[slot] || node.a < 0) continue;
      if (std::isnan(values_[slot].value)) refuseUndefined(slot);
      if (isRoot(node.op) && values_[node.a].value == 0) checkRoot(slot);
      if (node.op == Op::If && sideOf(slot) == freeBranch) checkContinuity(slot);
    }
    if (std::isinf(values_.back().value))
      throw Overflow(fmt::format("f overflows at {}: it is too large to compute with.", where()));
  }

 private:
  [[nodiscard]] Branch sideOf(int slot) const { return static_cast<Branch>(values_[tape_[slot].test].sign()); }
  [[nodiscard]] std::string where() const { return pointText(coordinatesOf(site_.point, objective_.dimension()), 10); }

  [[noreturn]] void refuseUndefined(int slot) const {
    const Node& node = tape_[slot];
    const double a = values_[node.a].value;
    if (std::isinf(a) || std::isinf(values_[node.b].value)) {
      throw Overflow(fmt::format("f overflows at {}: a part of it is too large to compute with.", where()),
                     tape_.placeOf(slot));
    }
    std::string cause =
        a == 0 ? "a negative power of 0 is a division by zero" : "a power of a negative number needs a whole exponent";
    if (node.op == Op::Divide) cause = "a division (/) by zero";
    if (node.op == Op::Tan) cause = "tan has a pole there";
    if (node.op == Op::Sqrt) cause = fmt::format("sqrt of {}, which is negative", roundedText(a, 6));
    if (node.op == Op::Log || node.op == Op::Log10) {
      cause =
          fmt::format("{} of {}, which is not positive", node.op == Op::Log ? "log (ln)" : "log10", roundedText(a, 6));
    }
    throw DomainError(fmt::format("f is undefined at {}: {}.", where(), cause), tape_.placeOf(slot));
  }

  /// Points around the site, at two distances.
  [[nodiscard]] std::vector<std::vector<Vec>> surroundings() const {
    std::vector<std::vector<Vec>> shells;
    const int count = static_cast<int>(std::pow(3, objective_.dimension()));
    for (const double distance : {1e-4, 1e-7}) {
      shells.emplace_back();
      for (int index = 1; index < count; ++index) {
        const auto offset = [&](int place) { return (index / place + 1) % 3 - 1.0; };
        const Vec step(offset(1), 0.83 * offset(3), 0.67 * offset(9));
        shells.back().emplace_back(site_.point + distance * step * (site_.point.isZero(0) ? 1 : largest(site_.point)));
      }
    }
    return shells;
  }

  /// Whether something shows at every distance, as what holds arbitrarily near the site does.
  template <class Test>
  [[nodiscard]] bool seenNearby(const Test& test) const {
    return std::ranges::all_of(surroundings(),
                               [&](const std::vector<Vec>& shell) { return std::ranges::any_of(shell, test); });
  }

  /// Whether the slot varies near the site, and the result with it.
  [[nodiscard]] bool carriesChange(int root) const {
    std::vector<bool> varies(tape_.size());
    std::vector<bool> carries(tape_.size());
    for (int slot = 0; slot < tape_.size(); ++slot) {
      const Node& node = tape_[slot];
      varies[slot] = node.op == Op::Input;
      if (node.a < 0) continue;
      const auto nothing = [&](int operand) { return !varies[operand] && values_[operand].value == 0; };
      if (node.op == Op::Multiply && (nothing(node.a) || nothing(node.b))) continue;
      const Branch side = isSwitch(node.op) ? sideOf(slot) : freeBranch;
      const auto inherits = [&](const std::vector<bool>& flags) {
        return (side != negativeBranch && flags[node.a]) || (side != positiveBranch && flags[node.b]);
      };
      varies[slot] = inherits(varies);
      carries[slot] = slot == root ? varies[slot] : inherits(carries);
    }
    return carries.back();
  }

  void checkRoot(int slot) const {
    const Node& node = tape_[slot];
    const double exponent = node.op == Op::Sqrt    ? 0.5
                            : node.op == Op::Power ? node.constant.value
                                                   : values_[node.b].value;
    const bool constant = node.op == Op::Raise && tape_[node.b].op == Op::Constant;
    if (constant || !carriesChange(slot)) return;
    const std::string name = node.op == Op::Sqrt ? "sqrt" : fmt::format("the power ^{}", roundedText(exponent, 6));
    if (exponent < 1 || node.op == Op::Raise) {
      throw DomainError(
          fmt::format("f is not Lipschitz at {}, as it is written: {} has an infinite slope at 0.", where(), name),
          tape_.placeOf(slot));
    }
    if (seenNearby([this](const Vec& point) { return std::isnan(objective_.value(point)); })) {
      throw DomainError(
          fmt::format("f is undefined on one side of {}, so not Lipschitz there: {} needs a base that is not negative.",
                      where(), name),
          tape_.placeOf(slot));
    }
  }

  /// The two sides must give the same f at the site and all along the seam near it.
  void checkContinuity(int slot) const {
    const Node& node = tape_[slot];
    std::vector<Rounded> there;
    // Ifs on one seam may jump together and leave f continuous, so all with this test are turned at once.
    const auto jumpsAt = [&](const Site& site) {
      std::array<Rounded, 2> sides;
      for (const int side : {0, 1}) {
        Branches branches(tape_.seams().size(), freeBranch);
        for (size_t seam = 0; seam < branches.size(); ++seam) {
          if (tape_.seams()[seam].function == node.test) branches[seam] = side == 0 ? positiveBranch : negativeBranch;
        }
        objective_.evaluate(site, branches, there);
        sides[side] = there.back();
      }
      return std::abs((sides[0] - sides[1]).value) > 0;
    };
    const auto jumpsNear = [&](const Vec& point) {
      const std::optional<Site> onSeam = project(objective_, point, std::array{node.test});
      return onSeam && largest(onSeam->point - point) <= 2 * largest(site_.point - point) &&
             jumpsAt({onSeam->point, 4 * onSeam->radius});
    };
    if (jumpsAt(site_) || seenNearby(jumpsNear)) {
      throw DomainError(
          fmt::format("f jumps at or next to {}, so it is not Lipschitz there: the two sides of this 'if' disagree.",
                      where()),
          tape_.placeOf(slot));
    }
  }

  const Objective& objective_;
  const Tape& tape_;
  const Site& site_;
  const std::vector<Rounded>& values_;
};

}  // namespace

void requireLipschitz(const Objective& objective, const Tape& tape, const Site& site,
                      const std::vector<Rounded>& values) {
  Inspection(objective, tape, site, values).run();
}

std::vector<int> delicateSlots(const Tape& tape) {
  std::vector<int> slots;
  for (int slot = 0; slot < tape.size(); ++slot) {
    const Node& node = tape[slot];
    if (isSwitch(node.op)) slots.push_back(node.test);
    if (isRoot(node.op) || node.op == Op::Norm) slots.push_back(node.a);
  }
  return slots;
}

}  // namespace crease
