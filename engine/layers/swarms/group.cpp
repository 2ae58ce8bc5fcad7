#include "engine/layers/preview.h"
#include "engine/layers/swarms/common.h"

namespace crease {

OptionalLayer basinsLayer();
OptionalLayer swarmLayer();
OptionalLayer seedsLayer();
OptionalLayer occupationLayer();

LayerGroup swarmLayers() { return {"Many runs", {basinsLayer(), occupationLayer(), swarmLayer(), seedsLayer()}}; }

const ShownRun& firstRun(const LayerQuery& query) {
  if (query.runs.empty() || query.runs.front()->index != 0) throw InputError("it needs a first run that can start.");
  return *query.runs.front();
}

Flock flockOf(const LayerQuery& query, const ShownRun& run) {
  if (waitsForFullPass(query)) throw InputError("computing…");
  return {*run.method, run.request, query.quick ? &query.budget : nullptr};
}

int affordable(const LayerQuery& query, double workPerStart, int wanted) {
  // Starts go on every core.
  const double count = (query.quick ? 3e7 : 6e9) / workPerStart;
  if (count < wanted) askForMore(query);
  return static_cast<int>(std::clamp<double>(count, 1, wanted));
}

Moments momentsOf(const ShownRun& run, const Flock& flock, int count) {
  // An odd stride shows both sides of a zigzag.
  const double stride =
      flock.continuous() ? flock.length() / count : 2 * std::floor(flock.length() / count / 2 + 0.499) + 1;
  const std::vector<double>& times = run.trajectory->times;
  const auto momentOf = [&](size_t at) { return flock.continuous() ? times[at] : static_cast<double>(at); };
  Moments moments;
  size_t next = 0;
  for (int at = 0; moments.own.empty() || moments.own.back() < flock.length(); ++at) {
    const double moment = moments.own.emplace_back(std::min(at * stride, flock.length()));
    while (next + 1 < times.size() && momentOf(next) < moment) ++next;
    // Beyond the end of the run itself, its last pace goes on.
    const double pace = next == 0 ? 1
                                  : (run.positions[next] - run.positions[next - 1]) /
                                        std::max(momentOf(next) - momentOf(next - 1), 1e-300);
    moments.positions.push_back(run.positions[next] + (moment - momentOf(next)) * pace);
  }
  return moments;
}

}  // namespace crease
