#pragma once

#include <QSlider>

#include "app/window/controls.h"
#include "app/window/document.h"

namespace crease {

/// A slider and a typed value for each of the formula's parameters, or of the layers' scales.
class ParameterList final : public QWidget {
 public:
  using Sliders = std::map<std::string, Slider> Scene::*;

  ParameterList(Document& document, Sliders sliders, QBoxLayout::Direction direction = QBoxLayout::TopToBottom);

  void setNames(const std::vector<std::string>& names);
  void display(const Scene& scene);

 private:
  struct Row {
    QSlider* slider;
    Entry* entry;
  };

  Row addRow(const std::string& name);

  Document& document_;
  Sliders sliders_;
  Complaint* complaint_ = new Complaint;
  QBoxLayout* layout_ = tightLayout(QBoxLayout::TopToBottom);
  std::vector<std::string> names_;
  std::vector<Row> rows_;
};

}  // namespace crease
