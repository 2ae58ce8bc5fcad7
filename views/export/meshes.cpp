// All that is drawn in the domain, as one VTK poly data file. The cell array `mark` indexes the field array `marks`.
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkFieldData.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkXMLPolyDataWriter.h>

#include <numeric>

#include "engine/problem/problem.h"
#include "views/export/field_files.h"
#include "views/export/reel.h"

namespace crease {
namespace {

class Gathering {
 public:
  Gathering() { points_->SetDataTypeToDouble(); }

  void add(const Mark& mark) {
    names_->InsertNextValue(mark.id);
    std::visit([this](const auto& shape) { take(shape); }, mark.shape);
  }

  void fill(vtkPolyData& data) {
    data.SetPoints(points_);
    data.SetVerts(cells_[0]);
    data.SetLines(cells_[1]);
    data.SetPolys(cells_[2]);
    vtkNew<vtkIntArray> marks;
    marks->SetName("mark");
    for (const std::vector<int>& owners : owners_) {
      for (const int owner : owners) marks->InsertNextValue(owner);
    }
    names_->SetName("marks");
    data.GetCellData()->AddArray(marks);
    data.GetFieldData()->AddArray(names_);
  }

 private:
  vtkIdType addPoints(std::span<const Vec> points) {
    const vtkIdType first = points_->GetNumberOfPoints();
    for (const Vec& point : points) points_->InsertNextPoint(point.data());
    return first;
  }

  void addCell(int dimension, std::span<const vtkIdType> corners) {
    cells_[dimension]->InsertNextCell(std::ssize(corners), corners.data());
    owners_[dimension].push_back(static_cast<int>(names_->GetNumberOfValues()) - 1);
  }

  /// Broken where a point is undefined.
  void addRuns(int dimension, std::span<const Vec> points) {
    while (!points.empty()) {
      const size_t count = std::ranges::find_if(points, [](const Vec& p) { return !p.allFinite(); }) - points.begin();
      if (std::cmp_greater(count, dimension)) {
        std::vector<vtkIdType> corners(count);
        std::iota(corners.begin(), corners.end(), addPoints(points.first(count)));
        addCell(dimension, corners);
      }
      points = points.subspan(std::min(count + 1, points.size()));
    }
  }

  void take(const Dots& dots) { addRuns(0, dots.points); }
  void take(const Track& track) { addRuns(1, track.points); }
  void take(const Curves& curves) {
    for (const std::vector<Vec>& line : curves.lines) addRuns(1, line);
  }
  void take(const Mesh& mesh) {
    const vtkIdType first = addPoints(mesh.points);
    for (const auto& [a, b, c] : mesh.triangles) addCell(2, std::array{first + a, first + b, first + c});
  }
  void take(const auto& /*other*/) {}

  vtkNew<vtkPoints> points_;
  std::array<vtkNew<vtkCellArray>, 3> cells_;
  std::array<std::vector<int>, 3> owners_;
  vtkNew<vtkStringArray> names_;
};

}  // namespace

int writeMeshes(const Reel& reel) {
  const Picture& picture = reel.studio.study(reel.script.still().scene).picture;
  std::vector<Layer> layers = picture.overlays;
  layers.insert(layers.begin(), picture.landscape);
  Gathering gathering;
  for (const Layer& layer : layers) {
    for (const Mark& mark : *layer) {
      if ((mark.spaces & inDomain) != 0) gathering.add(mark);
    }
  }
  vtkNew<vtkPolyData> data;
  gathering.fill(*data);
  PendingFile file(reel.file);
  vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  reel.progress(1, 1);
  writeVtk(*writer, file);
  return 1;
}

int writeGrid(const Reel& reel) {
  const Results& results = reel.studio.study(reel.script.still().scene);
  const int dimension = results.picture.dimension;
  Field field{.box = results.picture.box, .withGradient = true};
  std::fill_n(field.counts.begin(), dimension, std::array{2001, 401, 81}.at(dimension - 1));
  results.problem->whole->sample(field);
  PendingFile file(reel.file);
  reel.progress(1, 1);
  writeVti(field, dimension, file);
  return 1;
}

}  // namespace crease
