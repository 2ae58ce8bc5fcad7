#include "app/window/controls.h"

#include <QKeyEvent>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"

namespace crease {

QLabel* plainLabel(const QString& text, const char* kind) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("kind", kind);
  return label;
}

Complaint::Complaint() {
  setTextFormat(Qt::PlainText);
  setProperty("kind", "complaint");
  setWordWrap(true);
  setMinimumWidth(1);
  hide();
}

void Complaint::say(std::string_view message) {
  constexpr size_t longest = 500;
  setText(qText(message.substr(0, longest)) + (message.size() > longest ? "…" : ""));
  setVisible(!message.empty());
}

QString plainTip(std::string_view text) { return "<qt>" + qText(text).toHtmlEscaped() + "</qt>"; }

Entry::Entry(const QString& name, Complaint* complaint, std::function<void(const std::string&)> commit)
    : complaint_(complaint) {
  setObjectName(name);
  setAccessibleName(name);
  connect(this, &QLineEdit::editingFinished, this, [this, commit = std::move(commit)] {
    if (!isModified()) return;
    try {
      commit(text().trimmed().toStdString());
      restore();
    } catch (const InputError& error) {
      refused_ = true;
      complaint_->say(error.what());
    }
  });
}

void Entry::display(const std::string& value) {
  if (std::exchange(value_, value) != value) restore();
}

void Entry::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) restore();
  QLineEdit::keyPressEvent(event);
}

void Entry::restore() {
  if (std::exchange(refused_, false)) complaint_->say("");
  setText(qText(value_));
  setCursorPosition(0);
}

Choice::Choice(const QString& name, std::function<void(const std::string&)> pick) {
  setObjectName(name);
  setAccessibleName(name);
  setFocusPolicy(Qt::TabFocus);
  setMinimumWidth(60);
  connect(this, &QComboBox::activated, this,
          [this, pick = std::move(pick)] { pick(currentData().toString().toStdString()); });
}

void Choice::wheelEvent(QWheelEvent* event) { event->ignore(); }

QBoxLayout* tightLayout(QBoxLayout::Direction direction, QWidget* parent, int spacing) {
  auto* layout = new QBoxLayout(direction, parent);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  return layout;
}

void clearLayout(QLayout& layout) {
  while (QLayoutItem* item = layout.takeAt(0)) {
    QWidget* widget = item->widget();
    delete item;
    // Losing the focus must not commit what was being typed for something that is gone.
    for (QObject* child : widget->findChildren<QObject*>()) child->blockSignals(true);
    widget->hide();
    widget->deleteLater();
  }
}

std::string coordinatesText(std::span<const double> point) {
  std::string text;
  for (const double coordinate : point) text += (text.empty() ? "" : ", ") + exactText(coordinate);
  return text;
}

QString viewTitle(const std::string& view) {
  if (view == "all") return "All views";
  return qText(view).left(1).toUpper() + qText(view).mid(1);
}

}  // namespace crease
