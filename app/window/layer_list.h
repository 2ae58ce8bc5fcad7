#pragma once

#include <QCheckBox>

#include "app/window/parameter_list.h"

namespace crease {

/// A switch for each layer at the probe. One that is on shows its meaning, and a slider for its scale.
class LayerList final : public QWidget {
 public:
  explicit LayerList(Document& document);

  void display(const Scene& scene);

 private:
  struct Row {
    QCheckBox* box;
    QLabel* meaning;
  };

  std::vector<Row> rows_;
  ParameterList* scales_;
};

}  // namespace crease
