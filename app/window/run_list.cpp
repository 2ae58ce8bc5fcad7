#include "app/window/run_list.h"

#include <QMenu>
#include <QToolButton>

#include "app/window/appearance.h"
#include "app/window/fold.h"
#include "engine/basics/counts.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"

namespace crease {
namespace {

double parseTime(const std::string& text) {
  const double time = parseNumber(text, "time");
  if (time <= 0) throw InputError("time: give a number above 0.");
  return time;
}

QPushButton* adder(const QString& name, const std::string& tip) {
  auto* button = new QPushButton("+ " + name);
  button->setObjectName("add " + name);
  button->setProperty("kind", "tight");
  button->setToolTip(plainTip(tip));
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace

/// One run. Its form is folded away until it is asked for.
class RunCard final : public QFrame {
 public:
  RunCard(Document& document, size_t index, const Method& method)
      : index_(index),
        suffix_(" of run " + std::to_string(index + 1)),
        fold_(new Fold(qText("settings" + suffix_), qText(method.title))),
        form_(new SceneForm(document, suffix_)) {
    setProperty("kind", "card");
    QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this, 2);
    whole->setContentsMargins(4, 2, 4, 2);
    whole->addWidget(fold_);
    whole->addWidget(failure_);
    fold_->heading().setToolTip(plainTip(method.summary + " Click for its settings."));
    fold_->line().addWidget(remover(document));
    fold_->body().addWidget(form_);

    addEntry("from", "Where it starts. You can also drag its ring.", &Run::from, coordinatesText,
             [](const std::string& text) { return parsePoint(text, "from"); });
    if (method.continuous) {
      addEntry("time", "How long it runs.", &Run::time, exactText, parseTime);
    } else {
      addEntry("steps", "How many steps it takes.", &Run::steps, countText,
               [](const std::string& text) { return parseCount(text, "steps", 0, limits::steps); });
      addEntry("seed", "Fixes the random numbers, if it draws any.", &Run::seed, countText,
               [](const std::string& text) { return parseCount(text, "seed", 0); });
    }
    form_->addSettings(method.settings, [index](Scene& scene) -> SettingValues& { return scene.runs[index].settings; });
  }

  void display(const Scene& scene) {
    if (std::exchange(theme_, scene.theme) != scene.theme)
      fold_->heading().setIcon(symbolIcon(Symbol::Run, themeNamed(theme_).run(static_cast<int>(index_))));
    form_->display(scene);
  }

  void display(const LegendEntry& entry) { failure_->say(entry.failed ? entry.outcome : ""); }

  void open() { fold_->setOpen(true); }

 private:
  static std::string countText(int count) { return std::to_string(count); }

  QWidget* remover(Document& document) {
    auto* remove = new QToolButton;
    remove->setObjectName(qText("removal" + suffix_));
    remove->setAccessibleName("Remove this run");
    remove->setToolTip("Remove this run");
    remove->setText("×");
    connect(remove, &QToolButton::clicked, this, [&document, index = static_cast<ptrdiff_t>(index_)] {
      document.edit([index](Scene& scene) { scene.runs.erase(scene.runs.begin() + index); });
    });
    return remove;
  }

  template <class Value, class Print, class Parse>
  void addEntry(const char* label, const char* help, Value Run::* field, Print print, Parse parse) {
    form_->addEntry(
        label, help, [=, index = index_](const Scene& scene) { return print(scene.runs[index].*field); },
        [=, index = index_](Scene& scene, const std::string& text) { scene.runs[index].*field = parse(text); });
  }

  size_t index_;
  std::string suffix_;
  std::string theme_;
  Fold* fold_;
  SceneForm* form_;
  Complaint* failure_ = new Complaint;
};

RunList::RunList(Document& document) : document_(document), race_(new SceneForm(document)) {
  QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight, buttons_);
  for (const char* name : {"flow", "subgradient"}) {
    QPushButton* button = adder(name, "Start a run at the probe. " + findMethod(name).summary);
    connect(button, &QPushButton::clicked, this, [this, name] { add(name); });
    line->addWidget(button);
  }
  QPushButton* others = adder("other", "Start any method at the probe.");
  others->setMenu(methodMenu());
  line->addWidget(others);
  race_->addChoice(
      "race by", "What the runs have in common at each moment: their steps, their oracle calls, or the time Σα.",
      alignNames(), [](const Scene& scene) { return scene.align; },
      [](Scene& scene, const std::string& name) { scene.align = name; });

  QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this);
  whole->addLayout(layout_);
  whole->addWidget(race_);
  whole->addWidget(buttons_);
}

QMenu* RunList::methodMenu() {
  auto* menu = new QMenu(this);
  std::map<std::string, QMenu*> families;
  for (const Method& method : methods()) {
    if (method.continuous) continue;
    QMenu*& family = families[method.family];
    if (family == nullptr) family = menu->addMenu(qText(method.family));
    family->setToolTipsVisible(true);
    QAction* action = family->addAction(qText(method.title), this, [this, &method] { add(method.name); });
    action->setObjectName("start " + qText(method.name));
    action->setToolTip(plainTip(method.summary));
  }
  return menu;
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
  race_->display(scene);
  race_->setVisible(scene.runs.size() > 1 || scene.align != Scene().align);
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
    scene.runs.push_back(results_ ? suggestRun(*results_, method, start) : Run{method, scene.probe});
  });
  cards_.back()->open();
}

}  // namespace crease
