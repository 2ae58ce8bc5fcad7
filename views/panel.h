#pragma once

#include <QImage>
#include <functional>

#include "engine/scene/scene.h"
#include "views/mark_painter.h"

namespace crease {

/// How a picture is looked at, in one frame.
struct Viewing {
  std::string view = "all";
  std::string theme = "light";
  Camera camera;
  double position = 0;  ///< On the timeline.
  bool moving = false;  ///< The graph is about to change again, so speed matters more than smooth edges.

  static Viewing of(const Scene& scene, const Picture& picture);
};

/// An opaque image of `area`, which `paint` fills in the board's coordinates.
QImage paintedImage(const QRectF& area, const Style& style, const std::function<void(QPainter&)>& paint);

/// Calls `visit` for each mark of the picture that is drawn in `space`.
void forEachMark(const Picture& picture, Space space, const std::function<void(const Mark&)>& visit);

/// One view of a picture. It keeps an image of what does not move, and paints the overlays on that.
class Panel {
 public:
  explicit Panel(Space space) : space_(space) {}
  virtual ~Panel() = default;

  void paint(QPainter& painter, const Picture& picture, const Viewing& viewing, const QRectF& area, const Style& style);

  /// As last painted.
  [[nodiscard]] const Stage& stage() const { return key_.stage; }
  [[nodiscard]] const QRectF& area() const { return key_.area; }
  [[nodiscard]] Space space() const { return space_; }

  /// The point that is seen at that pixel.
  [[nodiscard]] virtual std::optional<Vec> pointAt(QPointF pixel) const;

 protected:
  /// All that the kept image depends on.
  struct Key {
    Stage stage;
    QRectF area;
    Layer landscape;
    std::array<std::string, 3> axisNames;  ///< TeX.
    QRectF captions;
    double timePerStep = 0;
    bool empty = false;
    bool rough = false;
    bool operator==(const Key&) const = default;
  };

  /// Fills in the plot, the projection, the names of the axes and the place of the captions.
  virtual void frame(Key& key, const Picture& picture, const Viewing& viewing) = 0;
  /// Paints what lies under the landscape's marks, and sets `depth_` if something can hide them.
  virtual void paintUnder(QPainter& painter, const Key& key) = 0;
  virtual void paintOver(QPainter& /*painter*/, const Key& /*key*/) {}

  /// x, y and f, as the formula spells them.
  static std::array<std::string, 3> domainNames(const Picture& picture);

  DepthMap depth_;

 private:
  void paintBackdrop(QPainter& painter);
  void paintCaptions(QPainter& painter, const Picture& picture) const;

  Space space_;
  Key key_;
  QImage backdrop_;
  std::vector<TracedLayer> overlays_;
};

}  // namespace crease
