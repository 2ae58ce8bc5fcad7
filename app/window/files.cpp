// What the window does with files: opening, saving, reloading, dropping and exporting.
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMimeData>
#include <QSettings>

#include "app/window/course.h"
#include "app/window/dialogs.h"
#include "app/window/export_bar.h"
#include "app/window/lesson_bar.h"
#include "app/window/main_window.h"
#include "app/window/side_panel.h"
#include "app/window/timeline.h"
#include "engine/basics/read_file.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

constexpr int mostRecent = 8;

void noteRecent(const std::filesystem::path& file) {
  QStringList files = MainWindow::recentFiles();
  files.prepend(qPath(std::filesystem::absolute(file)));
  files.removeDuplicates();
  QSettings("crease", "crease").setValue("recent", files.mid(0, mostRecent));
}

}  // namespace

QStringList MainWindow::recentFiles() { return QSettings("crease", "crease").value("recent").toStringList(); }

void MainWindow::clearViews() {
  timeline_->present({});
  canvas_->present(nullptr);
  requested_.reset();
  lessonBar_->conceal();
  showCourse(false);
}

void MainWindow::newScene() {
  if (!mayLeaveScene()) return;
  clearViews();
  document_.reset({.problem = {"|x| + |y|"}, .theme = document_.scene().theme}, {});
  side_->editFormula();
}

void MainWindow::open(std::filesystem::path file) {
  if (!mayLeaveScene()) return;
  if (file.empty()) file = chooseFileToOpen(this, document_.file(), "Scenes (*.toml)");
  if (file.empty()) return;
  try {
    const Scene scene = loadScene(file);
    clearViews();
    document_.reset(scene, file);
    noteRecent(file);
  } catch (const std::exception& error) {
    ask(this, error.what());
  }
}

void MainWindow::openLesson(Scene scene) {
  scene.theme = document_.scene().theme;
  clearViews();
  document_.replace(std::move(scene));
  stagePage();
}

void MainWindow::offerRecovery() {
  for (const std::filesystem::path& copy : Recovery::orphans()) {
    const auto answer = ask(this, "Crease ended with work unsaved. Open it again? Ignore keeps it for later.",
                            QMessageBox::Open | QMessageBox::Discard | QMessageBox::Ignore);
    try {
      if (answer == QMessageBox::Open) {
        clearViews();
        document_.edit([&](Scene& scene) { scene = loadScene(copy); });
        recovery_.write();
      }
      if (answer != QMessageBox::Ignore) QFile::remove(copy);
    } catch (const std::exception& error) {
      ask(this, error.what());
    }
    if (answer == QMessageBox::Open) return;
  }
}

void MainWindow::watchFile() {
  const QStringList wanted = document_.file().empty() ? QStringList() : QStringList(qPath(document_.file()));
  if (watcher_.files() == wanted) return;
  if (!watcher_.files().empty()) watcher_.removePaths(watcher_.files());
  if (!wanted.empty() && QFile::exists(wanted.front())) watcher_.addPaths(wanted);
}

void MainWindow::reload() {
  watchFile();  // An editor that replaces the file ends the watch.
  try {
    if (document_.file().empty() || readText(document_.file()) == written_) return;
    Scene scene = loadScene(document_.file());
    if (scene.lesson && document_.scene().lesson) scene = openPage(*scene.lesson, document_.scene().page);
    const char* question = "The scene's file has changed. Load it in place of your unsaved changes?";
    if (document_.isModified() && ask(this, question, QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes) return;
    document_.reload(std::move(scene));
    reloadComplaint_->say("");
  } catch (const InputError& error) {
    reloadComplaint_->say(error.what());
  }
}

bool MainWindow::save(std::filesystem::path file) {
  canvas_->setFocus();  // Commits a field that is being typed in.
  if (file.empty()) file = chooseFileToWrite(this, document_.file(), "Crease scene", "toml");
  if (file.empty()) return false;
  try {
    document_.save(file);
    written_ = toToml(document_.scene());
    noteRecent(file);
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

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> files = event->mimeData()->urls();
  if (files.size() == 1 && files.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const std::filesystem::path file = QFile(event->mimeData()->urls().front().toLocalFile()).filesystemFileName();
  // Not before the drop has ended, since it may ask a question.
  QTimer::singleShot(0, this,
                     [this, file] { file.extension() == ".toml" ? open(file) : useTable(this, document_, file); });
}

void MainWindow::exportFile() {
  if (export_->isRunning()) {
    ask(this, "An export is already running. Wait for it, or cancel it.");
    return;
  }
  canvas_->setFocus();
  timeline_->pause();
  if (canvas_->results() == nullptr) return;
  if (const auto request = askExport(this, document_.scene(), *canvas_->results(), document_.file()))
    export_->start(document_.scene(), *request);
}

void MainWindow::copyPicture() {
  if (canvas_->results() == nullptr) return;
  const auto paint = [scene = document_.scene(), results = *canvas_->results(),
                      size = canvas_->size() * 2](PageBoard&) { return pictureOf(scene, results, size); };
  copier_.start({paint, [](const QImage& image) { QGuiApplication::clipboard()->setImage(image); }});
}

}  // namespace crease
