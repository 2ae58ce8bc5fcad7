#pragma once

#include <QFormLayout>

#include "app/window/controls.h"
#include "app/window/document.h"

namespace crease {

class Fold;

/// Labelled fields, each of which shows and edits one part of the scene as text.
class SceneForm final : public QWidget {
 public:
  using Read = std::function<std::string(const Scene&)>;
  /// Throws InputError to refuse the text.
  using Write = std::function<void(Scene&, const std::string&)>;
  using Values = std::function<SettingValues&(Scene&)>;

  /// `suffix` tells its fields from those of a like form, as in "step of run 2".
  explicit SceneForm(Document& document, std::string suffix = "");

  Entry& addEntry(const std::string& label, const std::string& help, const Read& read, const Write& write);
  Choice& addChoice(const std::string& label, const std::string& help, const std::vector<std::string>& choices,
                    const Read& read, const Write& write);
  /// A field for each. An emptied one goes back to its default, and advanced ones are folded away.
  void addSettings(const std::vector<Setting>& settings, const Values& values);
  void addWidget(QWidget* widget) { rows_->addRow(widget); }
  void setShown(QWidget& field, bool shown) { rows_->setRowVisible(&field, shown); }

  void display(const Scene& scene);

 private:
  template <class Field>
  Field& add(const std::string& label, const std::string& help, Field* field, const Read& read);
  [[nodiscard]] std::function<void(const std::string&)> editor(const Write& write);

  Document& document_;
  std::string suffix_;
  QFormLayout* rows_ = new QFormLayout;
  Complaint* complaint_ = new Complaint;
  std::vector<std::function<void(const Scene&)>> displays_;
};

}  // namespace crease
