#include "engine/layers/drawing.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease::smoothing {

Field surfaceGrid(const LayerQuery& query) {
  const std::array counts = query.quick ? std::array{201, 29, 11} : std::array{1201, 81, 29};
  Field field{.box = query.frame.box, .withGradient = true};
  std::fill_n(field.counts.begin(), query.dimension, counts.at(query.dimension - 1));
  return field;
}

std::vector<Mark> surfaceMarks(const std::string& id, Role role, const Field& field, int dimension, double level) {
  std::vector<Mark> marks = graphMarks(id, role, field, dimension, level);
  if (dimension > 1) return marks;
  const std::vector<double>& slopes = field.gradient[0];
  const auto rise = [&](int to) { return to > 0 && to < field.size() ? std::abs(slopes[to] - slopes[to - 1]) : 0; };
  Curves derivative;
  for (int index = 0; index < field.size(); ++index) {
    const bool jumps = !(rise(index) <= 4 * (rise(index - 1) + rise(index + 1)) + 1e-9 * std::abs(slopes[index]));
    if (index == 0 || jumps) derivative.lines.emplace_back();
    if (std::isfinite(slopes[index]))
      derivative.lines.back().emplace_back(field.coordinate(0, index), 0, slopes[index]);
  }
  std::erase_if(derivative.lines, [](const std::vector<Vec>& line) { return line.size() < 2; });
  marks.push_back({id + " slope", onSlopes, role, std::move(derivative)});
  return marks;
}

std::vector<Mark> outlineMarks(const LayerQuery& query, const std::string& id, Role role, double radius,
                               Stroke stroke) {
  const Curves outline = ballOutline(query.objective, query.point, radius);
  if (query.dimension < 3) return {{id, inDomain, role, outline, -1, stroke}};
  int across = 0;
  query.slice.size().minCoeff(&across);
  Curves inSlice = outline;
  std::erase_if(inSlice.lines, [&](const std::vector<Vec>& line) { return Box::around(line).size()[across] > 0; });
  return {{id, onGraph, role, outline, -1, stroke}, {id + " slice", onMap, role, inSlice, -1, stroke}};
}

std::vector<Mark> capMarks(const std::string& id, Role role, const Cap& cap, int dimension) {
  const auto over = [&](const Vec& offset) {
    return atHeight(cap.centre + offset, cap.top + cap.slope.dot(offset) - cap.bend * offset.squaredNorm() / 2, 2);
  };
  if (dimension == 1) {
    std::vector<Vec> line;
    for (int at = -100; at <= 100; ++at) line.push_back(over(cap.radius * at / 100 * Vec::UnitX()));
    return {{id, onGraph, role, Curves{{line}}, -1, Stroke::Dashed}};
  }
  constexpr int rings = 16;
  constexpr int spokes = 80;
  const std::vector<Vec> round = circle(Vec::Zero(), cap.radius);
  Mesh mesh;
  for (int ring = 0; ring <= rings; ++ring) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const Vec offset = round[spoke * (round.size() - 1) / spokes] * ring / rings;
      mesh.points.push_back(over(offset));
      mesh.gradients.emplace_back(cap.slope - cap.bend * offset);
      const int here = ring * spokes + spoke;
      const int next = ring * spokes + (spoke + 1) % spokes;
      if (ring > 0) mesh.triangles.push_back({here - spokes, here, next});
      if (ring > 1) mesh.triangles.push_back({here - spokes, next, next - spokes});
    }
  }
  Curves rim{{round}};
  for (Vec& point : rim.lines.front()) point = over(point);
  return {{id, onGraph, role, std::move(mesh)}, {id + " rim", onGraph, role, std::move(rim)}};
}

}  // namespace crease::smoothing
