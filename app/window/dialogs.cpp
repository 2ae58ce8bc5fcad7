#include "app/window/dialogs.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QMenuBar>

#include "app/window/controls.h"

namespace crease {
namespace fs = std::filesystem;
namespace {

fs::path chosenIn(QFileDialog& dialog) {
  return dialog.exec() == QDialog::Accepted ? QFile::encodeName(dialog.selectedFiles().front()).toStdString() : "";
}

}  // namespace

QString qPath(const fs::path& path) { return QFile::decodeName(path.string().c_str()); }

QMessageBox::StandardButton ask(QWidget* parent, const QString& text, QMessageBox::StandardButtons buttons) {
  QMessageBox box(QMessageBox::Warning, "Crease", "", buttons, parent);
  box.setTextFormat(Qt::PlainText);
  box.setText(text.left(2000));
  return static_cast<QMessageBox::StandardButton>(box.exec());
}

fs::path chooseFileToOpen(QWidget* parent, const fs::path& near, const QString& filter) {
  QFileDialog dialog(parent, "Open", qPath(near.parent_path()), filter + ";;All files (*)");
  dialog.setFileMode(QFileDialog::ExistingFile);
  return chosenIn(dialog);
}

fs::path chooseFileToWrite(QWidget* parent, const fs::path& near, const std::string& title,
                           const std::string& extension) {
  QFileDialog dialog(parent, "Save as " + qText(title), qPath(near.parent_path()),
                     qText(title + " (*." + extension + ")"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(qText(extension));
  dialog.selectFile((near.empty() ? "scene" : qPath(near.stem())) + "." + qText(extension));
  return chosenIn(dialog);
}

void showShortcuts(QMenuBar& menus) {
  QDialog dialog(&menus);
  dialog.setWindowTitle("Shortcuts");
  auto* columns = new QHBoxLayout(&dialog);
  columns->setSpacing(30);
  QFormLayout* column = nullptr;
  for (const QAction* title : menus.actions()) {
    if (column == nullptr || column->rowCount() > 14) columns->addLayout(column = new QFormLayout);
    column->setHorizontalSpacing(14);
    column->setVerticalSpacing(4);
    column->addRow(plainLabel(title->iconText(), "heading"));
    for (const QAction* action : title->menu()->actions()) {
      if (action->shortcut().isEmpty()) continue;
      column->addRow(plainLabel(action->shortcut().toString(QKeySequence::NativeText), "note"),
                     plainLabel(action->text().remove('&')));
    }
  }
  dialog.exec();
}

void showHelp(QWidget* parent) {
  QMessageBox(
      QMessageBox::NoIcon, "Using Crease",
      "Type a formula in x, y and z, such as max(|x|, y^2) + a x. Any other name gets a slider.\n\n"
      "Click the map or the graph to put the probe there, or drag its ring. It snaps to kinks, where the "
      "subdifferential opens into a segment or a polygon.\n\n"
      "New runs start at the probe. Drag their ring to move them; hold Shift to part runs that share a start.\n\n"
      "Drag the map to pan, and the graph to turn it. The wheel zooms both.\n\n"
      "Switch layers on in the panel. Every ring can be dragged.\n\n"
      "Space plays, the arrow keys step, and E explains each step. While you are typing, Enter or Esc gives the keys "
      "back.",
      QMessageBox::Ok, parent)
      .exec();
}

}  // namespace crease
