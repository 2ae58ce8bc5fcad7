#include "engine/calculus/convexity/findings.h"

#include "engine/calculus/branches_at.h"
#include "engine/calculus/convexity/curvature.h"
#include "engine/convex/directions.h"

namespace crease::convexity {
namespace {

/// Directions into every piece around a point.
std::vector<Vec> directionsAround(Germ& germ, int dimension) {
  std::vector<Vec> directions;
  bool curved = false;
  for (const Cell& cell : germ.cells()) {
    directions.push_back(centroid(cell.rays).normalized());
    curved = curved || cell.curved;
  }
  if (curved && dimension > 1)
    std::ranges::copy(spreadDirections(48 * (dimension - 1), dimension), std::back_inserter(directions));
  return directions;
}

}  // namespace

void Findings::onPiece(const Vec& point, const Branches& branches) {
  if (const double slope = ball_.gradient(point, branches).stableNorm(); slope > result.lipschitz && slope < infinity) {
    result.lipschitz = slope;
    result.lipschitzPoint = point;
  }
  const Mat hessian = ball_.hessian(point, branches);
  if (!hessian.allFinite() || hessian.isZero(0)) return;
  ball_.spend(0, 500);
  if (const auto [curvature, direction] = leastCurvature(hessian); -curvature > result.rho) {
    result.rho = -curvature;
    result.rhoPoint = point;
    result.rhoDirection = direction;
  }
}

// f is regular if along each direction the piece that lies there is the steepest.
void Findings::onKink(const Site& site) {
  const std::unique_ptr<Germ> germ = ball_.germAt(site);
  if (germ->regular() && !result.smooth) return;
  const std::vector<Vec> directions = directionsAround(*germ, ball_.dimension);
  std::vector<Piece> pieces;
  pieces.reserve(directions.size());
  for (const Vec& direction : directions) pieces.push_back(germ->toward({{direction}}));
  const auto count = static_cast<double>(pieces.size());
  ball_.spend(100 * count, 10 * count * count);
  // A kink right next to a junction is a poor witness, since its fall is over before it shows.
  const auto merit = [&](const ConcaveKink& kink, double margin) {
    const Vec ahead = ball_.gradient(kink.point + 1e-6 * largest(box_.size()) * kink.direction, {});
    return std::pair((kink.before - ahead).dot(kink.direction) > kink.fall() / 2, margin * kink.fall());
  };
  auto best = result.kink ? merit(*result.kink, 1.001) : std::pair(false, 0.0);
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& own = pieces[at];
    for (const Piece& other : pieces) {
      // The point is off the kink by its radius, which is enough to tell apart gradients that meet there.
      const double noise = 4 * (own.error + other.error) + 1e-9 * std::max(result.lipschitz, largest(own.gradient));
      result.smooth = result.smooth && largest(own.gradient - other.gradient) <= noise;
      const ConcaveKink kink{site.point, directions[at], other.gradient, own.gradient};
      if (kink.fall() <= noise || std::pair(true, kink.fall()) <= best || !(merit(kink, 1) > best)) continue;
      result.kink = kink;
      best = merit(kink, 1.001);
    }
  }
}

bool Findings::climb() {
  // `best` is a witness in the result, which each better point replaces.
  const auto search = [&](Vec& best, int halvings) {
    for (int halving = 0; halving < halvings && ball_.affords(); ++halving) {
      const double stride = std::ldexp(0.07, -halving);
      Vec start = Vec::Constant(infinity);
      for (int moves = 0; moves < 8 && best != start; ++moves) {
        start = best;
        for (int way = 0; way < 2 * ball_.dimension; ++way) {
          onPiece((best + stride * stepOf(way)).cwiseMax(box_.lo).cwiseMin(box_.hi), {});
        }
      }
    }
  };
  search(result.lipschitzPoint, 33);
  if (result.rho == 0) return true;
  search(result.rhoPoint, 43);
  return !singularAt(result.rhoPoint);
}

// The curvature of a smooth piece hardly changes over a ten-millionth of the box.
bool Findings::singularAt(const Vec& point) {
  const Branches piece = branchesAt(ball_.objective, point);
  for (int way = 0; way < 2 * ball_.dimension; ++way) {
    const Mat hessian = ball_.hessian(point + 1e-7 * stepOf(way), piece);
    if (hessian.allFinite() && -leastCurvature(hessian).first < result.rho / 1.1) return true;
  }
  return false;
}

Vec Findings::stepOf(int way) const { return (way % 2 == 0 ? 1 : -1) * box_.size().cwiseProduct(Vec::Unit(way / 2)); }

}  // namespace crease::convexity
