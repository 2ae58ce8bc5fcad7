#include "app/window/canvas.h"

#include <QMouseEvent>

namespace crease {
namespace {

// In logical pixels.
constexpr double snapReach = 8;
constexpr double grabReach = 12;
constexpr double leastDrag = 3;

constexpr double degreesPerPixel = 0.4;

/// How far `snapReach` goes along each axis of the domain. Across a slice it goes nowhere.
Vec reachIn(const Projection& projection, int dimension) {
  const Vec pixels = projection.axes.topRows<2>().colwise().norm().transpose();
  Vec reach = Vec::Zero();
  for (int axis = 0; axis < dimension; ++axis)
    reach[axis] =
        pixels[axis] > 0 ? snapReach / 2 * projection.bounds.size()[axis] / pixels.head(dimension).maxCoeff() : 0;
  return reach;
}

/// From pixels to the handle's points. A flat view may rescale to hold what is dragged, and the drag must not feed on
/// that, so its scale is taken as it is at the press.
std::function<std::optional<Vec>(QPointF)> steadyPointer(const Panel& panel, const Mark& handle, QPointF pressed) {
  if (!panel.stage().projection.flat) return [&panel, handle](QPointF to) { return panel.pointAt(to, handle); };
  const auto at = [&](QPointF offset) { return panel.pointAt(pressed + offset, handle).value_or(Vec::Zero()); };
  return [pressed, start = at({}), across = at({1, 0}), down = at({0, 1})](QPointF to) {
    return Vec(start + (to.x() - pressed.x()) * (across - start) + (to.y() - pressed.y()) * (down - start));
  };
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
  rest_.callOnTimeout([this] { redraw(); });
  due_.setSingleShot(true);
  due_.callOnTimeout([this] { startPainting(); });
  wheelPause_.setSingleShot(true);
  wheelPause_.callOnTimeout([this] {
    if (!drag_) document_.endGesture();
  });
}

void Canvas::present(std::shared_ptr<const Results> results) {
  stale_ = results && results->error;
  if (!stale_) results_ = std::move(results);
  if (!results_) image_ = {};
  refresh();
}

void Canvas::refresh() {
  rest_.start(180);
  redraw();
}

bool Canvas::isUpToDate(bool playing) const {
  if (!results_ || !isVisible()) return true;
  Easel::Subject wanted = subject();
  if (playing) wanted.viewing.position = easel_.finished().viewing.position;
  return waiting_.empty() && wanted == easel_.finished();
}

Easel::Subject Canvas::subject() const {
  Viewing viewing = Viewing::of(document_.scene(), results_->picture);
  viewing.moving = rest_.isActive();
  // Until the next step has been explained, the one at hand stays on show.
  if (const double step = stepShown(results_->scene, results_->picture.length); results_->followsStep)
    viewing.position = std::clamp(viewing.position, step, step + 1 - (step + 1 < results_->picture.length ? 1e-6 : 0));
  return {results_, viewing, size(), devicePixelRatio(), revealed_};
}

void Canvas::startPainting() {
  if (results_ && isVisible()) easel_.start(subject());
  if (!results_) update();
}

void Canvas::hang(QImage image) {
  if (results_) image_ = std::move(image);
  for (const std::unique_ptr<QEvent>& waited : std::exchange(waiting_, {})) QWidget::event(waited.get());
  startPainting();
  update();
}

bool Canvas::event(QEvent* event) {
  const QEvent::Type type = event->type();
  const bool fromMouse = type == QEvent::Wheel || (type >= QEvent::MouseButtonPress && type <= QEvent::MouseMove);
  if (!fromMouse || !easel_.isBusy()) return QWidget::event(event);
  if (type == QEvent::MouseMove && !pen_ && !waiting_.empty() && waiting_.back()->type() == type) waiting_.pop_back();
  waiting_.emplace_back(event->clone());
  event->accept();
  return true;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  // A move to another screen changes the ratio without a resize, so this is the one place that sees both.
  if (const QSizeF pixels = QSizeF(size()) * devicePixelRatio(); std::exchange(pixels_, pixels) != pixels) {
    rest_.start(180);
    resized();
  }
  if (results_) redraw();
  QPainter painter(this);
  const Theme& theme = themeNamed(document_.scene().theme);
  if (image_.width() < pixels_.width() || image_.height() < pixels_.height()) painter.fillRect(rect(), theme.paper);
  painter.drawImage(QPointF(), image_);
  painter.setRenderHint(QPainter::Antialiasing);
  paintInk(painter);
  painter.setPen(theme.muted);
  if (!results_ && stale_)
    painter.drawText(rect(), Qt::AlignCenter, "Type a function of x, y and z, or pick one from the gallery.");
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  const Panel* panel = panelAt(event->position());
  if (event->button() != Qt::LeftButton || (panel == nullptr && !pen_)) return;
  document_.endGesture();
  pressed_ = event->position();
  dragged_ = pen_;
  drag_ = pen_ ? strokeFrom(pressed_) : dragFrom(*panel, pressed_, event->modifiers().testFlag(Qt::ShiftModifier));
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (drag_ && event->buttons().testFlag(Qt::LeftButton)) {
    dragged_ = dragged_ || lengthOf(event->position() - pressed_) > leastDrag;
    if (!dragged_) return;
    setCursor(pen_ ? Qt::CrossCursor : Qt::ClosedHandCursor);
    drag_(event->position());
    return;
  }
  const Panel* panel = panelAt(event->position());
  if (panel != nullptr && handleAt(*panel, event->position()) != nullptr) {
    setCursor(Qt::OpenHandCursor);
  } else {
    setCursor(panel != nullptr && showsDomain(*panel) ? Qt::CrossCursor : Qt::ArrowCursor);
  }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !drag_) return;
  const Panel* panel = panelAt(pressed_);
  if (!dragged_ && panel != nullptr) click(*panel);
  drag_ = nullptr;
  document_.endGesture();
  unsetCursor();
}

void Canvas::wheelEvent(QWheelEvent* event) {
  const Panel* panel = panelAt(event->position());
  if (panel == nullptr || drag_ || (!turns(*panel) && !showsDomain(*panel))) return;
  const double factor = std::pow(1.2, event->angleDelta().y() / 120.0);
  wheelPause_.start(600);
  if (turns(*panel)) {
    document_.edit([&](Scene& scene) { scene.camera.zoom = std::clamp(scene.camera.zoom * factor, 0.5, 4.0); },
                   "wheel");
    return;
  }
  // The picture may lag behind the scene, so the cursor's place in it is carried over to the scene's box.
  const Box& box = document_.scene().box;
  const Box& shown = results_->picture.box;
  const Vec seen = panel->pointAt(event->position()).value_or(shown.centre());
  const Vec fixed = box.at((seen - shown.lo).cwiseQuotient(shown.size().cwiseMax(1e-300)));
  setBox({fixed + (box.lo - fixed) / factor, fixed + (box.hi - fixed) / factor}, "wheel");
}

const Panel* Canvas::panelAt(QPointF pixel) const {
  const Panel* panel = results_ ? board().panelAt(pixel) : nullptr;
  if (panel == nullptr) return nullptr;
  const bool near = panel->stage().plot.adjusted(-snapReach, -snapReach, snapReach, snapReach).contains(pixel);
  return near ? panel : nullptr;
}

bool Canvas::showsDomain(const Panel& panel) { return (panel.space() & (inDomain | onSlopes)) != 0; }

bool Canvas::turns(const Panel& panel) { return !panel.stage().projection.flat; }

/// The nearest handle. Any other wins over the probe in the same place, since a click can always move the probe.
const Mark* Canvas::handleAt(const Panel& panel, QPointF pixel) const {
  const Mark* nearest = nullptr;
  double least = grabReach * std::max(panel.stage().style.unit, 1.0);
  const Picture& picture = board().isBeside(panel) ? *results_->picture.beside : results_->picture;
  for (const Layer& layer : picture.overlays) {
    for (const Mark& mark : *layer) {
      const auto* handle = std::get_if<Handle>(&mark.shape);
      if (handle == nullptr || !panel.holds(mark)) continue;
      // One that never shows has no ring, and is grabbed all the same.
      const auto seen = mark.when.lo < mark.when.hi ? panel.pixelOf(mark, handle->at)
                                                    : std::optional(panel.stage().projection.pixel(handle->at));
      const double distance = seen ? lengthOf(*seen - pixel) + (mark.id == "probe" ? 0.5 : 0) : HUGE_VAL;
      if (distance > least) continue;
      least = distance;
      nearest = &mark;
    }
  }
  return stale_ ? nullptr : nearest;
}

Canvas::Drag Canvas::dragFrom(const Panel& panel, QPointF pixel, bool alone) {
  const Mark* handle = handleAt(panel, pixel);
  if (handle == nullptr && turns(panel)) return orbitFrom(pixel);
  if (handle == nullptr) return showsDomain(panel) ? panFrom(panel, pixel) : nullptr;
  if (const auto& edit = std::get<Handle>(handle->shape).drag) {
    return [this, pointAt = steadyPointer(panel, *handle, pixel), edit](QPointF to) {
      const std::optional<Vec> seen = pointAt(to);
      if (seen && seen->allFinite()) document_.edit([&](Scene& scene) { scene.apply(edit(*seen)); }, "drag");
    };
  }
  const Picture& picture = results_->picture;
  // Runs from one start are there to be compared, so they move together.
  const std::vector<Run>& runs = results_->scene.runs;
  std::vector<size_t> moved;
  for (size_t run = 0; handle->role == Role::Run && run < runs.size(); ++run) {
    if (alone ? static_cast<int>(run) == handle->index : runs[run].from == runs[handle->index].from)
      moved.push_back(run);
  }
  // A start that lies off the slice moves parallel to it.
  const int kept = picture.dimension == 3 && panel.space() == onMap ? picture.sliceAxis : -1;
  return [this, &panel, moved, kept, held = *handle](QPointF to) {
    std::optional<Vec> seen = panel.pointAt(to, held);
    if (seen && kept >= 0) (*seen)[kept] = std::get<Handle>(held.shape).at[kept];
    moveTo(panel, seen, moved);
  };
}

void Canvas::setPen(bool on) {
  pen_ = on;
  wipe();
}

void Canvas::wipe() {
  ink_.clear();
  drag_ = nullptr;
  update();
}

Canvas::Drag Canvas::strokeFrom(QPointF pixel) {
  const auto shareOf = [this](QPointF at) { return QPointF(at.x() / width(), at.y() / height()); };
  ink_.emplace_back(QList{shareOf(pixel)});
  return [this, shareOf](QPointF to) {
    ink_.back().append(shareOf(to));
    update();
  };
}

void Canvas::paintInk(QPainter& painter) const {
  painter.setPen(
      QPen(themeNamed(document_.scene().theme).warning, height() / 200.0, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const QPolygonF& stroke : ink_) painter.drawPolyline(QTransform::fromScale(width(), height()).map(stroke));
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
  return [this, pixel, box = document_.scene().box, projection = panel.stage().projection](QPointF to) {
    const Vec shift = projection.unplace({pixel.x(), pixel.y(), 0}) - projection.unplace({to.x(), to.y(), 0});
    setBox({box.lo + shift, box.hi + shift}, "drag");
  };
}

/// With a layer that takes clicks, such as the basins, it also starts the run there.
void Canvas::click(const Panel& panel) {
  if (!showsDomain(panel)) return;
  const bool startsRun = document_.scene().layers.contains("basins") && panel.space() != onSlopes;
  moveTo(panel, panel.pointAt(pressed_), startsRun ? std::vector<size_t>{0} : std::vector<size_t>());
}

void Canvas::moveTo(const Panel& panel, const std::optional<Vec>& seen, const std::vector<size_t>& runs) {
  if (!seen || stale_ || !results_) return;
  const Picture& picture = results_->picture;
  const Vec point = seen->cwiseMax(picture.box.lo).cwiseMin(picture.box.hi);
  const std::vector<double> landed = coordinatesOf(
      snap(*results_, point, reachIn(panel.stage().projection, picture.dimension), !runs.empty()), picture.dimension);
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
  const int dimension = results_->picture.dimension;
  try {
    checkBox(box, dimension);
  } catch (const InputError&) {
    return;  // The view stops at the limit of precision.
  }
  const auto change = [&](Scene& scene) {
    scene.box.lo.head(dimension) = box.lo.head(dimension);
    scene.box.hi.head(dimension) = box.hi.head(dimension);
  };
  document_.edit(change, gesture);
}

}  // namespace crease
