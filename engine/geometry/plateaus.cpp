#include "engine/geometry/plateaus.h"

#include <algorithm>

namespace crease {
namespace {

constexpr int vacant = -1;
constexpr int unjoined = -2;

void include(Box& bounds, const Vec& point) { bounds = {bounds.lo.cwiseMin(point), bounds.hi.cwiseMax(point)}; }

std::vector<Vec> tileOf(const Root& sample) {
  const Vec u = sample.equations->scale().absolute(0.6 * sample.extent * sample.tangents[0]);
  const Vec v = sample.equations->scale().absolute(0.6 * sample.extent * sample.tangents[1]);
  const Vec& centre = sample.site.point;
  return {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
}

}  // namespace

Plateaus::Plateaus(const Arrangement& arrangement, const Box& box, int levels, const std::vector<const Root*>& samples)
    : arrangement_(arrangement), box_(box) {
  counts_.head(arrangement.dimension()).setConstant(1 << levels);
  std::vector<Rounded> values;
  for (const Root* sample : samples) {
    Level& level = levelOf(values.emplace_back(arrangement.valueAt(sample->site)));
    const Box inner = sample->cell.grown(-1e-6 * sample->cell.size());
    for (const int cell : block(indexOf(inner.lo), indexOf(inner.hi))) level.cells[cell] = unjoined;
  }
  for (size_t at = 0; at < samples.size(); ++at) join(*samples[at], values[at]);
}

Plateaus::Index Plateaus::indexOf(const Vec& point) const {
  const Vec place = Scale{box_.size()}.relative(point - box_.lo).array() * counts_.cast<double>();
  return place.array().floor().cast<int>().min(counts_ - 1).max(0);
}

std::vector<int> Plateaus::block(const Index& first, const Index& last) const {
  const Index lo = first.max(0);
  const Index hi = last.min(counts_ - 1);
  std::vector<int> cells;
  for (int z = lo[2]; z <= hi[2]; ++z) {
    for (int y = lo[1]; y <= hi[1]; ++y) {
      for (int x = lo[0]; x <= hi[0]; ++x) cells.push_back((z * counts_[1] + y) * counts_[0] + x);
    }
  }
  return cells;
}

Plateaus::Level& Plateaus::levelOf(const Rounded& value) {
  const auto found = std::ranges::find_if(levels_, [&](const Level& level) { return sameValue(level.value, value); });
  return found != levels_.end() ? *found : levels_.emplace_back(Level{value, std::vector(counts_.prod(), vacant)});
}

void Plateaus::flood(Level& level, int seed) {
  level.cells[seed] = static_cast<int>(regions_.size());
  for (std::vector<int> waiting{seed}; !waiting.empty();) {
    const int cell = waiting.back();
    waiting.pop_back();
    const Index index(cell % counts_[0], cell / counts_[0] % counts_[1], cell / counts_[0] / counts_[1]);
    for (const int next : block(index - 1, index + 1)) {
      if (level.cells[next] != unjoined) continue;
      level.cells[next] = level.cells[seed];
      waiting.push_back(next);
    }
  }
}

void Plateaus::join(const Root& sample, const Rounded& value) {
  Level& level = levelOf(value);
  const Index index = indexOf(sample.cell.centre());
  const int cell = block(index, index).front();
  const Vec& point = sample.site.point;
  if (level.cells[cell] < 0) {
    flood(level, cell);
    regions_.push_back({.value = value.value, .point = point, .bounds = {point, point}});
  }
  CriticalRegion& region = regions_[level.cells[cell]];
  region.dimension = std::max(region.dimension, sample.dimension);
  region.cells.push_back(sample.cell);
  include(region.bounds, point);
  if (!sample.equations->trivial()) return region.tiles.push_back(tileOf(sample));
  for (int corner = 0; corner < 1 << arrangement_.dimension(); ++corner) {
    const Site site = Site::at(sample.cell.at(Vec(corner & 1, corner >> 1 & 1, corner >> 2)));
    if (region.bounds.contains(site.point)) continue;
    if (arrangement_.allows(site) && sameValue(arrangement_.valueAt(site), value)) include(region.bounds, site.point);
  }
}

bool Plateaus::absorb(const Vec& point, const Rounded& value) {
  const Index index = indexOf(point);
  for (const Level& level : levels_) {
    if (!sameValue(level.value, value)) continue;
    for (const int cell : block(index - 1, index + 1)) {
      if (level.cells[cell] < 0) continue;
      include(regions_[level.cells[cell]].bounds, point);
      return true;
    }
  }
  return false;
}

}  // namespace crease
