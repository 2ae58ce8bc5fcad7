#pragma once

#include <QScrollArea>

#include "app/window/formula_field.h"
#include "app/window/gallery_list.h"
#include "app/window/layer_list.h"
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

  FormulaField* formula_;
  ParameterList* parameters_;
  LayerList* layers_;
  std::array<Entry*, 2> probe_{};
  std::array<Entry*, 2> sides_{};
  RunList* runs_;
  GalleryList* gallery_;
};

}  // namespace crease
