#include "engine/landscape/volume.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "engine/calculus/sampling.h"
#include "engine/landscape/cube_contents.h"
#include "engine/landscape/meshes.h"

namespace crease {
namespace {

/// Cubes along the side of a block, which intervals may clear of seams all at once.
constexpr int blockSide = 4;
constexpr double intervalWeight = 16;
constexpr double mostTriangles = 300'000;
/// Seams that pass through this many layers of cubes, as some 25 planes do, would fill the picture.
constexpr double mostLayers = 45;

using Place = Eigen::Array3i;

Place placeOf(int index, int side) { return {index % side, index / side % side, index / side / side}; }

template <class T>
void extend(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void merge(LooseSheet& sheet, const LooseSheet& more) {
  append(sheet.mesh, more.mesh);
  extend(sheet.edges, more.edges);
  extend(sheet.rim, more.rim);
}

void merge(CubeContents& contents, const CubeContents& more) {
  for (size_t level = 0; level < more.levels.size(); ++level) merge(contents.levels[level], more.levels[level]);
  merge(contents.kinks, more.kinks);
  extend(contents.curves, more.curves);
  extend(contents.junctions, more.junctions);
  contents.work += more.work;
  contents.passages += more.passages;
  contents.crowded = contents.crowded || more.crowded;
}

class Grid {
 public:
  /// With `plain` it treats f as smooth.
  Grid(const VolumeQuery& query, int cells, bool plain)
      : query_(query),
        cells_(cells),
        plain_(plain),
        field_{.box = query.frame.box, .counts = {cells + 1, cells + 1, cells + 1}} {
    query.objective.sample(field_);
  }

  CubeContents walk(Budget& budget) const {
    constexpr int batch = 16;
    const int side = cells_ / blockSide;
    CubeContents all{.levels = std::vector<LooseSheet>(query_.levels.size())};
    for (int first = 0; first < side * side * side; first += batch) {
      std::vector<CubeContents> parts(std::min(batch, side * side * side - first));
      tbb::parallel_for(0, static_cast<int>(parts.size()),
                        [&](int at) { parts[at] = block(blockSide * placeOf(first + at, side), budget.spent()); });
      for (const CubeContents& part : parts) {
        budget.spend(part.work);
        merge(all, part);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] int indexOf(const Place& place) const {
    return place[0] + (cells_ + 1) * (place[1] + (cells_ + 1) * place[2]);
  }

  /// The faces of the frame's box are kept to the last bit, since that is how a rim is known.
  [[nodiscard]] Vec pointAt(const Place& place) const {
    const Box& box = field_.box;
    return (place == 0).select(box.lo, (place == cells_).select(box.hi, field_.point(indexOf(place))));
  }

  /// The seams that may pass through so many cubes a side.
  std::vector<int> seamsIn(const Place& place, int side, double& work) const {
    thread_local Enclosure enclosure;
    query_.objective.enclose({pointAt(place), pointAt(place + side)}, {}, enclosure);
    work += intervalWeight * query_.objective.cost();
    return enclosure.open;
  }

  /// Whether the cube's corners show a level or the rim of the domain.
  [[nodiscard]] bool showsLevel(const Place& place) const {
    Range range{infinity, -infinity};
    bool hole = false;
    for (int corner = 0; corner < 8; ++corner) {
      const double value = field_.values[indexOf(place + placeOf(corner, 2))];
      hole = hole || std::isnan(value);
      range = {std::min(range.lo, value), std::max(range.hi, value)};
    }
    return std::ranges::any_of(query_.levels, [&](double level) {
      return hole ? range.lo <= range.hi : range.lo <= level && level < range.hi;
    });
  }

  /// In a hurry it does not follow seams.
  [[nodiscard]] CubeContents block(const Place& start, bool hurried) const {
    const Objective& objective = query_.objective;
    CubeContents contents{.levels = std::vector<LooseSheet>(query_.levels.size())};
    SeamGauge gauge(objective, query_.frame, query_.frame.box.size() / cells_);
    const bool smooth = plain_ || seamsIn(start, blockSide, contents.work).empty();
    contents.crowded = hurried && !smooth;
    for (int index = 0; index < blockSide * blockSide * blockSide; ++index) {
      const Place place = start + placeOf(index, blockSide);
      std::vector<int> open = smooth || hurried ? std::vector<int>() : seamsIn(place, 1, contents.work);
      contents.passages += static_cast<double>(open.size());
      if (open.size() > CutCube::mostSeams) {
        contents.crowded = true;
        open.clear();
      }
      contents.work += 20 + objective.cost() * BulkEvaluator::share;
      if (open.empty() && !showsLevel(place)) continue;
      CutCube cube(objective, query_.frame, {pointAt(place), pointAt(place + 1)}, open, gauge);
      for (size_t level = 0; level < query_.levels.size(); ++level)
        addLevelSurface(objective, cube, gauge, query_.levels[level], contents.levels[level]);
      if (query_.withKinks && !open.empty()) addKinks(cube, gauge, contents);
      contents.work += cube.work() + 40.0 * static_cast<double>(cube.tetrahedra().size());
    }
    contents.work += gauge.work();
    for (const LooseSheet& sheet : contents.levels)
      contents.work += (3 * objective.cost() + 150) * static_cast<double>(sheet.mesh.points.size());
    return contents;
  }

  const VolumeQuery& query_;
  int cells_;
  bool plain_;
  Field field_;
};

/// The finest grid, up to `most`, that the budget and the views can bear, going by what a coarser one took.
int affordableCells(const CubeContents& contents, int cells, int most, const Budget& budget) {
  size_t triangles = contents.kinks.mesh.triangles.size();
  for (const LooseSheet& sheet : contents.levels) triangles += sheet.mesh.triangles.size();
  for (int finer = most; finer > cells; finer -= blockSide) {
    const double growth = std::pow(1.0 * finer / cells, 2);
    if (Budget(budget).spend(contents.work * growth * (contents.crowded ? 1.0 * finer / cells : 1.2)) &&
        growth * static_cast<double>(triangles) < mostTriangles)
      return finer;
  }
  return cells;
}

Sheet joined(LooseSheet sheet, const Vec& extent) {
  return {std::move(sheet.mesh), joinSegments(sheet.edges, extent), joinSegments(sheet.rim, extent)};
}

}  // namespace

Volume surveyVolume(const VolumeQuery& query, Budget& budget) {
  int cells = 0;
  bool tangled = false;
  CubeContents contents;
  for (const int most : {blockSide, std::min(3 * blockSide, query.cells), query.cells}) {
    const int finer = cells == 0 ? most : affordableCells(contents, cells, most, budget);
    if (std::exchange(cells, finer) == finer) continue;
    contents = Grid(query, cells, tangled).walk(budget);
    if (contents.passages <= mostLayers * cells * cells) continue;
    tangled = true;
    contents = Grid(query, cells, tangled).walk(budget);
  }

  const Vec extent = query.frame.box.size();
  Volume volume{.kinks = joined(std::move(contents.kinks), extent),
                .curves = joinSegments(contents.curves, extent),
                .complete = cells == query.cells && !contents.crowded,
                .tangled = tangled};
  for (LooseSheet& sheet : contents.levels) volume.levels.push_back(joined(std::move(sheet), extent));
  for (const Vec& point : contents.junctions) {
    const auto same = [&](const Vec& other) { return largest((other - point).cwiseQuotient(extent)) < 1e-6; };
    if (std::ranges::none_of(volume.junctions, same)) volume.junctions.push_back(point);
  }
  return volume;
}

}  // namespace crease
