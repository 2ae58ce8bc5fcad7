#include "app/window/layer_list.h"

#include <QGridLayout>

#include "engine/layers/optional_layers.h"

namespace crease {

LayerList::LayerList(Document& document) : scales_(new ParameterList(document, &Scene::scales)) {
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, this);
  auto* switches = new QGridLayout;
  column->addLayout(switches);
  for (const OptionalLayer& layer : optionalLayers()) {
    auto* box = new QCheckBox(qText(layer.title));
    box->setObjectName("layer " + qText(layer.name));
    box->setToolTip(plainTip(layer.meaning));
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::clicked, this, [&document, &layer](bool on) {
      document.edit([&](Scene& scene) {
        scene.layers.erase(layer.name);
        if (on) scene.layers.insert(layer.name);
      });
    });
    QLabel* meaning = plainLabel(qText(layer.title + ": " + layer.meaning), "note");
    meaning->setWordWrap(true);
    switches->addWidget(box, switches->count() / 2, switches->count() % 2);
    column->addWidget(meaning);
    rows_.push_back({box, meaning});
  }
  column->addWidget(scales_);
}

void LayerList::display(const Scene& scene) {
  std::vector<std::string> scales;
  for (size_t at = 0; at < rows_.size(); ++at) {
    const OptionalLayer& layer = optionalLayers()[at];
    const bool on = scene.layers.contains(layer.name);
    rows_[at].box->setChecked(on);
    rows_[at].meaning->setVisible(on);
    if (on) scales.insert(scales.end(), layer.scales.begin(), layer.scales.end());
  }
  scales_->setNames(scales);
  scales_->display(scene);
}

}  // namespace crease
