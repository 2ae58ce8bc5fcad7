#include "engine/calculus/goldstein/extremes.h"

#include <algorithm>

#include "engine/convex/cone_search.h"
#include "engine/convex/farthest.h"
#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"

namespace crease::goldstein {
namespace {

/// How many searches on one face may fail to beat the record: for the outline, and for what must be found to rounding.
constexpr int outlinePatience = 2;
constexpr int fullPatience = 12;
/// A solid outline takes thousands of directions, so each looks only at about this many of the samples on a face.
constexpr size_t mostProspects = 48;

/// A point of a germ's Clarke set. If f or -f is regular it is the farthest in the direction, which spares tracing the
/// set. That is so common at a cone that searches try it at their start, and go on with it if it holds there.
Vec facing(Ball& ball, Germ& germ, const Vec& direction) {
  Vec ahead = ball.gradientToward(germ, direction);
  if (germ.regular()) return ahead;
  const Vec behind = ball.gradientToward(germ, -direction);
  return (ahead - behind).dot(direction) >= 0 ? ahead : behind;
}

}  // namespace

Extremes::Extremes(Ball& ball, Samples& samples) : ball_(ball), samples_(samples), walker_(ball) {
  const Box range = Box::around(samples.cloud);
  unit_ = std::max({largest(range.lo), largest(range.hi), std::numeric_limits<double>::min()});
  ball.spend(0, 500.0 * static_cast<double>(samples.cloud.size()));
  std::ranges::stable_sort(samples.open, {}, &Sample::face);
  corners_ = convexHull(samples.cloud, 1e-14 * unit_, true);
}

/// Searches from each sample that may beat the record, unless a neighbour on its face scores higher.
void Extremes::searchPeaks(std::vector<Prospect>& prospects, int patience, const std::function<double()>& record,
                           const std::function<void(const Sample&)>& search) {
  std::ranges::sort(prospects, std::greater{}, &Prospect::score);
  ball_.spend(0, 60.0 * static_cast<double>(prospects.size()));
  std::vector<int> failures(samples_.faces.size());
  for (auto at = prospects.begin(); at != prospects.end() && ball_.affords(); ++at) {
    const Sample& sample = *at->sample;
    const double before = record();
    if (at->score + at->gain <= before || failures[sample.face] >= patience) continue;
    const auto better = std::find_if(prospects.begin(), at, [&](const Prospect& other) {
      return other.sample->face == sample.face &&
             ball_.length(other.sample->point - sample.point) < std::min(sample.spacing, other.sample->spacing);
    });
    ball_.spend(0, 4.0 * static_cast<double>(better - prospects.begin()));
    if (better != at) continue;
    search(sample);
    if (record() <= before) ++failures[sample.face];
  }
}

Vec Extremes::farthest(const Vec& direction, double tolerance) {
  const Vec way = direction.stableNormalized() / unit_;
  Vec best = farthestOf(corners_, way);
  const double sampled = best.dot(way);
  const double margin = tolerance / unit_;
  prospects_.clear();
  const bool rough = margin > 1e-13;
  for (auto first = samples_.open.begin(); first != samples_.open.end();) {
    const auto start = std::ssize(prospects_);
    double floor = -infinity;
    for (const int face = first->face; first != samples_.open.end() && first->face == face; ++first) {
      const double score = first->gradient.dot(way);
      if (score <= floor) continue;
      const double gain = (first->hessian * (ball_.radius * way)).norm() * first->spacing;
      if (score + gain > sampled + margin) prospects_.push_back({&*first, score, gain});
      if (!rough || ball_.dimension < 3 || prospects_.size() < start + 2 * mostProspects) continue;
      const auto cut = prospects_.begin() + start + mostProspects;
      std::ranges::nth_element(prospects_.begin() + start, cut, prospects_.end(), std::greater{}, &Prospect::score);
      floor = cut->score;
      prospects_.erase(cut, prospects_.end());
    }
  }
  ball_.spend(0, static_cast<double>(2 * corners_.size() + 8 * samples_.open.size()));
  searchPeaks(
      prospects_, rough ? outlinePatience : fullPatience, [&] { return best.dot(way) + margin; },
      [&](const Sample& sample) {
        const Face& face = samples_.faces[sample.face];
        const Vec peak = walker_.climb(face, sample.point, sample.spacing / 2, margin / 4, [&](const Vec& point) {
          return Rating{ball_.gradient(point, face.branches).dot(way), ball_.hessian(point, face.branches) * way};
        });
        if (const Vec found = ball_.gradient(peak, face.branches); found.dot(way) > best.dot(way)) best = found;
      });
  return best;
}

/// The farthest point of the Clarke set at a cone's tip.
Vec Extremes::farthestAt(const Face& face, const Vec& point, const Vec& direction, bool quick) {
  const std::optional<Site> site = siteOn(ball_, face, point);
  if (!site) return corners_.front();
  const std::unique_ptr<Germ> germ = ball_.germAt(*site);
  const auto limit = [&](const Vec& ray) { return ball_.gradientToward(*germ, ray); };
  std::vector<Vec> found{facing(ball_, *germ, direction)};
  if (quick || germ->regular()) return found.front();
  for (const Cell& cell : germ->cells()) {
    const auto score = [&](const Vec& ray) { return limit(ray).dot(direction); };
    found.push_back(cell.curved ? limit(climbInCone(cell.rays, centroid(cell.rays).normalized(), score))
                                : cell.gradient);
  }
  return farthestOf(found, direction);
}

Vec Extremes::exactlyFarthest(const Vec& direction) {
  const Vec way = direction.stableNormalized();
  Vec best = farthest(way, 1e-16 * unit_);
  prospects_.clear();
  for (const Sample& sample : samples_.kinks) {
    if (sample.outline.empty()) continue;
    ball_.spend(0, 6.0 * static_cast<double>(sample.outline.size()));
    prospects_.push_back(
        {&sample, farthestOf(sample.outline, way).dot(way), 0.01 * largest(Box::around(sample.outline).size())});
  }
  searchPeaks(
      prospects_, 1, [&] { return best.dot(way); },
      [&](const Sample& sample) {
        const Face& face = samples_.faces[sample.face];
        const Vec lead = farthestAt(face, sample.point, way, false) - farthestAt(face, sample.point, way, true);
        walker_.grope(face, sample.point, sample.spacing, [&](const Vec& point) {
          const Vec found = farthestAt(face, point, way, lead.dot(way) <= 1e-14 * unit_);
          if (found.dot(way) > best.dot(way)) best = found;
          return found.dot(way);
        });
      });
  return best;
}

Vec Extremes::descendAlongTips(const Sample& sample) {
  const Face& face = samples_.faces[sample.face];
  const auto lengthAt = [&](const Vec& point, bool quick) {
    const std::optional<Site> site = siteOn(ball_, face, point);
    if (!site) return infinity;
    const std::unique_ptr<Germ> germ = ball_.germAt(*site);
    const auto support = [&](const Vec& direction) { return facing(ball_, *germ, direction); };
    return (quick ? minNorm(support).point : ball_.clarke(*germ).minNorm).stableNorm();
  };
  const bool quick = lengthAt(sample.point, true) <= sample.gradient.stableNorm() + 1e-8 * unit_;
  return walker_.grope(face, sample.point, sample.spacing, [&](const Vec& point) { return -lengthAt(point, quick); });
}

/// A point of the sample's face at which the shortest subgradient is locally shortest.
Vec Extremes::descend(const Sample& sample) {
  const Face& face = samples_.faces[sample.face];
  std::vector<Branches> pieces;
  if (face.held.empty()) {
    pieces.push_back(face.branches);
  } else if (std::ranges::count(face.branches, tipBranch) > 0) {
    return descendAlongTips(sample);
  } else if (const std::optional<Site> site = siteOn(ball_, face, sample.point)) {
    pieces = ball_.piecesAt(*ball_.germAt(*site));
  }
  if (pieces.empty()) return sample.point;

  std::vector<Vec> gradients(pieces.size());
  return walker_.climb(face, sample.point, sample.spacing / 2, 1e-26, [&](const Vec& point) {
    for (size_t at = 0; at < pieces.size(); ++at) gradients[at] = ball_.gradient(point, pieces[at]) / unit_;
    if (!centroid(gradients).allFinite()) return Rating{-infinity, Vec::Zero()};
    ball_.spend(0, 1000);
    // The weights are optimal, so to first order they stay as they are.
    const MinNorm shortest = minNorm(gradients);
    Rating rating{-shortest.point.squaredNorm() / 2, Vec::Zero()};
    for (size_t at = 0; at < shortest.corners.size(); ++at) {
      const auto piece = std::ranges::min_element(
          gradients, {}, [&](const Vec& gradient) { return largest(gradient - shortest.corners[at]); });
      const Mat hessian = ball_.hessian(point, pieces[piece - gradients.begin()]) / unit_;
      rating.slope -= shortest.weights[at] * hessian * shortest.point;
    }
    return rating;
  });
}

void Extremes::approachZero() {
  std::vector<Prospect> prospects;
  for (const std::vector<Sample>* group : {&samples_.open, &samples_.kinks}) {
    for (const Sample& sample : *group) prospects.push_back({&sample, -sample.gradient.stableNorm(), infinity});
  }
  searchPeaks(
      prospects, fullPatience, [&] { return samples_.nearest <= 1e-14 * unit_ ? infinity : -samples_.nearest; },
      [&](const Sample& sample) {
        if (const std::optional<Site> site = siteOn(ball_, samples_.faces[sample.face], descend(sample)))
          samples_.add(site->point, ball_.clarke(*ball_.germAt(*site)));
      });
}

}  // namespace crease::goldstein
