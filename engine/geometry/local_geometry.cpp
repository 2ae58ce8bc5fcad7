#include "engine/geometry/local_geometry.h"

#include <algorithm>

#include "engine/convex/directions.h"
#include "engine/convex/hull.h"
#include "engine/problem/feasible.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr double nearby = 1e-6;
constexpr size_t mostSeamsTried = 16;

/// The first-order picture at one point.
class Crease {
 public:
  Crease(const Arrangement& arrangement, const Site& site)
      : problem_(arrangement.problem()),
        site_(site),
        germ_(arrangement.objective().germAt(site)),
        set_(germ_->clarke()) {
    const NormalCone cone = normalCone(problem_.constraints, site);
    tight_ = cone.active;
    std::vector<Vec> spanning = affineBasis(set_.vertices, 1e-10 * Box::around(set_.vertices).size().norm());
    spanning.insert(spanning.end(), cone.generators.begin(), cone.generators.end());
    spanning.emplace_back(Vec::Zero());
    normals_ = affineBasis(spanning, 1e-8);
    curved_ = set_.curved || cone.curved;
  }

  [[nodiscard]] int codimension() const { return static_cast<int>(normals_.size()); }

  [[nodiscard]] Vec normalPart(const Vec& vector) const {
    Vec sum = Vec::Zero();
    for (const Vec& normal : normals_) sum += vector.dot(normal) * normal;
    return sum;
  }

  struct Growth {
    double least = infinity;
    double most = -infinity;
    Vec weakest = Vec::Zero();
  };

  /// The directional derivative is linear on each cell, so its signs show on the cells' rays.
  Growth growth() {
    Growth growth;
    if (normals_.empty()) return growth;
    std::vector<Cell> cells = germ_->cells();
    if (curved_) {
      cells.insert(cells.begin(), {spreadDirections(400, problem_.dimension), Vec::Zero(), true});
      cells.front().rays.emplace_back(-Box::around(set_.vertices).centre().stableNormalized());
    }
    std::vector<std::pair<std::unique_ptr<Germ>, bool>> walls;
    walls.reserve(tight_.size());
    for (const int index : tight_)
      walls.emplace_back(problem_.constraints[index].function->germAt(site_), problem_.constraints[index].equality);
    const double error = germ_->toward({}).error;
    for (const Cell& cell : cells) {
      for (const Vec& ray : cell.rays) {
        if (normalPart(ray).norm() < 1e-6) continue;
        const Vec normal = normalPart(ray).normalized();
        const auto blocks = [&](const auto& wall) {
          return rate(*wall.first, normal) > 0 || (wall.second && rate(*wall.first, normal) < 0);
        };
        if (std::ranges::any_of(walls, blocks)) continue;
        const double slope = cell.curved ? rate(*germ_, normal) : rate(cell.gradient, error, normal);
        if (slope < growth.least) std::tie(growth.least, growth.weakest) = std::pair(slope, normal);
        growth.most = std::max(growth.most, slope);
      }
    }
    return growth;
  }

 private:
  static double rate(const Vec& gradient, double error, const Vec& direction) {
    const double slope = gradient.dot(direction);
    return std::abs(slope) <= 4 * error + 1e-12 * gradient.norm() ? 0 : slope;
  }

  static double rate(Germ& germ, const Vec& direction) {
    const Piece piece = germ.toward({{direction}});
    return rate(piece.gradient, piece.error, direction);
  }

  const Problem& problem_;
  Site site_;
  std::unique_ptr<Germ> germ_;
  Subdifferential set_;
  std::vector<int> tight_;
  std::vector<Vec> normals_;
  bool curved_ = false;
};

class Inquiry {
 public:
  Inquiry(const Arrangement& arrangement, const Site& site, const Scale& scale, Budget& budget)
      : arrangement_(arrangement),
        site_(site),
        scale_(scale),
        budget_(budget),
        crease_(arrangement, site),
        ties_(arrangement.functionsOf(arrangement.seamsThrough(site))) {
    arrangement.objective().evaluate(site.point, arrangement.patternAt(site, {}).branches, jets_);
    std::vector<int> across;
    std::ranges::copy_if(ties_, std::back_inserter(across), [&](int function) {
      const Vec gradient = gradientOf(jets_[function]);
      return (gradient - crease_.normalPart(gradient)).norm() <= 1e-6 * gradient.norm();
    });
    equations_ = independent(across);
  }

  LocalGeometry run() {
    const Crease::Growth growth = crease_.growth();
    LocalGeometry geometry{
        .stratum = manifoldAt(site_, equations_), .sharpness = growth.least, .weakest = growth.weakest};
    geometry.riemannian = geometry.stratum.riemannian(site_);
    if (geometry.stratum.codimension() != crease_.codimension()) {
      geometry.obstacle = Obstacle::Tangled;
    } else if (ties_.size() > equations_.size() && geometry.stratum.dimension() > 0) {
      geometry.obstacle = lookAround(geometry);
    }
    geometry.dimension = geometry.stratum.dimension();
    if (!geometry.active()) return narrowed(std::move(geometry));
    if (growth.least <= 0)
      geometry.obstacle = growth.least == 0 ? Obstacle::Level : growth.most < 0 ? Obstacle::Ridge : Obstacle::Crossed;
    return geometry;
  }

 private:
  [[nodiscard]] std::vector<int> independent(const std::vector<int>& functions) const {
    const Normals normals(jets_, functions);
    return {normals.functions().begin(), normals.functions().end()};
  }

  /// The stratum with the branches that hold at `side`.
  Manifold manifoldAt(const Site& side, const std::vector<int>& equations) {
    budget_.spend(600 * arrangement_.objective().cost() + 10'000);
    Pattern pattern = arrangement_.patternAt(side, equations);
    pattern.borders = arrangement_.bordersOf(pattern, ties_);
    return {arrangement_, pattern, site_.point};
  }

  [[nodiscard]] std::vector<Vec> startsAround(double distance) const {
    const int dimension = arrangement_.dimension();
    std::vector<Vec> starts = spreadDirections(dimension == 1 ? 3 : dimension == 2 ? 7 : 14, dimension);
    for (Vec& start : starts) start = site_.point + distance * scale_.absolute(start);
    return starts;
  }

  /// Whether a kink other than M's own comes up to the point.
  bool meetsKink() {
    for (const int tie : std::span(ties_).first(std::min(ties_.size(), mostSeamsTried))) {
      if (std::ranges::count(equations_, tie) > 0) continue;
      std::vector<int> functions = equations_;
      functions.push_back(tie);
      for (const Vec& start : startsAround(100 * nearby)) {
        budget_.spend(300 * arrangement_.objective().cost());
        const std::optional<Site> on = project(arrangement_.objective(), start, functions);
        if (on && scale_.distance(on->point, site_.point) < 300 * nearby && arrangement_.allows(*on) &&
            Crease(arrangement_, *on).codimension() > crease_.codimension())
          return true;
      }
    }
    return false;
  }

  /// Seams that add nothing to the normal space may still be kinks nearby, or make the Hessian jump.
  Obstacle lookAround(LocalGeometry& geometry) {
    if (meetsKink()) return Obstacle::Tangled;
    std::array<double, 2> spread{};
    std::optional<std::pair<Manifold, Riemannian>> first;
    for (const int shell : {0, 1}) {
      first.reset();
      for (const Vec& start : startsAround(shell == 0 ? 100 * nearby : nearby)) {
        const std::optional<Site> on = geometry.stratum.settle(start);
        if (!on || !arrangement_.allows(*on)) return Obstacle::Tangled;
        const bool sharp = geometry.sharpness > 0 && geometry.sharpness < infinity;
        if (shell == 0 && sharp) {
          Crease there(arrangement_, *on);
          if (there.codimension() < crease_.codimension() || there.growth().least <= 0) return Obstacle::Tangled;
        }
        Manifold side = manifoldAt(*on, equations_);
        Riemannian shape = side.riemannian(*on);
        spread.at(shell) = std::max(spread.at(shell), (shape.hessian - (first ? first->second : shape).hessian).norm());
        if (!first) first.emplace(std::move(side), std::move(shape));
      }
    }
    if (spread[1] > 0.5 * spread[0] + 1e-9 * first->second.hessian.norm()) return Obstacle::Rough;
    // Tied switches need not agree with each other at the point itself, so the branches are a neighbour's.
    geometry.stratum = first->first;
    geometry.riemannian = geometry.stratum.riemannian(site_);
    if (geometry.riemannian.curvatures.size() == geometry.riemannian.tangents.size()) return Obstacle::None;
    // A piece such as cos(norm(x, y)) has a Hessian at the tip that its formula cannot compute.
    geometry.riemannian = first->second;
    geometry.riemannian.gradient =
        geometry.stratum.tangential(site_.point, arrangement_.objective().germAt(site_)->toward({}).gradient);
    for (Curvature& part : geometry.riemannian.curvatures) part.value *= std::abs(part.value) > spread[0] ? 1 : 0;
    return Obstacle::None;
  }

  /// Where the span of ∂f does not account for the seams, the stratum is where all of them meet.
  LocalGeometry narrowed(LocalGeometry geometry) {
    const std::vector<int> all = independent(ties_);
    geometry.stratum = manifoldAt(site_, all);
    geometry.riemannian = geometry.stratum.riemannian(site_);
    const bool singular = std::ranges::any_of(ties_, [&](int tie) { return gradientOf(jets_[tie]).isZero(0); });
    const int lost = all.size() > equations_.size() ? 0 : singular ? 2 : 1;
    geometry.dimension = std::max(0, geometry.stratum.dimension() - lost);
    return geometry;
  }

  const Arrangement& arrangement_;
  Site site_;
  Scale scale_;
  Budget& budget_;
  Crease crease_;
  std::vector<int> ties_;       ///< The functions of the seams through the point.
  std::vector<int> equations_;  ///< Those of them whose gradients span the normal space.
  std::vector<Jet> jets_;
};

}  // namespace

LocalGeometry geometryAt(const Arrangement& arrangement, const Site& site, const Scale& scale, Budget& budget) {
  (void)arrangement.problem().whole->germAt(site);
  if (!arrangement.allows(site)) throw InputError("The point is outside the feasible set.");
  return Inquiry(arrangement, site, scale, budget).run();
}

}  // namespace crease
