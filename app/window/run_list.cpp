#include "app/window/run_list.h"

#include <QFormLayout>
#include <QPushButton>
#include <QToolButton>

#include "app/window/appearance.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"

namespace crease {
namespace {

int parseSteps(const std::string& text) {
  const double steps = parseNumber(text, "steps");
  if (steps < 0 || steps > limits::steps || steps != std::floor(steps)) {
    throw InputError("steps: give a whole number from 0 to " + std::to_string(limits::steps) + ".");
  }
  return static_cast<int>(steps);
}

double parseTime(const std::string& text) {
  const double time = parseNumber(text, "time");
  if (time <= 0) throw InputError("time: give a number above 0.");
  return time;
}

}  // namespace

/// One run. Its form is folded away until it is asked for.
class RunCard final : public QFrame {
 public:
  RunCard(Document& document, size_t index, const Method& method) : document_(document), index_(index) {
    setProperty("kind", "card");
    QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this, 2);
    whole->setContentsMargins(4, 2, 4, 2);
    whole->addLayout(heading(method));
    whole->addWidget(details_);
    whole->addWidget(complaint_);
    whole->addWidget(failure_);
    details_->hide();
    form_->setContentsMargins(6, 0, 4, 5);
    form_->setVerticalSpacing(4);

    addEntry(
        "from", "Where it starts. You can also drag its ring.",
        [](const Run& run) { return coordinatesText(run.from); },
        [](Run& run, const std::string& text) { run.from = parseCoordinates(text, "from"); });
    if (method.continuous) {
      addEntry(
          "time", "How long it runs.", [](const Run& run) { return exactText(run.time); },
          [](Run& run, const std::string& text) { run.time = parseTime(text); });
    } else {
      addEntry(
          "steps", "How many steps it takes.", [](const Run& run) { return std::to_string(run.steps); },
          [](Run& run, const std::string& text) { run.steps = parseSteps(text); });
    }
    for (const Setting& setting : method.settings) addSetting(setting);
  }

  void display(const Scene& scene) {
    fold_->setIcon(symbolIcon(Symbol::Run, themeNamed(scene.theme).run(static_cast<int>(index_))));
    for (const auto& field : fields_) field(scene.runs[index_]);
  }

  void display(const LegendEntry& entry) { failure_->say(entry.failed ? entry.outcome : ""); }

  void setOpen(bool open) { fold_->setChecked(open); }

 private:
  using Read = std::function<std::string(const Run&)>;
  using Write = std::function<void(Run&, const std::string&)>;

  [[nodiscard]] QString nameOf(const std::string& part) const {
    return QString("%1 of run %2").arg(qText(part)).arg(index_ + 1);
  }

  QLayout* heading(const Method& method) {
    fold_->setObjectName(nameOf("settings"));
    fold_->setProperty("kind", "fold");
    fold_->setCheckable(true);
    fold_->setFocusPolicy(Qt::TabFocus);
    fold_->setToolTip(plainTip(method.summary + " Click for its settings."));
    const auto unfold = [this, title = qText(method.title)](bool open) {
      fold_->setText(title + (open ? "  ▾" : "  ▸"));
      details_->setVisible(open);
    };
    unfold(false);
    connect(fold_, &QPushButton::toggled, this, unfold);

    auto* remove = new QToolButton;
    remove->setObjectName(nameOf("removal"));
    remove->setAccessibleName("Remove this run");
    remove->setToolTip("Remove this run");
    remove->setText("×");
    connect(remove, &QToolButton::clicked, this, [this] {
      document_.edit([this](Scene& scene) { scene.runs.erase(scene.runs.begin() + static_cast<ptrdiff_t>(index_)); });
    });
    QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight);
    line->addWidget(fold_, 1);
    line->addWidget(remove);
    return line;
  }

  std::function<void(const std::string&)> editor(const Write& write) {
    return [this, write](const std::string& text) {
      document_.edit([&](Scene& scene) { write(scene.runs[index_], text); });
    };
  }

  template <class Field>
  void addField(const std::string& name, const std::string& help, Field* field, const Read& read) {
    field->setToolTip(plainTip(help));
    form_->addRow(plainLabel(qText(name), "note"), field);
    fields_.emplace_back([field, read](const Run& run) { field->display(read(run)); });
  }

  void addEntry(const std::string& name, const std::string& help, const Read& read, const Write& write) {
    addField(name, help, new Entry(nameOf(name), complaint_, editor(write)), read);
  }

  void addSetting(const Setting& setting) {
    const Read read = [&setting](const Run& run) {
      return run.settings.contains(setting.name) ? run.settings.at(setting.name) : setting.fallback;
    };
    const Write write = [&setting](Run& run, const std::string& text) {
      run.settings[setting.name] = text;
      if (text.empty()) run.settings.erase(setting.name);
    };
    if (setting.choices.empty()) {
      addEntry(setting.name, setting.help, read, write);
      return;
    }
    auto* choice = new Choice(nameOf(setting.name), editor(write));
    for (const std::string& value : setting.choices) choice->offer(qText(value), value);
    addField(setting.name, setting.help, choice, read);
  }

  Document& document_;
  size_t index_;
  QPushButton* fold_ = new QPushButton;
  QWidget* details_ = new QWidget(this);
  QFormLayout* form_ = new QFormLayout(details_);
  Complaint* complaint_ = new Complaint;
  Complaint* failure_ = new Complaint;
  std::vector<std::function<void(const Run&)>> fields_;
};

RunList::RunList(Document& document) : document_(document) {
  auto* grid = new QGridLayout(buttons_);
  grid->setContentsMargins({});
  grid->setSpacing(5);
  for (const Method& method : methods()) {
    auto* button = new QPushButton("+ " + qText(method.name));
    button->setObjectName("add " + qText(method.name));
    button->setToolTip(plainTip("Start a run at the probe. " + method.summary));
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, this, [this, &method] { add(method.name); });
    grid->addWidget(button, grid->count() / 2, grid->count() % 2);
  }
  QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this);
  whole->addLayout(layout_);
  whole->addWidget(buttons_);
}

void RunList::display(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.runs.size());
  for (const Run& run : scene.runs) names.push_back(run.method);
  if (names != methods_) {
    methods_ = names;
    cards_.clear();
    clearLayout(*layout_);
    for (const std::string& name : names) {
      cards_.push_back(new RunCard(document_, cards_.size(), findMethod(name)));
      layout_->addWidget(cards_.back());
    }
  }
  for (RunCard* card : cards_) card->display(scene);
  buttons_->setEnabled(scene.runs.size() < limits::runs);
}

void RunList::display(std::shared_ptr<const Results> results) {
  results_ = std::move(results);
  const std::vector<LegendEntry>& legend = results_->picture.legend;
  for (size_t run = 0; legend.size() == cards_.size() && run < cards_.size(); ++run) cards_[run]->display(legend[run]);
}

void RunList::add(const std::string& method) {
  document_.edit([&](Scene& scene) {
    const Vec start = toVec(scene.probe);
    scene.runs.push_back(results_ ? suggestRun(*results_, method, start) : Run{method, coordinatesOf(start, 2)});
  });
  cards_.back()->setOpen(true);
}

}  // namespace crease
