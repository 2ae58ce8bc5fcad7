#pragma once

#include "app/window/fold.h"
#include "app/window/form.h"
#include "engine/study/results.h"

namespace crease {

/// All of the problem but its formula: constraints, further parts, and the data.
class ProblemForm final : public QWidget {
 public:
  explicit ProblemForm(Document& document);

  void display(const Scene& scene);
  void display(const Results& results);

 private:
  void addParts();
  void addData();

  Document& document_;
  Fold* partsFold_ = new Fold("constraints and parts", "Constraints and parts");
  Fold* dataFold_ = new Fold("data", "Data");
  SceneForm* parts_;
  SceneForm* data_;
  QLabel* summary_ = plainLabel("", "note");
  QPushButton* remove_ = new QPushButton("Remove");
  std::array<Entry*, 2> sampling_{};
};

/// Makes a CSV or TSV file the scene's data, or tells the user why it cannot be.
void useTable(QWidget* parent, Document& document, const std::filesystem::path& file);

}  // namespace crease
