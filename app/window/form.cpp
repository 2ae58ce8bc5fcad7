#include "app/window/form.h"

#include "app/window/fold.h"

namespace crease {

SceneForm::SceneForm(Document& document, std::string suffix) : document_(document), suffix_(std::move(suffix)) {
  rows_->setVerticalSpacing(4);
  rows_->setHorizontalSpacing(8);
  QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this, 2);
  whole->addLayout(rows_);
  whole->addWidget(complaint_);
}

std::function<void(const std::string&)> SceneForm::editor(const Write& write) {
  return [this, write](const std::string& text) { document_.edit([&](Scene& scene) { write(scene, text); }); };
}

template <class Field>
Field& SceneForm::add(const std::string& label, const std::string& help, Field* field, const Read& read) {
  field->setToolTip(plainTip(help));
  rows_->addRow(plainLabel(qText(label), "note"), field);
  displays_.emplace_back([field, read](const Scene& scene) { field->display(read(scene)); });
  return *field;
}

Entry& SceneForm::addEntry(const std::string& label, const std::string& help, const Read& read, const Write& write) {
  return add(label, help, new Entry(qText(label + suffix_), complaint_, editor(write)), read);
}

Choice& SceneForm::addChoice(const std::string& label, const std::string& help, const std::vector<std::string>& choices,
                             const Read& read, const Write& write) {
  auto* choice = new Choice(qText(label + suffix_), editor(write));
  for (const std::string& value : choices) choice->offer(qText(value), value);
  return add(label, help, choice, read);
}

void SceneForm::addSettings(const std::vector<Setting>& settings, const Values& values) {
  const auto valuesOf = [values](const Scene& scene) -> const SettingValues& {
    return values(const_cast<Scene&>(scene));
  };
  std::vector<Setting> advanced;
  for (Setting setting : settings) {
    if (std::exchange(setting.advanced, false)) {
      advanced.push_back(setting);
      continue;
    }
    const Read read = [=](const Scene& scene) {
      return valuesOf(scene).contains(setting.name) ? valuesOf(scene).at(setting.name) : setting.fallback;
    };
    const Write write = [=](Scene& scene, const std::string& text) {
      values(scene)[setting.name] = text;
      if (text.empty()) values(scene).erase(setting.name);
    };
    if (setting.choices.empty()) {
      addEntry(setting.name, setting.help, read, write);
    } else {
      addChoice(setting.name, setting.help, setting.choices, read, write);
    }
  }
  if (advanced.empty()) return;
  auto* fold = new Fold(qText("more" + suffix_), "More");
  auto* more = new SceneForm(document_, suffix_);
  more->addSettings(advanced, values);
  fold->body().setContentsMargins({});
  fold->body().addWidget(more);
  addWidget(fold);
  displays_.emplace_back([=](const Scene& scene) {
    more->display(scene);
    const auto isSet = [&](const Setting& setting) { return valuesOf(scene).contains(setting.name); };
    fold->setInUse(static_cast<int>(std::ranges::count_if(advanced, isSet)));
  });
}

void SceneForm::display(const Scene& scene) {
  for (const auto& show : displays_) show(scene);
}

}  // namespace crease
