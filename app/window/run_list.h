#pragma once

#include "app/window/form.h"
#include "engine/study/results.h"

class QMenu;

namespace crease {

class RunCard;

/// A form for each run, made from its method's settings, and the buttons that add one.
class RunList final : public QWidget {
 public:
  explicit RunList(Document& document);

  void display(const Scene& scene);
  /// The results must have no error.
  void display(std::shared_ptr<const Results> results);

 private:
  QMenu* methodMenu();
  void add(const std::string& method);

  Document& document_;
  SceneForm* race_;
  std::shared_ptr<const Results> results_;
  QWidget* buttons_ = new QWidget;
  QBoxLayout* layout_ = tightLayout(QBoxLayout::TopToBottom);
  std::vector<std::string> methods_;  ///< Of the cards.
  std::vector<RunCard*> cards_;
};

}  // namespace crease
