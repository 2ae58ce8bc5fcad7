#pragma once

#include <QScrollArea>

#include "app/window/formula_field.h"
#include "app/window/gallery_list.h"
#include "app/window/layer_list.h"
#include "app/window/problem_form.h"
#include "app/window/run_list.h"

namespace crease {

/// The one narrow panel of controls: the function, the probe and the box, the runs, and the gallery.
class SidePanel final : public QScrollArea {
 public:
  explicit SidePanel(Document& document);

  void display(const Scene& scene);
  void display(const std::shared_ptr<const Results>& results);
  void editFormula();

 private:
  QLayout* domainForm(Document& document, Complaint* complaint);
  void addSliceControls(Document& document);
  void setDimension(int dimension);

  FormulaField* formula_;
  ProblemForm* problem_;
  ParameterList* parameters_;
  LayerList* layers_;
  QLabel* heading_ = plainLabel("Function", "heading");
  std::array<QLabel*, maxDimension> axes_{};
  std::array<Entry*, maxDimension> probe_{};
  std::array<Entry*, maxDimension> sides_{};
  SceneForm* slice_;
  QSlider* level_ = new QSlider(Qt::Horizontal);
  RunList* runs_;
  GalleryList* gallery_;
};

}  // namespace crease
