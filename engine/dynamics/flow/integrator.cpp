#include "engine/dynamics/flow/integrator.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>

#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr double tolerance = 1e-11;
constexpr size_t mostPoints = 1000000;
/// The path is drawn through its steps, and whether it leaves a kink is asked only at their ends.
constexpr double fewestSteps = 128;

}  // namespace

Integrator::Integrator(const Regime& regime, const Site& site, double endTime, Trajectory& run, Budget& budget)
    : regime_(regime),
      field_([&regime](const Vec& point) { return regime.velocity(point); }),
      endTime_(endTime),
      run_(run),
      budget_(budget),
      leg_{.time = run.times.back(),
           .point = site.point,
           .firstVelocity = regime.start().velocity,
           .lastVelocity = regime.start().velocity},
      now_{site, leg_.firstVelocity, run.values.back(), std::vector<double>(regime.guards().size())},
      scale_(std::max(largest(site.point), largest(run.points.front()))) {
  if (leg_.firstVelocity.isZero(0)) return;
  // The origin gives no scale, and a cone's tip looks the same at every scale, so it would never pass for smooth.
  if (scale_ == 0) scale_ = 1e-3 * std::min(1.0, endTime * leg_.firstVelocity.norm());
  leg_.firstJumps = regime.jumps(site);

  std::vector<Rounded> values;
  regime.objective().evaluate(site, regime.branches(), values);
  for (size_t at = 0; at < now_.margins.size(); ++at) {
    now_.margins[at] = std::max(0.0, regime.guards()[at].side * values[regime.guards()[at].function].value);
  }
}

std::optional<Site> Integrator::run(double shortest) {
  double duration = std::max(shortest, 1e-2 * scale_ / now_.velocity.norm());
  hopOffTip();
  while (remaining() > 0) {
    if (!budget_.spend(40 * regime_.objective().cost() + 300) || run_.points.size() >= mostPoints) {
      run_.stop(Status::CutShort, "The flow used up its budget of work.");
      return {};
    }
    const Regime::Tip tip = regime_.nextTip(now_.site.point, now_.velocity);
    clearance_ = tip.clearance;
    if (std::optional<Site> site = reachTip(tip)) return site;

    duration = std::min({duration, endTime_ / fewestSteps, std::max(0.7 * tip.time, 1e-11 * elapsed_)});
    if (duration > 0.999 * remaining()) duration = remaining();
    if (elapsed_ + duration == elapsed_) return stall();
    Trial trial = attempt(duration);
    const double growth =
        std::clamp(0.9 * std::pow(trial.error, jacobian_ ? -0.25 : -0.2), 0.2, regime_.held().empty() ? 5.0 : 2.0);
    duration *= growth;
    if (trial.error > 1) continue;

    const double fraction = firstBreachWithin(regime_, now_, *trial.moment, trial.duration);
    if (fraction < 1) {
      if (Trial shorter = attempt(fraction * trial.duration); shorter.moment) trial = std::move(shorter);
    }
    if (breaks(trial)) return locateEvent(std::move(trial), shortest);
    accept(trial);
    if (run_.checkDivergence()) return {};
    // A kink can fade in from nothing, as in x|y| at the origin.
    if (leg_.firstJumps.size() < regime_.held().size() && steps_ < 20) leg_.firstJumps = regime_.jumps(now_.site);
    noticeStiffness(trial.duration);
  }
  return {};
}

/// Steps towards a tip shrink geometrically, so the last hair's breadth is a straight line.
std::optional<Site> Integrator::reachTip(const Regime::Tip& tip) {
  const double speed = now_.velocity.norm();
  const bool imminent = tip.time <= std::max(1e-10 * elapsed_, 1e-13 * scale_ / speed);
  // A flat cone, such as norm(x^2, y), is within rounding of zero well before its tip.
  const bool flat = tip.clearance <= 1e-11 * scale_ && tip.time <= 1e-4 * std::min(elapsed_, scale_ / speed);
  const std::optional<Site> site =
      (imminent || flat) && tip.time <= remaining() ? regime_.land(now_.site.point, tip.terms) : std::nullopt;
  if (!site) return {};
  return arrive(
      *site, imminent ? tip.time : std::max(0.0, (site->point - now_.site.point).dot(now_.velocity)) / square(speed));
}

/// The field turns infinitely fast around a tip, so the first hair's breadth from it is a straight line.
void Integrator::hopOffTip() {
  const std::optional<Vec> outward = regime_.awayFromTip(now_.site);
  if (!outward) return;
  const double duration = std::min(1e-8 * scale_ / now_.velocity.norm(), remaining());
  const double shortfall = std::max(0.0, 1e-10 * scale_ - duration * outward->norm());
  const Vec point = now_.site.point + duration * now_.velocity + shortfall * outward->normalized();
  std::optional<Moment> moment = momentAt(regime_, point, regime_.velocity(point));
  if (!moment) return;
  for (double& margin : moment->margins) margin = std::max(margin, 0.0);
  accept({duration, std::move(moment), 0});
}

Integrator::Trial Integrator::attempt(double duration) const {
  const Vec& from = now_.site.point;
  const Step step =
      jacobian_ ? stiffStep(field_, from, *jacobian_, duration) : explicitStep(field_, from, now_.velocity, duration);
  // Each coordinate has its own tolerance, so that a tiny one that is about to grow keeps its digits.
  const double floor = 1e-4 * std::max({scale_, largest(step.point), 1e-290});
  // Near a cone's tip the field depends on the bearing from it, which must stay right however near the tip is.
  const Vec allowed = (tolerance * from.cwiseAbs().cwiseMax(step.point.cwiseAbs()).cwiseMax(floor))
                          .cwiseMin(1e-4 * clearance_ + 1e-15 * std::max(floor, largest(from)));
  const double error = largest(step.error.cwiseQuotient(allowed));
  std::optional<Moment> moment = momentAt(regime_, step.point, step.velocity);
  const bool usable = moment && step.error.allFinite() && std::isfinite(moment->value);
  return {duration, std::move(moment), usable ? error : infinity};
}

bool Integrator::breaks(const Trial& trial) const {
  return !trial.moment || breachedGuard(now_, *trial.moment) >= 0 || !regime_.slides(trial.moment->site);
}

void Integrator::accept(const Trial& trial) {
  const bool last = trial.duration >= remaining();
  elapsed_ = last ? endTime_ - leg_.time : elapsed_ + trial.duration;
  leg_.length += largest(trial.moment->site.point - now_.site.point);
  now_ = *trial.moment;
  leg_.lastVelocity = now_.velocity;
  run_.add(now_.site.point, now_.value, last ? endTime_ : leg_.time + elapsed_);
  ++steps_;
}

/// An explicit step that is as long as its stability allows is not limited by accuracy.
void Integrator::noticeStiffness(double duration) {
  if (!jacobian_ && steps_ % 32 != 0) return;
  if (!jacobian_ && remaining() < 300 * duration) return;
  const Vec& point = now_.site.point;
  const Vec spacing = 1e-6 * point.cwiseAbs().cwiseMax(1e-3 * std::max(scale_, largest(point)));
  const Mat jacobian = regime_.held().empty() ? Mat(-regime_.objective().hessian(point, regime_.branches()))
                                              : jacobianOf(field_, point, spacing);
  budget_.spend(40 * regime_.objective().cost());
  const bool stiff = duration * jacobian.norm() > (jacobian_ ? 0.1 : 1);
  jacobian_ = stiff && jacobian.allFinite() ? std::optional(jacobian) : std::nullopt;
}

/// The step that ends where a guard, positive now, becomes zero.
Integrator::Trial Integrator::findSeam(int guard, const Trial& past) {
  Trial found = past;
  const auto margin = [&](double duration) {
    Trial trial = attempt(duration);
    const double result = trial.moment ? trial.moment->margins[guard] : -1;
    if (result <= 0 && trial.moment) found = std::move(trial);
    budget_.spend(20 * regime_.objective().cost());
    return result;
  };
  std::uintmax_t iterations = 60;
  boost::math::tools::toms748_solve(margin, 0.0, past.duration, now_.margins[guard], past.moment->margins[guard],
                                    boost::math::tools::eps_tolerance<double>(50), iterations);
  return found;
}

Site Integrator::locateEvent(Trial past, double shortest) {
  // Seams that were clear at the start of the step are roots of smooth functions. The earliest is the event.
  int guard = -1;
  for (int round = 0; round < 100; ++round) {
    // A guard that is only just at its seam came no earlier than the one already found.
    Moment later = *past.moment;
    for (int at = 0; guard >= 0 && at < std::ssize(later.margins); ++at) {
      if (at == guard || later.margins[at] == 0) later.margins[at] = 1;
    }
    const int next = breachedGuard(now_, later);
    if (next < 0 || now_.margins[next] <= 0 || past.duration == 0) break;
    guard = next;
    past = findSeam(guard, past);
  }

  // Anything else starts from a tie, so it has no sign change to bracket. Bisection finds where it first shows.
  const auto overdue = [&](const Trial& trial) {
    if (!trial.moment) return false;
    for (int at = 0; at < std::ssize(now_.margins); ++at) {
      if (trial.moment->margins[at] < 0 && at != guard) return true;
    }
    return !regime_.slides(trial.moment->site);
  };
  if (guard < 0 || overdue(attempt((1 - 1e-9) * past.duration))) {
    guard = -1;
    double clear = std::min(past.duration, std::max(0.0, shortest - elapsed_));
    for (int halving = 0; halving < 48 && clear < past.duration; ++halving) {
      Trial middle = attempt((clear + past.duration) / 2);
      if (overdue(middle)) {
        past = std::move(middle);
      } else {
        clear = middle.duration;
      }
    }
    budget_.spend(1000 * regime_.objective().cost());
  }

  const Vec& point = past.moment->site.point;
  const double travel = (point - now_.site.point).norm();
  const std::optional<Site> onSeam = guard < 0 ? std::nullopt : regime_.land(point, {regime_.guards()[guard].function});
  const bool landed = onSeam && (onSeam->point - point).norm() <= 1e-6 * travel + 1e-11 * largest(point);
  const Site site = landed ? *onSeam : past.moment->site;
  // Arriving in finite time, the flow keeps its speed to the end or loses it all in a moment.
  const double speed = now_.velocity.norm();
  leg_.endsInTime = regime_.velocity(site.point).norm() > 0.05 * speed ||
                    (site.point - now_.site.point).norm() < 1e-4 * elapsed_ * speed || travel > 1e-9 * scale_;
  now_.velocity = past.moment->velocity;
  return arrive(site, past.duration);
}

Site Integrator::arrive(const Site& site, double duration) {
  leg_.lastJumps = regime_.jumps(now_.site);
  if (leg_.lastJumps.size() == leg_.firstJumps.size() && !leg_.lastJumps.empty()) {
    // The normals that count are those at the event, which may be a junction of other kinks too.
    std::vector<Jet> jets;
    regime_.objective().evaluate(site.point, regime_.branches(), jets);
    const Normals normals(jets, regime_.held());
    for (int at = 0; normals.rank() == std::ssize(leg_.lastJumps) && at < normals.rank(); ++at)
      leg_.lastJumps[at] = normals.direction(at);
  }
  // A seam can be a pole as well. The path then ends just short of it.
  if (const double value = regime_.objective().value(site.point); std::isfinite(value)) {
    accept({duration, Moment{site, now_.velocity, value, now_.margins}, 0});
  }
  return site;
}

/// Steps have shrunk to nothing: the flow has blown up, reached the domain's edge, or reached a seam beyond which its
/// piece does not extend, as in |x|^1.5.
std::optional<Site> Integrator::stall() {
  const Vec& point = now_.site.point;
  const double near = 1e-6 * std::max(scale_, largest(point));
  for (size_t at = 0; at < regime_.guards().size(); ++at) {
    const std::optional<Site> site =
        now_.margins[at] > 0 ? regime_.land(point, {regime_.guards()[at].function}) : std::nullopt;
    if (site && (site->point - point).norm() <= near) return arrive(*site, 0);
  }
  Enclosure around;
  regime_.objective().enclose(Box{point, point}.grown(Vec::Constant(100 * near)), {}, around);
  if (around.functions.back().value.partial) {
    run_.stop(Status::LeftDomain, "The flow has reached the edge of the domain of f.");
  } else if (now_.velocity.norm() > 1e3 * leg_.firstVelocity.norm()) {
    run_.stop(Status::Diverged, "The flow blows up in finite time.");
  } else {
    run_.stop(Status::CutShort, "The flow cannot be followed accurately past this point.");
  }
  return {};
}

}  // namespace crease
