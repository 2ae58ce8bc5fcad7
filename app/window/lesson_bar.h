#pragma once

#include <QMenu>

#include "app/window/parameter_list.h"
#include "engine/scene/lesson.h"

namespace crease {

/// Turns, reveals, resets and edits a lesson's pages, and has the page's sliders. It shows only while the scene has
/// some.
class LessonBar final : public QFrame {
 public:
  explicit LessonBar(Document& document);

  /// Called when a page has been turned to, reset or revealed.
  std::function<void()> staged = [] {};

  /// Adds its commands to the Lesson menu.
  void fill(QMenu& menu);
  void display();
  void setParameters(const std::vector<std::string>& names);

  [[nodiscard]] bool isRevealed() const { return revealed_; }
  /// Reveals the answer, or if there is none to reveal, turns the page.
  void advance();
  void turn(int by);
  /// The page is met afresh.
  void conceal() { revealed_ = false; }

 private:
  [[nodiscard]] const Page* page() const;
  void reveal();
  void reset();
  /// `change` is given the lesson and the number of the page that is to be open afterwards.
  void rewrite(const std::function<void(Lesson&, int&)>& change);
  void addPage();
  void editPage();
  void movePage(int by);
  void removePage();
  void saveStudentCopy();
  QAction* addCommand(const QString& title, const QKeySequence& key, const std::function<void()>& run,
                      const QString& button = {});

  Document& document_;
  bool revealed_ = false;
  QBoxLayout* line_ = tightLayout(QBoxLayout::LeftToRight, this, 6);
  QLabel* place_ = plainLabel("", "note");
  ParameterList* parameters_ = new ParameterList(document_, &Scene::parameters, QBoxLayout::LeftToRight);
  ParameterList* scales_ = new ParameterList(document_, &Scene::scales, QBoxLayout::LeftToRight);
  QAction* back_;
  QAction* next_;
  QAction* reveal_;
  QAction* add_;
};

}  // namespace crease
