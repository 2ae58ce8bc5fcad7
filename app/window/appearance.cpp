#include "app/window/appearance.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <map>

namespace crease {
namespace {

constexpr const char* styleSheet = R"css(
QLabel[kind="heading"] { color: @muted; font-weight: 600; font-size: 12px; padding-top: 7px; }
QLabel[kind="title"] { font-size: 26px; font-weight: 600; }
QLabel[kind="chapter"] { color: @muted; font-size: 16px; font-weight: 600; padding-top: 14px; }
QLabel[kind="note"] { color: @muted; }
QLabel[kind="complaint"] { color: @warning; }
QLabel[kind="symbol"] { font-family: STIXGeneral; font-style: italic; font-size: 18px; }
QLineEdit, QPlainTextEdit, QListWidget#gallery, QFrame[kind="card"] {
  background: @paper; border: 1px solid @grid; border-radius: 5px; }
QLineEdit { padding: 3px 4px; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: @accent; }
QPushButton { background: @paper; border: 1px solid @grid; border-radius: 5px; padding: 5px 12px; }
QPushButton:hover, QPushButton:focus, QPushButton:default { border-color: @accent; }
QPushButton:pressed, QToolButton:hover { background: @grid; }
QPushButton[kind="tight"] { padding: 5px 7px; }
QPushButton[kind="tight"]::menu-indicator { width: 0; }
QPushButton[kind="fold"] { background: transparent; border-color: transparent; padding: 3px 2px; text-align: left; }
QPushButton[kind="fold"]:hover, QPushButton[kind="fold"]:focus { color: @accent; }
QToolButton { border: none; border-radius: 5px; padding: 4px; }
QToolButton[kind="outlined"], QToolButton[kind="tile"] { background: @paper; border: 1px solid @grid; }
QToolButton[kind="outlined"]:hover, QToolButton[kind="tile"]:hover, QToolButton[kind="tile"]:focus {
  border-color: @accent; }
QToolButton[kind="primary"] { background: @accent; color: @paper; font-weight: 600; padding: 5px 0 5px 8px; }
QToolButton[kind="primary"]:disabled { background: @grid; }
QSlider { min-height: 20px; }
QSlider::groove { height: 4px; border-radius: 2px; background: @grid; }
QSlider::sub-page:enabled { border-radius: 2px; background: @accent; }
QSlider::handle { width: 14px; margin: -5px 0; border-radius: 7px; background: @accent; }
QSlider::handle:focus { background: @ink; }
QSlider::handle:disabled { background: @grid; }
QScrollBar:vertical { width: 9px; background: transparent; margin: 2px; }
QScrollBar::handle:vertical { background: @grid; border-radius: 2px; min-height: 24px; }
QScrollBar::handle:vertical:hover { background: @muted; }
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical { height: 0; }
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical { background: none; }
QScrollArea#side { border-right: 1px solid @grid; }
QFrame[kind="bar"] { border-top: 1px solid @grid; }
)css";

/// Fusion, except that a click on a slider's groove takes the handle there.
class WidgetStyle final : public QProxyStyle {
 public:
  WidgetStyle() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* answer) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
    return QProxyStyle::styleHint(hint, option, widget, answer);
  }
};

/// In a square from -8 to 8.
void paintSymbol(QPainter& painter, Symbol symbol, const QColor& colour) {
  painter.setPen(QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.setBrush(colour);
  if (symbol == Symbol::Start || symbol == Symbol::Back) painter.scale(-1, 1);
  switch (symbol) {
    case Symbol::Play: painter.drawPolygon(QPolygonF({{-3.5, -4.5}, {4, 0}, {-3.5, 4.5}})); break;
    case Symbol::Pause: painter.drawRects(QList<QRectF>{{-3.5, -4.5, 1.4, 9}, {2.1, -4.5, 1.4, 9}}); break;
    case Symbol::Back:
    case Symbol::Forward: painter.drawPolyline(QPolygonF({{-2, -4.5}, {2.5, 0}, {-2, 4.5}})); break;
    case Symbol::Start:
    case Symbol::End:
      painter.drawPolyline(QPolygonF({{-4.5, -4.5}, {0, 0}, {-4.5, 4.5}}));
      painter.drawLine(QLineF(4, -4.5, 4, 4.5));
      break;
    case Symbol::Run: painter.drawEllipse(QPointF(-1, 0), 4, 4); break;
    case Symbol::Crease:
      painter.drawRoundedRect(QRectF(-7, -7, 14, 14), 2.5, 2.5);
      painter.setPen(QPen(Qt::white, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::MiterJoin));
      painter.drawPolyline(QPolygonF({{-5, -4}, {-1, 4}, {5, -2}}));
      break;
  }
}

QPalette paletteOf(const Theme& theme) {
  QPalette palette(theme.paper, theme.panel);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, theme.ink);
    palette.setColor(QPalette::Disabled, role, translucent(theme.muted, 0.6));
  }
  for (const auto role : {QPalette::Base, QPalette::ToolTipBase, QPalette::HighlightedText})
    palette.setColor(role, theme.paper);
  palette.setColor(QPalette::Highlight, theme.accent);
  palette.setColor(QPalette::PlaceholderText, theme.muted);
  return palette;
}

}  // namespace

QIcon symbolIcon(Symbol symbol, const QColor& colour) {
  constexpr int side = 72;
  QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setWindow(-8, -8, 16, 16);
  paintSymbol(painter, symbol, colour);
  painter.end();
  return {QPixmap::fromImage(image)};
}

void applyTheme(const Theme& theme) {
  const std::map<QString, QColor> colours{{"@paper", theme.paper},   {"@ink", theme.ink},
                                          {"@muted", theme.muted},   {"@grid", theme.grid},
                                          {"@accent", theme.accent}, {"@warning", theme.warning}};
  QString sheet = styleSheet;
  for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
  if (sheet == qApp->styleSheet()) return;
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(new WidgetStyle);
    QApplication::setFont(interfaceFont(13));
  }
  QApplication::setPalette(paletteOf(theme));
  qApp->setStyleSheet(sheet);
}

}  // namespace crease
