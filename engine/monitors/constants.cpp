#include "engine/monitors/constants.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/convexity.h"
#include "engine/calculus/formula_objective.h"
#include "engine/dynamics/batches.h"
#include "engine/dynamics/schedule.h"
#include "engine/formula/graph.h"
#include "engine/formula/table.h"
#include "engine/problem/feasible.h"

namespace crease::monitors {
namespace {

/// A proved bound is used in place of an estimate unless it is larger by more than this factor.
constexpr double worthProof = 1.05;
constexpr int searchPoints = 250;
constexpr int mostRows = 64;

Constant chosen(const std::string& name, const std::string& symbol, double attained, std::optional<double> bound) {
  const bool proved = bound && *bound <= worthProof * attained;
  return {name, symbol, proved ? *bound : attained, proved ? Source::Proved : Source::Estimated};
}

/// Where one function of the problem stands, or its negative.
Convexity standingOf(const Subject& subject, const Part& part, const Box& region, bool negated = false) {
  if (!subject.problem.graph || part.node < 0) throw Unmet("its constants need f as a formula");
  return subject.kept(fmt::format("standing {} {}", part.node, negated), region, [&] {
    const auto graph = std::make_shared<Graph>(*subject.problem.graph);
    const int node = negated ? graph->unary(Op::Negate, part.node) : part.node;
    Problem alone = Problem::of(negated ? compile(*graph, node, subject.problem.dimension) : part.objective);
    alone.graph = graph;
    alone.whole.node = node;
    return subject.search([&](Budget& budget) { return convexityOn(alone, region, budget); });
  });
}

Convexity lipschitzStanding(const Subject& subject, const Box& region) {
  Convexity found = standingOf(subject, subject.problem.whole, region);
  if (found.standing == Standing::NotLipschitz) throw Unmet("f is not Lipschitz on the box. " + found.fault);
  return found;
}

/// An eighth of the side, doubled until it is enough.
double extension(double side, double needed) {
  return needed > 0 ? side * std::exp2(std::max(-3.0, std::ceil(std::log2(1.1 * needed / side)))) : 0;
}

std::vector<double> tabulated(Subject& subject, const std::string& setting) {
  subject.afford(10.0 * subject.last);
  const Schedule schedule(subject.request, setting);
  const auto at = [&](int k) {
    try {
      return schedule.at(k);
    } catch (const InputError&) {
      return undefined;  // The run never took the step from its last point.
    }
  };
  return tabulate(subject.last + 1, at).values;
}

}  // namespace

Box regionOf(const Subject& subject, std::span<const Vec> more, double margin) {
  if (subject.run.status == Status::Diverged) throw Unmet("the run diverges, so no region holds it");
  Box needed = Box::around(subject.run.points);
  for (const Vec& point : more) {
    if (point.allFinite()) needed = {needed.lo.cwiseMin(point), needed.hi.cwiseMax(point)};
  }
  Box region = subject.around.box;
  for (int axis = 0; axis < subject.problem.dimension; ++axis) {
    const double side = subject.around.box.size()[axis];
    region.lo[axis] -= extension(side, region.lo[axis] - needed.lo[axis] + margin);
    region.hi[axis] += extension(side, needed.hi[axis] + margin - region.hi[axis]);
  }
  return region;
}

Constant lipschitzOn(const Subject& subject, const Box& region) {
  const Convexity found = lipschitzStanding(subject, region);
  return chosen("L", "L", found.lipschitz, found.lipschitzBound);
}

Constant weakConvexityOn(const Subject& subject, const Box& region) {
  const Convexity found = lipschitzStanding(subject, region);
  if (found.kink)
    throw Unmet("f is not weakly convex: it has a concave kink at " + subject.pointText(found.kink->point));
  if (!found.weaklyConvex())
    throw Unmet("f is not weakly convex: it curves down without bound at " + subject.pointText(found.rhoPoint));
  return chosen("rho", "ρ", found.rho, found.rhoBound);
}

void requireConvex(const Subject& subject, const Box& region) {
  const Convexity found = lipschitzStanding(subject, region);
  if (found.standing == Standing::Convex) return;
  throw Unmet(found.kink ? "f is not convex: it has a concave kink at " + subject.pointText(found.kink->point)
                         : "f is not convex: it curves down at " + subject.pointText(found.rhoPoint));
}

Constant smoothnessOn(const Subject& subject, const Box& region, double wanted) {
  const Convexity down = lipschitzStanding(subject, region);
  if (!down.smooth) throw Unmet("f is not smooth: it has a kink");
  const Convexity up = standingOf(subject, subject.problem.whole, region, true);
  if (!down.weaklyConvex() || !up.weaklyConvex()) throw Unmet("f is not β-smooth: its curvature has no bound");
  const double attained = std::max(down.rho, up.rho);
  const double bound = std::max(down.rhoBound.value_or(infinity), up.rhoBound.value_or(infinity));
  return chosen("beta", "β", attained, bound <= std::max(wanted, attained) ? bound : infinity);
}

void requireConvexSet(const Subject& subject, const Box& region) {
  for (const Constraint& constraint : subject.problem.constraints) {
    const auto convex = [&](bool negated) {
      return standingOf(subject, constraint.function, region, negated).standing == Standing::Convex;
    };
    if (!convex(false) || (constraint.equality && !convex(true)))
      throw Unmet("X must be convex, and " + constraint.text + " is not a convex constraint");
  }
  if (!isFeasible(subject.problem.constraints, subject.run.points.front())) throw Unmet("the start is not in X");
}

Peak highestOn(Subject& subject, const Box& box, double cost, const std::function<double(const Vec&)>& value) {
  const int dimension = subject.problem.dimension;
  Peak peak;
  const auto improves = [&](const Vec& point) {
    subject.afford(cost);
    try {
      const double here = value(point);
      if (here > peak.value) peak = {here, point};
    } catch (const DomainError&) {
      return false;
    }
    return peak.point == point;
  };
  for (int corner = 0; corner < 1 << dimension; ++corner)
    improves(box.at(Vec(corner & 1, (corner >> 1) & 1, (corner >> 2) & 1)));
  Random random{0};
  for (int at = 0; at < searchPoints; ++at) improves(box.at(Vec{random.uniform(), random.uniform(), random.uniform()}));
  double reach = 0.1;
  for (int at = 0; at < searchPoints && peak.value > -infinity; ++at) {
    const Vec near = peak.point + reach * random.inBall(dimension).cwiseProduct(box.size());
    reach = std::min(0.3, reach * (improves(near.cwiseMax(box.lo).cwiseMin(box.hi)) ? 1.3 : 0.93));
  }
  return peak;
}

std::vector<double> stepSizes(Subject& subject) {
  if (subject.method.continuous) throw Unmet("the flow has no steps");
  if (!subject.request.settings.contains("step")) throw Unmet("the method has no schedule of steps");
  return tabulated(subject, "step");
}

Steps subgradientSteps(Subject& subject, bool mayBeNormalized) {
  const std::string& name = subject.method.name;
  Steps steps{.normalized = name == "normalized"};
  if (name != "subgradient" && name != "perturbed" && name != "stochastic" && !(steps.normalized && mayBeNormalized))
    throw Unmet(fmt::format("it is about the subgradient method, and this run is of '{}'", name));
  if (subject.problem.plus && !steps.normalized)
    throw Unmet("it is about plain steps, and the term r makes them proximal");
  steps.alpha = stepSizes(subject);
  steps.batched = Batches(subject.request).sampled();
  if (steps.normalized && steps.batched) throw Unmet("a normalized subgradient of a batch is biased");
  if (subject.request.settings.contains("noise")) steps.radius = tabulated(subject, "noise");
  if (std::ranges::none_of(steps.radius, [](double radius) { return radius > 0; })) steps.radius.clear();
  return steps;
}

Constant rowSpreadOn(Subject& subject, const Box& region, bool centred) {
  const double squared = subject.kept(centred ? "row variance" : "row moment", region, [&] {
    const auto rows = std::ssize(subject.problem.table->rows);
    const auto count = std::min<ptrdiff_t>(rows, mostRows);
    std::vector<Part> terms;
    terms.reserve(count);
    for (int at = 0; at < count; ++at)
      terms.push_back(subject.problem.onRows({static_cast<int>(at * rows / count)}).whole);
    const auto moment = [&](const Vec& point) {
      const Vec centre = centred ? subject.f.subgradient(point).gradient : Vec::Zero();
      double sum = 0;
      for (const Part& term : terms) sum += (term->subgradient(point).gradient - centre).squaredNorm();
      return sum / static_cast<double>(count);
    };
    return highestOn(subject, region, 6 * subject.f.cost(), moment).value;
  });
  return {centred ? "row_deviation" : "L", centred ? "σ_{S}" : "L", std::sqrt(squared), Source::Estimated};
}

std::vector<double> secondMoments(Subject& subject, const Steps& steps, const Box& region, Report& report) {
  const double slope = report.use(steps.batched ? rowSpreadOn(subject, region, false) : lipschitzOn(subject, region));
  if (!steps.radius.empty()) report.use({"sigma", "σ", steps.radius.front()});
  if (steps.random()) report.force = Force::InExpectation;
  const auto moment = [&](int k) { return slope * slope + steps.variance(k, subject.problem.dimension); };
  return tabulate(subject.last + 1, moment).values;
}

std::vector<double> partialSums(int count, const std::function<double(int)>& term) {
  std::vector<double> sums{0};
  for (int at = 0; at < count; ++at) sums.push_back(sums.back() + term(at));
  return sums;
}

}  // namespace crease::monitors
