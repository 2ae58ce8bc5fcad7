#include "engine/geometry/equations.h"

#include <algorithm>
#include <numeric>

#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr int mostRows = 8;
using Weights = Eigen::Matrix<double, mostRows, 1>;

/// A combination of the equations, to first order.
struct Row {
  Weights weights = Weights::Zero();
  Vec gradient;
  double value = 0;
  double error = 0;
  double noise = 0;  ///< Of the gradient.

  void subtract(const Row& pivot) {
    const double share = gradient.dot(pivot.gradient);
    weights -= share * pivot.weights;
    gradient -= share * pivot.gradient;
    error += std::abs(share) * (pivot.error + 4 * Rounded::unit * std::abs(pivot.value));
    value -= share * pivot.value;
  }

  void normalize() {
    const double length = gradient.stableNorm();
    weights /= length;
    gradient /= length;
    value /= length;
    error /= length;
  }
};

/// The equations, recombined so that the first `rank` have orthonormal gradients and the rest have next to none.
struct Reduction {
  std::array<Row, mostRows> rows;
  int count;
  int rank = 0;

  /// The `leading` equations are taken first, and then always the steepest.
  Reduction(const std::vector<Rounded>& values, const std::vector<Jet>& jets, int equations, int leading, int mostRank,
            const Vec& sides)
      : count(equations) {
    for (int at = 0; at < count; ++at) {
      const Vec gradient = gradientOf(jets[at]).cwiseProduct(sides);
      rows[at] = {Weights::Unit(at), gradient, values[at].value, values[at].error, 2e-15 * largest(gradient)};
    }
    for (; rank < std::min(count, mostRank); ++rank) {
      const auto merit = [&](const Row& row) {
        const double size = largest(row.gradient);
        if (!(size > row.noise + 1e-300) || !row.gradient.allFinite()) return 0.0;
        return &row < rows.data() + leading ? infinity : size;
      };
      Row& best = *std::ranges::max_element(rows.begin() + rank, rows.begin() + count, {}, merit);
      if (merit(best) == 0) break;
      std::swap(best, rows[rank]);
      rows[rank].normalize();
      for (int other = rank + 1; other < count; ++other) rows[other].subtract(rows[rank]);
    }
  }

  /// Newton's shortest step. It chases no rounding.
  [[nodiscard]] Vec step() const {
    Vec sum = Vec::Zero();
    for (const Row& row : std::span(rows).first(rank)) {
      if (!(std::abs(row.value) <= row.error)) sum -= row.value * row.gradient;
    }
    return sum;
  }

  [[nodiscard]] Vec doubt() const {
    Vec sum = Vec::Zero();
    for (const Row& row : std::span(rows).first(rank))
      sum += (std::abs(row.value) + row.error) * row.gradient.cwiseAbs();
    return sum;
  }
};

/// The determinant of the gradients along the given axes.
int minor(Graph& graph, std::span<const Partials> gradients, const std::vector<int>& axes) {
  if (axes.size() == 1) return gradients.front()[axes.front()];
  int sum = graph.constant(0);
  for (int at = 0; at < std::ssize(axes); ++at) {
    std::vector<int> others = axes;
    others.erase(others.begin() + at);
    const int term = product(graph, gradients.front()[axes[at]], minor(graph, gradients.subspan(1), others));
    sum = at % 2 == 0 ? graph.binary(Op::Add, sum, term) : difference(graph, sum, term);
  }
  return sum;
}

Vec somewhere(const Box& box, int index) {
  const Vec fraction = (index + 1) * Vec(0.8191725134, 0.6710436067, 0.5497004779);
  return box.at(fraction.array() - fraction.array().floor());
}

/// Moves to the front as many equations as are independent at a typical point, and counts them.
int sortIndependent(Frozen& stratum, const Box& box) {
  std::vector<int>& equations = stratum.equations;
  if (equations.size() < 2) return static_cast<int>(equations.size());
  const SmoothMap map(stratum.graph, equations);
  std::vector<int> all(equations.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> best;
  for (int trial = 0; trial < 6 && best.size() < all.size(); ++trial) {
    const Normals normals(map.jets(somewhere(box, trial)), all, box.size());
    if (normals.rank() > std::ssize(best)) best.assign(normals.functions().begin(), normals.functions().end());
  }
  std::ranges::sort(best);
  for (size_t at = 0; at < best.size(); ++at) std::swap(equations[at], equations[best[at]]);
  return static_cast<int>(best.size());
}

bool vanishes(const Rounded& number) { return std::abs(number.value) <= 2 * number.error && number.error < infinity; }

}  // namespace

Equations::Equations(Frozen stratum, int dimension, const Box& box) : dimension_(dimension), scale_{box.size()} {
  Graph& graph = stratum.graph;
  std::erase_if(stratum.equations, [&](int node) { return graph.is(node, 0); });
  codimension_ = sortIndependent(stratum, box);
  std::vector<int> rows = stratum.equations;
  rows.resize(std::min<size_t>(rows.size(), mostRows - maxDimension));

  std::vector<int> spanning(rows.begin(), rows.begin() + codimension_);
  spanning.push_back(stratum.value);
  const std::vector<Partials> gradients = gradientsOf(graph, spanning);
  for (unsigned choice = 1; choice < 1U << dimension; ++choice) {
    std::vector<int> axes;
    for (int axis = 0; axis < dimension; ++axis) {
      if ((choice >> axis & 1U) != 0) axes.push_back(axis);
    }
    if (axes.size() == spanning.size()) rows.push_back(minor(graph, gradients, axes));
  }
  count_ = static_cast<int>(rows.size());
  const std::vector<bool> needed = graph.neededBy(rows);
  for (int at = 0; at < std::ssize(needed); ++at) {
    if (needed[at] && graph[at].op == Op::Input) involved_.at(graph[at].index) = true;
  }
  rows.insert(rows.end(), stratum.conditions.begin(), stratum.conditions.end());
  map_.emplace(graph, rows);

  // A piece is analytic, so it is constant throughout or nowhere.
  for (int trial = 0; trial < 12 && stratum.equations.empty(); ++trial) {
    const Vec point = somewhere(box, trial);
    if (std::isnan(map_->values(Site::at(point)).front().value) || underflowAt(point)) continue;
    trivial_ = holdAt(Site::at(point));
    if (!trivial_) break;
  }
}

Site Equations::tight(const Vec& point) const {
  return {point, 8 * Rounded::unit * point.cwiseAbs() + 2e-16 * scale_.sides};
}

bool Equations::holdAt(const Site& site) const {
  const std::vector<Rounded> values = map_->values(site);
  return std::all_of(values.begin(), values.begin() + count_, vanishes);
}

std::vector<Dual<Rounded>> Equations::conditionsAt(const Site& site) const {
  const std::vector<Dual<Rounded>> jets = map_->jets(site);
  return {jets.begin() + count_, jets.end()};
}

Equations::Finding Equations::examine(const Box& box, Budget& budget, bool anywhere) const {
  budget.spend(60 * map_->cost() + 300);
  const std::vector<Dual<Interval>> bounds = map_->enclose(box);
  const std::vector<Rounded> values = map_->values(Site::at(box.centre()));
  bool within = true;
  bool singular = false;
  for (int at = 0; at < (anywhere ? count_ : map_->size()); ++at) {
    const Interval& range = bounds[at].value;
    const double slack = values[at].error < infinity ? 4 * values[at].error : 0;
    if (range.partial && std::isnan(range.lo) && std::isnan(range.hi)) return Finding::None;
    if (range.hi < -slack || (at < count_ && range.lo > slack)) return Finding::None;
    within = within && !range.partial && (at < count_ || range.lo > 0);
    const auto wild = [](const Interval& slope) { return !(slope.width() < infinity); };
    singular = singular || (at < count_ && (range.partial || std::ranges::any_of(bounds[at].slope, wild)));
  }
  if (trivial_) return within ? Finding::All : Finding::Unknown;
  if (singular) return Finding::Singular;

  // Krawczyk's test: the mean value theorem, for combinations of the equations that are nearly uncoupled.
  const Vec radius = box.size() / 2;
  const Reduction reduction(values, map_->jets(box.centre()), count_, codimension_, dimension_, radius);
  double contraction = 0;
  for (int at = 0; at < count_; ++at) {
    const Row& row = reduction.rows[at];
    double reach = 0;
    for (int axis = 0; axis < dimension_; ++axis) {
      Interval slope;
      for (int part = 0; part < count_; ++part)
        slope = slope + Interval(row.weights[part] * radius[axis]) * bounds[part].slope[axis];
      reach += slope.magnitude();
      if (at < reduction.rank) contraction += square((slope - Interval(row.gradient[axis])).magnitude());
    }
    // A root that rounding can move across the box is not pinned down by it.
    if (at < reduction.rank) contraction += 50 * row.error;
    if (std::abs(row.value) > 1.001 * reach + 4 * row.error) return Finding::None;
  }
  return reduction.rank == dimension_ && contraction < 0.5 ? Finding::AtMostOne : Finding::Unknown;
}

std::optional<Site> Equations::accepted(const Vec& point, const Vec& doubt) const {
  const Site site = tight(point);
  if (!holdAt(site)) return {};
  return Site{point, site.radius + scale_.absolute((2 * doubt).cwiseMin(1e-10))};
}

std::optional<Site> Equations::newton(const Vec& start, int leading, int mostRank, Budget& budget) const {
  Vec point = start;
  Vec previous = Vec::Zero();
  Vec doubt = Vec::Zero();
  double ratio = 0;
  double shortest = infinity;
  for (int iteration = 0, stalls = 0; iteration < 300 && stalls < 12; ++iteration) {
    budget.spend(20 * map_->cost() + 300);
    const Reduction reduction(map_->values({point, Vec::Zero()}), map_->jets(point), count_, leading, mostRank,
                              scale_.sides);
    Vec step = reduction.step();
    if (!step.allFinite()) break;
    doubt = reduction.doubt();
    const double length = step.norm();
    stalls = length < 0.97 * shortest ? 0 : stalls + 1;
    shortest = std::min(shortest, length);
    // Steps that shrink by a steady ratio are on their way to a multiple root, and their sum is known.
    const double before = std::exchange(ratio, step.dot(previous) / previous.squaredNorm());
    previous = step;
    if (ratio > 0.3 && ratio < 0.99 && std::abs(ratio - before) < 1e-3 * (1 - ratio)) {
      step /= 1 - ratio;
      shortest = infinity;
    }
    const Vec move = scale_.absolute(step * std::min(1.0, 0.25 / step.norm()));
    point += move;
    if ((move.array().abs() <= 2 * Rounded::unit * point.array().abs() + 1e-18 * scale_.sides.array()).all()) break;
    if (scale_.distance(point, start) > 2) return {};
  }
  return accepted(point, doubt.allFinite() ? doubt : Vec::Zero());
}

std::optional<Site> Equations::solve(const Vec& start, Budget& budget) const {
  return newton(start, codimension_, dimension_, budget);
}

std::optional<Site> Equations::nearest(const Vec& start, Budget& budget) const {
  for (int rank = 1; rank <= dimension_; ++rank) {
    if (std::optional<Site> root = newton(start, codimension_, rank, budget)) return root;
    // Where the stratum crosses itself, its own equations are the worst guides.
    if (codimension_ == 0 || (rank == 1 && codimension_ < dimension_)) continue;
    if (std::optional<Site> root = newton(start, 0, rank, budget)) return root;
  }
  return {};
}

}  // namespace crease
