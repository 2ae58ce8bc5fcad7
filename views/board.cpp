#include "views/board.h"

#include "views/header.h"

namespace crease {

void Board::paint(QPainter& painter, const QRectF& area, const Picture& picture, const Viewing& viewing) {
  const double ratio = painter.device()->devicePixelRatio();
  layout_ = layOut(area, ratio, viewing.view, static_cast<int>(picture.legend.size()));
  const Style style{&themeNamed(viewing.theme), layout_.unit, ratio};
  painter.fillRect(area, style.theme->paper);
  painter.setRenderHint(QPainter::Antialiasing);
  paintHeader(painter, picture, style);
  for (Panel* shown : std::initializer_list<Panel*>{&graph_, &map_, &gradients_, &chart_}) {
    const auto place = layout_.panels.find(shown->space());
    if (place != layout_.panels.end()) shown->paint(painter, picture, viewing, place->second, style);
  }
}

const Panel* Board::panel(Space space) const {
  for (const Panel* shown : std::initializer_list<const Panel*>{&graph_, &map_, &gradients_, &chart_}) {
    if (shown->space() == space && layout_.panels.contains(space)) return shown;
  }
  return nullptr;
}

const Panel* Board::panelAt(QPointF pixel) const {
  for (const auto& [space, area] : layout_.panels) {
    if (area.contains(pixel)) return panel(space);
  }
  return nullptr;
}

void Board::paintHeader(QPainter& painter, const Picture& picture, const Style& style) {
  std::vector<std::string> words{picture.title, picture.formula};
  for (const LegendEntry& entry : picture.legend) words.insert(words.end(), {entry.name, entry.outcome});
  const QRectF area = layout_.heading.united(layout_.legend);
  if (auto key = std::tuple(area, layout_.heading, style, std::move(words)); key != headerKey_) {
    headerKey_ = std::move(key);
    header_ = paintedImage(area, style, [&](QPainter& header) {
      paintHeading(header, layout_.heading, picture, style);
      paintLegend(header, layout_.legend, picture.legend, style);
    });
  }
  painter.drawImage(area.topLeft(), header_);
}

}  // namespace crease
