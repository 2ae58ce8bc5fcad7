#include "engine/calculus/goldstein/walker.h"

#include <algorithm>
#include <numeric>

namespace crease::goldstein {
namespace {

/// How far to keep from a wall, in its rounding errors.
constexpr double inset = 4;
/// Enough to halve the way to a double root down to rounding.
constexpr int newtonSteps = 64;

}  // namespace

std::vector<int> heldPlaces(const Face& face) {
  std::vector<int> places(face.held.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

bool Walker::linearize(const Face& face, const Vec& point, const std::optional<Box>& box) {
  point_ = point;
  heldCount_ = face.held.size();
  planes_.clear();
  errors_.clear();
  ball_.spend(0, 60);
  if (!face.held.empty() || !face.walls.empty() || !face.cones.empty()) {
    ball_.spend(16, 10.0 * static_cast<double>(face.walls.size()));
    ball_.objective.evaluate(point, face.branches, jets_);
    ball_.objective.evaluate(Site{point, ball_.grain}, face.branches, rounded_);
  }
  for (const int function : face.held) {
    planes_.push_back(jets_[function]);
    errors_.push_back(rounded_[function].error);
  }
  for (const auto [function, sign] : face.walls) {
    errors_.push_back(rounded_[function].error);
    planes_.push_back(sign > 0 ? jets_[function] : -jets_[function]);
    planes_.back().value -= inset * errors_.back();
  }
  if (heldCount_ > 0) sharpen();
  for (int axis = 0; box && axis < ball_.dimension; ++axis) {
    const Jet coordinate = Jet::variable(point[axis], axis);
    planes_.insert(planes_.end(), {coordinate - Jet(box->lo[axis]), Jet(box->hi[axis]) - coordinate});
    errors_.insert(errors_.end(), 2, ball_.grain[axis]);
  }
  return std::ranges::all_of(planes_, [](const Jet& plane) { return std::isfinite(plane.value); });
}

/// Normals takes planes that are nearly parallel for parallel, which would lose a thin wedge. On what is held, such a
/// plane is as good as the small part of it that differs.
void Walker::sharpen() {
  std::vector<int> before{0};
  Normals normals(planes_, before);
  for (size_t at = 1; at < planes_.size(); ++at) {
    const Vec gradient = gradientOf(planes_[at]);
    const Vec rest = normals.tangential(gradient);
    if (largest(rest) < 1e-8 * largest(gradient) && largest(rest) > 1e-13 * largest(gradient))
      planes_[at] = {planes_[at].value + gradient.dot(normals.newtonStep(planes_)), {rest[0], rest[1], rest[2]}};
    if (at >= heldCount_) continue;
    before.push_back(static_cast<int>(at));
    normals = Normals(planes_, before);
  }
}

/// How far beyond the sphere a kink may seem to lie that touches it.
double Walker::leeway(const Normals& normals) const {
  double total = ball_.slack();
  for (int index = 0; index < normals.rank(); ++index) {
    const int place = normals.functions()[index];
    if (std::cmp_less(place, heldCount_)) total += ball_.length(normals.move(errors_[place] * Vec::Unit(index)));
  }
  return total;
}

bool Walker::arrived(const std::vector<int>& pressed) const {
  for (size_t at = 0; at < planes_.size(); ++at) {
    if (planes_[at].value < -2 * errors_[at]) return false;
  }
  if (std::ranges::any_of(pressed, [&](int at) { return planes_[at].value > 2 * errors_[at]; })) return false;
  if (ball_.contains(point_)) return true;
  // The error of a junction's place counts only if it could move it into the ball.
  return ball_.length(point_ - ball_.centre) <= 1 + std::min(leeway(Normals(planes_, pressed)), 1e-9);
}

/// The step nearest to `wish` that the first `count` planes allow. This is Seidel's method: if the best step for the
/// planes so far crosses the next, then the best step for all of them lies on that one.
std::optional<Walker::Move> Walker::nearest(const Vec& wish, const std::vector<int>& pressed, size_t count,
                                            bool inBall) {
  ball_.spend(0, 150 + 3.0 * static_cast<double>(count));
  const Normals normals(planes_, pressed);
  if (pressed.size() > heldCount_ && (normals.rank() == 0 || normals.functions().back() != pressed.back())) return {};
  const Vec onto = normals.newtonStep(planes_);
  std::optional<Move> move = Move{onto + normals.tangential(wish), pressed};
  if (const Vec centre = ball_.centre - point_; inBall && ball_.length(move->step - centre) > 1) {
    const Vec foot = onto + normals.tangential(centre);
    const double height = ball_.length(foot - centre);
    if (height > 1 + leeway(normals)) return {};
    const double reach = ball_.radius * std::sqrt(std::max(0.0, 1 - square(height)));
    move->step = foot + reach * normals.tangential(wish - centre).stableNormalized();
    move->onSphere = true;
  }
  for (size_t at = heldCount_; move && at < count; ++at) {
    const double change = gradientOf(planes_[at]).dot(move->step);
    if (planes_[at].value + change >= -errors_[at] || std::ranges::count(move->pressed, at) > 0) continue;
    std::vector<int> more = pressed;
    more.push_back(static_cast<int>(at));
    move = nearest(wish, more, at, inBall);
  }
  return move;
}

std::optional<Vec> Walker::restore(const Face& face, Vec point, const std::optional<Box>& box, std::vector<int> pressed,
                                   bool onSphere) {
  double pull = 1;
  Vec previous = Vec::Zero();
  for (int iteration = 0; iteration < (face.straight ? 4 : newtonSteps); ++iteration) {
    if (!linearize(face, point, box)) return {};
    const Vec outward = box ? Vec::Zero() : Normals(planes_, pressed).tangential(point - ball_.centre);
    // A kink may run along the sphere. Its tangent then leaves the ball at once, and it alone must guide the way.
    const bool grazing = !box && !pressed.empty() && !face.straight && ball_.length(outward) < 1e-6;
    onSphere = onSphere && !grazing;
    if (arrived(pressed) && (!onSphere || ball_.length(point - ball_.centre) >= 1 - ball_.slack())) {
      const auto atTip = [&](int cone) { return rounded_[cone].value <= inset * rounded_[cone].error; };
      return std::ranges::any_of(face.cones, atTip) ? std::nullopt : std::optional(point);
    }
    const Vec wish = onSphere ? Vec(ball_.radius * outward.stableNormalized()) : Vec::Zero();
    std::optional<Move> move = nearest(wish, pressed, planes_.size(), !grazing);
    if (!move && !face.straight && box) {
      // A curved face may reach the ball where its tangent does not, so slide along it towards the centre.
      move = nearest(pull * (ball_.centre - point), pressed, planes_.size(), false);
      if (!move) return {};
      const double gap = ball_.length(point + move->step - ball_.centre) - 1;
      if (4 * ball_.length(move->step) < pull * gap) return {};
      const Vec step = move->step / ball_.radius;
      if (step.dot(previous) < -0.3 * previous.squaredNorm()) pull /= 2;
      previous = step;
    }
    if (!move || !move->step.allFinite() || point + move->step == point) return {};
    point += move->step;
    if (box) continue;
    // A search must end up on the walls that stop it. From just beside a curved one it would run into it for ever.
    pressed = move->pressed;
    onSphere = onSphere || move->onSphere;
  }
  return {};
}

std::optional<Vec> Walker::settle(const Face& face, const Vec& start, const std::optional<Box>& box) {
  return restore(face, start, box, heldPlaces(face), false);
}

bool Walker::vanishes(const Face& face, const Vec& point, int function) {
  ball_.spend(16, 100);
  ball_.objective.evaluate(Site{point, ball_.grain}, face.branches, rounded_);
  const double noise = inset * rounded_[function].error;
  if (!(std::abs(rounded_[function].value) <= noise)) return false;
  ball_.objective.evaluate(point, face.branches, jets_);
  return largest(Normals(jets_, face.held).tangential(gradientOf(jets_[function]))) * ball_.radius <= 2 * noise;
}

}  // namespace crease::goldstein
