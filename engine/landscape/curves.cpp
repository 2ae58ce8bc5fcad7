#include "engine/landscape/curves.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <unordered_map>

namespace crease {
namespace {

struct End {
  std::int64_t key;  ///< Arcs that meet share it.
  Vec point;
  Vec normal;  ///< In the plane; zero if unknown.
};

using Arc = std::array<End, 2>;

/// Appends the cubic from `a` to `b` that is perpendicular to both normals, leaving out `a`.
void trace(const Frame& frame, const End& a, const End& b, std::vector<Vec>& line) {
  const Vec chord = frame.inPixels(b.point - a.point);
  const Vec sideways(-chord.y(), chord.x(), 0);
  const auto lean = [&](const End& end) {
    const Vec normal = end.normal.cwiseProduct(frame.pixel);
    const double slope = -normal.dot(chord) / normal.dot(sideways);
    return std::abs(slope) < 1 ? slope : 0;
  };
  const double first = lean(a);
  const double last = lean(b);
  const double bulge = sideways.norm() * (std::abs(first) + std::abs(last)) / 8;
  const int parts = std::min(static_cast<int>(std::sqrt(bulge / 0.05)) + 1, 12);
  for (int part = 1; part < parts; ++part) {
    const double s = static_cast<double>(part) / parts;
    line.emplace_back(a.point +
                      (s * chord + s * (1 - s) * ((1 - s) * first - s * last) * sideways).cwiseProduct(frame.pixel));
  }
  // A point in line with its neighbours adds nothing.
  if (parts == 1 && line.size() > 1) {
    const Vec previous = frame.inPixels(line.back() - line[line.size() - 2]);
    if ((previous - nearestOnSegment(previous, Vec::Zero(), previous + chord)).norm() < 1e-4) line.pop_back();
  }
  line.push_back(b.point);
}

/// Joins arcs into lines. At a junction a line goes on as straight as it can.
void join(const Frame& frame, const std::vector<Arc>& arcs, Curves& curves) {
  std::unordered_multimap<std::int64_t, int> endsAt;  // Twice the arc's number, plus which end.
  for (int end = 0; end < 2 * std::ssize(arcs); ++end) endsAt.emplace(arcs[end / 2][end % 2].key, end);
  std::vector<bool> used(arcs.size());
  const auto heading = [&](int end) -> Eigen::Vector2d {
    return frame.inPixels(arcs[end / 2][1 - end % 2].point - arcs[end / 2][end % 2].point).head<2>().normalized();
  };
  const auto extend = [&](int from, std::vector<Vec>& line) {
    while (true) {
      const auto [first, last] = endsAt.equal_range(arcs[from / 2][1 - from % 2].key);
      int best = -1;
      for (auto entry = first; entry != last; ++entry) {
        const int end = entry->second;
        const bool touches = std::abs(frame.inPixels(arcs[end / 2][end % 2].point - line.back()).z()) < 1;
        if (!used[end / 2] && touches &&
            (best < 0 || heading(end).dot(heading(from)) > heading(best).dot(heading(from))))
          best = end;
      }
      if (best < 0) return;
      from = best;
      used[from / 2] = true;
      trace(frame, arcs[from / 2][from % 2], arcs[from / 2][1 - from % 2], line);
    }
  };
  for (int arc = 0; arc < std::ssize(arcs); ++arc) {
    if (used[arc]) continue;
    used[arc] = true;
    std::vector<Vec> line{arcs[arc][0].point};
    trace(frame, arcs[arc][0], arcs[arc][1], line);
    extend(2 * arc, line);
    std::ranges::reverse(line);
    extend(2 * arc + 1, line);
    curves.lines.push_back(std::move(line));
  }
}

/// Where an edge of the mesh reaches a level, by the cubic through its ends.
End crossing(const Surface& surface, int a, int b, double level) {
  if (surface.places[a] > surface.places[b]) std::swap(a, b);
  const Mesh& mesh = surface.mesh;
  const Vec edge = mesh.points[b] - mesh.points[a];
  // Within these bounds the cubic is monotone.
  const double first = std::clamp(mesh.gradients[a].dot(edge) / edge.z(), 0.0, 3.0) - 1;
  const double last = std::clamp(mesh.gradients[b].dot(edge) / edge.z(), 0.0, 3.0) - 1;
  const double target = (level - mesh.points[a].z()) / edge.z();
  double s = 0.5;
  for (int bit = 2; bit < 16; ++bit)
    s += (s + s * (1 - s) * ((1 - s) * first - s * last) < target ? 1.0 : -1.0) / (1 << bit);
  Vec point = mesh.points[a] + s * edge;
  point.z() = level;
  return {std::int64_t{surface.places[a]} << 32 | surface.places[b], point,
          (1 - s) * mesh.gradients[a] + s * mesh.gradients[b]};
}

Arc arcOf(const KinkEdge& edge) {
  return {End{edge.places[0], edge.ends[0], edge.normals[0]}, End{edge.places[1], edge.ends[1], edge.normals[1]}};
}

/// Adds the part of the edge that is a ridge, or the part that is not.
void addStretch(const KinkEdge& edge, bool ridge, std::vector<Arc>& arcs) {
  const auto [first, last] = edge.folds;
  Arc arc = arcOf(edge);
  if (std::min(first, last) < 0 && std::max(first, last) > 0) {
    const Vec turn = edge.ends[0] + first / (first - last) * (edge.ends[1] - edge.ends[0]);
    arc[(first < 0) == ridge ? 1 : 0] = {-1 - std::ssize(arcs), turn, Vec::Zero()};
  } else if ((first + last < 0) != ridge) {
    return;
  }
  arcs.push_back(arc);
}

}  // namespace

Curves kinkCurves(const Frame& frame, const Surface& surface, Role kind) {
  std::vector<Arc> arcs;
  if (kind == Role::Seam) {
    for (const KinkEdge& edge : surface.bends) arcs.push_back(arcOf(edge));
  } else {
    for (const auto* edges : {&surface.kinks, &surface.lips}) {
      for (const KinkEdge& edge : *edges) addStretch(edge, kind == Role::Ridge, arcs);
    }
  }
  Curves curves;
  join(frame, arcs, curves);
  return curves;
}

Curves kinkCurves(const Frame& frame, const Surface& surface) {
  std::vector<Arc> arcs;
  for (const auto* edges : {&surface.kinks, &surface.lips}) {
    for (const KinkEdge& edge : *edges) arcs.push_back(arcOf(edge));
  }
  Curves curves;
  join(frame, arcs, curves);
  return curves;
}

Curves levelCurves(const Frame& frame, const Surface& surface, const std::vector<double>& levels) {
  std::vector<Curves> each(levels.size());
  tbb::parallel_for(size_t{0}, levels.size(), [&](size_t at) {
    // Just above, so that rounding on a plateau at this very level draws nothing.
    const double height = levels[at] + 1e-6 * frame.pixel.z();
    std::vector<Arc> arcs;
    for (const auto& triangle : surface.mesh.triangles) {
      const auto above = [&](int corner) { return surface.mesh.points[triangle[corner % 3]].z() > height; };
      for (int apex = 0; apex < 3; ++apex) {
        if (above(apex) == above(apex + 1) || above(apex) == above(apex + 2)) continue;
        arcs.push_back({crossing(surface, triangle[apex], triangle[(apex + 1) % 3], height),
                        crossing(surface, triangle[apex], triangle[(apex + 2) % 3], height)});
      }
    }
    join(frame, arcs, each[at]);
  });
  Curves curves;
  for (Curves& level : each) std::ranges::move(level.lines, std::back_inserter(curves.lines));
  return curves;
}

}  // namespace crease
