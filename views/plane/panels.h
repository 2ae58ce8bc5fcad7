#pragma once

#include "views/panel.h"
#include "views/plane/extent.h"

namespace crease {

/// The domain, seen from above. With three variables it is the slice, and marks are projected on it.
class MapPanel final : public Panel {
 public:
  MapPanel() : Panel(onMap) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& /*painter*/, const Key& /*key*/) override {}
  void paintOver(QPainter& painter, const Key& key) override;
};

/// Subgradients at the probe, about the origin and on equal scales.
class GradientPanel final : public Panel {
 public:
  GradientPanel() : Panel(inGradientSpace) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;

  Extent extent_;
};

}  // namespace crease
