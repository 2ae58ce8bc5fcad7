#pragma once

#include "views/panel.h"

namespace crease {

/// The domain, seen from above.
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
};

/// The value of f along the runs.
class ChartPanel final : public Panel {
 public:
  ChartPanel() : Panel(onChart) {}

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;

  // Tracks can be long, so their range is kept.
  std::vector<Layer> measured_;
  std::optional<Range> values_;
};

}  // namespace crease
