#include "engine/landscape/cut_cube.h"

#include <algorithm>
#include <bit>
#include <boost/math/tools/toms748_solve.hpp>

#include "engine/landscape/tetrahedra.h"

namespace crease {
namespace {

constexpr int domainTest = CutCube::mostSeams;

unsigned faceBit(int axis, bool upper) { return 1U << (CutCube::mostSeams + 2 * axis + (upper ? 1 : 0)); }

}  // namespace

CutCube::CutCube(const Objective& objective, const Frame& frame, const Box& box, std::span<const int> open,
                 SeamGauge& gauge)
    : objective_(objective),
      frame_(frame),
      open_(open),
      gauge_(gauge),
      radius_(1e-9 * box.size() + 16 * Rounded::unit * box.lo.cwiseAbs().cwiseMax(box.hi.cwiseAbs())),
      tetrahedra_(cubeTetrahedra.begin(), cubeTetrahedra.end()) {
  for (int seam = 0; seam < std::ssize(open); ++seam) {
    if (!objective.seams()[open[seam]].straight) curved_ |= 1U << seam;
    if (objective.seams()[open[seam]].mayJump) jumping_ |= 1U << seam;
  }
  vertices_.reserve(open.empty() ? 8 : 32);
  for (int corner = 0; corner < 8; ++corner) {
    Vec point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = (corner >> axis & 1) == 0 ? box.lo[axis] : box.hi[axis];
    addVertex(point, 0);
  }
  cutAlong(domainTest);
  std::erase_if(tetrahedra_, [this](const Tetrahedron& corners) {
    return std::ranges::any_of(corners, [this](int corner) { return vertices_[corner].tests[domainTest] < 0; });
  });
  for (int seam = 0; seam < std::ssize(open); ++seam) cutAlong(seam);
}

CutCube::Functions CutCube::functionsOf(unsigned surfaces) const {
  Functions functions;
  for (int seam = 0; seam < std::ssize(open_); ++seam) {
    if ((surfaces >> seam & 1) != 0) functions.push_back(objective_.seams()[open_[seam]].function);
  }
  return functions;
}

unsigned CutCube::positiveSides(const Tetrahedron& tetrahedron) const {
  unsigned sides = 0;
  for (int seam = 0; seam < std::ssize(open_); ++seam) {
    if (std::ranges::any_of(tetrahedron, [&](int corner) { return vertices_[corner].tests[seam] > 0; }))
      sides |= 1U << seam;
  }
  return sides;
}

void CutCube::setBranches(const Tetrahedron& tetrahedron, Branches& branches) const {
  branches.assign(open_.empty() ? 0 : objective_.seams().size(), freeBranch);
  for (int seam = 0; seam < std::ssize(open_); ++seam) {
    for (const int corner : tetrahedron) {
      if (const double test = vertices_[corner].tests[seam]; test != 0)
        branches[open_[seam]] = test > 0 ? positiveBranch : negativeBranch;
    }
  }
}

std::optional<Vec> CutCube::levelCrossing(int from, int to, double level) {
  const double first = vertices_[from].value - level;
  const double last = vertices_[to].value - level;
  if (!std::isfinite(first - last)) return {};
  const Vec point = root(vertices_[from].point, vertices_[to].point, first, last, -1, level);
  if (!(std::abs(valueOf(-1, point) - level) <= std::abs(first - last))) return {};
  const unsigned surfaces = vertices_[from].on & vertices_[to].on;
  return (surfaces & jumping_) == 0 ? settled(point, surfaces, level) : point;
}

int CutCube::addVertex(const Vec& point, unsigned on) {
  Vertex vertex{point, valueOf(-1, point), on};
  vertex.tests[domainTest] = std::isnan(vertex.value) ? -1 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (point[axis] == frame_.box.lo[axis]) vertex.on |= faceBit(axis, false);
    if (point[axis] == frame_.box.hi[axis]) vertex.on |= faceBit(axis, true);
  }
  if (!open_.empty()) {
    thread_local std::vector<Rounded> values;
    objective_.evaluate(Site{point, radius_}, {}, values);
    work_ += 3 * objective_.cost();
    for (int seam = 0; seam < std::ssize(open_); ++seam) {
      vertex.tests[seam] = (on >> seam & 1) != 0 ? 0 : values[objective_.seams()[open_[seam]].function].value;
      if (vertex.tests[seam] == 0) vertex.on |= 1U << seam;
    }
  }
  vertices_.push_back(vertex);
  return vertexCount() - 1;
}

void CutCube::cutAlong(int test) {
  crossings_.clear();
  for (size_t at = 0; at < tetrahedra_.size(); ++at) {
    work_ += 10;
    while (const auto edge = firstCrossing(tetrahedra_[at], test)) {
      const auto [from, to] = *edge;
      if (!crossings_.contains(*edge)) crossings_[*edge] = crossing(from, to, test);
      Tetrahedron other = tetrahedra_[at];
      std::ranges::replace(other, from, crossings_[*edge]);
      std::ranges::replace(tetrahedra_[at], to, crossings_[*edge]);
      tetrahedra_.push_back(other);
      work_ += 40;
    }
  }
}

/// Edges go in the order of their coordinates, so that neighbours divide the face between them alike.
std::optional<std::pair<int, int>> CutCube::firstCrossing(const Tetrahedron& tetrahedron, int test) const {
  const auto earliest = [&](double sign) {
    int best = -1;
    for (const int corner : tetrahedron) {
      if (sign * vertices_[corner].tests[test] > 0 &&
          (best < 0 || std::ranges::lexicographical_compare(vertices_[corner].point, vertices_[best].point)))
        best = corner;
    }
    return best;
  };
  const int from = earliest(-1);
  const int to = from < 0 ? -1 : earliest(1);
  return to < 0 ? std::nullopt : std::optional(std::pair(from, to));
}

int CutCube::crossing(int from, int to, int test) {
  Vec outer = vertices_[from].point;
  Vec inner = vertices_[to].point;
  if (test == domainTest) {
    for (int halving = 0; halving < 24; ++halving)
      (std::isnan(valueOf(-1, (inner + outer) / 2)) ? outer : inner) = (inner + outer) / 2;
    const int vertex = addVertex(inner, 0);
    vertices_[vertex].tests[domainTest] = 0;
    return vertex;
  }
  // A later seam may vanish at both ends and not between them, as ||x| − 1| does.
  const unsigned bit = 1U << test;
  const unsigned surfaces = (vertices_[from].on & vertices_[to].on & (~seamBits | (bit - 1))) | bit;
  const Vec point = root(outer, inner, vertices_[from].tests[test], vertices_[to].tests[test],
                         objective_.seams()[open_[test]].function, 0);
  return addVertex(std::popcount(surfaces & seamBits) > 1 ? settled(point, surfaces, {}) : point, surfaces);
}

Vec CutCube::root(const Vec& from, const Vec& to, double first, double last, int function, double target) {
  if (!std::isfinite(first - last)) return (from + to) / 2;
  if (first == 0) return from;
  const double tolerance = function < 0 ? 1e-5 : 1e-12;
  const auto excess = [&](double share) {
    const double value = valueOf(function, from + share * (to - from)) - target;
    return std::isfinite(value) && std::abs(value) > tolerance * std::min(std::abs(first), std::abs(last)) ? value : 0;
  };
  std::uintmax_t iterations = 30;
  const auto close = [&](double a, double b) { return b - a < tolerance; };
  return from + boost::math::tools::toms748_solve(excess, 0.0, 1.0, first, last, close, iterations).first * (to - from);
}

Vec CutCube::settled(const Vec& point, unsigned surfaces, std::optional<double> level) {
  if ((surfaces & curved_) == 0) return point;
  Vec movable;
  for (int axis = 0; axis < 3; ++axis) movable[axis] = (surfaces & (faceBit(axis, false) | faceBit(axis, true))) == 0;
  const Functions functions = functionsOf(surfaces);
  return gauge_.settle(point, {functions.data(), functions.size()}, level, movable).value_or(point);
}

double CutCube::valueOf(int function, const Vec& point) {
  thread_local std::vector<double> values;
  objective_.evaluate(point, {}, values);
  work_ += objective_.cost() + 15;
  return function < 0 ? values.back() : values[function];
}

}  // namespace crease
