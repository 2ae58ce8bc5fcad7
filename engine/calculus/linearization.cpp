#include "engine/calculus/linearization.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace crease {

template <>
struct Constant<Series> {
  static Series from(Rounded constant) { return {{constant}, Series::everyOrder}; }
};

namespace {

using Directions = boost::container::small_vector<Ray, 6>;

Directions withAxes(std::span<const Ray> directions) {
  Directions all(directions.begin(), directions.end());
  for (int axis = 0; axis < maxDimension; ++axis) all.push_back(rayOf({Vec::Unit(axis)}));
  return all;
}

Branch branchOf(double side) { return side > 0 ? positiveBranch : side == 0 ? freeBranch : negativeBranch; }

/// The derivative of a p-norm by one of its terms, from that term over the norm.
Rounded coneSlope(Rounded share, double p) {
  return p == 2 ? share : Rounded(share.sign()) * power(Rounded(std::abs(share.value), share.error), p - 1);
}

void accumulate(Form& sum, Rounded weight, const Form& part) {
  const bool plain = weight.value == 1 && weight.error == 0;
  const auto add = [&](Rounded& to, Rounded from) { to = to + (plain ? from : chain(weight, from)); };
  for (int axis = 0; axis < maxDimension; ++axis) add(sum.gradient[axis], part.gradient[axis]);
  add(sum.offset, part.offset);
}

}  // namespace

Linearization::Linearization(const Tape& tape, const std::vector<Rounded>& values, Approach approach)
    : tape_(tape), approach_(std::move(approach)), slots_(tape.size() + 1), forms_(tape.size()) {
  // A root halves the order to which a series is known.
  const std::vector<Series> series =
      approach_.level() > 1 ? seriesAlong({}, 2 * approach_.level()) : std::vector<Series>();
  terms_.reserve(2 * forms_.size());
  for (int slot = 0; slot < tape.size(); ++slot) {
    describe(slot, values, series);
    slots_[slot + 1].firstTerm = static_cast<int>(terms_.size());
    Slot& own = slots_[slot];
    own.moves =
        own.tied || std::ranges::any_of(termsOf(slot), [this](const Term& term) { return slots_[term.slot].moves; });
    if (!series.empty() && !own.tied) {
      own.source = series[slot][approach_.level()];
      for (const Term& term : termsOf(slot))
        own.source = own.source - chain(term.weight, series[term.slot][approach_.level()]);
    }
    if (!own.moves) combine(slot);
  }
  findSteps();
  for (const int slot : steps_) reliable_ = reliable_ && (series.empty() || series[slot].order >= approach_.level());
}

std::vector<Series> Linearization::seriesAlong(const Ray& last, int order) const {
  std::array<Series, maxDimension> inputs;
  for (int axis = 0; axis < maxDimension; ++axis) {
    inputs[axis].order = order;
    for (const Ray& term : approach_.terms) inputs[axis].terms.push_back(term[axis]);
    inputs[axis].terms.push_back(last[axis]);
  }
  std::vector<Series> series;
  evaluate(tape_, inputs, {}, series);
  return series;
}

void Linearization::describe(int slot, const std::vector<Rounded>& values, const std::vector<Series>& series) {
  const Node& node = tape_[slot];
  if (node.a < 0) return;
  Slot& own = slots_[slot];
  // The first order at which a slot is not zero, and its coefficient there. At this level and beyond, it is tied.
  const auto orderOf = [&](int at) {
    return series.empty() ? (values[at].value == 0 ? 1 : 0) : series[at].valuation();
  };
  const auto coefficient = [&](int at, int order) { return series.empty() ? values[at] : series[at][order]; };
  const auto add = [this](int operand, Rounded weight) {
    if (weight.value != 0) terms_.push_back({operand, weight});
  };

  if (isSwitch(node.op)) {
    const int order = orderOf(node.test);
    own.tied = order >= approach_.level();
    if (own.tied) return;
    own.branch = branchOf(coefficient(node.test, order).value);
    add(own.branch == positiveBranch ? node.a : node.b, Rounded(1));
  } else if (node.op == Op::Norm) {
    const int order = orderOf(slot);
    own.tied = order >= approach_.level();
    if (own.tied) return;
    for (const Seam& seam : tape_.seamsOf(slot))
      add(seam.function, coneSlope(coefficient(seam.function, order) / coefficient(slot, order), node.constant.value));
  } else if (node.op == Op::Add || node.op == Op::Subtract) {
    add(node.a, Rounded(1));
    add(node.b, Rounded(node.op == Op::Add ? 1 : -1));
  } else {
    using Partials = Dual<Rounded>;
    const Partials partials = compute(node.op, Partials::variable(values[node.a], 0),
                                      Partials::variable(values[node.b], 1), node.constant.value);
    add(node.a, partials.slope[0]);
    if (tape_[node.b].op != Op::Constant) add(node.b, partials.slope[1]);
  }
}

void Linearization::findSteps() {
  if (!slots_[tape_.size() - 1].moves) return;
  std::vector<bool> matters(tape_.size());
  matters.back() = true;
  for (int slot = tape_.size() - 1; slot >= 0; --slot) {
    if (!matters[slot] || !slots_[slot].moves) continue;
    steps_.push_back(slot);
    for (const Term& term : termsOf(slot)) matters[term.slot] = true;
    if (!tied(slot)) continue;
    for (const Seam& seam : tape_.seamsOf(slot)) matters[seam.function] = true;
    if (isSwitch(tape_[slot].op)) matters[tape_[slot].a] = matters[tape_[slot].b] = true;
  }
  std::ranges::reverse(steps_);
}

int Linearization::regularity() const {
  struct Shape {
    bool convex = true;
    bool concave = true;
  };
  std::vector<Shape> shapes(tape_.size());
  for (const int slot : steps_) {
    const Node& node = tape_[slot];
    Shape& own = shapes[slot];
    for (const Term& term : termsOf(slot)) {
      const Shape& part = shapes[term.slot];
      own.convex = own.convex && (term.weight.value > 0 ? part.convex : part.concave);
      own.concave = own.concave && (term.weight.value > 0 ? part.concave : part.convex);
    }
    if (!tied(slot)) continue;
    own.concave = node.op == Op::Min && shapes[node.a].concave && shapes[node.b].concave;
    own.convex = node.op == Op::Norm
                     ? std::ranges::none_of(tape_.seamsOf(slot),
                                            [this](const Seam& seam) { return slots_[seam.function].moves; })
                     : (node.op == Op::Max || node.op == Op::Abs) && shapes[node.a].convex && shapes[node.b].convex;
  }
  return shapes.back().convex ? 1 : shapes.back().concave ? -1 : 0;
}

Ray Linearization::normal(int slot) const {
  Ray result = forms_[slot].gradient;
  if (approach_.axis >= 0) result[approach_.axis] = forms_[slot].offset;
  return result;
}

std::span<const Linearization::Term> Linearization::termsOf(int slot) const {
  return {terms_.begin() + slots_[slot].firstTerm, terms_.begin() + slots_[slot + 1].firstTerm};
}

void Linearization::combine(int slot) {
  // A plain sum at the first level is most of the work on a long table.
  if (const Node& node = tape_[slot]; node.op == Op::Add && approach_.axis < 0) {
    const Ray& a = forms_[node.a].gradient;
    const Ray& b = forms_[node.b].gradient;
    forms_[slot].gradient = {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
    return;
  }
  Form sum{{}, slots_[slot].source};
  if (tape_[slot].op == Op::Input) sum.gradient[tape_[slot].index] = Rounded(1);
  for (const Term& term : termsOf(slot)) accumulate(sum, term.weight, forms_[term.slot]);
  forms_[slot] = sum;
}

size_t Linearization::follow(int slot, std::span<const Ray> directions) {
  if (!tied(slot)) {
    combine(slot);
    return 0;
  }
  if (tape_[slot].op == Op::Norm) return followCone(slot, directions);
  const Ray test = normal(tape_[slot].test);
  size_t deciding = 0;
  Branch branch = freeBranch;
  while (deciding < directions.size() && (branch = branchOf(dot(test, directions[deciding]).value)) == freeBranch)
    ++deciding;
  if (branch == freeBranch) branch = flatSide(slot, directions);
  slots_[slot].branch = branch;
  take(slot, branch);
  return deciding;
}

/// A test with no slope. The two sides of abs, max and min then have the same gradient, but those of `if` need not.
Branch Linearization::flatSide(int slot, std::span<const Ray> directions) const {
  if (tape_[slot].op != Op::If) return negativeBranch;
  Vec blend = Vec::Zero();
  for (auto direction = directions.rbegin(); direction != directions.rend(); ++direction) {
    const Vec own = valuesOf(*direction);
    blend = 1e-3 * blend + (own.isZero(0) ? own : own.stableNormalized());
  }
  if (approach_.axis >= 0)
    blend = (blend / std::max(blend[approach_.axis], 1e-9)).cwiseProduct(Vec::Ones() - Vec::Unit(approach_.axis));
  return lead(seriesAlong(rayOf({blend}), 12 + approach_.level())[tape_[slot].test]) > 0 ? positiveBranch
                                                                                         : negativeBranch;
}

size_t Linearization::followCone(int slot, std::span<const Ray> directions) {
  const std::span<const Seam> seams = tape_.seamsOf(slot);
  const double p = tape_[slot].constant.value;
  forms_[slot] = {};
  for (size_t deciding = 0; deciding < directions.size(); ++deciding) {
    const auto rate = [&](const Seam& seam) { return dot(normal(seam.function), directions[deciding]); };
    double size = 0;
    for (const Seam& seam : seams) size = std::max(size, std::abs(rate(seam).value));
    if (size == 0) continue;
    Rounded sum;
    for (const Seam& seam : seams) {
      const Rounded part(rate(seam).value / size);
      sum = sum + part * coneSlope(part, p);
    }
    const Rounded length = Rounded(size) * compute(Op::Norm, sum, sum, p);
    for (const Seam& seam : seams)
      accumulate(forms_[slot], coneSlope(Rounded(rate(seam).value) / length, p), forms_[seam.function]);
    return deciding;
  }
  return directions.size();
}

void Linearization::follow(std::span<const Ray> directions) {
  const Directions all = withAxes(directions);
  for (const int slot : steps_) follow(slot, {all.data(), all.size()});
}

bool Linearization::forEachBranching(int most, const std::function<void()>& visit) {
  const auto switches = std::ranges::count_if(steps_, [this](int slot) { return tied(slot); });
  const auto isCone = [this](int slot) { return tied(slot) && tape_[slot].op == Op::Norm; };
  if (switches > most || std::ranges::any_of(steps_, isCone)) return false;
  for (unsigned choice = 0; choice < 1U << switches; ++choice) {
    unsigned bits = choice;
    for (const int slot : steps_) {
      if (tied(slot)) {
        take(slot, (std::exchange(bits, bits >> 1U) & 1U) != 0 ? positiveBranch : negativeBranch);
      } else {
        combine(slot);
      }
    }
    visit();
  }
  return true;
}

Piece Linearization::toward(std::span<const Ray> directions) {
  const Directions all = withAxes(directions);
  Piece piece{.branches = Branches(tape_.seams().size(), freeBranch)};
  std::vector<int> minor;
  for (int slot = 0; slot < tape_.size(); ++slot) {
    const Node& node = tape_[slot];
    const size_t deciding = slots_[slot].moves ? follow(slot, {all.data(), all.size()}) : 0;
    if (isSwitch(node.op)) piece.branches[node.index] = slots_[slot].branch;
    if (deciding == 0 || deciding == all.size()) continue;
    for (int seam = node.index; seam < node.index + std::ssize(tape_.seamsOf(slot)); ++seam) {
      if (node.op == Op::Norm) piece.branches[seam] = tipBranch;
      (std::ranges::binary_search(steps_, slot) ? piece.along : minor).push_back(seam);
    }
  }
  piece.along.insert(piece.along.end(), minor.begin(), minor.end());
  piece.gradient = valuesOf(gradient());
  for (const Rounded& part : gradient()) piece.error = std::max(piece.error, part.error);
  return piece;
}

}  // namespace crease
