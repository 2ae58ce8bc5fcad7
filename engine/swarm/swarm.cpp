#include "engine/swarm/swarm.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/solve.h"
#include "engine/dynamics/schedule.h"
#include "engine/dynamics/walker.h"
#include "engine/problem/feasible.h"
#include "engine/swarm/lane_descent.h"

namespace crease {
namespace {

constexpr double startOperations = 1e9;
constexpr double hurriedOperations = 2e6;
/// In a hurry, no more runs are begun once so many have been cut short.
constexpr int mostOverruns = 8;
/// Lanes make a step this much cheaper.
constexpr double laneDiscount = 40;

Vec pointAt(const Trajectory& flow, double time) {
  const size_t next = std::ranges::lower_bound(flow.times, time) - flow.times.begin();
  if (next == 0 || next == flow.times.size()) return flow.points[std::min(next, flow.points.size() - 1)];
  const double share = (flow.times[next] - time) / (flow.times[next] - flow.times[next - 1]);
  return flow.points[next] + share * (flow.points[next - 1] - flow.points[next]);
}

/// A flow that races away far outside the box would spend most of its steps there, on digits that decide nothing.
Trajectory flowFrom(const Vec& start, const RunRequest& request, Budget& budget) {
  FlowPlan plan = planOf(request.settings);
  plan.enough = [&, fine = plan.tolerance, last = infinity](const Vec& point, const Regime&) mutable {
    const double distance = largest(point - request.box.centre());
    const bool races = distance > std::max(1.005 * last, 10 * largest(request.box.size()));
    plan.tolerance = races ? 1e-6 : fine;
    last = distance;
    return false;
  };
  return solveFlow(*request.problem, requireFeasible(*request.problem, start, "start"), request.time, plan, budget);
}

}  // namespace

Flock::Flock(const Method& method, const RunRequest& request, Budget* hurry)
    : method_(method), request_(prepared(method, request)), hurry_(hurry) {
  if (method.stepper != nullptr) stepper_ = method.stepper(request_);
}

double Flock::allowance() const { return hurry_ != nullptr ? hurriedOperations : startOperations; }

Status Flock::follow(const Vec& start, std::uint64_t seed, std::span<const double> moments, std::span<Vec> points,
                     Budget& budget) const {
  std::ranges::fill(points, start);
  try {
    if (!stepper_) {
      const Trajectory flow = flowFrom(start, request_, budget);
      std::ranges::transform(moments, points.begin(), [&](double time) { return pointAt(flow, time); });
      return flow.status;
    }
    Walker walker(*stepper_, request_.problem->whole.objective, start, seed);
    for (size_t at = 0; at < moments.size(); ++at) {
      while (walker.progress().k < moments[at] && !walker.stopped()) walker.advance(budget);
      points[at] = walker.progress().x;
    }
    return walker.progress().status;
  } catch (const DomainError&) {
    return Status::LeftDomain;
  } catch (const InputError&) {
    if (isFeasible(request_.problem->constraints, start)) throw;
    return Status::LeftDomain;
  }
}

double Flock::stoppingRadius() const {
  return request_.settings.contains("delta") ? Schedule(request_, "delta").at(0) : 0;
}

double Flock::workPerStart(const Box& box) const {
  if (LaneDescent::fits(method_, request_))
    return length() * (request_.objective().cost() + 2) * 4 / laneDiscount + 300;
  std::array<Vec, 1> end;
  double work = 1000;
  for (const double share : {0.31, 0.62, 0.83}) {
    const Vec start = box.at(Vec(share, 1.1 - share, share / 2));
    while (work < allowance()) {
      Budget budget(work);
      follow(start, request_.seed, std::array{length()}, end, budget);
      if (!budget.spent()) break;
      work *= 2;
    }
  }
  return work;
}

void Flock::release(std::span<const Vec> starts, std::span<const double> moments, bool ownSeeds, const Budget& budget,
                    const std::function<void(const Sighting&)>& see) const {
  std::atomic<int> overruns = 0;
  const auto alone = [&](int start, std::span<Vec> points) {
    Budget own(hurry_ != nullptr && overruns >= mostOverruns ? 0 : allowance());
    const Status status = follow(starts[start], request_.seed + (ownSeeds ? start : 0), moments, points, own);
    if (own.spent()) ++overruns;
    return status;
  };
  const int count = static_cast<int>(starts.size());
  if (count > 0 && LaneDescent::fits(method_, request_)) {
    const LaneDescent descent(request_, Box::around(starts), moments);
    tbb::parallel_for(tbb::blocked_range(0, (count + laneCount - 1) / laneCount), [&](const auto& blocks) {
      std::vector<Vec> points(laneCount * moments.size());
      for (int first = blocks.begin() * laneCount; first < blocks.end() * laneCount; first += laneCount) {
        const int lanes = std::min(laneCount, count - first);
        descent.run(starts.subspan(first, lanes), points, budget);
        for (int lane = 0; lane < lanes; ++lane) {
          const std::span own = std::span(points).subspan(lane * moments.size(), moments.size());
          // The few that left the domain or blew up are taken again one by one, to learn where and why.
          const bool plain = largest(own.back()) < 1e30 && own.back().allFinite();
          see({first + lane, own, plain ? Status::Finished : alone(first + lane, own)});
        }
      }
    });
  } else {
    tbb::parallel_for(tbb::blocked_range(0, count), [&](const auto& range) {
      std::vector<Vec> points(moments.size());
      for (int start = range.begin(); start < range.end(); ++start) {
        Budget(budget).spend(0);
        see({start, points, alone(start, points)});
      }
    });
  }
  if (hurry_ != nullptr && overruns > 0) hurry_->spend(infinity);
}

std::vector<Vec> cellCentres(const Box& box, int count) {
  const auto cells = [&](int axis) { return box.size()[axis] > 0 ? count : 1; };
  // Weighing both ends makes the centres of a symmetric box symmetric.
  const auto centre = [&](int axis, int cell) {
    return (box.lo[axis] * (cells(axis) - cell - 0.5) + box.hi[axis] * (cell + 0.5)) / cells(axis);
  };
  std::vector<Vec> centres;
  centres.reserve(static_cast<size_t>(cells(0)) * cells(1) * cells(2));
  for (int k = 0; k < cells(2); ++k) {
    for (int j = 0; j < cells(1); ++j) {
      for (int i = 0; i < cells(0); ++i) centres.emplace_back(centre(0, i), centre(1, j), centre(2, k));
    }
  }
  return centres;
}

}  // namespace crease
