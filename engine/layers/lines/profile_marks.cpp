#include "engine/layers/lines/profile_marks.h"

namespace crease {

std::vector<Mark> profileMarks(const LineProfile& profile, unsigned spaces, Role role) {
  constexpr size_t mostDots = 60;
  const auto [lo, hi] = profile.heights;
  Dots corners;
  Dots cusps{.glyph = Glyph::Diamond};
  Dots limits{.glyph = Glyph::Circle};
  Dots taken;
  Curves asymptotes;
  for (const LineBreak& found : profile.breaks) {
    const Vec point(found.t, 0, found.value);
    if (found.kind == LineBreak::Corner || found.kind == LineBreak::Cusp) {
      (found.kind == LineBreak::Corner ? corners : cusps).points.push_back(point);
      continue;
    }
    if (found.kind == LineBreak::Pole)
      asymptotes.lines.push_back({Vec(found.t, 0, 2 * lo - hi), Vec(found.t, 0, 2 * hi - lo)});
    for (const double limit : {found.left.value, found.right.value}) {
      if (!std::isnan(limit) && !(std::abs(limit - found.value) < 2e-3 * (hi - lo)))
        limits.points.emplace_back(found.t, 0, limit);
    }
    if (!std::isnan(found.value)) taken.points.push_back(point);
  }
  if (corners.points.size() > mostDots) corners.points.clear();
  return {{"asymptotes", spaces, Role::Remark, std::move(asymptotes), -1, Stroke::Dashed},
          {"graph", spaces, role, graphOf(profile)},
          {"corners", spaces, role, std::move(corners)},
          {"cusps", spaces, Role::Warning, std::move(cusps)},
          {"limits", spaces, role, std::move(limits)},
          {"values taken", spaces, role, std::move(taken)}};
}

}  // namespace crease
