#include "engine/dynamics/flow/integrator.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>

#include "engine/problem/projection.h"

namespace crease {
namespace {

constexpr size_t mostPoints = 1000000;

}  // namespace

Integrator::Integrator(const Regime& regime, const NearbyPart& patch, const Site& site, double endTime,
                       const FlowPlan& plan, Trajectory& run, Budget& budget)
    : regime_(regime),
      patch_(patch),
      field_([&regime](const Vec& point) { return regime.velocity(point); }),
      grip_(regime),
      start_(site),
      endTime_(endTime),
      plan_(plan),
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
  double duration = std::max(shortest, (grazes() ? 1e-6 : 1e-2) * scale_ / now_.velocity.norm());
  hopOffTip();
  while (remaining() > 0) {
    if (!budget_.spend(40 * regime_.objective().cost() + 300) || run_.points.size() >= mostPoints) {
      run_.stop(Status::CutShort, "The flow used up its budget of work.");
      return {};
    }
    const Regime::Tip tip = regime_.nextTip(now_.site.point, now_.velocity);
    clearance_ = tip.clearance;
    if (std::optional<Site> site = reachTip(tip)) return site;

    const double longest = std::min(plan_.longestStep, patch_.roomAt(now_.site.point) / 2);
    duration = std::min({duration, endTime_ / plan_.fewestSteps, longest / now_.velocity.norm(),
                         std::max(0.7 * tip.time, 1e-11 * elapsed_)});
    if (duration > 0.999 * remaining()) duration = remaining();
    if (elapsed_ + duration == elapsed_) return stall();
    Trial trial = attempt(duration);
    const double growth = std::clamp(0.9 * std::pow(trial.error, -0.2), 0.2, regime_.held().empty() ? 5.0 : 2.0);
    duration *= growth;
    if (trial.error > 1) continue;

    const double fraction = firstBreachWithin(regime_, grip_, now_, *trial.moment, trial.duration);
    if (fraction < 1) {
      if (Trial shorter = attempt(fraction * trial.duration); shorter.moment) trial = std::move(shorter);
    }
    if (breaks(trial)) return locateEvent(std::move(trial), shortest);
    accept(trial);
    if (run_.checkDivergence() || (plan_.enough && plan_.enough(now_.site.point, regime_))) return {};
    // A kink can fade in from nothing, as in x|y| at the origin.
    if (leg_.firstJumps.size() < regime_.held().size() && steps_ < 20) leg_.firstJumps = regime_.jumps(now_.site);
    if (!patch_.serves(now_.site.point) && remaining() > 0) {
      leg_.lastJumps = regime_.jumps(now_.site);
      return now_.site;
    }
    noticeStiffness(trial.duration);
  }
  return {};
}

/// Whether the leg sets out along a seam. What drew it off may be brief, so it starts with short steps.
bool Integrator::grazes() const {
  std::vector<Jet> jets;
  for (size_t at = 0; at < now_.margins.size(); ++at) {
    if (now_.margins[at] != 0) continue;
    if (jets.empty()) regime_.objective().evaluate(now_.site.point, regime_.branches(), jets);
    const Vec normal = gradientOf(jets[regime_.guards()[at].function]);
    if (std::abs(normal.dot(now_.velocity)) < 1e-6 * normal.norm() * now_.velocity.norm()) return true;
  }
  return false;
}

/// Steps towards a tip shrink geometrically, so the last hair's breadth is a straight line.
std::optional<Site> Integrator::reachTip(const Regime::Tip& tip) {
  const double speed = now_.velocity.norm();
  const bool imminent = tip.time <= std::max(1e-10 * elapsed_, 1e-13 * scale_ / speed);
  // A flat cone, such as norm(x^2, y), is within rounding of zero well before its tip.
  const bool flat = tip.clearance <= 1e-11 * scale_ && tip.time <= 1e-4 * std::min(elapsed_, scale_ / speed);
  // One that the flow only creeps towards is reached when its bearing is lost in rounding.
  const bool lost = tip.clearance <= 1e-13 * largest(now_.site.point) + 1e-17 * scale_ &&
                    ((tip.time < infinity && leg_.length > 1e-6 * scale_) || steps_ > 50);
  const bool timely = (imminent || flat) && tip.time <= remaining();
  const std::optional<Site> site =
      (timely || lost) && !tip.terms.empty() ? regime_.land(now_.site.point, tip.terms) : std::nullopt;
  if (!site && lost) return arrive({now_.site.point, Vec::Constant(100 * tip.clearance + 1e-15 * scale_)}, 0, true);
  if (!site) return {};
  if (timely && imminent && (site->point - now_.site.point).norm() <= 100 * tip.time * speed + 1e-10 * scale_)
    return arrive(*site, tip.time, true);
  const Vec move = site->point - now_.site.point;
  if (move.dot(now_.velocity) < 0 || largest(move) > 1e-3 * scale_) return {};
  leg_.endsInTime = timely;
  return arrive(*site, timely ? move.dot(now_.velocity) / square(speed) : 0, true);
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
  accept({duration, std::move(moment), 0, true});
}

Vec Integrator::allowedError(const Vec& to) const {
  const Vec& from = now_.site.point;
  // Each coordinate has its own tolerance, so that a tiny one that is about to grow keeps its digits.
  const double floor = 1e-4 * std::max({scale_, largest(to), 1e-290});
  // Near a cone's tip the field depends on the bearing from it, which must stay right however near the tip is.
  return (plan_.tolerance * from.cwiseAbs().cwiseMax(to.cwiseAbs()).cwiseMax(floor))
      .cwiseMin(1e-4 * clearance_ + 1e-15 * std::max(floor, largest(from)));
}

Mat Integrator::jacobianAt(const Vec& point) const {
  budget_.spend(40 * regime_.objective().cost());
  if (regime_.held().empty()) return -regime_.objective().hessian(point, regime_.branches());
  const Vec spacing = 1e-6 * point.cwiseAbs().cwiseMax(1e-3 * std::max(scale_, largest(point)));
  return jacobianOf(field_, point, spacing.cwiseMin(0.01 * clearance_ + 1e-15 * largest(point)));
}

Integrator::Trial Integrator::attempt(double duration) const {
  const Vec& from = now_.site.point;
  const auto jacobian = [this](const Vec& point) { return jacobianAt(point); };
  const OdeStep step = stiff_ ? stiffStep(field_, jacobian, from, now_.velocity, duration, allowedError(from))
                              : explicitStep(field_, from, now_.velocity, duration);
  const double error = largest(step.error.cwiseQuotient(allowedError(step.point)));
  std::optional<Moment> moment = momentAt(regime_, step.point, step.velocity);
  const bool usable = moment && step.error.allFinite() && std::isfinite(moment->value);
  return {duration, std::move(moment), usable ? error : infinity};
}

bool Integrator::breaks(const Trial& trial) const {
  return !trial.moment || breachedGuard(now_, *trial.moment) >= 0 ||
         !(grip_.covers(trial.moment->site.point) || regime_.slides(trial.moment->site));
}

Site Integrator::siteWithin(const Trial& trial, double fraction) const {
  if (trial.straight) return steps_ == 0 ? trial.moment->site : now_.site;
  const Trial part = attempt(fraction * trial.duration);
  const Site site = part.moment ? part.moment->site : now_.site;
  if (regime_.held().empty()) return Site::at(site.point);
  // A point at which a flat cone is held stands for its tip.
  std::vector<int> terms;
  for (const Guard& guard : regime_.guards()) {
    if (guard.side == 0) terms.push_back(guard.function);
  }
  return terms.empty() ? site : regime_.land(site.point, terms).value_or(start_);
}

void Integrator::accept(const Trial& trial) {
  if (plan_.observer) plan_.observer({trial.duration, [&](double fraction) { return siteWithin(trial, fraction); }});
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
  if (!stiff_ && (steps_ % 32 != 0 || remaining() < 300 * duration)) return;
  const double stiffness = duration * jacobianAt(now_.site.point).norm();
  stiff_ = std::isfinite(stiffness) && stiffness > (stiff_ ? 0.3 : 0.6);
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
  // One that creeps up to a seam gets there by rounding alone.
  const bool creeps = speed * (leg_.time + elapsed_ + past.duration) <
                      std::min(1e-11 * std::max(scale_, largest(point)), 1e-6 * largest(point - run_.points.front()));
  leg_.endsInTime =
      !creeps && (regime_.velocity(site.point).norm() > 0.05 * speed ||
                  (site.point - now_.site.point).norm() < 1e-4 * elapsed_ * speed || travel > 1e-9 * scale_);
  for (size_t at = 0; at < regime_.guards().size(); ++at)
    leg_.passesTip = leg_.passesTip || (regime_.guards()[at].side == 0 && past.moment->margins[at] < 0);
  arrive(site, past.duration);
  leg_.lastVelocity = past.moment->velocity;
  return site;
}

Site Integrator::arrive(const Site& site, double duration, bool straight) {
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
    accept({duration, Moment{site, now_.velocity, value, now_.margins}, 0, straight});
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
