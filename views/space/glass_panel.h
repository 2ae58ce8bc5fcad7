#pragma once

#include "views/panel.h"
#include "views/space/coarse_meshes.h"
#include "views/space/glass.h"

namespace crease {

/// A view with depth. Between the kept image and the lines and dots of the overlays it paints their surfaces, solids
/// and tints, and keeps that image too.
class GlassPanel : public Panel {
 public:
  using Panel::Panel;

 protected:
  void paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) override;
  [[nodiscard]] Layer adapted(const Layer& layer) const override;

  /// Adds what the panel shows of its own accord. It may depend on the landscape and the slice.
  virtual void addOwn(Glazier& /*glazier*/, const Picture& /*picture*/) const {}

  /// The landscape, for its meshes. In a rough picture they may be coarser.
  const Layer& surfacesOf(const Key& key) {
    return key.rough ? coarse_.of(key.landscape, key.stage.projection.bounds) : key.landscape;
  }

  /// The camera for three variables. A cube is taller than a graph, so it is best seen from lower down.
  static Camera cameraInSpace(Camera camera);

  bool moving_ = false;  ///< As the last frame's `Viewing` had it.

 private:
  /// All that the kept image depends on.
  struct Contents {
    Stage stage;
    QRectF area;
    Layer landscape;
    Layer slice;
    std::vector<std::pair<Layer, const Mark*>> marks;
    bool operator==(const Contents&) const = default;
  };

  [[nodiscard]] QImage paintContents(const Picture& picture) const;

  Contents contents_;
  bool rough_ = false;
  QImage image_;
  mutable Solids solids_;
  CoarseMeshes coarse_;
};

}  // namespace crease
