#include "app/window/parameter_list.h"

#include <cmath>

#include "engine/basics/text.h"
#include "engine/formula/tokens.h"

namespace crease {
namespace {

constexpr int notches = 400;
/// A pasted text can have thousands of names, and making a row for each would freeze the window.
constexpr size_t mostRows = 100;

double valueAt(const Slider& slider, int notch) {
  const int place = static_cast<int>(std::floor(std::log10(slider.hi / notches - slider.lo / notches) + 1e-9));
  return std::clamp(roundToPlace(std::lerp(slider.lo, slider.hi, 1.0 * notch / notches), place), slider.lo, slider.hi);
}

int notchOf(const Slider& slider) {
  const double share = (slider.value - slider.lo) / (slider.hi - slider.lo);
  return share > 0 ? qRound(notches * std::min(share, 1.0)) : 0;
}

}  // namespace

ParameterList::ParameterList(Document& document, Sliders sliders, QBoxLayout::Direction direction)
    : document_(document), sliders_(sliders) {
  layout_->setDirection(direction);
  QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this);
  whole->addLayout(layout_);
  whole->addWidget(complaint_);
  hide();
}

void ParameterList::setNames(const std::vector<std::string>& names) {
  if (names == names_) return;
  names_ = names;
  rows_.clear();
  clearLayout(*layout_);
  for (size_t index = 0; index < std::min(names.size(), mostRows); ++index) rows_.push_back(addRow(names[index]));
  complaint_->say(names.size() > mostRows ? "Only the first " + std::to_string(mostRows) + " parameters have sliders."
                                          : "");
  setVisible(!names.empty());
  display(document_.scene());
}

void ParameterList::display(const Scene& scene) {
  for (size_t index = 0; index < rows_.size(); ++index) {
    const auto found = (scene.*sliders_).find(names_[index]);
    const Slider slider = found == (scene.*sliders_).end() ? Slider{} : found->second;
    const QSignalBlocker blocker(rows_[index].slider);
    // Rounding may put the value a notch from the handle, which must not be pulled back from under the user.
    if (valueAt(slider, rows_[index].slider->value()) != slider.value) rows_[index].slider->setValue(notchOf(slider));
    rows_[index].entry->display(exactText(slider.value));
  }
}

ParameterList::Row ParameterList::addRow(const std::string& name) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("slider " + qText(name));
  slider->setAccessibleName(qText(name));
  slider->setRange(0, notches);
  slider->setPageStep(notches / 10);
  connect(slider, &QSlider::valueChanged, this, [this, name](int notch) {
    document_.edit([&](Scene& scene) { (scene.*sliders_)[name].value = valueAt((scene.*sliders_)[name], notch); },
                   "slider " + name);
  });
  connect(slider, &QSlider::sliderReleased, this, [this] { document_.endGesture(); });

  auto* entry = new Entry("value " + qText(name), complaint_, [this, name](const std::string& text) {
    const double value = parseNumber(text, name);
    document_.edit([&](Scene& scene) { (scene.*sliders_)[name].set(value); });
  });
  entry->setFixedWidth(62);

  auto* row = new QWidget;
  QLabel* label = plainLabel(qText(greekLetter(name)), "symbol");
  label->setMinimumWidth(16);
  label->setMaximumWidth(80);
  QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight, row, 8);
  line->addWidget(label);
  line->addWidget(slider, 1);
  line->addWidget(entry);
  layout_->addWidget(row);
  return {slider, entry};
}

}  // namespace crease
