#include <algorithm>

#include "engine/basics/text.h"
#include "engine/layers/ground.h"
#include "engine/layers/lines/profile_marks.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

/// The graph of x ↦ ∂f(x). At a corner the Clarke set is all that lies between the two slopes.
void addSlopes(const LineProfile& profile, const Box& box, std::vector<Mark>& marks) {
  Curves valleys;
  Curves ridges;
  Curves unbounded;
  Dots missing{.glyph = Glyph::Circle};
  const auto [lo, hi] = profile.slopes;
  for (const LineBreak& found : profile.breaks) {
    const std::vector<Vec> ends{Vec(found.t, 0, found.left.slope), Vec(found.t, 0, found.right.slope)};
    if (found.kind == LineBreak::Corner) {
      (found.isValley() ? valleys : ridges).lines.push_back(ends);
    } else if (found.kind == LineBreak::Gap) {
      if (!std::isnan(found.left.value)) missing.points.push_back(ends[0]);
      if (!std::isnan(found.right.value)) missing.points.push_back(ends[1]);
    } else {
      unbounded.lines.push_back({Vec(found.t, 0, 2 * lo - hi), Vec(found.t, 0, 2 * hi - lo)});
    }
  }
  std::erase_if(missing.points, [](const Vec& point) { return !point.allFinite(); });
  marks.push_back(
      {"slope range", onSlopes, Role::Surface, Plot{.bounds = Box{Vec(box.lo.x(), 0, lo), Vec(box.hi.x(), 0, hi)}}});
  marks.push_back({"unbounded slopes", onSlopes, Role::Remark, std::move(unbounded), -1, Stroke::Dashed});
  marks.push_back({"ridges", onSlopes, Role::Ridge, std::move(ridges)});
  marks.push_back({"slopes", onSlopes, Role::Surface, graphOf(profile, &LineSample::slope)});
  marks.push_back({"valleys", onSlopes, Role::Surface, std::move(valleys)});
  marks.push_back({"missing slopes", onSlopes, Role::Surface, std::move(missing)});
}

bool seesCorner(const Objective& objective, const Vec& point) {
  try {
    return objective.germAt(Site::at(point))->clarke().vertices.size() > 1;
  } catch (const DomainError&) {
    return false;
  }
}

/// The break with its fewest digits, if that is on the corner by the engine's own test, and otherwise with all of them.
Vec pointOf(const Objective& objective, const LineBreak& found, double reach) {
  Vec simplest(found.t, 0, 0);
  if (found.kind != LineBreak::Corner || seesCorner(objective, simplest)) return simplest;
  const Box near = Box{simplest, simplest}.grown(Vec(1e-6 * reach + 1e-14 * std::abs(found.t), 0, 0));
  Enclosure enclosure;
  objective.enclose(near, {}, enclosure);
  for (const int seam : enclosure.open) {
    const std::optional<Site> site = project(objective, simplest, std::array{objective.seams()[seam].function});
    if (site && near.contains(site->point) && seesCorner(objective, site->point)) return site->point;
  }
  return simplest;
}

Vec snapAlong(const Objective& objective, const std::vector<LineBreak>& breaks, double x, double reach) {
  if (!(reach > 0)) return {x, 0, 0};
  const auto distance = [x](const LineBreak& found) { return std::abs(found.t - x); };
  const auto nearest = std::ranges::min_element(breaks, {}, distance);
  if (nearest != breaks.end() && distance(*nearest) <= reach) return pointOf(objective, *nearest, reach);
  return {roundToPlace(x, static_cast<int>(std::floor(std::log10(reach / 2)))), 0, 0};
}

}  // namespace

Ground lineGround(const GroundQuery& query) {
  // The graph takes the whole width, which is about twice that of a surface.
  const double across = 2 * query.across;
  const Box& box = query.box;
  const LineProfile profile = profileAlong(*query.objective, {.span = {box.lo.x(), box.hi.x()}}, across, query.budget);
  std::vector<Mark> marks = profileMarks(profile, onGraph, Role::Surface);
  addSlopes(profile, box, marks);
  if (!profile.complete) {
    marks.push_back({"coarse", onGraph, Role::Remark, Caption{"", "Approximate: some detail is left out."}});
  } else if (profile.arcs.empty()) {
    marks.push_back({"nowhere", onGraph, Role::Remark, Caption{"", "f has no finite value in this interval."}});
  }
  const double step = box.size().x() / std::max(across, 256.0);
  const Vec pixel(step, step, (profile.heights.hi - profile.heights.lo) / std::max(query.up, 256.0));
  const auto snap = [objective = query.objective, breaks = profile.breaks](const Vec& point, const Vec& reach) {
    return snapAlong(*objective, breaks, point.x(), reach.x());
  };
  return {{box, profile.heights, profile.typicalSlope, pixel}, std::move(marks), !query.budget.spent(), snap};
}

}  // namespace crease
