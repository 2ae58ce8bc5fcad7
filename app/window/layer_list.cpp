#include "app/window/layer_list.h"

#include "app/window/appearance.h"
#include "engine/layers/optional_layers.h"

namespace crease {

std::vector<std::string> scalesInUse(const Scene& scene) {
  std::set<std::string> scales;
  for (const std::string& name : scene.layers)
    scales.insert(findLayer(name).scales.begin(), findLayer(name).scales.end());
  return {scales.begin(), scales.end()};
}

void switchLayer(Document& document, const std::string& name, bool on) {
  document.edit([&](Scene& scene) {
    scene.layers.erase(name);
    if (on) scene.layers.insert(name);
  });
}

LayerList::LayerList(Document& document) : document_(document), scales_(new ParameterList(document, &Scene::scales)) {
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, this, 0);
  column->addWidget(scales_);
  for (const LayerGroup& group : layerGroups()) {
    Fold* fold = nullptr;
    for (const OptionalLayer& layer : group.layers) {
      if (layer.automatic != nullptr) continue;
      if (fold == nullptr) column->addWidget(fold = new Fold("layers: " + qText(group.title), qText(group.title)));
      rows_.push_back(rowOf(layer, fold));
    }
  }
}

LayerList::Row LayerList::rowOf(const OptionalLayer& layer, Fold* group) {
  auto* box = new QCheckBox(qText(layer.title));
  box->setObjectName("layer " + qText(layer.name));
  box->setToolTip(plainTip(layer.meaning));
  box->setFocusPolicy(Qt::TabFocus);
  connect(box, &QCheckBox::clicked, this, [this, &layer](bool on) { switchLayer(document_, layer.name, on); });
  group->body().addWidget(box);
  return {&layer, group, box};
}

void LayerList::addDetails(Row& row) {
  const OptionalLayer& layer = *row.layer;
  auto* details = row.details = new SceneForm(document_, " of " + layer.name);
  details->setContentsMargins(22, 0, 0, 3);
  QLabel* meaning = plainLabel(qText(layer.meaning), "note");
  meaning->setWordWrap(true);
  details->addWidget(meaning);
  details->addSettings(layer.options, [](Scene& scene) -> SettingValues& { return scene.options; });
  row.group->body().insertWidget(row.group->body().indexOf(row.box) + 1, details);
  QWidget* before = row.box;
  for (QWidget* field : details->findChildren<QWidget*>()) {
    if ((field->focusPolicy() & Qt::TabFocus) != 0 && field->window() == window())
      setTabOrder(std::exchange(before, field), field);
  }
}

void LayerList::display(const Scene& scene) {
  const bool recolour = std::exchange(theme_, scene.theme) != scene.theme;
  std::map<Fold*, int> counts;
  for (Row& row : rows_) {
    const bool on = scene.layers.contains(row.layer->name);
    row.box->setChecked(on);
    if (recolour)
      row.box->setIcon(symbolIcon(Symbol::Run, Style{&themeNamed(theme_)}.look({.role = row.layer->role}).colour));
    if (on && row.details == nullptr) addDetails(row);
    if (row.details != nullptr) row.details->setVisible(on);
    counts[row.group] += on ? 1 : 0;
    if (on) row.details->display(scene);
  }
  for (const auto& [group, count] : counts) group->setInUse(count);
  scales_->setNames(scalesInUse(scene));
  scales_->display(scene);
}

}  // namespace crease
