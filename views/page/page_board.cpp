#include "views/page/page_board.h"

#include <fmt/format.h>

#include "views/text/prose.h"

namespace crease {
namespace {

constexpr double pageShare = 0.28;

struct Block {
  Prose prose;
  QColor ink;
  QColor tint;  ///< Of the card that it stands on, if any.
  bool shown = true;
};

/// A hidden answer keeps its room, so that revealing it moves nothing.
std::vector<Block> blocksOf(const PageText& page, const Theme& theme, double width, double size, bool revealed) {
  const double inset = width - 1.5 * size;
  std::vector<Block> blocks{{Prose(page.lesson, width, 0.8 * size), theme.accent},
                            {Prose("**" + page.title + "**", width, 1.35 * size), theme.ink},
                            {Prose(page.text, width, size), theme.ink}};
  if (!page.prompt.empty()) blocks.push_back({Prose(page.prompt, inset, size), theme.ink, theme.accent});
  if (page.solved) {
    blocks.push_back(
        {Prose(*page.solved ? "**✓ Done**" : "○ Not yet", width, size), *page.solved ? theme.minNorm : theme.muted});
  }
  if (!page.answer.empty()) blocks.push_back({Prose(page.answer, inset, size), theme.ink, theme.minNorm, revealed});
  if (!page.faults.empty()) blocks.push_back({Prose(page.faults.front(), width, 0.75 * size), theme.warning});
  return blocks;
}

double paddingOf(const Block& block, double size) { return block.tint.isValid() ? 0.45 * size : 0; }

double heightOf(const std::vector<Block>& blocks, double size) {
  double height = 0;
  for (const Block& block : blocks) height += block.prose.height() + 2 * paddingOf(block, size) + 0.55 * size;
  return height;
}

void paintPage(QPainter& painter, const QRectF& area, const PageText& page, const Style& style, bool revealed) {
  const Theme& theme = *style.theme;
  painter.fillRect(area, theme.panel);
  QRectF room = area.adjusted(20 * style.unit, 18 * style.unit, -18 * style.unit, -10 * style.unit);
  const Prose footer(fmt::format("{} / {}   ·   {}", page.number, page.count, page.source), room.width(),
                     11 * style.unit);
  footer.paint(painter, room.bottomLeft() - QPointF(0, footer.height()), theme.muted);

  double size = 17 * style.unit;
  std::vector<Block> blocks = blocksOf(page, theme, room.width(), size, revealed);
  while (heightOf(blocks, size) > room.height() - footer.height() && size > 8 * style.unit) {
    size *= 0.95;
    blocks = blocksOf(page, theme, room.width(), size, revealed);
  }
  for (const Block& block : blocks) {
    const double padding = paddingOf(block, size);
    const QRectF card(room.topLeft(), QSizeF(room.width(), block.prose.height() + 2 * padding));
    room.setTop(card.bottom() + 0.55 * size);
    if (!block.shown) continue;
    if (padding > 0) {
      painter.fillRect(card, translucent(block.tint, 0.1));
      painter.fillRect(QRectF(card.topLeft(), QSizeF(3 * style.unit, card.height())), block.tint);
    }
    block.prose.paint(painter, card.topLeft() + QPointF(2 * padding, padding), block.ink);
  }
}

}  // namespace

QRectF viewsArea(const QRectF& area, const Scene& scene) {
  // A multiple of four logical pixels is a whole number of device pixels at the usual ratios.
  return scene.lesson ? area.adjusted(4 * std::round(pageShare * area.width() / 4), 0, 0, 0) : area;
}

void PageBoard::paint(QPainter& painter, const QRectF& area, const Results& results, const Viewing& viewing,
                      bool revealed) {
  const QRectF views = viewsArea(area, results.scene);
  board_.paint(painter, views, results.picture, viewing);
  if (!results.page) return;
  const QRectF column(area.topLeft(), views.bottomLeft());
  const Style style{&themeNamed(viewing.theme), std::min(area.width() / 1280, area.height() / 720),
                    painter.device()->devicePixelRatio()};
  const auto draw = [&](QPainter& on) { paintPage(on, column, *results.page, style, revealed); };
  if (viewing.vector) {
    draw(painter);
    return;
  }
  if (auto key = std::tuple(*results.page, column, style, revealed); key != key_) {
    key_ = std::move(key);
    page_ = paintedImage(column, style, draw);
  }
  painter.drawImage(column.topLeft(), page_);
}

}  // namespace crease
