#include "engine/calculus/cells.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>

#include "engine/formula/weighted_sum.h"

namespace crease {
namespace {

constexpr int mostCells = 1 << 18;

/// Scaled by a power of two, which changes no digits.
Ray atUnitSize(Ray ray) {
  const double size = largest(valuesOf(ray));
  if (!std::isnormal(size)) return ray;
  const double factor = std::ldexp(1.0, -std::ilogb(size));
  for (Rounded& part : ray) part = Rounded(part.value * factor, part.error * factor);
  return ray;
}

/// Where the plane `cut` meets the wall that leads from `from` to `to`. It comes from the two planes, not from the two
/// rays, so that errors do not build up as a cell is cut again and again.
Ray crossing(const Corner& from, const Corner& to, const Ray& cut) {
  const Ray& wall = from.wall;
  Ray ray{wall[1] * cut[2] - wall[2] * cut[1], wall[2] * cut[0] - wall[0] * cut[2],
          wall[0] * cut[1] - wall[1] * cut[0]};
  const Vec between = valuesOf(from.ray) + valuesOf(to.ray);
  if (valuesOf(ray).isZero(0)) return rayOf({between, 1e-15});
  if (valuesOf(ray).dot(between) < 0) ray = {-ray[0], -ray[1], -ray[2]};
  return atUnitSize(ray);
}

using Signs = boost::container::small_vector<int, 8>;

Corners sideOf(const Corners& corners, const Signs& signs, const Ray& cut, int side) {
  Corners kept;
  for (size_t at = 0; at < corners.size(); ++at) {
    const size_t next = (at + 1) % corners.size();
    const int here = signs[at] * side;
    const int there = signs[next] * side;
    if (here >= 0) kept.push_back(corners[at]);
    if (here * there < 0) {
      kept.push_back(
          {crossing(corners[at], corners[next], cut), corners[at].wall, corners[at].wallTies, corners[at].wallTies});
    }
    if (here >= 0 && there < 0) {
      kept.back().wall = cut;
      kept.back().wallTies = 0;
    }
  }
  return kept;
}

Ray total(std::vector<Ray>& parts) {
  return sumInPairs(parts, [](const Ray& a, const Ray& b) { return Ray{a[0] + b[0], a[1] + b[1], a[2] + b[2]}; });
}

Ray scaled(Rounded weight, const Ray& ray) {
  if (weight.value == 1 && weight.error == 0) return ray;
  return {chain(weight, ray[0]), chain(weight, ray[1]), chain(weight, ray[2])};
}

/// What is left to do on a cell, and what is known of the result there.
struct Task {
  std::vector<int> steps;
  Ray gradient;  ///< Of the terms that are done.
  bool curved = false;
};

class Cutter {
 public:
  explicit Cutter(Linearization& linearization)
      : linearization_(linearization),
        curved_(linearization.tape().size()),
        waits_(curved_.size()),
        weights_(curved_.size()) {}

  void addOrthants(int dimension) {
    const auto task = std::make_shared<const Task>(takeApart());
    for (int orthant = (1 << dimension) - 1; orthant >= 0; --orthant) {
      const int homogeneous = linearization_.approach().axis;
      if (homogeneous >= 0 && (orthant >> homogeneous & 1) != 0) continue;
      Corners corners;
      for (int axis = 0; axis < maxDimension; ++axis) {
        corners.push_back(
            {rayOf({((orthant >> axis & 1) != 0 ? -1 : 1) * Vec::Unit(axis)}), rayOf({Vec::Unit((axis + 2) % 3)})});
      }
      open_.emplace_back(task, std::move(corners));
    }
  }

  /// Depth first: a step that is done on a cell serves all of its parts, so each part looks at ever fewer.
  bool run(Budget& budget, const CellVisitor& visit) {
    for (int cells = 0; !open_.empty();) {
      const std::shared_ptr<const Task> task = std::move(open_.back().first);
      cell_ = std::move(open_.back().second);
      open_.pop_back();
      if (!budget.spend(static_cast<double>(task->steps.size()) + 15) || cells == mostCells) return false;
      Task left = work(*task);
      if (left.steps.empty()) {
        visit(cell_, left.gradient, left.curved);
        ++cells;
      } else {
        // The middle plane parts the rest evenly even if they come in order, as the rows of a sorted table do.
        cut(crossing_[(crossing_.size() - 1) / 2], std::move(left));
      }
    }
    return true;
  }

 private:
  template <class Test>
  [[nodiscard]] bool anyOperand(int slot, const Test& test) const {
    if (!linearization_.tied(slot))
      return std::ranges::any_of(linearization_.termsOf(slot), test, &Linearization::Term::slot);
    const Node& node = linearization_.tape()[slot];
    if (isSwitch(node.op)) return test(node.test) || test(node.a) || test(node.b);
    return std::ranges::any_of(linearization_.tape().seamsOf(slot), test, &Seam::function);
  }

  /// Sees the result as a weighted sum. The steps that only add it up are left out, as every cell would repeat them.
  Task takeApart() {
    Task task;
    std::vector<bool> inner(weights_.size());
    weights_.back() = Rounded(1);
    for (const int slot : linearization_.steps() | std::views::reverse) {
      if (inner[slot] || linearization_.tied(slot)) {
        task.steps.push_back(slot);
        (void)anyOperand(slot, [&](int operand) { return inner[operand] = true, false; });
        continue;
      }
      const Rounded weight = std::exchange(weights_[slot], {}).value_or(Rounded());
      for (const Linearization::Term& term : linearization_.termsOf(slot))
        weights_[term.slot] = weights_[term.slot].value_or(Rounded()) + weight * term.weight;
    }
    std::ranges::reverse(task.steps);
    parts_.assign(1, Ray());
    for (const int slot : task.steps) waits_[slot] = 1;
    for (int slot = 0; slot < std::ssize(weights_); ++slot) {
      if (waits_[slot] == 0) addTerm(slot, task);
    }
    task.gradient = total(parts_);
    return task;
  }

  void addTerm(int slot, Task& task) {
    const std::optional<Rounded>& weight = weights_[slot];
    if (!weight) return;
    task.curved = task.curved || curved_[slot] != 0;
    parts_.push_back(scaled(*weight, linearization_.gradientAt(slot)));
  }

  /// Does all that needs no cut of the current cell.
  Task work(const Task& task) {
    Task left{.curved = task.curved};
    crossing_.clear();
    parts_.assign(1, task.gradient);
    for (const int slot : task.steps) {
      waits_[slot] =
          static_cast<char>(anyOperand(slot, [this](int operand) { return waits_[operand] != 0; }) || !advance(slot));
      if (waits_[slot] != 0) {
        left.steps.push_back(slot);
      } else {
        addTerm(slot, left);
      }
    }
    left.gradient = total(parts_);
    return left;
  }

  /// Does one step on the current cell, or returns false if a plane must cut the cell first.
  bool advance(int slot) {
    if (!linearization_.tied(slot)) {
      curved_[slot] =
          std::ranges::any_of(linearization_.termsOf(slot), [this](const auto& term) { return curved_[term.slot]; });
      if (curved_[slot] == 0) linearization_.combine(slot);
      return true;
    }
    return linearization_.tape()[slot].op == Op::Norm ? advanceCone(slot) : advanceSwitch(slot);
  }

  bool advanceSwitch(int slot) {
    const Node& node = linearization_.tape()[slot];
    curved_[slot] = curved_[node.test];
    if (curved_[slot] != 0) return true;
    const Ray test = linearization_.normal(node.test);
    if (crosses(test)) return false;
    const int side = countTies();
    if (side != 0) {
      linearization_.take(slot, side > 0 ? positiveBranch : negativeBranch);
      curved_[slot] = curved_[side > 0 ? node.a : node.b];
      return true;
    }
    // The test is flat. Since f is continuous, the branch can change only where the two sides agree.
    curved_[slot] = static_cast<char>(curved_[node.a] != 0 || curved_[node.b] != 0);
    if (curved_[slot] != 0) return true;
    const Ray a = linearization_.normal(node.a);
    const Ray b = linearization_.normal(node.b);
    if (crosses({a[0] - b[0], a[1] - b[1], a[2] - b[2]})) return false;
    followMiddle(slot);
    return true;
  }

  /// Cutting along a cone's terms puts its axis on the cells' edges. It is linear on a cell where they are
  /// proportional.
  bool advanceCone(int slot) {
    const std::span<const Seam> seams = linearization_.tape().seamsOf(slot);
    curved_[slot] = std::ranges::any_of(seams, [this](const Seam& seam) { return curved_[seam.function]; });
    if (curved_[slot] != 0) return true;
    if (std::ranges::any_of(seams, [this](const Seam& seam) { return crosses(linearization_.normal(seam.function)); }))
      return false;
    std::optional<Ray> first;
    for (const Seam& seam : seams) {
      const Ray term = linearization_.normal(seam.function);
      findSigns(term);
      if (countTies() == 0) continue;
      if (!first) first = term;
      for (int i = 0; i < maxDimension; ++i) {
        if (((*first)[i] * term[(i + 1) % 3] - (*first)[(i + 1) % 3] * term[i]).value != 0) curved_[slot] = 1;
      }
    }
    followMiddle(slot);
    return true;
  }

  /// Not quite the middle, which tends to lie on some line of symmetry.
  void followMiddle(int slot) {
    Vec middle = Vec::Zero();
    double weight = 1;
    for (const Corner& corner : cell_) middle += (weight *= 1.137) * valuesOf(corner.ray).normalized();
    linearization_.follow(slot, std::array<Ray, 1>{rayOf({middle})});
  }

  /// Finds the plane's sign at each corner, and says whether both occur.
  bool findSigns(const Ray& plane) {
    signs_.clear();
    bool positive = false;
    bool negative = false;
    for (const Corner& corner : cell_) {
      signs_.push_back(dot(plane, corner.ray).sign());
      positive = positive || signs_.back() > 0;
      negative = negative || signs_.back() < 0;
    }
    side_ = positive ? 1 : negative ? -1 : 0;
    return positive && negative;
  }

  bool crosses(const Ray& plane) {
    if (!findSigns(plane)) return false;
    crossing_.push_back(plane);
    return true;
  }

  void cut(const Ray& plane, Task task) {
    findSigns(plane);
    const auto shared = std::make_shared<const Task>(std::move(task));
    for (const int side : {-1, 1}) open_.emplace_back(shared, sideOf(cell_, signs_, atUnitSize(plane), side));
  }

  /// Notes where the last plane touches the cell, and returns the cell's side of it.
  int countTies() {
    for (size_t at = 0; at < cell_.size() && side_ != 0; ++at) {
      if (signs_[at] != 0) continue;
      ++cell_[at].ties;
      if (signs_[(at + 1) % cell_.size()] == 0) ++cell_[at].wallTies;
    }
    return side_;
  }

  Linearization& linearization_;
  std::vector<char> curved_;
  std::vector<char> waits_;                      ///< The slot has no one form on all of the current cell.
  std::vector<std::optional<Rounded>> weights_;  ///< Of the slots that are terms of the result.
  std::vector<std::pair<std::shared_ptr<const Task>, Corners>> open_;
  std::vector<Ray> crossing_;  ///< The planes that pass through the current cell.
  std::vector<Ray> parts_;
  Corners cell_;
  Signs signs_;
  int side_ = 0;
};

}  // namespace

bool visitCells(Linearization& linearization, int dimension, Budget& budget, const CellVisitor& visit) {
  Cutter cutter(linearization);
  cutter.addOrthants(dimension);
  return cutter.run(budget, visit);
}

bool isOpen(const Corners& corners) {
  return std::ranges::all_of(corners, [&](const Corner& side) {
    return std::ranges::any_of(corners, [&](const Corner& corner) {
      const Rounded height = dot(side.wall, corner.ray);
      return std::abs(height.value) > 64 * height.error;
    });
  });
}

std::vector<Vec> raysOf(const Corners& corners, int dimension) {
  std::vector<Vec> rays;
  for (const Corner& corner : corners) {
    const Vec ray = valuesOf(corner.ray);
    if (!ray.head(dimension).isZero(0)) rays.push_back(ray.normalized());
  }
  return rays;
}

}  // namespace crease
