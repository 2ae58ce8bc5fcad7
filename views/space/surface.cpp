#include "views/space/surface.h"

#include <vtkActor.h>
#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCommand.h>
#include <vtkFloatArray.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkLight.h>
#include <vtkLookupTable.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <mutex>
#include <stdexcept>

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace crease {
namespace {

// VTK's world is the projection's cube, stretched to its shape on the screen, with the longest half-side 1.
constexpr double eyeDistance = 4;
constexpr double sceneRadius = 2;

/// VTK has global state, so it works for one thread at a time.
std::mutex vtkMutex;
thread_local QOffscreenSurface* threadSurface = nullptr;

QSurfaceFormat wantedFormat() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 2);
  format.setProfile(QSurfaceFormat::CoreProfile);
  return format;
}

/// Pixels to a unit of the world.
double scaleOf(const Projection& projection) { return projection.axes.colwise().norm().maxCoeff(); }

Vec halfSides(const Projection& projection) { return projection.axes.colwise().norm() / scaleOf(projection); }

void addMesh(const Mesh& mesh, const Vec& half, vtkPolyData& data) {
  const vtkIdType first = data.GetNumberOfPoints();
  for (size_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
    const Vec point = mesh.points[vertex].cwiseProduct(half);
    Vec normal =
        Vec(-mesh.gradients[vertex].x(), -mesh.gradients[vertex].y(), 1).cwiseQuotient(half).stableNormalized();
    if (!normal.allFinite()) normal = Vec::UnitZ();
    data.GetPoints()->InsertNextPoint(point.data());
    data.GetPointData()->GetNormals()->InsertNextTuple(normal.data());
    data.GetPointData()->GetScalars()->InsertNextTuple1(mesh.points[vertex].z());
  }
  for (const auto& [a, b, c] : mesh.triangles) data.GetPolys()->InsertNextCell({first + a, first + b, first + c});
}

vtkNew<vtkPolyData> surfaceData(const Layer& layer, const Projection& projection) {
  vtkNew<vtkPolyData> data;
  const vtkNew<vtkFloatArray> normals;
  normals->SetNumberOfComponents(3);
  data->SetPoints(vtkNew<vtkPoints>());
  data->SetPolys(vtkNew<vtkCellArray>());
  data->GetPointData()->SetNormals(normals);
  data->GetPointData()->SetScalars(vtkNew<vtkFloatArray>());
  for (const Mark& mark : *layer) {
    const auto* mesh = std::get_if<Mesh>(&mark.shape);
    if (mesh != nullptr && (mark.spaces & onGraph) != 0)
      addMesh(meshInCube(*mesh, projection), halfSides(projection), *data);
  }
  return data;
}

}  // namespace

class SurfaceRenderer::Pipeline {
 public:
  Pipeline() {
    window_->AddObserver(vtkCommand::WindowIsCurrentEvent, this, &Pipeline::answerIsCurrent);
    window_->AddObserver(vtkCommand::ErrorEvent, this, &Pipeline::noteError);
    if (!openContext()) {
      throw std::runtime_error(
          "The graph needs OpenGL 3.2 through GLX, which this display lacks. Install Mesa (on Debian or Ubuntu, "
          "libgl1-mesa-dri and "
          "libglx-mesa0), or choose another view.");
    }
    window_->SetMultiSamples(0);
    window_->SetFrameBlitModeToNoBlit();
    window_->SwapBuffersOff();
    window_->SetReadyForRendering(true);
    window_->AddRenderer(renderer_);

    mapper_->SetLookupTable(colours_);
    mapper_->SetScalarRange(-1, 1);
    mapper_->InterpolateScalarsBeforeMappingOn();
    const vtkNew<vtkActor> actor;
    actor->SetMapper(mapper_);
    actor->GetProperty()->SetAmbient(0.6);
    actor->GetProperty()->SetDiffuse(1);
    renderer_->AddActor(actor);
    // A key light from the upper right tells the two sides of a crease apart; the other keeps the underside from going
    // muddy.
    addLight({0.52, 0.64, 0.56}, 0.35);
    addLight({-0.05, -0.45, 0.9}, 0.2);
  }

  ~Pipeline() {
    context_.makeCurrent(&surface_);
    window_->Finalize();
    window_->SetReadyForRendering(false);
  }

  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Takes `side` by `side` samples in each pixel, in as many passes, so that OpenGL's buffers need not grow.
  Shot render(const Layer& layer, const Stage& stage, const QRectF& area, const QSize& pixels, int side) {
    context_.makeCurrent(&surface_);
    const Vec half = halfSides(stage.projection);
    if (layer != layer_ || stage.projection.bounds != bounds_ || !half.isApprox(half_, 1e-9))
      mapper_->SetInputData(surfaceData(layer, stage.projection));
    if (stage.style.theme != theme_) setColours(*stage.style.theme);
    layer_ = layer;
    bounds_ = stage.projection.bounds;
    half_ = half;
    theme_ = stage.style.theme;
    window_->SetSize(pixels.width(), pixels.height());
    const double scale = scaleOf(stage.projection);
    const QSize samples = side * pixels;
    Shot shot{
        QImage(pixels, QImage::Format_ARGB32_Premultiplied),
        {area, samples, std::vector<float>(static_cast<size_t>(samples.width()) * samples.height()), 0.02 * scale + 1}};
    for (int pass = 0; pass < side * side; ++pass) {
      const auto shift = [&](int place) { return ((place + 0.5) / side - 0.5) * area.height() / pixels.height(); };
      aim(stage.projection, area.translated(shift(pass % side), shift(pass / side)));
      window_->Render();
      if (std::exchange(failed_, false))
        throw std::runtime_error("OpenGL could not draw the graph. Try a smaller size.");
      readBack(shot, pass, side, static_cast<float>(sceneRadius * scale));
    }
    return shot;
  }

 private:
  bool openContext() {
    context_.setFormat(wantedFormat());
    if (!context_.create() || !context_.makeCurrent(&surface_) ||
        context_.format().version() < wantedFormat().version())
      return false;
    window_->OpenGLInitContext();  // Qt may have fallen back on EGL, which VTK cannot use.
    if (!failed_) window_->OpenGLInit();
    return !failed_;
  }

  void noteError() { failed_ = true; }

  void answerIsCurrent(vtkObject* /*caller*/, unsigned long /*event*/, void* answer) {
    *static_cast<bool*>(answer) = QOpenGLContext::currentContext() == &context_;
  }

  void addLight(const Vec& direction, double intensity) {
    const vtkNew<vtkLight> light;
    light->SetLightTypeToCameraLight();
    light->SetPosition(direction.data());
    light->SetIntensity(intensity);
    renderer_->AddLight(light);
  }

  void setColours(const Theme& theme) {
    colours_->SetNumberOfTableValues(std::ssize(theme.heights));
    for (int index = 0; index < std::ssize(theme.heights); ++index) {
      const QColor colour(theme.heights[index]);
      colours_->SetTableValue(index, colour.redF(), colour.greenF(), colour.blueF());
    }
  }

  void aim(const Projection& projection, const QRectF& area) {
    const double scale = scaleOf(projection);
    const Mat toWorld = projection.axes.colwise().normalized().transpose();
    const Vec focus = toWorld * (Vec(area.center().x(), area.center().y(), 0) - projection.origin) / scale;
    const Vec eye = focus + eyeDistance * toWorld.col(2);
    const Vec up = -toWorld.col(1);
    vtkCamera& camera = *renderer_->GetActiveCamera();
    camera.ParallelProjectionOn();
    camera.SetParallelScale(area.height() / 2 / scale);
    camera.SetFocalPoint(focus.data());
    camera.SetPosition(eye.data());
    camera.SetViewUp(up.data());
    camera.SetClippingRange(eyeDistance - sceneRadius, eyeDistance + sceneRadius);
  }

  void readBack(Shot& shot, int pass, int side, float radius) {
    const int width = shot.colour.width();
    const int height = shot.colour.height();
    const vtkNew<vtkUnsignedCharArray> colours;
    const vtkNew<vtkFloatArray> depths;
    window_->GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, colours);
    window_->GetZbufferData(0, 0, width - 1, height - 1, depths);

    // Four quarters that are rounded at different points add up to the whole.
    const auto share = [pass, bits = 2 * (side - 1)](int channel) { return (channel + pass) >> bits; };
    for (int row = 0; row < height; ++row) {
      const vtkIdType source = static_cast<vtkIdType>(height - 1 - row) * width;  // OpenGL counts rows from below.
      const unsigned char* colour = colours->GetPointer(4 * source);
      const float* depth = depths->GetPointer(source);
      auto* pixel = reinterpret_cast<QRgb*>(shot.colour.scanLine(row));
      float* nearness =
          &shot.depth.nearness[static_cast<size_t>(side * row + pass / side) * side * width + pass % side];
      for (ptrdiff_t column = 0; column < width; ++column, colour += 4) {
        const bool covered = depth[column] < 1;
        pixel[column] = (pass == 0 ? 0 : pixel[column]) +
                        (covered ? qRgba(share(colour[0]), share(colour[1]), share(colour[2]), share(255)) : 0);
        nearness[side * column] = covered ? radius * (1 - 2 * depth[column]) : -HUGE_VALF;
      }
    }
  }

  bool failed_ = false;
  std::unique_ptr<QOffscreenSurface> ownSurface_ = threadSurface == nullptr ? makeSurface() : nullptr;
  QOffscreenSurface& surface_ = ownSurface_ ? *ownSurface_ : *threadSurface;
  QOpenGLContext context_;
  vtkNew<vtkGenericOpenGLRenderWindow> window_;
  vtkNew<vtkRenderer> renderer_;
  vtkNew<vtkPolyDataMapper> mapper_;
  vtkNew<vtkLookupTable> colours_;

  // What the mapper holds.
  Layer layer_;
  Box bounds_;
  Vec half_ = Vec::Zero();
  const Theme* theme_ = nullptr;
};

SurfaceRenderer::SurfaceRenderer() {
  const std::scoped_lock lock(vtkMutex);
  pipeline_ = std::make_unique<Pipeline>();
}

SurfaceRenderer::~SurfaceRenderer() {
  const std::scoped_lock lock(vtkMutex);
  pipeline_.reset();
}

std::unique_ptr<QOffscreenSurface> SurfaceRenderer::makeSurface() {
  auto surface = std::make_unique<QOffscreenSurface>();
  surface->setFormat(wantedFormat());
  surface->create();
  return surface;
}

void SurfaceRenderer::useOnThisThread(QOffscreenSurface& surface) { threadSurface = &surface; }

SurfaceRenderer::Shot SurfaceRenderer::render(const Layer& layer, const Stage& stage, const QRectF& area, bool smooth) {
  constexpr int largestSide = 4096;
  const QSize pixels = (area.size() * stage.style.ratio).toSize().expandedTo({1, 1});
  const bool doubled = smooth && 2 * std::max(pixels.width(), pixels.height()) <= largestSide;
  const std::scoped_lock lock(vtkMutex);
  Shot shot = pipeline_->render(layer, stage, area, pixels, doubled ? 2 : 1);
  shot.colour.setDevicePixelRatio(stage.style.ratio);
  return shot;
}

}  // namespace crease
