#include "app/window/formula_field.h"

#include <QMimeData>

#include "engine/formula/formula.h"
#include "views/style.h"

namespace crease {
namespace {

/// Qt's time to lay out a paragraph grows with the square of its length, and a megabyte would freeze the window.
constexpr qsizetype longestEditable = 20'000;

/// Whether the scene has more variables than its formula needs, which only the user can have asked for.
bool hasSpareVariables(const Statement& problem) {
  try {
    return problem.variables > parseFormula(problem.formula).dimension;
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

FormulaField::FormulaField(Document& document, Complaint* complaint) : document_(document), complaint_(complaint) {
  setObjectName("formula");
  setAccessibleName("Formula");
  setTabChangesFocus(true);
  setUndoRedoEnabled(false);  // The document's history is the only one.
  QFont font = interfaceFont(16);
  font.setStyleStrategy(QFont::PreferNoShaping);  // Each key lays out the whole formula anew.
  setFont(font);
  setFixedHeight(3 * fontMetrics().lineSpacing() + 14);
  pause_.setSingleShot(true);
  pause_.callOnTimeout([this] {
    if (hasFocus()) document_.endGesture();
  });
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    formula_ = toPlainText().toStdString();
    retype(formula_);
  });
}

void FormulaField::display(const Scene& scene) {
  const bool editable = std::ssize(scene.problem.formula) <= longestEditable;
  setPlaceholderText(editable ? "Such as |x| + a y^2" : "This formula is too long to edit here. Typing replaces it.");
  if (scene.problem.formula == formula_) return;
  formula_ = scene.problem.formula;
  const QSignalBlocker blocker(this);
  setPlainText(editable ? qText(formula_) : "");
  moveCursor(QTextCursor::End);
}

void FormulaField::display(const Results& results) {
  if (results.scene.problem.formula != formula_) return;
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

void FormulaField::insertFromMimeData(const QMimeData* source) {
  const QTextCursor cursor = textCursor();
  QString text = toPlainText();
  text.replace(cursor.selectionStart(), cursor.selectionEnd() - cursor.selectionStart(), source->text());
  if (text.toUtf8().size() > longestEditable) {
    retype(text.toStdString());
  } else {
    QPlainTextEdit::insertFromMimeData(source);
  }
}

void FormulaField::retype(const std::string& formula) {
  const auto change = [&](Scene& scene) {
    if (scene.problem.formula == formula) return;
    if (scene.problem.variables > 0 && !hasSpareVariables(scene.problem)) scene.problem.variables = 0;
    scene.problem.formula = formula;
    scene.title.clear();
  };
  document_.edit(change, "typing");
  pause_.start(1500);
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
