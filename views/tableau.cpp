#include "views/tableau.h"

#include <algorithm>

#include "engine/layers/plot_names.h"
#include "views/header.h"

namespace crease {

Contents Tableau::prepare(const QRectF& area, double ratio, const Picture& picture, const Viewing& viewing) {
  std::string names = picture.title;
  for (const LegendEntry& entry : picture.legend) names += entry.name;
  const std::tuple subject(area, viewing.view, names, picture.dimension, picture.overlays.size(),
                           picture.legend.size());
  const bool afresh = std::exchange(subject_, subject) != subject;
  // While a method is stepped, its captions and plots come and go with the phases.
  settled_ = afresh || (!viewing.moving && viewing.position == viewing_.position && contents_.listingLines == 0);
  area_ = area;
  viewing_ = viewing;
  if (settled_) contents_ = {.dimension = picture.dimension, .titled = !picture.title.empty()};
  if (afresh) {
    captions_.forget();
    for (auto& [name, plot] : plots_) plot.captions.forget();
  }
  const Layout bare = layOut(area, ratio, viewing.view, 0);
  style_ = {&themeNamed(viewing.theme), bare.unit, ratio, viewing.vector, viewing.transparent};

  const Playhead playhead(picture, viewing.position);
  notePlots(picture, playhead);
  noteListing(picture, playhead);
  noteCaptions(picture, playhead);
  contents_.captionHeight = captions_.reserve(bare.captions.width(), settled_, true);
  return contents_;
}

void Tableau::notePlots(const Picture& picture, const Playhead& playhead) {
  forEachMark(picture, [&](const Mark& mark) {
    contents_.chart = contents_.chart || ((mark.spaces & onChart) != 0 && std::holds_alternative<Track>(mark.shape));
    const auto* plot = std::get_if<Plot>(&mark.shape);
    if (plot == nullptr || mark.spaces == onSlopes) return;
    const bool isNew = std::ranges::count(contents_.plots, mark.plot, &Contents::Slot::name) == 0;
    if (isNew) contents_.plots.push_back({mark.plot, plot->timed, plot->square});
    if (isNew || playhead.shows(mark)) plots_[mark.plot].panel.open(mark.plot, *plot);
  });
  // The magnifier draws the step too.
  if (std::ranges::count(contents_.plots, magnifierPlot, &Contents::Slot::name) > 0)
    std::erase_if(contents_.plots, [](const Contents::Slot& slot) { return slot.name == stepPlot; });
}

/// The first listing that is showing. When none is, the last one stays, with no line lit.
void Tableau::noteListing(const Picture& picture, const Playhead& playhead) {
  const Mark* chosen = nullptr;
  forEachMark(picture, [&](const Mark& mark) {
    const auto* listing = std::get_if<Listing>(&mark.shape);
    if (listing == nullptr) return;
    contents_.listingLines = std::max(contents_.listingLines, static_cast<int>(listing->lines.size()));
    if (chosen == nullptr || (!playhead.shows(*chosen) && playhead.shows(mark))) chosen = &mark;
  });
  if (chosen != nullptr) {
    listing_ = std::get<Listing>(chosen->shape);
    listedRun_ = chosen->index;
  }
  if (chosen == nullptr || !playhead.shows(*chosen)) {
    listing_.lit = -1;
    listing_.numbers.clear();
  }
}

void Tableau::noteCaptions(const Picture& picture, const Playhead& playhead) {
  std::vector<const Mark*> general;
  std::map<std::string, std::vector<const Mark*>> ofPlots;
  forEachMark(picture, [&](const Mark& mark) {
    if (!std::holds_alternative<Caption>(mark.shape) || !playhead.shows(mark)) return;
    if ((mark.spaces & onPlot) != 0 && std::ranges::count(contents_.plots, mark.plot, &Contents::Slot::name) > 0) {
      ofPlots[mark.plot].push_back(&mark);
    } else if (viewing_.view != "charts" || (mark.role != Role::Clarke && mark.role != Role::MinNorm)) {
      general.push_back(&mark);
    }
  });
  // The probe is drawn last, but what it says comes first.
  std::ranges::stable_partition(general, [&](const Mark* mark) {
    const Layer last = picture.overlays.empty() ? nullptr : picture.overlays.back();
    return last && std::ranges::any_of(*last, [&](const Mark& own) { return &own == mark; });
  });
  captions_.set(general, style_);
  Style smaller = style_;
  smaller.unit *= 0.9;
  for (const Contents::Slot& slot : contents_.plots) plots_[slot.name].captions.set(ofPlots[slot.name], smaller);
}

void Tableau::paint(QPainter& painter, const Picture& picture, const Contents& contents) {
  layout_ = layOut(area_, style_.ratio, viewing_.view, static_cast<int>(picture.legend.size()), contents);
  shown_.clear();
  for (const auto& [space, area] : layout_.panels) shown_[space] = &panelFor(space);
  // The graph takes about as long as all the rest. OpenGL keeps it on this thread.
  const bool shared = !style_.vector && layout_.panels.contains(onGraph) && layout_.panels.size() > 1;
  const auto paintOthers = [&] {
    paintHeader(painter, picture);
    for (const auto& [space, area] : layout_.panels) {
      if (!shared || space != onGraph) panelFor(space).paint(painter, picture, viewing_, area, style_);
    }
    for (const auto& [name, area] : layout_.plots) paintPlot(painter, picture, plots_[name], area);
    paintCode(painter);
    captions_.paint(painter, layout_.captions);
  };
  if (!shared) return paintOthers();
  const QRectF area = layout_.panels.at(onGraph);
  QImage graph;
  helper_.alongside(paintOthers, [&] {
    graph = paintedImage(area, style_,
                         [&](QPainter& own) { panelFor(onGraph).paint(own, picture, viewing_, area, style_); });
  });
  painter.drawImage(area.topLeft(), graph);
}

Panel& Tableau::panelFor(Space space) {
  switch (space) {
    case onMap: return map_;
    case onSlopes: return slopes_;
    case onChart: return chart_;
    case inGradientSpace: return contents_.dimension == 3 ? static_cast<Panel&>(gradientSpace_) : gradients_;
    default: break;
  }
  if (contents_.dimension == 1) return line_;
  if (contents_.dimension == 3) return space_;
  return graph_;
}

void Tableau::paintHeader(QPainter& painter, const Picture& picture) {
  std::vector<std::string> words{picture.title, picture.formula};
  for (const LegendEntry& entry : picture.legend) words.insert(words.end(), {entry.name, entry.outcome});
  header_.paint(painter, layout_.heading.united(layout_.legend), style_, std::move(words), [&](QPainter& header) {
    paintHeading(header, layout_.heading, picture, style_);
    paintLegend(header, layout_.legend, picture.legend, style_);
  });
}

void Tableau::paintPlot(QPainter& painter, const Picture& picture, CaptionedPlot& plot, QRectF area) {
  const auto onPixels = [this](double length) { return std::ceil(length * style_.ratio) / style_.ratio; };
  QRectF foot = area.adjusted(onPixels(14 * style_.unit), 0, 0, 0);
  foot.setTop(area.bottom() -
              onPixels(std::min(plot.captions.reserve(foot.width(), settled_, false), 0.36 * area.height())));
  area.setBottom(foot.top());
  plot.panel.paint(painter, picture, viewing_, area, style_);
  plot.captions.paint(painter, foot);
}

void Tableau::paintCode(QPainter& painter) {
  std::vector<std::string> words = listing_.lines;
  words.insert(words.end(),
               {listing_.title, listing_.numbers, std::to_string(listing_.lit), std::to_string(listedRun_)});
  code_.paint(painter, layout_.listing, style_, std::move(words), [this](QPainter& card) {
    paintListing(card, layout_.listing, listing_, style_.theme->run(listedRun_), style_);
  });
}

const Panel* Tableau::panel(Space space) const { return shown_.contains(space) ? shown_.at(space) : nullptr; }

const Panel* Tableau::plot(const std::string& name) const {
  return layout_.plots.contains(name) ? &plots_.at(name).panel : nullptr;
}

const Panel* Tableau::panelAt(QPointF pixel) const {
  for (const auto& [space, area] : layout_.panels) {
    if (area.contains(pixel)) return panel(space);
  }
  for (const auto& [name, area] : layout_.plots) {
    if (area.contains(pixel)) return plot(name);
  }
  return nullptr;
}

const std::string& Tableau::failure() const { return graph_.failure(); }

}  // namespace crease
