#pragma once

#include <QColor>
#include <QFont>
#include <array>
#include <string_view>
#include <vector>

#include "engine/basics/marks.h"

namespace crease {

/// One colour for each concept, the same in every view.
struct Theme {
  QColor paper;
  QColor panel;  ///< Behind the window's controls, and the walls of the graph.
  QColor ink;
  QColor muted;
  QColor grid;
  QColor accent;
  QColor warning;
  QColor clarke;
  QColor frechet;
  QColor chainRule;
  QColor goldstein;
  QColor envelope;
  QColor minNorm;
  QColor lexicographic;
  QColor minorant;
  QColor model;
  QColor feasible;
  QColor manifold;
  QColor tangent;
  QColor normal;
  QColor witness;
  QColor bound;
  QColor sample;
  QColor memory;
  std::vector<QColor> runs;
  std::vector<QColor> categories;
  std::array<QRgb, 256> heights;  ///< From low to high, in even steps of perceived lightness.

  [[nodiscard]] QColor run(int index) const;
  [[nodiscard]] QColor category(int index) const;
  /// The colour at that fraction of the range of heights.
  [[nodiscard]] QRgb height(double fraction) const;
};

/// The theme of that name, or the light one.
const Theme& themeNamed(std::string_view name);

QColor translucent(QColor colour, double opacity);

/// How a role is drawn. Sizes are in logical pixels.
struct Look {
  QColor colour;
  double width = 1;
  double radius = 3;
  double hiddenOpacity = 0;  ///< Of the part that lies behind the surface.
  bool cross = false;        ///< Points are crosses, which still show under a dot.
  bool hollow = false;       ///< Lines have a core of paper.
  double dash = 0;           ///< The length of a dash, or zero for a solid line.
  double shade = 0.2;        ///< The opacity of an area.
};

/// A theme at a size.
struct Style {
  const Theme* theme = &themeNamed("light");
  double unit = 1;           ///< Logical pixels to each pixel of a 1280 by 720 slide. Text and lines scale with it.
  double ratio = 1;          ///< Device pixels to each logical one.
  bool vector = false;       ///< Nothing goes through an image that need not.
  bool transparent = false;  ///< The paper is left out.
  bool operator==(const Style&) const = default;

  [[nodiscard]] Look look(const Mark& mark) const;
  /// The colour of a mark's words.
  [[nodiscard]] QColor lettering(const Mark& mark) const;
  [[nodiscard]] double mathSize() const { return 18 * unit; }
  [[nodiscard]] double tickSize() const { return 15.5 * unit; }
  [[nodiscard]] double textSize() const { return 14 * unit; }
  [[nodiscard]] double lineHeight() const { return 24 * unit; }
};

QFont interfaceFont(double pixels, QFont::Weight weight = QFont::Normal);

}  // namespace crease
