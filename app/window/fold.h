#pragma once

#include <QPushButton>

#include "app/window/controls.h"

namespace crease {

/// A heading that shows or hides what is under it.
class Fold final : public QWidget {
 public:
  /// `name` is the heading's, for assistive tools.
  Fold(const QString& name, QString title);

  [[nodiscard]] QPushButton& heading() const { return *heading_; }
  /// The heading's own line, for buttons beside it.
  [[nodiscard]] QBoxLayout& line() const { return *line_; }
  [[nodiscard]] QBoxLayout& body() const { return *column_; }

  void setOpen(bool open) { heading_->setChecked(open); }
  /// Says after the title how many things in it are in use, and opens it when there come to be more.
  void setInUse(int count);

 private:
  void retitle();

  QString title_;
  int inUse_ = 0;
  QPushButton* heading_ = new QPushButton;
  QBoxLayout* line_ = tightLayout(QBoxLayout::LeftToRight);
  QWidget* body_ = new QWidget(this);
  QBoxLayout* column_ = tightLayout(QBoxLayout::TopToBottom, body_, 4);
};

}  // namespace crease
