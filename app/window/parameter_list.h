#pragma once

#include <QSlider>

#include "app/window/controls.h"
#include "app/window/document.h"

namespace crease {

/// A slider and a typed value for each of the formula's parameters.
class ParameterList final : public QWidget {
 public:
  explicit ParameterList(Document& document);

  void setNames(const std::vector<std::string>& names);
  void display(const Scene& scene);

 private:
  struct Row {
    QSlider* slider;
    Entry* entry;
  };

  Row addRow(const std::string& name);

  Document& document_;
  Complaint* complaint_ = new Complaint;
  QBoxLayout* layout_ = tightLayout(QBoxLayout::TopToBottom);
  std::vector<std::string> names_;
  std::vector<Row> rows_;
};

}  // namespace crease
