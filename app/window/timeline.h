#pragma once

#include <QAction>
#include <QElapsedTimer>
#include <QSlider>
#include <QTimer>

#include "app/window/appearance.h"
#include "app/window/controls.h"
#include "app/window/document.h"

namespace crease {

/// Plays, steps and scrubs. Its `actions()` carry the keys, and make the window's Play menu.
class Timeline final : public QWidget {
 public:
  explicit Timeline(Document& document);

  /// Called when the position has changed.
  std::function<void()> moved = [] {};

  void setLength(double length, double timePerStep);
  void display();
  [[nodiscard]] bool isPlaying() const { return ticker_.isActive(); }
  void pause();

 private:
  QAction* addCommand(const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run);
  void addButton(QAction* action, Symbol symbol);
  [[nodiscard]] double position() const;
  void seek(double position);
  void jump(double position);
  void togglePlay();
  void advance();
  void changeSpeed(int notches);
  void setSpeed(double speed);
  void displayPosition();

  Document& document_;
  double length_ = 0;
  double timePerStep_ = 0;
  QTimer ticker_;
  QElapsedTimer clock_;

  QBoxLayout* layout_ = tightLayout(QBoxLayout::LeftToRight, this, 2);
  QAction* play_;
  std::vector<std::pair<QAction*, Symbol>> symbols_;
  QSlider* scrubber_ = new QSlider(Qt::Horizontal);
  QLabel* readout_ = plainLabel("", "note");
  Choice* speed_;
};

}  // namespace crease
