#pragma once

#include <QPushButton>
#include <QSlider>
#include <QThread>

#include "tests/app/user.h"
#include "tests/benchmarks/timing.h"

namespace crease {

/// Notes the longest that any one event keeps the GUI thread.
class WatchedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  /// In milliseconds, since the last call.
  static double takeLongestStall() { return std::exchange(longest_, 0); }

  bool notify(QObject* receiver, QEvent* event) override {
    QElapsedTimer timer;
    timer.start();
    const bool handled = QApplication::notify(receiver, event);
    if (QThread::currentThread() == thread()) longest_ = std::max(longest_, milliseconds(timer));
    return handled;
  }

 private:
  static inline double longest_ = 0;
};

/// One scene in a window whose canvas is 1280 x 720. Its acts return the median of their frames, in milliseconds.
class Trial : public User {
 public:
  /// Launching is timed elsewhere, so stalls count from when the window has drawn something.
  explicit Trial(const Scene& scene) : User({.problem = {"|x|+y"}}) {
    watch_.stop();
    window.resize(window.size() + QSize(1280, 720) - window.canvas().size());
    QTest::qWait(50);
    settle();
    WatchedApplication::takeLongestStall();
    window.document().replace(scene);
    settle();
  }

  /// From each act to the first picture of its scene on the screen.
  double time(const std::function<void(int)>& act) {
    const auto frame = [&](int at) {
      act(at);
      QCoreApplication::processEvents();
      while (!isShown()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
      QCoreApplication::processEvents();
    };
    return medianMilliseconds(frame, frames);
  }

  double play() {
    press(Qt::Key_Home);
    return time([](int) { press(Qt::Key_Right); });
  }

  double drag(const std::vector<double>& handle) { return dragFrom(pixelOf(toVec(handle))); }

  double orbit() {
    const QPointF corner = window.canvas().board().panel(onGraph)->area().topLeft() + QPointF(30, 30);
    return dragFrom(window.canvas().mapTo(&window, corner.toPoint()));
  }

  double slide(const QString& name) {
    return time([&slider = find<QSlider>("slider " + name)](int) { slider.setValue(slider.value() + 2); });
  }

  double typeDigits() {
    press(Qt::Key_L, Qt::ControlModifier);
    press(Qt::Key_End, Qt::ControlModifier);
    type("+x/1.");
    settle();
    return time([](int) { type("3"); });
  }

  /// The longest stall from the press of a button until a second later. A dialog that it opens is then closed.
  [[nodiscard]] double stallOf(const QString& button) const {
    QElapsedTimer timer;
    std::optional<double> stall;
    QTimer::singleShot(0, [&] {
      const double opening = milliseconds(timer);
      WatchedApplication::takeLongestStall();
      QTest::qWait(1000);
      stall = std::max(opening, WatchedApplication::takeLongestStall());
      if (QWidget* dialog = QApplication::activeModalWidget()) dialog->close();
    });
    timer.start();
    find<QPushButton>(button).click();
    while (!stall) QCoreApplication::processEvents();
    WatchedApplication::takeLongestStall();
    return stall.value_or(0);
  }

  /// Waits for the final picture, and for the smooth one that is drawn at rest.
  void rest() {
    settle();
    QTest::qWait(200);
    settle();
  }

  int frames = 25;

 private:
  double dragFrom(QPoint from) {
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, from);
    const double median =
        time([&](int at) { QTest::mouseMove(window.windowHandle(), from + QPoint(9 + 3 * at, 2 * at), 0); });
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, from);
    return median;
  }

  [[nodiscard]] bool isShown() const {
    const Results& shown = *window.canvas().results();
    return window.canvas().isUpToDate() &&
           studiedPart(shown.scene, shown.followsStep) == studiedPart(scene(), shown.followsStep);
  }
};

}  // namespace crease
