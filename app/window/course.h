#pragma once

#include <QAbstractButton>
#include <QGridLayout>
#include <QScrollArea>

#include "engine/study/study.h"

namespace crease {

class Board;

/// The gallery of lessons, by chapters. Thumbnails are drawn from the lessons themselves while it is on show.
class Course final : public QScrollArea {
 public:
  Course();
  ~Course() override;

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
  std::unique_ptr<Board> board_;
  Study study_;
};

}  // namespace crease
