#pragma once

#include <QImage>
#include <QPainter>
#include <functional>

#include "views/style.h"
#include "views/text/paragraph.h"

// The words around the panels.
namespace crease {

/// An image that is painted again only when its words or its place change.
class KeptImage {
 public:
  void paint(QPainter& painter, const QRectF& area, const Style& style, std::vector<std::string> words,
             const std::function<void(QPainter&)>& fill);

 private:
  std::tuple<QRectF, Style, std::vector<std::string>> key_;
  QImage image_;
};

/// Captions, wrapped, in two columns where there is the width for them.
class Captions {
 public:
  /// Each mark is a Caption. One that repeats another is left out.
  void set(const std::vector<const Mark*>& marks, const Style& style);

  /// The height to set aside at that width. It is kept while the captions fit it in slightly smaller type, so that the
  /// panels hold still, and is given back only when the picture has `settled`.
  double reserve(double width, bool settled, bool spare);
  void forget() { reserved_ = 0; }

  void paint(QPainter& painter, const QRectF& area);

 private:
  struct Flow {
    double width = 0;  ///< Of a column.
    size_t split = 0;  ///< The first caption of the second column.
    double height = 0;
  };
  /// In type of that relative size, and measured in its own pixels.
  [[nodiscard]] Flow flow(double width, double scale) const;

  Style style_;
  std::vector<std::string> words_;
  std::vector<Paragraph> paragraphs_;
  double reserved_ = 0;
  KeptImage image_;
};

/// Pseudo-code on a card, with its numbers beneath. `colour` is the run's.
void paintListing(QPainter& painter, const QRectF& area, const Listing& listing, const QColor& colour,
                  const Style& style);

}  // namespace crease
