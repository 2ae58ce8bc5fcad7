#pragma once

#include "views/panel.h"
#include "views/plane/extent.h"

// The two views of a function of one variable. They share their x axis.
namespace crease {

/// The graph. Marks of the map lie along the bottom.
class LinePanel final : public Panel {
 public:
  LinePanel() : Panel(onGraph) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;
  void paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) override;
};

/// The graph of x ↦ ∂f(x). Marks of gradient space stand above the probe.
class SlopesPanel final : public Panel {
 public:
  SlopesPanel() : Panel(onSlopes) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;
  void paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) override;
  [[nodiscard]] Layer adapted(const Layer& layer) const override;

  Extent atProbe_;
  Extent elsewhere_;
};

}  // namespace crease
