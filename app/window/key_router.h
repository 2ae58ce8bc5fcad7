#pragma once

#include <QObject>

namespace crease {

/// Decides whether a key belongs to the focused control or to the window's shortcuts. Install it on the application.
class KeyRouter final : public QObject {
  bool eventFilter(QObject* target, QEvent* event) override;
};

}  // namespace crease
