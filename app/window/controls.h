#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <functional>
#include <span>

// Small controls that the panels share.
namespace crease {

inline QString qText(std::string_view text) { return QString::fromUtf8(text); }

/// A label that never reads its text as HTML. `kind` picks its look in the style sheet.
QLabel* plainLabel(const QString& text, const char* kind = "");

/// A wrapping label for errors, hidden while it has nothing to say.
class Complaint final : public QLabel {
 public:
  Complaint();
  void say(std::string_view message);
};

/// A tool tip that shows the text as it is.
QString plainTip(std::string_view text);

/// A line whose text takes effect on Enter or on leaving it.
class Entry final : public QLineEdit {
 public:
  /// `commit` throws InputError to refuse the text, and `complaint` then says why.
  Entry(const QString& name, Complaint* complaint, std::function<void(const std::string&)> commit);

  /// Shows the scene's value. What is being typed stays, unless the value has changed.
  void display(const std::string& value);

 private:
  void keyPressEvent(QKeyEvent* event) override;
  void restore();

  Complaint* complaint_;
  std::string value_;
  bool refused_ = false;
};

/// A combo box that the wheel scrolls past, and that can be as narrow as its layout wants.
class Choice final : public QComboBox {
 public:
  /// `pick` is given the value of the user's choice.
  Choice(const QString& name, std::function<void(const std::string&)> pick);
  void offer(const QString& title, const std::string& value) { addItem(title, qText(value)); }
  void display(const std::string& value) { setCurrentIndex(findData(qText(value))); }

 private:
  void wheelEvent(QWheelEvent* event) override;
};

/// A layout with no margins.
QBoxLayout* tightLayout(QBoxLayout::Direction direction, QWidget* parent = nullptr, int spacing = 5);

/// Takes every widget out of the layout. They are deleted later, since one of them may be handling an event.
void clearLayout(QLayout& layout);

/// `1, 0.5`, with every digit.
std::string coordinatesText(std::span<const double> point);

/// What the user calls one of `viewNames()`.
QString viewTitle(const std::string& view);

}  // namespace crease
