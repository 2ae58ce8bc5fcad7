#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "engine/basics/geometry.h"

// The vocabulary in which results are drawn. Marks are in mathematical coordinates and know nothing of pixels or
// colours. A point of the domain is (x, y, f), so one mark serves both the map and the graph.
namespace crease {

/// Where a mark is drawn. These are flags.
enum Space : std::uint8_t {
  onMap = 1,
  onGraph = 2,
  inGradientSpace = 4,  ///< Points are (gx, gy, 0).
  onChart = 8,          ///< Points are (timeline position, f, 0).
};

/// What a mark means. A theme gives each role one look, everywhere.
enum class Role : std::uint8_t {
  Surface,
  Contour,
  Kink,
  Probe,
  Clarke,
  Frechet,
  ChainRule,
  Goldstein,
  Envelope,
  MinNorm,
  Origin,
  Run,
  Remark
};

struct Range {
  double lo = 0;
  double hi = 1;
  bool operator==(const Range&) const = default;
};

struct Dots {
  std::vector<Vec> points;
};

struct Curves {
  std::vector<std::vector<Vec>> lines;
};

/// A curve that the timeline reveals. Its head is at the current position, interpolated between `times`.
struct Track {
  std::vector<Vec> points;
  std::vector<double> times;  ///< The timeline position of each point; never decreasing.
  std::vector<int> stops;     ///< The points that get a dot: the iterates of a method, or the events of a flow.
  bool stepped = false;       ///< It hops from stop to stop, and does not flow.
};

struct Arrow {
  Vec from;
  Vec to;
};

/// A point, a segment, or a polygon with its vertices in order.
struct ConvexSet {
  std::vector<Vec> vertices;
  bool curved = false;  ///< The vertices only trace a curved outline, so they get no dots.
};

/// A surface. Vertices on a kink are repeated, once with the gradient of each side. Triangles are counter-clockwise
/// seen from above, and may reach beyond the picture's heights, where a view cuts them off.
struct Mesh {
  std::vector<Vec> points;
  std::vector<Vec> gradients;
  std::vector<std::array<int, 3>> triangles;
};

/// Values at the centres of a grid of cells, row by row from `box.lo`. NaN is a hole.
struct Raster {
  Box box;
  int columns = 0;
  int rows = 0;
  std::vector<float> values;
};

/// Mathematics beside a point.
struct Label {
  Vec at;
  std::string tex;
};

/// A line of text about a view as a whole. `tex` is typeset; `text` follows it as it is, and may be the user's own.
struct Caption {
  std::string tex;
  std::string text;
};

/// A point that can be dragged: the probe, or the start of a run. Its height is NaN where f is undefined.
struct Handle {
  Vec at;
};

struct Mark {
  std::string id;
  unsigned spaces = 0;
  Role role = Role::Remark;
  std::variant<Dots, Curves, Track, Arrow, ConvexSet, Mesh, Raster, Label, Caption, Handle> shape;
  int run = -1;  ///< With Role::Run: which of the scene's runs.
};

/// Marks that change together. A layer that has not changed keeps its address, so views can keep what they drew.
using Layer = std::shared_ptr<const std::vector<Mark>>;

/// A run as the legend names it.
struct LegendEntry {
  std::string name;     ///< "subgradient, step 0.1". It may hold the user's text.
  std::string outcome;  ///< "diverged at step 4". Empty if it simply finished.
  bool failed = false;  ///< The run could not start, and `outcome` says why.
};

/// All that the views draw.
struct Picture {
  std::string title;    ///< Plain text.
  std::string formula;  ///< TeX.
  Box box;
  Range heights;                    ///< The values of f that the graph and the colours span.
  double gradientScale = 1;         ///< The length of a typical gradient in the box, to frame gradient space steadily.
  Layer landscape;                  ///< The surface, its contours and its kinks.
  std::vector<Layer> overlays;      ///< The rest, in drawing order.
  std::vector<LegendEntry> legend;  ///< One for each run.
  double length = 0;                ///< The timeline goes from 0 to this whole number of steps.
  /// With flows alone, the flow's time that one step of the timeline stands for. Zero when steps are a method's.
  double timePerStep = 0;
};

}  // namespace crease
