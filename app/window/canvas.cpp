#include "app/window/canvas.h"

#include <QMouseEvent>

namespace crease {
namespace {

// In logical pixels.
constexpr double snapReach = 8;
constexpr double grabReach = 12;
constexpr double leastDrag = 3;

constexpr double degreesPerPixel = 0.4;

/// How far `snapReach` goes along each axis of the domain.
Vec reachIn(const Projection& projection) {
  Vec reach = snapReach / 2 * projection.bounds.size().cwiseQuotient(projection.axes.colwise().norm().transpose());
  reach.z() = 0;
  return reach;
}

}  // namespace

Canvas::Canvas(Document& document) : document_(document) {
  setObjectName("canvas");
  setAccessibleName("Views of the function");
  setMinimumSize(420, 320);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  rest_.setSingleShot(true);
  rest_.callOnTimeout([this] { update(); });
  wheelPause_.setSingleShot(true);
  wheelPause_.callOnTimeout([this] {
    if (!drag_) document_.endGesture();
  });
}

void Canvas::present(std::shared_ptr<const Results> results) {
  stale_ = results && results->error;
  if (!stale_) results_ = std::move(results);
  refresh();
}

void Canvas::refresh() {
  rest_.start(180);
  update();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  // A move to another screen changes the ratio without a resize, so this is the one place that sees both.
  if (const QSizeF pixels = QSizeF(size()) * devicePixelRatio(); std::exchange(pixels_, pixels) != pixels) {
    rest_.start(180);
    resized();
  }
  QPainter painter(this);
  if (results_) {
    Viewing viewing = Viewing::of(document_.scene(), results_->picture);
    viewing.moving = rest_.isActive();
    board_.paint(painter, rect(), results_->picture, viewing);
    return;
  }
  const Theme& theme = themeNamed(document_.scene().theme);
  painter.fillRect(rect(), theme.paper);
  painter.setPen(theme.muted);
  if (stale_) painter.drawText(rect(), Qt::AlignCenter, "Type a function of x and y, or pick one from the gallery.");
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  const Panel* panel = domainAt(event->position());
  if (event->button() != Qt::LeftButton || panel == nullptr) return;
  document_.endGesture();
  pressed_ = event->position();
  dragged_ = false;
  drag_ = dragFrom(*panel, pressed_, event->modifiers().testFlag(Qt::ShiftModifier));
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (drag_ && event->buttons().testFlag(Qt::LeftButton)) {
    dragged_ = dragged_ || lengthOf(event->position() - pressed_) > leastDrag;
    if (!dragged_) return;
    setCursor(Qt::ClosedHandCursor);
    drag_(event->position());
    return;
  }
  const Panel* panel = domainAt(event->position());
  if (panel == nullptr) {
    unsetCursor();
  } else {
    setCursor(handleAt(*panel, event->position()) != nullptr ? Qt::OpenHandCursor : Qt::CrossCursor);
  }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !drag_) return;
  const Panel* panel = domainAt(pressed_);
  if (!dragged_ && panel != nullptr) moveTo(*panel, pressed_, {});
  drag_ = nullptr;
  document_.endGesture();
  unsetCursor();
}

void Canvas::wheelEvent(QWheelEvent* event) {
  const Panel* panel = domainAt(event->position());
  if (panel == nullptr || drag_) return;
  const double factor = std::pow(1.2, event->angleDelta().y() / 120.0);
  wheelPause_.start(600);
  if (panel->space() == onGraph) {
    document_.edit([&](Scene& scene) { scene.camera.zoom = std::clamp(scene.camera.zoom * factor, 0.5, 4.0); },
                   "wheel");
    return;
  }
  // The picture may lag behind the scene, so the cursor's place in it is carried over to the scene's box.
  const Box& box = document_.scene().box;
  const Vec fixed = box.at((panel->stage().projection.inCube(*panel->pointAt(event->position())) + Vec::Ones()) / 2);
  setBox({fixed + (box.lo - fixed) / factor, fixed + (box.hi - fixed) / factor}, "wheel");
}

const Panel* Canvas::domainAt(QPointF pixel) const {
  const Panel* panel = results_ ? board_.panelAt(pixel) : nullptr;
  if (panel == nullptr || (panel->space() & (onMap | onGraph)) == 0) return nullptr;
  const bool near = panel->stage().plot.adjusted(-snapReach, -snapReach, snapReach, snapReach).contains(pixel);
  return near ? panel : nullptr;
}

/// The nearest handle. A start wins over the probe in the same place, since a click can always move the probe.
const Mark* Canvas::handleAt(const Panel& panel, QPointF pixel) const {
  const Mark* nearest = nullptr;
  double least = grabReach * std::max(panel.stage().style.unit, 1.0);
  forEachMark(results_->picture, panel.space(), [&](const Mark& mark) {
    const auto* handle = std::get_if<Handle>(&mark.shape);
    if (handle == nullptr || !panel.stage().projection.shows(handle->at)) return;
    const double distance =
        lengthOf(panel.stage().projection.pixel(handle->at) - pixel) + (mark.role == Role::Run ? 0 : 0.5);
    if (distance <= least) {
      least = distance;
      nearest = &mark;
    }
  });
  return stale_ ? nullptr : nearest;
}

Canvas::Drag Canvas::dragFrom(const Panel& panel, QPointF pixel, bool alone) {
  const Mark* handle = handleAt(panel, pixel);
  if (handle == nullptr) return panel.space() == onGraph ? orbitFrom(pixel) : panFrom(panel, pixel);
  // Runs from one start are there to be compared, so they move together.
  const std::vector<Run>& runs = results_->scene.runs;
  std::vector<size_t> moved;
  for (size_t run = 0; handle->role == Role::Run && run < runs.size(); ++run) {
    if (alone ? static_cast<int>(run) == handle->index : runs[run].from == runs[handle->index].from)
      moved.push_back(run);
  }
  return [this, &panel, moved](QPointF to) { moveTo(panel, to, moved); };
}

Canvas::Drag Canvas::orbitFrom(QPointF pixel) {
  return [this, pixel, camera = document_.scene().camera](QPointF to) {
    const QPointF turn = (to - pixel) * degreesPerPixel;
    const Camera turned{std::round(10 * std::remainder(camera.azimuth - turn.x(), 360)) / 10,
                        std::round(10 * std::clamp(camera.elevation + turn.y(), -30.0, 90.0)) / 10, camera.zoom};
    document_.edit([&](Scene& scene) { scene.camera = turned; }, "drag");
  };
}

Canvas::Drag Canvas::panFrom(const Panel& panel, QPointF pixel) {
  return [this, pixel, box = document_.scene().box, plot = panel.stage().plot](QPointF to) {
    const Vec shift =
        Vec((pixel.x() - to.x()) / plot.width(), (to.y() - pixel.y()) / plot.height(), 0).cwiseProduct(box.size());
    setBox({box.lo + shift, box.hi + shift}, "drag");
  };
}

void Canvas::moveTo(const Panel& panel, QPointF pixel, const std::vector<size_t>& runs) {
  const std::optional<Vec> seen = panel.pointAt(pixel);
  if (!seen || stale_ || !results_) return;
  const Projection& projection = panel.stage().projection;
  Vec point = seen->cwiseMax(projection.bounds.lo).cwiseMin(projection.bounds.hi);
  point.z() = 0;
  const std::vector<double> landed = coordinatesOf(snap(*results_, point, reachIn(projection)), 2);
  const auto move = [&](Scene& scene) {
    if (runs.empty()) scene.probe = landed;
    for (const size_t run : runs) {
      if (run < scene.runs.size()) scene.runs[run].from = landed;
    }
  };
  document_.edit(move, "drag");
}

void Canvas::setBox(const Box& box, const std::string& gesture) {
  if (stale_) return;
  try {
    checkBox(box, 2);
  } catch (const InputError&) {
    return;  // The view stops at the limit of precision.
  }
  const auto change = [&](Scene& scene) {
    scene.box.lo.head<2>() = box.lo.head<2>();
    scene.box.hi.head<2>() = box.hi.head<2>();
  };
  document_.edit(change, gesture);
}

}  // namespace crease
