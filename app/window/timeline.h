#pragma once

#include <QAction>
#include <QCheckBox>
#include <QElapsedTimer>

#include <QTimer>

#include "app/window/appearance.h"
#include "app/window/controls.h"
#include "app/window/document.h"
#include "app/window/scrubber.h"

namespace crease {

/// Plays, steps and scrubs. Its `actions()` carry the keys, and make the window's Play menu.
class Timeline final : public QWidget {
 public:
  explicit Timeline(Document& document);

  /// Called when the position has changed.
  std::function<void()> moved = [] {};

  /// Takes the length, the ticks and the phases from the picture.
  void present(const Picture& picture);
  void display();
  [[nodiscard]] bool isPlaying() const { return ticker_.isActive(); }
  void pause();
  void togglePlay();
  /// To the next or the previous phase, or without phases step.
  void step(int direction);
  /// What a clicker's key does here: it steps through phases, or plays to the end. False if there is nothing left.
  bool click(int direction);

 private:
  QAction* addCommand(const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run);
  void addButton(QAction* action, Symbol symbol);
  [[nodiscard]] double position() const;
  void seek(double position);
  void jump(double position);

  void advance();
  void changeSpeed(int notches);
  void setSpeed(double speed);
  void displayPosition();

  Document& document_;
  double length_ = 0;
  double timePerStep_ = 0;
  bool countsCalls_ = false;
  std::vector<Range> phases_;  ///< Of the step on show, in order.
  QTimer ticker_;
  QElapsedTimer clock_;

  QBoxLayout* layout_ = tightLayout(QBoxLayout::LeftToRight, this, 2);
  QAction* play_;
  std::vector<std::pair<QAction*, Symbol>> symbols_;
  std::pair<const Theme*, bool> drawn_;  ///< The theme of the icons, and whether they are those of playing.
  Scrubber* scrubber_ = new Scrubber;
  QCheckBox* explain_ = new QCheckBox("Explain");
  QLabel* readout_ = plainLabel("", "note");
  Choice* speed_;
};

}  // namespace crease
