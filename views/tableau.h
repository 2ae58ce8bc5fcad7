#pragma once

#include "views/helper_thread.h"
#include "views/layout.h"
#include "views/notes.h"
#include "views/plane/line_panels.h"
#include "views/plane/panels.h"
#include "views/plane/plot_panel.h"
#include "views/space/gradient_space_panel.h"
#include "views/space/graph_panel.h"
#include "views/space/space_panel.h"

namespace crease {

/// One problem's share of a board: its heading, panels and captions.
class Tableau {
 public:
  /// Finds what the picture needs room for. What has only just gone keeps its room, so that nothing jumps about.
  Contents prepare(const QRectF& area, double ratio, const Picture& picture, const Viewing& viewing);
  /// Paints the picture that was prepared.
  void paint(QPainter& painter, const Picture& picture, const Contents& contents);

  [[nodiscard]] const Panel* panel(Space space) const;
  [[nodiscard]] const Panel* plot(const std::string& name) const;
  [[nodiscard]] const Panel* panelAt(QPointF pixel) const;
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::string& failure() const;

 private:
  struct CaptionedPlot {
    PlotPanel panel{onPlot};
    Captions captions;
  };

  void notePlots(const Picture& picture, const Playhead& playhead);
  void noteListing(const Picture& picture, const Playhead& playhead);
  void noteCaptions(const Picture& picture, const Playhead& playhead);
  Panel& panelFor(Space space);
  void paintHeader(QPainter& painter, const Picture& picture);
  void paintPlot(QPainter& painter, const Picture& picture, CaptionedPlot& plot, QRectF area);
  void paintCode(QPainter& painter);

  GraphPanel graph_;
  MapPanel map_;
  GradientPanel gradients_;
  SpacePanel space_;
  GradientSpacePanel gradientSpace_;
  LinePanel line_;
  SlopesPanel slopes_;
  PlotPanel chart_{onChart};
  std::map<std::string, CaptionedPlot> plots_;
  std::map<Space, const Panel*> shown_;

  Listing listing_;
  int listedRun_ = 0;
  Captions captions_;
  KeptImage header_;
  KeptImage code_;

  /// When one of these changes, the layout begins afresh.
  std::tuple<QRectF, std::string, std::string, int, size_t, size_t> subject_;
  QRectF area_;
  Viewing viewing_;
  Style style_;
  bool settled_ = false;
  Contents contents_;
  Layout layout_;
  HelperThread helper_;
};

}  // namespace crease
