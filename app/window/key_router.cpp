#include "app/window/key_router.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>

namespace crease {

bool KeyRouter::eventFilter(QObject* target, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride) return false;
  auto* key = static_cast<QKeyEvent*>(event);
  // On X11, text fields would take the key for Export as one for the end of the line.
  if (key->keyCombination() == (Qt::CTRL | Qt::Key_E)) return true;
  // They claim these keys even when they have nothing of their own to undo.
  if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
    const auto* line = qobject_cast<QLineEdit*>(target);
    return line == nullptr || !line->isModified();
  }
  // They also claim whatever they type. Other controls do not, and would lose their keys to the timeline.
  const bool moves = key->key() >= Qt::Key_Home && key->key() <= Qt::Key_PageDown;
  const bool slides =
      qobject_cast<QAbstractSlider*>(target) != nullptr || qobject_cast<QAbstractItemView*>(target) != nullptr;
  const bool presses = qobject_cast<QAbstractButton*>(target) != nullptr || qobject_cast<QComboBox*>(target) != nullptr;
  const bool claimed = (moves && slides) || (key->key() == Qt::Key_Space && presses);
  if (claimed) event->accept();
  return claimed;
}

}  // namespace crease
