// The window's menus, and what their items do.
#include <QMenuBar>

#include "app/window/export_bar.h"
#include "app/window/main_window.h"
#include "app/window/side_panel.h"
#include "app/window/timeline.h"
#include "engine/scene/scene_file.h"
#include "views/export/film.h"

namespace crease {

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addAction("&New", QKeySequence::New, this, [this] { newScene(); });
  menu->addAction("&Open…", QKeySequence::Open, this, [this] { open(); });
  menu->addAction("&Save", QKeySequence::Save, this, [this] { save(document_.file()); });
  menu->addAction("Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { save({}); });
  menu->addSeparator();
  menu->addAction("&Export a picture or film…", Qt::CTRL | Qt::Key_E, this, [this] { exportFile(); });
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
  menu->addAction("Type a &formula", Qt::CTRL | Qt::Key_L, this, [this] { side_->editFormula(); });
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
  menu->addAction("Show or hide the &panel", Qt::Key_F9, this, [this] { side_->setVisible(!side_->isVisible()); });
  menu->addAction("&Full screen", Qt::Key_F11, this, [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::startOver(const Scene& scene, const std::filesystem::path& file) {
  timeline_->setLength(0, 0);
  canvas_->present(nullptr);
  requested_.reset();
  document_.reset(scene, file);
}

void MainWindow::newScene() {
  if (!mayLeaveScene()) return;
  startOver({.problem = {"|x| + |y|"}, .theme = document_.scene().theme}, {});
  side_->editFormula();
}

void MainWindow::open() {
  if (!mayLeaveScene()) return;
  const std::filesystem::path file = chooseSceneToOpen(this, document_.file());
  if (file.empty()) return;
  try {
    startOver(loadScene(file), file);
  } catch (const std::exception& error) {
    ask(this, error.what());
  }
}

bool MainWindow::save(std::filesystem::path file) {
  canvas_->setFocus();  // Commits a field that is being typed in.
  if (file.empty()) file = chooseFileToWrite(this, document_.file(), "Crease scene", "toml");
  if (file.empty()) return false;
  try {
    document_.save(file);
    return true;
  } catch (const std::exception& error) {
    ask(this, error.what());
    return false;
  }
}

bool MainWindow::mayLeaveScene() {
  canvas_->setFocus();
  if (!document_.isModified()) return true;
  const char* question = document_.hidesUnsavedWork()
                             ? "The scene that you left for the gallery has unsaved changes. To keep them, cancel and "
                               "use Undo. Save keeps only the scene on show."
                             : "This scene has unsaved changes. Save them?";
  const auto answer = ask(this, question, QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(document_.file()));
}

void MainWindow::exportFile() {
  if (export_->isRunning()) {
    ask(this, "An export is already running. Wait for it, or cancel it.");
    return;
  }
  canvas_->setFocus();
  timeline_->pause();
  const Scene& scene = document_.scene();
  const double length = canvas_->results() != nullptr ? canvas_->results()->picture.length : 0;
  if (const auto request = askExport(this, scene, playSeconds(length, scene.speed), document_.file()))
    export_->start(scene, *request);
}

}  // namespace crease
