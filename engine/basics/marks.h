#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/basics/geometry.h"

// The vocabulary in which results are drawn. Marks are in mathematical coordinates and know nothing of pixels or
// colours. A point of the domain is (x, 0, f) with one variable, (x, y, f) with two and (x, y, z) with three, so one
// mark serves both the map and the graph.
namespace crease {

/// Where a mark is drawn. These are flags.
enum Space : std::uint8_t {
  /// The domain from above. With three variables, the slice. With one, a mark that is not also on the graph lies along
  /// the x axis.
  onMap = 1,
  onGraph = 2,  ///< With three variables, the domain in space.
  /// Points are gradients. With one variable they are drawn on the graph of ∂f, above the probe.
  inGradientSpace = 4,
  onChart = 8,      ///< Points are (timeline position, f, 0).
  onSlopes = 16,    ///< With one variable, the graph of x ↦ ∂f(x). Points are (x, 0, slope).
  onPlot = 32,      ///< The extra plot that `Mark::plot` names. Points are (across, up, 0).
  onTimeline = 64,  ///< A `Label` at (position, 0, 0) is a tick, and its text is plain.
};

constexpr unsigned inDomain = onMap | onGraph;

/// What a mark means. A theme gives each role one look, everywhere.
enum class Role : std::uint8_t {
  Surface,
  Contour,
  Kink,
  Ridge,  ///< A concave kink.
  Seam,   ///< Only the curvature jumps.
  Probe,
  Clarke,
  Frechet,
  ChainRule,
  Goldstein,
  Envelope,
  MinNorm,
  Lexicographic,
  Minorant,  ///< An under-estimator, with its subgradient.
  Model,     ///< A local model of f.
  Feasible,  ///< The set X and its normals.
  Manifold,
  Tangent,
  Normal,
  Critical,
  Witness,  ///< What proves a verdict.
  Warning,  ///< Where a rule or a bound fails.
  Bound,    ///< What a theorem promises.
  Data,
  Sample,    ///< What a method looks at before it moves.
  Memory,    ///< What a method carries from step to step, such as momentum.
  Portrait,  ///< One of many quiet trajectories.
  Category,  ///< One of several like things, such as pieces or basins. `Mark::index` says which.
  Origin,
  Run,  ///< `Mark::index` says which.
  Remark
};

enum class Stroke : std::uint8_t { Solid, Dashed, Faint, Bold };

enum class Glyph : std::uint8_t { Disc, Circle, Cross, Square, Diamond, Up, Down };

struct Range {
  double lo = 0;
  double hi = 1;
  bool operator==(const Range&) const = default;
};

struct Dots {
  std::vector<Vec> points;
  Glyph glyph = Glyph::Disc;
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

/// Thousands of points that the timeline moves. They go straight from one frame to the next, and NaN hides one.
struct Swarm {
  std::vector<double> times;
  std::vector<std::vector<Eigen::Vector3f>> frames;  ///< One for each time, all of one size.
  std::vector<int> categories;                       ///< For each point, or empty for the mark's own colour.
};

struct Arrow {
  Vec from;
  Vec to;
};

/// A point, a segment, a polygon with its vertices in order, or a solid.
struct ConvexSet {
  std::vector<Vec> vertices;
  bool curved = false;  ///< The vertices only trace a curved outline, so they get no dots.
};

/// Flat polygons that are shaded as one region, with no outline.
struct Region {
  std::vector<std::vector<Vec>> polygons;
};

/// A surface. Vertices on a kink are repeated, once with the gradient of each side. Triangles are counter-clockwise
/// seen from above, and may reach beyond the picture's heights, where a view cuts them off. With three variables the
/// gradients are normals. Any surface but the graph of f is translucent.
struct Mesh {
  std::vector<Vec> points;
  std::vector<Vec> gradients;
  std::vector<std::array<int, 3>> triangles;
};

/// Values at the centres of a grid of cells, row by row from `box.lo`. NaN is a hole. They are values of f for
/// Role::Surface, indices for Role::Category, and otherwise how much of the role's colour to lay on, from 0 to 1.
/// With one variable there is one row. With three the box is the slice, and is flat along one axis.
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

/// A line of text under the views. `tex` is typeset; `text` follows it as it is, and may be the user's own.
struct Caption {
  std::string tex;
  std::string text;
};

/// A change to the scene, as the user would type it.
struct Edit {
  enum class Target : std::uint8_t {
    Scale,       ///< Such as δ.
    Option,      ///< A layer's setting.
    Tilt,        ///< `value` is a point.
    RunSetting,  ///< Of run `index`.
    DataRow,     ///< `name` lists columns and `value` their numbers, for row `index`.
  };
  Target target = Target::Option;
  std::string name;
  std::string value;
  int index = 0;
};

/// A point that can be dragged. Its height is NaN where f is undefined.
struct Handle {
  Vec at;
  /// What dragging it to a point of its space does. It owns all that it uses. Empty for the probe and a run's start.
  std::function<Edit(const Vec&)> drag;
};

/// Opens the extra plot that `Mark::plot` names.
struct Plot {
  std::string title;   ///< Plain text.
  std::string across;  ///< TeX.
  std::string up;
  std::optional<Box> bounds;  ///< Without them it holds its marks.
  bool square = false;        ///< Both axes have one scale.
  bool logAcross = false;
  bool logUp = false;
  bool timed = false;  ///< It goes across the timeline, and shows its cursor.
};

/// A method's pseudo-code during one phase of a step, which is the mark's `when`.
struct Listing {
  std::string title;               ///< Plain text.
  std::vector<std::string> lines;  ///< TeX. Each two leading spaces indent a line once.
  int lit = 0;
  std::string numbers;  ///< TeX: the lit line with its numbers filled in.
};

using Shape = std::variant<Dots, Curves, Track, Swarm, Arrow, ConvexSet, Region, Mesh, Raster, Label, Caption, Handle,
                           Plot, Listing>;

struct Mark {
  std::string id;
  unsigned spaces = 0;
  Role role = Role::Remark;
  Shape shape;
  int index = -1;  ///< Which run or category.
  Stroke stroke = Stroke::Solid;
  std::string plot;
  /// It shows from the first position of the timeline until just before the second.
  Range when{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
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
  std::string title;                ///< Plain text.
  std::string formula;              ///< TeX.
  Box box;                          ///< Flat along the axes that are not variables.
  Range heights;                    ///< The values of f that the graph and the colours span.
  double gradientScale = 1;         ///< The length of a typical gradient in the box, to frame gradient space steadily.
  Layer landscape;                  ///< The surface, its contours and its kinks.
  std::vector<Layer> overlays;      ///< The rest, in drawing order.
  std::vector<LegendEntry> legend;  ///< One for each run.
  double length = 0;                ///< The timeline goes from 0 to this whole number of steps.
  /// What one step of the timeline stands for, of the quantity `pace`. Zero when steps are a method's.
  double timePerStep = 0;
  std::string pace = "t";  ///< TeX.

  int dimension = 2;
  Vec probe = Vec::Zero();  ///< A point of the domain, with no height.
  /// With three variables the map is the slice through the probe across this axis, and `slice` is its landscape.
  int sliceAxis = 2;
  Layer slice;

  std::shared_ptr<const Picture> beside;  ///< Another problem, shown with the same camera and timeline.
};

}  // namespace crease
