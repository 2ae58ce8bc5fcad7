#pragma once

#include "views/space/glass_panel.h"

namespace crease {

/// The domain of a function of three variables: level surfaces and kinks as glass, and the plane of the slice.
class SpacePanel final : public GlassPanel {
 public:
  SpacePanel() : GlassPanel(onGraph) {}

  using Panel::pointAt;
  /// The point at that pixel in the plane that faces the eye through the probe.
  [[nodiscard]] std::optional<Vec> pointAt(QPointF pixel) const override;

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;
  void paintOver(QPainter& painter, const Key& key) override;
  [[nodiscard]] Layer adapted(const Layer& layer) const override;
  void addOwn(Glazier& glazier, const Picture& picture) const override;

  Vec probe_ = Vec::Zero();
};

}  // namespace crease
