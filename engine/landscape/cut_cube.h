#pragma once

#include <boost/container/flat_map.hpp>
#include <boost/container/static_vector.hpp>

#include "engine/landscape/seam_gauge.h"

namespace crease {

/// A small box of three variables as tetrahedra, on each of which f is one smooth piece. Wherever an edge crosses the
/// rim of the domain or a seam, it is split there, and with it its tetrahedra. So the seams end up as faces, the curves
/// where two meet as edges, and the junctions as vertices.
class CutCube {
 public:
  static constexpr int mostSeams = 8;
  /// In a set of surfaces, bit i stands for open seam i, and the bits above these for the faces of the frame's box.
  static constexpr unsigned seamBits = (1U << mostSeams) - 1;

  struct Vertex {
    Vec point;
    double value = 0;
    unsigned on = 0;                            ///< The surfaces that it lies on.
    std::array<double, mostSeams + 1> tests{};  ///< Each seam's function, and last −1 where f is undefined.
  };
  using Tetrahedron = std::array<int, 4>;
  using Functions = boost::container::static_vector<int, mostSeams>;

  /// `open` are the seams to cut along, at most `mostSeams`.
  CutCube(const Objective& objective, const Frame& frame, const Box& box, std::span<const int> open, SeamGauge& gauge);

  [[nodiscard]] const Vertex& operator[](int vertex) const { return vertices_[vertex]; }
  [[nodiscard]] int vertexCount() const { return static_cast<int>(vertices_.size()); }
  [[nodiscard]] const std::vector<Tetrahedron>& tetrahedra() const { return tetrahedra_; }
  [[nodiscard]] Functions functionsOf(unsigned surfaces) const;
  /// The seams on whose positive side a tetrahedron lies.
  [[nodiscard]] unsigned positiveSides(const Tetrahedron& tetrahedron) const;
  void setBranches(const Tetrahedron& tetrahedron, Branches& branches) const;

  /// The point of an edge where f has a level that lies between the values at its ends. It is on every surface that
  /// both ends are on. There is none if f gets past the level by way of a pole or a hole.
  std::optional<Vec> levelCrossing(int from, int to, double level);

  [[nodiscard]] double work() const { return work_; }

 private:
  int addVertex(const Vec& point, unsigned on);
  void cutAlong(int test);
  [[nodiscard]] std::optional<std::pair<int, int>> firstCrossing(const Tetrahedron& tetrahedron, int test) const;
  int crossing(int from, int to, int test);
  /// Where a function, or f for a negative one, has that value. `first` and `last` are its excesses at the ends.
  Vec root(const Vec& from, const Vec& to, double first, double last, int function, double target);
  /// An edge is only a chord of a curved seam. This moves a point of it onto the surfaces themselves.
  Vec settled(const Vec& point, unsigned surfaces, std::optional<double> level);
  double valueOf(int function, const Vec& point);

  const Objective& objective_;
  const Frame& frame_;
  std::span<const int> open_;
  SeamGauge& gauge_;
  Vec radius_;  ///< A seam this near to a vertex passes through it.
  unsigned curved_ = 0;
  unsigned jumping_ = 0;
  std::vector<Vertex> vertices_;
  std::vector<Tetrahedron> tetrahedra_;
  boost::container::flat_map<std::pair<int, int>, int> crossings_;
  double work_ = 0;
};

}  // namespace crease
