#pragma once

#include <QAbstractButton>
#include <QGridLayout>
#include <QScrollArea>

#include "app/window/paint_thread.h"
#include "engine/study/study.h"

namespace crease {

/// The gallery of lessons, by chapters. Thumbnails are drawn from the lessons themselves while it is on show.
class Course final : public QScrollArea {
 public:
  Course();

  std::function<void(const Scene&)> picked = [](const Scene&) {};
  std::function<void()> left = [] {};

 private:
  struct Tile {
    QAbstractButton* button;
    Scene scene;
  };

  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void fill();
  void arrange();
  void requestThumbnail();
  void receive(const Results& results);

  bool filled_ = false;
  std::vector<Tile> tiles_;
  size_t drawn_ = 0;
  std::vector<std::pair<QGridLayout*, std::vector<QWidget*>>> chapters_;
  int columns_ = 0;
  PaintThread painter_;
  Study study_;
};

}  // namespace crease
