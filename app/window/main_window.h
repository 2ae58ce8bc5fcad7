#pragma once

#include <QFileSystemWatcher>
#include <QMainWindow>
#include <QStackedWidget>

#include "app/window/canvas.h"
#include "app/window/document.h"
#include "app/window/key_router.h"
#include "app/window/recovery.h"
#include "engine/study/study.h"

namespace crease {

class Choice;
class Complaint;
class Course;
class ExportBar;
class LessonBar;
class SidePanel;
class Timeline;

/// The window. Its controls edit the document's scene, and its views show what the study makes of that.
class MainWindow final : public QMainWindow {
 public:
  /// `file` is where the scene came from, or empty. `program` is the `crease` that exports.
  MainWindow(const Scene& scene, const std::filesystem::path& file, const QString& program);
  ~MainWindow() override;

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] Canvas& canvas() const { return *canvas_; }
  /// Whether the final results of the present scene are on show.
  [[nodiscard]] bool isSettled() const;

  void showCourse(bool shown);
  /// Asks about each scene that a crash or a kill left unsaved.
  void offerRecovery();
  static QStringList recentFiles();

 private:
  void closeEvent(QCloseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  QWidget* makeWorkspace();
  QWidget* makeBottomBar();
  void display();
  void requestResults();
  void receive(const std::shared_ptr<const Results>& results);
  /// A page has been turned to, so it plays once it has a picture.
  void stagePage();

  // In menus.cpp.
  void addFileMenu();
  void addEditMenu();
  void addViewMenu();
  void addLessonMenu();
  void addHelpMenu();
  void present(bool on);
  void click(int direction);

  // In files.cpp.
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void clearViews();
  void newScene();
  /// These two ask for the file if it is empty.
  void open(std::filesystem::path file);
  bool save(std::filesystem::path file);
  void openLesson(Scene scene);
  void watchFile();
  void reload();
  /// Asks about unsaved work, and returns false if the user wants to stay.
  bool mayLeaveScene();
  void exportFile();
  void copyPicture();

  Document document_;
  KeyRouter keys_;
  Canvas* canvas_;
  SidePanel* side_;
  Timeline* timeline_;
  ExportBar* export_;
  LessonBar* lessonBar_;
  Course* course_;
  Complaint* reloadComplaint_;
  QStackedWidget* pages_ = new QStackedWidget;
  QWidget* controls_ = new QWidget;  ///< Under the canvas.
  Choice* view_ = nullptr;
  bool presenting_ = false;
  bool panelWanted_ = true;
  bool hadLesson_ = false;
  bool playsNext_ = false;
  Recovery recovery_{document_};
  QFileSystemWatcher watcher_;
  QTimer reloadDelay_;
  std::string written_;  ///< What was last saved, which needs no reloading.
  std::vector<std::function<void()>> menuUpdates_;

  std::optional<std::pair<Scene, Detail>> requested_;
  bool settled_ = false;
  PaintThread copier_;
  Study study_;  // Last, so that its thread ends before anything that it calls.
};

}  // namespace crease
