#include "app/window/problem_form.h"

#include <fmt/format.h>

#include "app/window/dialogs.h"
#include "engine/basics/counts.h"
#include "engine/basics/read_file.h"
#include "engine/basics/text.h"
#include "engine/formula/table.h"
#include "engine/problem/problem.h"

namespace crease {
namespace {

std::vector<std::string> itemsOf(const std::string& text) {
  std::vector<std::string> items = split(text, ';');
  std::erase(items, "");
  return items;
}

std::string columnsText(const Scene& scene) {
  std::string text;
  for (const auto& [name, formula] : scene.problem.data.columns)
    text += fmt::format("{}{} = {}", text.empty() ? "" : "; ", name, formula);
  return text;
}

void setColumns(Scene& scene, const std::string& text) {
  DataSource& data = scene.problem.data;
  data.columns.clear();
  for (const std::string& item : itemsOf(text)) data.columns.push_back(parseAssignment(item, "A column"));
  if (!data.columns.empty()) data.table.clear();
}

}  // namespace

ProblemForm::ProblemForm(Document& document)
    : document_(document), parts_(new SceneForm(document)), data_(new SceneForm(document, " of the data")) {
  addParts();
  addData();
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, this, 0);
  for (const auto& [fold, form] : {std::pair(partsFold_, parts_), std::pair(dataFold_, data_)}) {
    fold->body().addWidget(form);
    column->addWidget(fold);
  }
}

void ProblemForm::addParts() {
  const auto addText = [&](const char* label, const char* example, const char* help, std::string Statement::* part) {
    parts_
        ->addEntry(
            label, help, [part](const Scene& scene) { return scene.problem.*part; },
            [part](Scene& scene, const std::string& text) { scene.problem.*part = text; })
        .setPlaceholderText(example);
  };
  parts_
      ->addEntry(
          "subject to", "The set X. Put ; between constraints.",
          [](const Scene& scene) { return fmt::format("{}", fmt::join(scene.problem.subjectTo, "; ")); },
          [](Scene& scene, const std::string& text) { scene.problem.subjectTo = itemsOf(text); })
      .setPlaceholderText("x^2 + y^2 <= 1");
  addText("plus", "|x| + |y|", "The r of f + r, which proximal methods keep whole.", &Statement::plus);
  addText("minus", "|x|", "The g of a split f − g into convex functions.", &Statement::minus);
  addText("max over", "y", "Makes it a min-max problem.", &Statement::maxOver);
  parts_
      ->addEntry(
          "tilt", "The v of f − ⟨v, x⟩.", [](const Scene& scene) { return coordinatesText(scene.problem.tilt); },
          [](Scene& scene, const std::string& text) {
            scene.problem.tilt = text.empty() ? std::vector<double>() : parsePoint(text, "tilt");
          })
      .setPlaceholderText("0, 0");
  parts_
      ->addEntry(
          "beside", "Another formula, shown side by side with the same runs, camera and timeline.",
          [](const Scene& scene) { return scene.beside; },
          [](Scene& scene, const std::string& text) { scene.beside = text; })
      .setPlaceholderText("another formula");
  const std::vector<std::string> counts{"as used", "1", "2", "3"};
  parts_->addChoice(
      "variables", "There are at least so many, even if the formula uses fewer.", counts,
      [counts](const Scene& scene) { return counts.at(scene.problem.variables); },
      [counts](Scene& scene, const std::string& text) {
        scene.problem.variables = static_cast<int>(std::ranges::find(counts, text) - counts.begin());
      });
}

void ProblemForm::addData() {
  summary_->setWordWrap(true);
  summary_->setObjectName("data summary");
  data_->addWidget(summary_);
  auto* buttons = new QWidget;
  auto* open = new QPushButton("Open a table…");
  open->setObjectName("open table");
  connect(open, &QPushButton::clicked, this, [this] {
    useTable(this, document_, chooseFileToOpen(this, document_.file(), "Tables (*.csv *.tsv *.txt)"));
  });
  connect(remove_, &QPushButton::clicked, this,
          [this] { document_.edit([](Scene& scene) { scene.problem.data = {}; }); });
  QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight, buttons);
  for (QPushButton* button : {open, remove_}) {
    button->setFocusPolicy(Qt::TabFocus);
    line->addWidget(button);
  }
  data_->addWidget(buttons);
  data_
      ->addEntry("samples",
                 "Columns to draw, with ; between them. They may use normal(mean, deviation), uniform(lo, hi), "
                 "outlier(share, deviation) and the columns before them.",
                 columnsText, setColumns)
      .setPlaceholderText("a = normal(0,1); b = 2a");
  sampling_ = {
      &data_->addEntry(
          "rows", "How many samples.", [](const Scene& scene) { return std::to_string(scene.problem.data.rows); },
          [](Scene& scene, const std::string& text) {
            scene.problem.data.rows = parseCount(text, "rows", 1, mostRows);
          }),
      &data_->addEntry(
          "seed", "Another seed draws other samples.",
          [](const Scene& scene) { return std::to_string(scene.problem.data.seed); },
          [](Scene& scene, const std::string& text) { scene.problem.data.seed = parseCount(text, "seed", 0); })};
}

void useTable(QWidget* parent, Document& document, const std::filesystem::path& file) {
  if (file.empty()) return;
  try {
    const std::string text = readText(file);
    readTable(text);
    document.edit([&](Scene& scene) { scene.problem.data = {text}; });
  } catch (const InputError& error) {
    ask(parent, error.what());
  }
}

void ProblemForm::display(const Scene& scene) {
  const Statement& problem = scene.problem;
  parts_->display(scene);
  data_->display(scene);
  const std::array unused{problem.subjectTo.empty(), problem.plus.empty(), problem.minus.empty(),
                          problem.maxOver.empty(),   problem.tilt.empty(), scene.beside.empty()};
  partsFold_->setInUse(static_cast<int>(std::ranges::count(unused, false)));
  dataFold_->setInUse(problem.data.empty() ? 0 : 1);
  remove_->setEnabled(!problem.data.empty());
  for (Entry* entry : sampling_) data_->setShown(*entry, !problem.data.columns.empty());
}

void ProblemForm::display(const Results& results) {
  if (!results.problem) return;
  const Table* table = results.problem->table.get();
  summary_->setText(qText(table == nullptr
                              ? "For mean(…) and sum(…) over rows, as in mean(|ax + y − b|)."
                              : fmt::format("{} rows of {}. {}", table->rows.size(), fmt::join(table->names, ", "),
                                            fmt::join(results.remarks, " "))));
}

}  // namespace crease
