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
  double position = 0;       ///< On the timeline.
  bool moving = false;       ///< The graph is about to change again, so speed matters more than smooth edges.
  bool vector = false;       ///< The painter writes a vector file, so nothing goes through a kept image.
  bool transparent = false;  ///< The paper is left out.
  bool operator==(const Viewing&) const = default;

  static Viewing of(const Scene& scene, const Picture& picture);
};

/// An image of `area`, on paper unless the style is transparent, which `paint` fills in the board's coordinates.
QImage paintedImage(const QRectF& area, const Style& style, const std::function<void(QPainter&)>& paint);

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

  /// Whether the mark belongs in this panel.
  [[nodiscard]] bool holds(const Mark& mark) const { return stage().holds(mark); }
  /// Where that point of the mark is seen, unless it is out of the panel or the mark is not showing.
  [[nodiscard]] std::optional<QPointF> pixelOf(const Mark& mark, const Vec& point) const;

  /// The point that is seen at that pixel, as the marks of the panel's own space give points.
  [[nodiscard]] virtual std::optional<Vec> pointAt(QPointF pixel) const;
  /// The same as `mark` gives points. In space, a handle that is not on a surface stays as near to the eye as it is.
  [[nodiscard]] virtual std::optional<Vec> pointAt(QPointF pixel, const Mark& mark) const;

 protected:
  /// All that the kept image depends on.
  struct Key {
    Stage stage;
    QRectF area;
    Layer landscape;
    std::array<std::string, 3> axisNames;  ///< TeX.
    std::string title;
    QRectF captions;            ///< For a message of the panel's own.
    std::vector<Layer> layers;  ///< The overlays that are in the image.
    std::vector<double> state;  ///< Whatever else it depends on.
    double timePerStep = 0;
    bool empty = false;
    bool rough = false;
    bool operator==(const Key&) const = default;
  };

  /// Fills in the plot, the projection and the names of the axes.
  virtual void frame(Key& key, const Picture& picture, const Viewing& viewing) = 0;
  /// Paints what lies under the landscape's marks, and sets `depth_` if something can hide them.
  virtual void paintUnder(QPainter& painter, const Key& key) = 0;
  virtual void paintOver(QPainter& /*painter*/, const Key& /*key*/) {}
  /// Paints in every frame, on the kept image and under the overlays.
  virtual void paintBetween(QPainter& /*painter*/, const Picture& /*picture*/, const Playhead& /*playhead*/) {}
  /// What the mark painter is given in place of a layer, for a panel that draws some marks itself.
  [[nodiscard]] virtual Layer adapted(const Layer& layer) const { return layer; }
  [[nodiscard]] const Key& key() const { return key_; }

  /// x, y and f, or x, y and z, as the formula spells them.
  static std::array<std::string, 3> domainNames(const Picture& picture);

  DepthMap depth_;

 private:
  void paintBackdrop(QPainter& painter);

  Space space_;
  Key key_;
  Playhead playhead_;
  QImage backdrop_;
  std::vector<TracedLayer> overlays_;
};

}  // namespace crease
