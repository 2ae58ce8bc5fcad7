#pragma once

#include "views/space/glass_panel.h"
#include "views/space/surface.h"

namespace crease {

/// The graph of f in three dimensions.
class GraphPanel final : public GlassPanel {
 public:
  GraphPanel() : GlassPanel(onGraph) {}

  /// The point of the surface at that pixel, if the surface is there.
  [[nodiscard]] std::optional<Vec> pointAt(QPointF pixel) const override;

  /// Why the surface could not be drawn. Empty if it could.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;
  [[nodiscard]] Layer adapted(const Layer& layer) const override;
  void paintOver(QPainter& painter, const Key& key) override;

  std::optional<SurfaceRenderer> renderer_;
  std::string failure_;
};

}  // namespace crease
