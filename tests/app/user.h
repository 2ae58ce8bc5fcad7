#pragma once

#include <QApplication>
#include <QDialog>
#include <QScrollArea>
#include <QTemporaryDir>
#include <QTest>
#include <deque>

#include "app/window/main_window.h"

namespace crease {

/// Keeps the tests' recent files and safety copies out of the user's own folders.
inline const QTemporaryDir testHome = [] {
  QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(variable, home.path().toUtf8());
  return home;
}();

/// Uses the real window. Clicks and keys go to the native window, so Qt routes them as it would a user's.
class User {
 public:
  static constexpr int patience = 120'000;

  explicit User(const Scene& scene) : window(scene, {}, CREASE_PROGRAM) {
    window.resize(QSize(1366, 700) / window.devicePixelRatio());
    window.show();
    activate(window);
    settle();
    watch_.callOnTimeout([this] { answerDialog(); });
    watch_.start(20);
  }

  [[nodiscard]] const Scene& scene() const { return window.document().scene(); }
  [[nodiscard]] const Picture& picture() const { return window.canvas().results()->picture; }

  template <class Widget = QWidget>
  [[nodiscard]] Widget& find(const QString& name) const {
    const QWidget* top = QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
    const QList<Widget*> found = top->findChildren<Widget*>(name);
    if (found.empty()) qFatal("There is no widget called '%s'.", qPrintable(name));
    return *found.back();
  }

  /// Waits until the views show the present scene.
  void settle() {
    if (!QTest::qWaitFor([this] { return window.isSettled(); }, patience)) qFatal("No results came.");
    window.canvas().repaint();
    QCoreApplication::processEvents();
  }

  /// Where the point is drawn, in the window's coordinates.
  [[nodiscard]] QPoint pixelOf(const Vec& point, Space space = onMap) const {
    return window.canvas().mapTo(&window,
                                 window.canvas().board().panel(space)->stage().projection.pixel(point).toPoint());
  }

  void click(QPoint pixel) {
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, pixel);
    settle();
  }

  static void click(QWidget& widget) {
    QCoreApplication::processEvents();
    for (QWidget* around = widget.parentWidget(); around != nullptr; around = around->parentWidget()) {
      if (auto* scrolled = qobject_cast<QScrollArea*>(around)) scrolled->ensureWidgetVisible(&widget);
    }
    QTest::mouseClick(widget.window()->windowHandle(), Qt::LeftButton, {},
                      widget.mapTo(widget.window(), widget.rect().center()));
  }

  void click(const QString& name) const { click(find(name)); }

  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, modifiers, from);
    for (int step = 1; step <= 5; ++step) QTest::mouseMove(window.windowHandle(), from + (to - from) * step / 5);
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, modifiers, to);
    settle();
  }

  static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QGuiApplication::focusWindow(), key, modifiers);
  }

  static void type(std::string_view text) {
    for (const char letter : text) QTest::keyClick(QGuiApplication::focusWindow(), letter);
  }

  /// Replaces the text of the field that has the focus, and presses Enter.
  static void enter(std::string_view text) {
    press(Qt::Key_A, Qt::ControlModifier);
    type(text);
    press(Qt::Key_Return);
  }

  void enter(const QString& field, std::string_view text) {
    click(field);
    enter(text);
    settle();
  }

  /// Does something that opens dialogs, and gives each of them the next answer.
  void converse(const std::function<void()>& open, std::deque<std::function<void(QWidget&)>> answers) {
    answers_ = std::move(answers);
    open();
    if (!answers_.empty()) QTest::qFail("A dialog did not open.", __FILE__, __LINE__);
    answers_.clear();
    if (window.isVisible()) activate(window);
  }

  MainWindow window;

 protected:
  QTimer watch_;  ///< Looks for dialogs.

 private:
  static void activate(QWidget& widget) {
    if (!QTest::qWaitForWindowExposed(&widget, patience)) qFatal("A window did not appear.");
    widget.activateWindow();
    if (!QTest::qWaitFor([&] { return QGuiApplication::focusWindow() == widget.windowHandle(); }, patience)) {
      qFatal("A window did not get the keyboard.");
    }
  }

  void answerDialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    if (!answers_.empty()) {
      activate(*dialog);
      const auto answer = answers_.front();
      answers_.pop_front();
      answer(*dialog);
    }
    if (dialog->isVisible()) {
      QTest::qFail(qPrintable("A dialog was left open: " + dialog->windowTitle()), __FILE__, __LINE__);
      dialog->reject();
    }
  }

  std::deque<std::function<void(QWidget&)>> answers_;
};

}  // namespace crease
