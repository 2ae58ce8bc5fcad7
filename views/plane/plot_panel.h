#pragma once

#include "views/panel.h"
#include "views/plane/extent.h"

namespace crease {

/// A plot that a layer has opened, or for `onChart` the value of f along the runs.
class PlotPanel final : public Panel {
 public:
  explicit PlotPanel(Space space);

  void open(const std::string& name, const Plot& plot);

 private:
  void frame(Key& key, const Picture& picture, const Viewing& viewing) override;
  void paintUnder(QPainter& painter, const Key& key) override;
  void paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) override;

  /// The range of an axis, from that of the marks along it.
  [[nodiscard]] Range rangeAlong(int axis, Range held, const Picture& picture) const;

  std::string name_;
  Plot plot_;
  Extent extent_;
};

}  // namespace crease
