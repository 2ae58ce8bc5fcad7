#include "app/window/gallery_list.h"

#include <QStyledItemDelegate>

#include "app/window/controls.h"
#include "engine/formula/formula.h"
#include "engine/scene/gallery.h"
#include "views/style.h"
#include "views/text/lettering.h"

namespace crease {
namespace {

class ExamplePainter final : public QStyledItemDelegate {
 public:
  ExamplePainter(const Document& document, QObject* parent) : QStyledItemDelegate(parent), document_(document) {
    for (const Example& example : gallery()) {
      formulas_.emplace_back(texBody(parseFormula(example.scene.problem.formula)), 16.5);
    }
  }

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
    return {1, titleHeight + 12 + qRound(formulas_[index.row()].size().height())};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& theme = themeNamed(document_.scene().theme);
    const Scene& scene = gallery()[index.row()].scene;
    const bool shown = scene.problem.formula == document_.scene().problem.formula;
    const bool pointedAt = option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->fillRect(option.rect, translucent(theme.accent, (shown ? 0.12 : 0) + (pointedAt ? 0.07 : 0)));
    const QRectF room = option.rect.adjusted(9, 4, -6, -5);
    paintText(*painter, {room.topLeft(), QSizeF(room.width(), titleHeight)}, scene.title, interfaceFont(12),
              shown ? theme.accent : theme.muted);
    formulas_[index.row()].paintWithin(*painter, room.adjusted(0, titleHeight, 0, 0), theme.ink);
    painter->restore();
  }

 private:
  static constexpr int titleHeight = 17;

  const Document& document_;
  std::vector<MathText> formulas_;
};

}  // namespace

GalleryList::GalleryList(Document& document) {
  setObjectName("gallery");
  setAccessibleName("Gallery");
  setItemDelegate(new ExamplePainter(document, this));
  setSelectionMode(NoSelection);
  setFocusPolicy(Qt::TabFocus);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMouseTracking(true);
  setMinimumHeight(130);
  for (const Example& example : gallery()) {
    addItem(qText(example.scene.title));
    item(count() - 1)->setToolTip(plainTip(example.scene.title));
  }
  const auto pick = [&document](const QModelIndex& index) {
    Scene scene = gallery()[index.row()].scene;
    scene.theme = document.scene().theme;
    scene.view = document.scene().view;
    if (scene != document.scene()) document.replace(std::move(scene));
  };
  connect(this, &QListWidget::clicked, this, pick);
  connect(this, &QListWidget::activated, this, pick);
}

void GalleryList::display(const Scene& scene) {
  const auto isShown = [&](const Example& example) { return example.scene.problem.formula == scene.problem.formula; };
  const auto row = std::ranges::find_if(gallery(), isShown) - gallery().begin();
  if (std::exchange(shown_, row) != row) viewport()->update();
}

}  // namespace crease
