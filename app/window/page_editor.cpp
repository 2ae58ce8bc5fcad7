#include "app/window/page_editor.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPlainTextEdit>

#include "app/window/controls.h"

namespace crease {

bool askPageText(QWidget* parent, Lesson& lesson, Page& page) {
  QDialog dialog(parent);
  dialog.setWindowTitle("Page");
  dialog.setMinimumWidth(680);
  auto* form = new QFormLayout(&dialog);
  std::vector<std::pair<QPlainTextEdit*, std::string*>> fields;
  const auto add = [&](const QString& label, std::string& text, int lines, const QString& example) {
    auto* field = new QPlainTextEdit(qText(text));
    field->setObjectName(label);
    field->setTabChangesFocus(true);
    field->setPlaceholderText(example);
    field->setFixedHeight(lines * field->fontMetrics().lineSpacing() + 16);
    form->addRow(label, field);
    fields.emplace_back(field, &text);
  };
  add("Lesson", lesson.title, 1, "Its title");
  add("Source", lesson.source, 1, "Whose results it shows");
  add("Heading", page.title, 1, "");
  add("Text", page.text, 9, "Mathematics goes in $dollars$, and live numbers in [[brackets]]: $f = [[value]]$");
  add("Prompt", page.prompt, 3, "What to drag, or to predict");
  add("Task", page.task, 2, "A condition to make true, such as clarke.min_norm.norm = 0 and probe.x > 0");
  add("Answer", page.answer, 4, "Hidden until it is revealed");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted) return false;
  for (const auto& [field, text] : fields) *text = field->toPlainText().trimmed().toStdString();
  return true;
}

}  // namespace crease
