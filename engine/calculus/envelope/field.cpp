// The envelope on a grid: the least over a finer grid of candidates, polished by Newton's method.
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "engine/calculus/convexity.h"
#include "engine/calculus/envelope.h"
#include "engine/calculus/envelope/nearby.h"
#include "engine/calculus/envelope/parabolas.h"

namespace crease {
namespace {

using namespace envelope;

/// Candidates along each axis, by dimension.
constexpr std::array<int, 4> sketchCandidates{0, 2049, 257, 33};
constexpr std::array<int, 4> fineCandidates{0, 16385, 385, 65};
/// The work of one global search, by rigour.
constexpr std::array searchOperations{2e6, 1e7, 3e7};
constexpr int mostSearches = 20'000;
constexpr int mostPaddings = 16;

Vec spacingOf(const Field& field) {
  Vec spacing = field.box.size();
  for (int axis = 0; axis < maxDimension; ++axis) spacing[axis] /= std::max(1, field.counts.at(axis) - 1);
  return spacing;
}

int strideOf(const Field& field, int axis) {
  return (axis > 0 ? field.counts[0] : 1) * (axis > 1 ? field.counts[1] : 1);
}

int placeOf(const Field& field, int index, int axis) { return index / strideOf(field, axis) % field.counts.at(axis); }

class Sampler {
 public:
  Sampler(const Problem& problem, double lambda, Field& field, Rigour rigour, Budget& budget)
      : problem_(problem), f_(*problem.whole), lambda_(lambda), field_(field), rigour_(rigour), budget_(budget) {
    field.values.assign(field.size(), undefined);
    for (int axis = 0; axis < f_.dimension(); ++axis) field.gradient.at(axis).assign(field.size(), undefined);
    candidates_.box = field.box;
    const auto& counts = rigour == Rigour::Sketch ? sketchCandidates : fineCandidates;
    const bool costly = rigour == Rigour::Sketch && f_.cost() > 300;
    std::fill_n(candidates_.counts.begin(), f_.dimension(), counts.at(f_.dimension()) / (costly ? 3 : 1));
  }

  EnvelopeReport run() {
    const bool finite = reachProximalPoints();
    // If the envelope is finite anywhere, it is finite everywhere for each smaller λ.
    if (!finite && search(field_.box.centre(), lambda_ * (1 - 1e-6)).unbounded)
      return {.unbounded = field_.size(), .global = true};
    bool everywhere = !finite || !problem_.constraints.empty();
    if (everywhere) {
      forEach(1, [&](int index) { searchAt(index); });
    } else {
      everywhere = polishCandidates();
    }
    return {unbounded_, ridged_, !rough_, rigour_ == Rigour::Numbers && everywhere && !doubtful_};
  }

 private:
  template <class Action>
  void forEach(int stride, const Action& action) {
    tbb::parallel_for(0, field_.size(), stride, [&](int index) {
      Budget(budget_).spend(0);
      action(index);
    });
  }

  [[nodiscard]] Proximal search(const Vec& point, double lambda) {
    Budget budget(searchOperations.at(static_cast<int>(rigour_)));
    Proximal prox = proximalOf(problem_, point, lambda, budget);
    if (budget.spent() && !prox.unbounded) doubtful_ = true;
    return prox;
  }

  /// Grows the candidates' box to the proximal points of the corners. Returns false if one has none.
  bool reachProximalPoints() {
    const int corners = rigour_ == Rigour::Sketch ? 1 : 1 << f_.dimension();
    std::vector<Vec> reached{field_.box.lo, field_.box.hi};
    for (int corner = 0; corner < corners; ++corner) {
      budget_.spend(searchOperations.front());
      const Proximal prox = search(field_.box.at(Vec(corner & 1, (corner >> 1) & 1, corner >> 2)), lambda_);
      if (prox.unbounded) return false;
      reached.insert(reached.end(), prox.points.begin(), prox.points.end());
    }
    candidates_.box = Box::around(reached).grown(field_.box.size() / 6);
    return true;
  }

  /// The best candidate for each grid point, from a box that is padded until none is on its rim.
  std::vector<int> bestCandidates() {
    for (int padding = 0;; ++padding) {
      budget_.spend(candidates_.size() * (f_.cost() / 2 + 20));
      f_.sample(candidates_);
      std::vector<int> best = lowestSources(candidates_, field_, lambda_);
      const Box box = candidates_.box;
      Box padded = box;
      for (const int source : best) {
        for (int axis = 0; source >= 0 && axis < f_.dimension(); ++axis) {
          const int place = placeOf(candidates_, source, axis);
          if (place == 0) padded.lo[axis] = box.lo[axis] - box.size()[axis];
          if (place == candidates_.counts.at(axis) - 1) padded.hi[axis] = box.hi[axis] + box.size()[axis];
        }
      }
      if (padded == box || padding == mostPaddings) return best;
      candidates_.box = padded;
    }
  }

  /// Returns whether every minimum is known to be global.
  bool polishCandidates() {
    const std::vector<int> best = bestCandidates();
    reach_ = 1.5 * spacingOf(candidates_);
    // Polishing costs far more than candidates do, and a sketch of a surface can do without.
    const bool affordable =
        (rigour_ != Rigour::Sketch || f_.dimension() == 1) && budget_.spend(field_.size() * nearbyCost(f_));
    std::vector<char> failed(field_.size());
    forEach(1, [&](int index) { failed[index] = static_cast<char>(!settle(index, best[index], affordable)); });
    const auto failures = std::ranges::count(failed, 1);
    rough_ = failures > 0 && rigour_ != Rigour::Numbers &&
             (rigour_ == Rigour::Sketch || !budget_.spend(static_cast<double>(failures) * searchOperations.front()));
    forEach(1, [&](int index) {
      if (failed[index] != 0 && !rough_) searchAt(index, true);
    });
    if (!affordable || rigour_ == Rigour::Sketch) return false;
    if (rigour_ == Rigour::Numbers && stronglyConvex()) return true;
    const int stride = (field_.size() / mostSearches) | 1;
    if (rigour_ == Rigour::Numbers) forEach(stride, [&](int index) { searchAt(index, true); });
    for (int round = 0; round < 64 && compareNeighbours();) ++round;
    return stride == 1;
  }

  /// Takes a candidate, and returns whether it could also polish it.
  bool settle(int index, int candidate, bool polish) {
    if (candidate < 0) return false;
    const Vec point = field_.point(index);
    const Vec start = candidates_.point(candidate);
    store(index, candidates_.values[candidate] + (point - start).squaredNorm() / (2 * lambda_),
          (point - start) / lambda_);
    const std::optional<Proximal> prox = polish ? near(index, start) : std::nullopt;
    if (prox) store(index, prox->value, slopeOf(*prox, point, lambda_));
    return prox.has_value();
  }

  [[nodiscard]] bool stronglyConvex() const {
    Budget budget(1e9);
    const std::optional<double> rho = convexityOn(problem_, candidates_.box, budget).rhoBound;
    return rho && *rho * lambda_ < 1;
  }

  [[nodiscard]] std::optional<Proximal> near(int index, const Vec& start) const {
    return proximalNear(f_, field_.point(index), lambda_, start, Box{start, start}.grown(reach_));
  }

  /// With `unlessWorse`, a search that ends above the value so far does not count.
  void searchAt(int index, bool unlessWorse = false) {
    const Vec point = field_.point(index);
    const Proximal prox = search(point, lambda_);
    if (prox.unbounded) {
      store(index, undefined, Vec::Constant(undefined));
      ++unbounded_;
    } else if (!unlessWorse || !(prox.value > field_.values[index] + 1e-12 * std::abs(prox.value))) {
      store(index, prox.value, slopeOf(prox, point, lambda_));
      if (prox.points.size() > 1) ridged_ = true;
    }
  }

  /// Beside a ridge the best candidate may lie in the wrong basin, so each point tries its neighbours' basins. The two
  /// colours of a chessboard take turns. Returns whether anything improved.
  bool compareNeighbours() {
    std::atomic<bool> improved = false;
    for (const int colour : {0, 1}) {
      forEach(1, [&](int index) {
        if ((placeOf(field_, index, 0) + placeOf(field_, index, 1) + placeOf(field_, index, 2)) % 2 != colour) return;
        for (int axis = 0; axis < f_.dimension(); ++axis) {
          const int place = placeOf(field_, index, axis);
          const int stride = strideOf(field_, axis);
          if (place > 0 && tryBasinOf(index, index - stride)) improved = true;
          if (place + 1 < field_.counts.at(axis) && tryBasinOf(index, index + stride)) improved = true;
        }
      });
    }
    return improved;
  }

  bool tryBasinOf(int index, int neighbour) {
    const Vec own = proxAt(index);
    const Vec other = proxAt(neighbour);
    // A proximal map without jumps can stretch too, but one that does not stretch has none.
    if (!((own - other).norm() > 1.5 * (field_.point(index) - field_.point(neighbour)).norm())) return false;
    const std::optional<Proximal> prox = near(index, other);
    if (!prox || (prox->points.back() - own).norm() < 1e-3 * (own - other).norm()) return false;
    ridged_ = true;
    const double gain = field_.values[index] - prox->value;
    const bool tied = std::abs(gain) <= 1e-14 * std::abs(prox->value);
    if (tied ? !std::ranges::lexicographical_compare(own, prox->points.back()) : gain < 0) return false;
    store(index, prox->value, slopeOf(*prox, field_.point(index), lambda_));
    return !tied;
  }

  void store(int index, double value, const Vec& gradient) {
    field_.values[index] = value;
    for (int axis = 0; axis < f_.dimension(); ++axis) field_.gradient.at(axis)[index] = gradient[axis];
  }

  [[nodiscard]] Vec proxAt(int index) const {
    Vec point = field_.point(index);
    for (int axis = 0; axis < f_.dimension(); ++axis) point[axis] -= lambda_ * field_.gradient.at(axis)[index];
    return point;
  }

  const Problem& problem_;
  const Objective& f_;
  double lambda_;
  Field& field_;
  Rigour rigour_;
  Budget& budget_;
  Field candidates_;
  Vec reach_ = Vec::Zero();  ///< How far from the best candidate a minimizer is likely to be.
  std::atomic<int> unbounded_ = 0;
  std::atomic<bool> ridged_ = false;
  bool rough_ = false;
  std::atomic<bool> doubtful_ = false;
};

}  // namespace

EnvelopeReport sampleEnvelope(const Problem& problem, double lambda, Field& field, Rigour rigour, Budget& budget) {
  return Sampler(problem, lambda, field, rigour, budget).run();
}

}  // namespace crease
