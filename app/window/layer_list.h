#pragma once

#include <QCheckBox>

#include "app/window/fold.h"
#include "app/window/form.h"
#include "app/window/parameter_list.h"

namespace crease {

struct OptionalLayer;

/// A switch for each layer, by groups. One that is on shows its meaning and its options, and its scales get sliders.
class LayerList final : public QWidget {
 public:
  explicit LayerList(Document& document);

  void display(const Scene& scene);

 private:
  struct Row {
    const OptionalLayer* layer;
    Fold* group;
    QCheckBox* box;
    SceneForm* details = nullptr;  ///< Made when the layer is first switched on.
  };

  Row rowOf(const OptionalLayer& layer, Fold* group);
  void addDetails(Row& row);

  Document& document_;
  std::vector<Row> rows_;
  ParameterList* scales_;
  std::string theme_;
};

/// The scales that the scene's layers use.
std::vector<std::string> scalesInUse(const Scene& scene);

/// Switches a layer of the document's scene.
void switchLayer(Document& document, const std::string& name, bool on);

}  // namespace crease
