#pragma once

#include "views/plane/extent.h"
#include "views/space/glass_panel.h"

namespace crease {

/// Subgradients of a function of three variables, about the origin and on equal scales. It turns with the graph.
class GradientSpacePanel final : public GlassPanel {
 public:
  GradientSpacePanel() : GlassPanel(inGradientSpace) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;

  Extent extent_;
};

}  // namespace crease
