// The window's menus, and what their items do.
#include <QFile>
#include <QMenuBar>

#include "app/window/course.h"
#include "app/window/dialogs.h"
#include "app/window/lesson_bar.h"
#include "app/window/main_window.h"
#include "app/window/side_panel.h"
#include "app/window/timeline.h"

namespace crease {

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addAction("&New", QKeySequence::New, this, [this] { newScene(); });
  menu->addAction("&Open…", QKeySequence::Open, this, [this] { open({}); });
  QMenu* recent = menu->addMenu("Open &recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& file : recentFiles())
      recent->addAction(QString(file).replace('&', "&&"), this,
                        [this, file] { open(QFile(file).filesystemFileName()); });
    recent->setEnabled(!recent->isEmpty());
  });
  menu->addAction("&Save", QKeySequence::Save, this, [this] { save(document_.file()); });
  menu->addAction("Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { save({}); });
  menu->addSeparator();
  menu->addAction("&Export…", Qt::CTRL | Qt::Key_E, this, [this] { exportFile(); });
  menu->addSeparator();
  menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, [this] { close(); });
}

void MainWindow::addEditMenu() {
  QMenu* menu = menuBar()->addMenu("&Edit");
  QAction* undo = menu->addAction("&Undo", QKeySequence::Undo, this, [this] { document_.undo(); });
  QAction* redo = menu->addAction("&Redo", this, [this] { document_.redo(); });
  redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  menuUpdates_.emplace_back([this, undo, redo] {
    undo->setEnabled(document_.canUndo());
    redo->setEnabled(document_.canRedo());
  });
  menu->addSeparator();
  menu->addAction("Type a &formula", Qt::CTRL | Qt::Key_L, this, [this] {
    panelWanted_ = true;
    showCourse(false);
    display();
    side_->editFormula();
  });
  menu->addAction("&Copy the picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] { copyPicture(); });
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu("&View");
  const auto addOption = [&](const QString& title, const QKeySequence& key, std::string Scene::* field,
                             const std::string& value) {
    QAction* action = menu->addAction(title, key, this, [this, field, value] {
      document_.edit([&](Scene& scene) { scene.*field = value; });
      display();  // Choosing what is already chosen must not clear its tick.
    });
    action->setCheckable(true);
    menuUpdates_.emplace_back([this, action, field, value] { action->setChecked(document_.scene().*field == value); });
  };
  int digit = 0;
  for (const std::string& name : viewNames()) addOption(viewTitle(name), QString::number(++digit), &Scene::view, name);
  menu->addSeparator();
  for (const std::string& name : themeNames()) addOption(viewTitle(name) + " theme", {}, &Scene::theme, name);
  menu->addSeparator();
  menu->addAction("&Reset the camera", Qt::Key_R, this,
                  [this] { document_.edit([](Scene& scene) { scene.camera = {}; }); });
  menu->addAction("Show or hide the &panel", Qt::Key_F9, this, [this] {
    panelWanted_ = !panelWanted_;
    display();
  });
  menu->addAction("&Full screen", Qt::Key_F11, this, [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::addLessonMenu() {
  QMenu* menu = menuBar()->addMenu("&Lesson");
  menu->addAction("All &lessons", Qt::CTRL | Qt::Key_G, this, [this] { showCourse(!course_->isVisible()); });
  menu->addAction("&Present", Qt::Key_F5, this, [this] { present(!presenting_); })
      ->setShortcuts({Qt::Key_F5, Qt::SHIFT | Qt::Key_F5});
  menu->addAction("Go on", Qt::Key_PageDown, this, [this] { click(1); });
  menu->addAction("Go back", Qt::Key_PageUp, this, [this] { click(-1); });
  QAction* pen = menu->addAction("Pen", Qt::Key_P, this, [this](bool on) { canvas_->setPen(on); });
  pen->setCheckable(true);
  menu->addSeparator();
  lessonBar_->fill(*menu);
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("&Using Crease", QKeySequence::HelpContents, this, [this] { showHelp(this); });
  menu->addAction("&Shortcuts", Qt::Key_Question, this, [this] { showShortcuts(*menuBar()); });
}

void MainWindow::present(bool on) {
  if (std::exchange(presenting_, on) == on) return;
  if (on) showCourse(false);
  menuBar()->setVisible(!on);
  controls_->setVisible(!on);
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, on));
  display();
}

void MainWindow::click(int direction) {
  if (timeline_->click(direction)) return;
  direction > 0 ? lessonBar_->advance() : lessonBar_->turn(-1);
}

}  // namespace crease
