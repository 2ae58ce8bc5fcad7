#pragma once

#include <QPlainTextEdit>
#include <QTimer>

#include "app/window/controls.h"
#include "app/window/document.h"
#include "engine/study/results.h"

namespace crease {

/// Where the formula is typed. Each key edits the scene, and an error is underlined in its place.
class FormulaField final : public QPlainTextEdit {
 public:
  FormulaField(Document& document, Complaint* complaint);

  void display(const Scene& scene);
  void display(const Results& results);

 private:
  void keyPressEvent(QKeyEvent* event) override;
  void insertFromMimeData(const QMimeData* source) override;
  void retype(const std::string& formula);
  void underline(Span place);

  Document& document_;
  Complaint* complaint_;
  std::string formula_;  ///< The scene's spelling of what the field holds.
  QTimer pause_;
};

}  // namespace crease
