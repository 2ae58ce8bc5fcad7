#pragma once

#include <QIcon>
#include <cstdint>

#include "views/style.h"

namespace crease {

enum class Symbol : std::uint8_t { Play, Pause, Start, Back, Forward, End, Run, Crease };

/// Icons are drawn, so that they take any colour and stay sharp at any scale.
QIcon symbolIcon(Symbol symbol, const QColor& colour);

/// Gives the application's widgets the theme's colours and the interface's font.
void applyTheme(const Theme& theme);

}  // namespace crease
