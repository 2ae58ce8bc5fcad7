#include "engine/calculus/goldstein/samples.h"

#include <map>

#include "engine/calculus/goldstein/hazards.h"
#include "engine/calculus/goldstein/survey.h"
#include "engine/calculus/sampling.h"

namespace crease::goldstein {
namespace {

class Sampler {
 public:
  explicit Sampler(Ball& ball) : ball_(ball), walker_(ball) {}

  Samples run() {
    samples_.add(ball_.centre, ball_.clarke(*ball_.germAt(Site::at(ball_.centre))));
    const bool safe = ruleOutHazards(ball_, ball_.bounds());
    ball_.enclose(ball_.bounds().grown(16 * ball_.grain), {}, whole_);
    const Survey found = survey(ball_);
    // Once anything bends, affine pieces need a sample in each box too, for the kinks that they share.
    bent_ = std::ranges::any_of(found.plots, &Plot::bent);
    samples_.complete = found.complete;
    for (const Plot& plot : found.plots) {
      for (const Spot& spot : plot.spots) {
        samples_.complete = samples_.complete && ball_.affords(reserve / 4);
        if (ball_.affords(reserve / 4)) visit(plot, spot);
      }
    }
    if (!samples_.complete) scatter();
    samples_.complete = samples_.complete && safe;
    return std::move(samples_);
  }

 private:
  void visit(const Plot& plot, const Spot& spot) {
    ball_.spend(0, 300 + 4.0 * static_cast<double>(spot.face.branches.size()));
    const auto [entry, isNew] = known_.try_emplace({spot.face.branches, spot.face.held}, samples_.faces.size());
    if (isNew) samples_.faces.push_back(bent_ ? widened(spot.face) : Face{});
    if (!isNew && !plot.bent) return;
    const double spacing = ball_.length(plot.box.size());
    if (!nearTip(entry->second, spot.point, spacing / 3)) record(spot.face, entry->second, spot.point, spacing);
    // Gradients are most often extreme on the sphere.
    const Vec outward = spot.point - ball_.centre;
    if (!plot.bent || ball_.length(outward) + spacing < 1 || ball_.length(outward) > 1 - 1e-9) return;
    const Vec beyond = ball_.centre + 1.5 * ball_.radius * outward.stableNormalized();
    const std::optional<Vec> rim =
        walker_.settle(spot.face, spot.face.held.empty() ? ball_.clamped(beyond) : beyond, plot.box);
    if (rim && ball_.length(*rim - ball_.centre) > 1 - 1e-9 && !nearTip(entry->second, *rim, 1e-9))
      record(spot.face, entry->second, *rim, spacing);
  }

  /// Boxes overlap, and a tip's set is too dear to trace once for each.
  [[nodiscard]] bool nearTip(int face, const Vec& point, double distance) const {
    return std::ranges::any_of(
        tips_, [&](const auto& tip) { return tip.first == face && ball_.length(tip.second - point) < distance; });
  }

  /// Adds as walls the seams that a box decided and the ball does not.
  [[nodiscard]] Face widened(Face face) const {
    face.walls.clear();
    face.cones.clear();
    const std::vector<Seam>& seams = ball_.objective.seams();
    for (const int index : whole_.open) {
      const Seam& seam = seams[index];
      const Branch branch = face.branches[index];
      if (seam.cone >= 0 && branch != tipBranch && (index == 0 || seams[index - 1].cone != seam.cone)) {
        face.cones.push_back(seam.cone);
      } else if (seam.cone < 0 && branch != freeBranch && std::ranges::count(face.held, seam.function) == 0) {
        face.walls.push_back({seam.function, branch});
        face.straight = face.straight && seam.straight;
      }
    }
    return face;
  }

  void record(const Face& face, int index, const Vec& point, double spacing) {
    Sample sample{index, point, spacing, Vec::Zero(), Mat::Zero(), {}};
    if (face.held.empty()) {
      sample.gradient = ball_.gradient(point, face.branches);
      if (!sample.gradient.allFinite()) {
        samples_.add(point, ball_.clarke(*ball_.germAt(Site::at(point))));
        return;
      }
      samples_.add(point, {{sample.gradient}, sample.gradient});
      samples_.parts.push_back({point, face.branches, 0, {sample.gradient}});
      if (bent_) sample.hessian = ball_.hessian(point, face.branches);
      if (sample.hessian.isZero(0)) return;
      samples_.varies = true;
      samples_.open.push_back(std::move(sample));
    } else if (const std::optional<Site> site = siteOn(ball_, face, point)) {
      const std::unique_ptr<Germ> germ = ball_.germAt(*site);
      Subdifferential set = ball_.clarke(*germ);
      if (!face.straight && !set.curved && grazes(face, point)) recordPieces(*germ, sample);
      samples_.add(site->point, set);
      samples_.parts.push_back(
          {site->point, face.branches, static_cast<int>(face.held.size()), set.vertices, set.curved});
      sample.gradient = set.minNorm;
      if (set.curved) {
        sample.outline = std::move(set.vertices);
        tips_.emplace_back(index, point);
      }
      if (bent_) samples_.kinks.push_back(std::move(sample));
    }
  }

  /// Whether a face is tangent to the sphere at a point.
  bool grazes(const Face& face, const Vec& point) {
    if (ball_.length(point - ball_.centre) < 1 - 1e-9 || std::ssize(face.held) >= ball_.dimension) return false;
    ball_.objective.evaluate(point, face.branches, jets_);
    return ball_.length(Normals(jets_, face.held).tangential(point - ball_.centre)) < 1e-6;
  }

  /// Beyond a kink that runs along the sphere lies a piece with no point inside the ball. It is searched on the kink.
  void recordPieces(Germ& germ, Sample sample) {
    Face face = samples_.faces[sample.face];
    for (Branches& piece : ball_.piecesAt(germ)) {
      sample.gradient = ball_.gradient(sample.point, piece);
      sample.hessian = ball_.hessian(sample.point, piece);
      if (sample.hessian.isZero(0) || !sample.gradient.allFinite()) continue;
      face.branches = std::move(piece);
      const auto [entry, isNew] = known_.try_emplace({face.branches, face.held}, samples_.faces.size());
      if (isNew) samples_.faces.push_back(face);
      sample.face = entry->second;
      samples_.open.push_back(sample);
      samples_.varies = true;
    }
  }

  /// With too many faces to list, points spread over the ball still give true gradients.
  void scatter() {
    const Vec turn = Vec(0.8191725134, 0.6710436067, 0.5497004779);
    const BulkEvaluator function(ball_.objective, ball_.bounds());
    ball_.spend(300, 0);
    std::vector<Vec> points(256);
    for (int at = 0; at < 4096 && (at == 0 || ball_.affords(reserve / 8));) {
      for (Vec& point : points) {
        const Vec cube = (++at * turn).unaryExpr([](double part) { return 2 * (part - std::floor(part)) - 1; });
        point = ball_.clamped(ball_.centre + 1.5 * ball_.radius * cube.cwiseProduct(ball_.axes()));
        ball_.spend(4 * BulkEvaluator::share, 1500);  // Most of it for the hull.
      }
      for (auto point = points.begin(); const Vec& gradient : function.subgradients(points))
        samples_.add(*point++, {{gradient}, gradient});
    }
  }

  Ball& ball_;
  Walker walker_;
  Enclosure whole_;
  std::vector<Jet> jets_;
  bool bent_ = false;
  std::map<std::pair<Branches, std::vector<int>>, int> known_;
  std::vector<std::pair<int, Vec>> tips_;
  Samples samples_;
};

}  // namespace

void Samples::add(const Vec& point, const Subdifferential& set) {
  cloud.insert(cloud.end(), set.vertices.begin(), set.vertices.end());
  varies = varies || set.curved;
  exact = exact && set.exact;
  if (const double length = set.minNorm.stableNorm(); length < nearest) {
    nearest = length;
    shortest = set.minNorm;
    nearPoint = point;
  }
}

std::optional<Site> siteOn(Ball& ball, const Face& face, const Vec& point) {
  if (face.held.empty()) return Site::at(point);
  ball.spend(60, 500);
  std::optional<Site> site = project(ball.objective, point, face.held, face.branches);
  // A double root is found to half the digits only, and may turn out to lie outside.
  if (site && ball.length(site->point - ball.centre) > 1 + 8 * ball.slack() + ball.length(site->radius)) return {};
  return site;
}

Samples sampleBall(Ball& ball) { return Sampler(ball).run(); }

}  // namespace crease::goldstein
