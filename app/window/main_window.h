#pragma once

#include <QMainWindow>

#include "app/window/canvas.h"
#include "app/window/document.h"
#include "app/window/key_router.h"
#include "engine/study/study.h"

namespace crease {

class Choice;
class ExportBar;
class SidePanel;
class Timeline;

/// The window. Its controls edit the document's scene, and its views show what the study makes of that.
class MainWindow final : public QMainWindow {
 public:
  /// `file` is where the scene came from, or empty. `program` is the `crease` that exports.
  MainWindow(const Scene& scene, const std::filesystem::path& file, const QString& program);
  ~MainWindow() override;

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] Canvas& canvas() const { return *canvas_; }
  /// Whether the final results of the present scene have arrived.
  [[nodiscard]] bool isSettled() const { return settled_; }

 private:
  void closeEvent(QCloseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  QWidget* makeBottomBar();
  void display();
  void requestResults();
  void receive(const std::shared_ptr<const Results>& results);

  // In menus.cpp.
  void addFileMenu();
  void addEditMenu();
  void addViewMenu();
  void startOver(const Scene& scene, const std::filesystem::path& file);
  void newScene();
  void open();
  bool save(std::filesystem::path file);
  /// Asks about unsaved work, and returns false if the user wants to stay.
  bool mayLeaveScene();
  void exportFile();

  Document document_;
  KeyRouter keys_;
  Canvas* canvas_;
  SidePanel* side_;
  Timeline* timeline_;
  ExportBar* export_;
  Choice* view_ = nullptr;
  std::vector<std::function<void()>> menuUpdates_;

  std::optional<std::pair<Scene, Detail>> requested_;
  bool settled_ = false;
  Study study_;  // Last, so that its thread ends before anything that it calls.
};

}  // namespace crease
