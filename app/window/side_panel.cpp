#include "app/window/side_panel.h"

#include "engine/basics/text.h"

namespace crease {
namespace {

constexpr int sliceNotches = 200;

void setProbe(Scene& scene, int axis, const std::string& text) {
  // A whole point may be pasted into either field.
  if (text.find(", ") != std::string::npos || text.starts_with('(')) {
    scene.probe = parsePoint(text, "probe");
    return;
  }
  scene.probe.resize(std::max<size_t>(scene.probe.size(), axis + 1));
  scene.probe[axis] = parseNumber(text, "probe");
}

void setSide(Scene& scene, int axis, const std::string& text) {
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() != 2) throw InputError("range: give both ends, such as -2 : 2.");
  scene.box.lo[axis] = parseNumber(ends[0], "range");
  scene.box.hi[axis] = parseNumber(ends[1], "range");
  checkBox(scene.box, axis + 1);
}

/// To a hundredth of the side, or better.
std::string sideText(const Box& box, int axis) {
  const int place = static_cast<int>(std::floor(std::log10(box.size()[axis]))) - 2;
  return exactText(roundToPlace(box.lo[axis], place)) + " : " + exactText(roundToPlace(box.hi[axis], place));
}

}  // namespace

SidePanel::SidePanel(Document& document)
    : problem_(new ProblemForm(document)),
      parameters_(new ParameterList(document, &Scene::parameters)),
      layers_(new LayerList(document)),
      slice_(new SceneForm(document)),
      runs_(new RunList(document)),
      gallery_(new GalleryList(document)) {
  setObjectName("side");
  setFixedWidth(292);
  setWidgetResizable(true);
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  auto* formulaComplaint = new Complaint;
  formulaComplaint->setObjectName("formula error");
  formula_ = new FormulaField(document, formulaComplaint);
  auto* domainComplaint = new Complaint;
  domainComplaint->setObjectName("domain error");

  auto* content = new QWidget;
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, content, 6);
  column->setContentsMargins(12, 2, 12, 12);
  column->addWidget(heading_);
  column->addWidget(formula_);
  column->addWidget(formulaComplaint);
  column->addWidget(parameters_);
  column->addWidget(problem_);
  column->addLayout(domainForm(document, domainComplaint));
  column->addWidget(domainComplaint);
  addSliceControls(document);
  column->addWidget(slice_);
  column->addWidget(plainLabel("Runs", "heading"));
  column->addWidget(runs_);
  column->addWidget(plainLabel("Layers", "heading"));
  column->addWidget(layers_);
  column->addWidget(plainLabel("Gallery", "heading"));
  column->addWidget(gallery_, 1);
  setWidget(content);
  setDimension(2);
}

QLayout* SidePanel::domainForm(Document& document, Complaint* complaint) {
  auto* grid = new QGridLayout;
  grid->setSpacing(5);
  grid->addWidget(plainLabel("Probe", "heading"), 0, 0, 1, 2);
  grid->addWidget(plainLabel("Range", "heading"), 0, 2);
  grid->setColumnStretch(1, 3);
  grid->setColumnStretch(2, 2);
  for (int axis = 0; axis < maxDimension; ++axis) {
    const QString name(QChar('x' + axis));
    const auto editor = [&document, axis](auto set) {
      return [&document, axis, set](const std::string& text) {
        document.edit([&](Scene& scene) { set(scene, axis, text); });
      };
    };
    probe_[axis] = new Entry("probe " + name, complaint, editor(setProbe));
    probe_[axis]->setToolTip("Type a coordinate, or drag the probe's ring: it snaps to kinks.");
    sides_[axis] = new Entry("range " + name, complaint, editor(setSide));
    sides_[axis]->setToolTip("Type both ends, or drag and scroll the map.");
    axes_[axis] = plainLabel(name, "symbol");
    grid->addWidget(axes_[axis], axis + 1, 0);
    grid->addWidget(probe_[axis], axis + 1, 1);
    grid->addWidget(sides_[axis], axis + 1, 2);
  }
  return grid;
}

void SidePanel::addSliceControls(Document& document) {
  slice_->addChoice(
      "map cuts across", "The map shows the plane through the probe on which this variable is fixed.", {"x", "y", "z"},
      [](const Scene& scene) { return std::string(1, static_cast<char>('x' + scene.sliceAxis)); },
      [](Scene& scene, const std::string& axis) { scene.sliceAxis = axis.front() - 'x'; });
  level_->setObjectName("slice level");
  level_->setToolTip("Moves the slice, and the probe with it.");
  level_->setRange(0, sliceNotches);
  connect(level_, &QSlider::valueChanged, this, [&document](int notch) {
    const auto move = [notch](Scene& scene) {
      const double level = scene.box.at(Vec::Constant(1.0 * notch / sliceNotches))[scene.sliceAxis];
      setProbe(scene, scene.sliceAxis, roundedText(level, 12));
    };
    document.edit(move, "slice");
  });
  connect(level_, &QSlider::sliderReleased, this, [&document] { document.endGesture(); });
  slice_->addWidget(level_);
}

void SidePanel::setDimension(int dimension) {
  heading_->setText(std::array{"Function of x", "Function of x and y", "Function of x, y and z"}.at(dimension - 1));
  for (int axis = 0; axis < maxDimension; ++axis) {
    for (QWidget* widget : std::initializer_list<QWidget*>{axes_[axis], probe_[axis], sides_[axis]})
      widget->setVisible(axis < dimension);
  }
  slice_->setVisible(dimension == 3);
}

void SidePanel::display(const Scene& scene) {
  problem_->display(scene);
  slice_->display(scene);
  const QSignalBlocker blocker(level_);
  const double share = (toVec(scene.probe) - scene.box.lo).cwiseQuotient(scene.box.size())[scene.sliceAxis];
  level_->setValue(qRound(sliceNotches * std::clamp(share, 0.0, 1.0)));
  formula_->display(scene);
  parameters_->display(scene);
  for (int axis = 0; axis < maxDimension; ++axis) {
    probe_[axis]->display(exactText(toVec(scene.probe)[axis]));
    sides_[axis]->display(sideText(scene.box, axis));
  }
  layers_->display(scene);
  runs_->display(scene);
  gallery_->display(scene);
}

void SidePanel::display(const std::shared_ptr<const Results>& results) {
  formula_->display(*results);
  problem_->display(*results);
  if (results->error) return;
  setDimension(results->picture.dimension);
  parameters_->setNames(results->parameters);
  runs_->display(results);
}

void SidePanel::editFormula() {
  formula_->setFocus();
  formula_->selectAll();
}

}  // namespace crease
