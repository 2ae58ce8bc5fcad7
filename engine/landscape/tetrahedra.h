#pragma once

#include <array>
#include <boost/container/static_vector.hpp>

// A cube's corner c is at the upper end of axis i if bit i of c is set.
namespace crease {

/// Six tetrahedra that fill a cube. Those of neighbouring cubes meet face to face.
constexpr std::array<std::array<int, 4>, 6> cubeTetrahedra{
    {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}};

/// The edges that go from a corner that is not `above` to one that is, in order around the surface between them.
template <class Above>
auto crossedEdges(const std::array<int, 4>& corners, const Above& above) {
  boost::container::static_vector<std::array<int, 2>, 4> edges;
  const std::array sides{above(corners[0]), above(corners[1]), above(corners[2]), above(corners[3])};
  for (int from = 0; from < 4; ++from) {
    for (int to = 0; to < 4; ++to) {
      if (!sides[from] && sides[to]) edges.push_back({corners[from], corners[to]});
    }
  }
  if (edges.size() == 4) std::swap(edges[2], edges[3]);
  return edges;
}

}  // namespace crease
