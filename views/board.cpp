#include "views/board.h"

#include "views/tableau.h"

namespace crease {

Board::Board() : main_(std::make_unique<Tableau>()), beside_(std::make_unique<Tableau>()) {}
Board::~Board() = default;

void Board::paint(QPainter& painter, const QRectF& area, const Picture& picture, const Viewing& viewing) {
  if (!viewing.transparent) painter.fillRect(area, themeNamed(viewing.theme).paper);
  painter.setRenderHint(QPainter::Antialiasing);
  // What a vector file has to embed as an image should be fine enough to print.
  const double ratio = std::max(painter.device()->devicePixelRatio(), viewing.vector ? 3.0 : 0.0);
  paired_ = picture.beside != nullptr;
  if (!paired_) {
    main_->paint(painter, picture, main_->prepare(area, ratio, picture, viewing));
    return;
  }
  const QRectF half(area.topLeft(), QSizeF(area.width() / 2, area.height()));
  Contents left = main_->prepare(half, ratio, picture, viewing);
  Contents right = beside_->prepare(half.translated(half.width(), 0), ratio, *picture.beside, viewing);
  // What is to be compared should stand level.
  left.captionHeight = right.captionHeight = std::max(left.captionHeight, right.captionHeight);
  main_->paint(painter, picture, left);
  beside_->paint(painter, *picture.beside, right);
}

const Panel* Board::panel(Space space) const { return main_->panel(space); }

const Panel* Board::plot(const std::string& name) const { return main_->plot(name); }

const Panel* Board::panelAt(QPointF pixel) const {
  const Panel* found = main_->panelAt(pixel);
  return found == nullptr && paired_ ? beside_->panelAt(pixel) : found;
}

bool Board::isBeside(const Panel& panel) const { return paired_ && beside_->panelAt(panel.area().center()) == &panel; }

const Layout& Board::layout() const { return main_->layout(); }

const std::string& Board::failure() const {
  return main_->failure().empty() && paired_ ? beside_->failure() : main_->failure();
}

}  // namespace crease
