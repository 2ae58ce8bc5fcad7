#pragma once

#include <QListWidget>

#include "app/window/document.h"

namespace crease {

/// The gallery's scenes, each with its formula typeset. A click or Enter turns to one.
class GalleryList final : public QListWidget {
 public:
  explicit GalleryList(Document& document);

  void display(const Scene& scene);

 private:
  std::ptrdiff_t shown_ = -1;

  /// It takes whatever room the other controls leave.
  [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
};

}  // namespace crease
