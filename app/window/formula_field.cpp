#include "app/window/formula_field.h"

#include "views/style.h"

namespace crease {

FormulaField::FormulaField(Document& document, Complaint* complaint) : document_(document), complaint_(complaint) {
  setObjectName("formula");
  setAccessibleName("Formula");
  setPlaceholderText("Such as |x| + a y^2");
  setTabChangesFocus(true);
  setUndoRedoEnabled(false);  // The document's history is the only one.
  setFont(interfaceFont(16));
  setFixedHeight(3 * fontMetrics().lineSpacing() + 14);
  pause_.setSingleShot(true);
  pause_.callOnTimeout([this] {
    if (hasFocus()) document_.endGesture();
  });
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    formula_ = toPlainText().toStdString();
    const auto retype = [this](Scene& scene) {
      if (std::exchange(scene.formula, formula_) != formula_) scene.title.clear();
    };
    document_.edit(retype, "typing");
    pause_.start(1500);
  });
}

void FormulaField::display(const Scene& scene) {
  if (scene.formula == formula_) return;
  formula_ = scene.formula;
  const QSignalBlocker blocker(this);
  setPlainText(qText(formula_));
  moveCursor(QTextCursor::End);
}

void FormulaField::display(const Results& results) {
  if (results.scene.formula != formula_) return;
  complaint_->say(results.error ? results.error->what() : "");
  setExtraSelections({});
  if (results.error && results.error->place()) underline(*results.error->place());
}

void FormulaField::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    event->ignore();  // The window then takes the keyboard back for the timeline.
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

void FormulaField::underline(Span place) {
  const int length = document()->characterCount() - 1;
  const auto characterAt = [&](int byte) {
    return std::min(static_cast<int>(qText(std::string_view(formula_).substr(0, byte)).size()), length);
  };
  // What is missing at the end is marked on the last character.
  const int begin = std::max(std::min(characterAt(place.begin), length - 1), 0);
  const QColor warning = themeNamed(document_.scene().theme).warning;
  QTextEdit::ExtraSelection mark{textCursor()};
  mark.cursor.setPosition(begin);
  mark.cursor.setPosition(std::min(std::max(characterAt(place.end), begin + 1), length), QTextCursor::KeepAnchor);
  mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  mark.format.setUnderlineColor(warning);
  mark.format.setBackground(translucent(warning, 0.18));
  setExtraSelections({mark});
}

}  // namespace crease
