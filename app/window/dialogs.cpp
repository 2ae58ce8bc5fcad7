#include "app/window/dialogs.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

#include "app/window/controls.h"
#include "views/export/formats.h"

namespace crease {
namespace fs = std::filesystem;
namespace {

fs::path chosenIn(QFileDialog& dialog) {
  return dialog.exec() == QDialog::Accepted ? QFile::encodeName(dialog.selectedFiles().front()).toStdString() : "";
}

QDoubleSpinBox* numberBox(const QString& name, double least, double most, double value, int decimals) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setLocale(QLocale::c());
  box->setDecimals(decimals);
  box->setRange(least, most);
  box->setValue(value);
  return box;
}

}  // namespace

QString qPath(const fs::path& path) { return QFile::decodeName(path.string().c_str()); }

QMessageBox::StandardButton ask(QWidget* parent, const QString& text, QMessageBox::StandardButtons buttons) {
  QMessageBox box(QMessageBox::Warning, "Crease", "", buttons, parent);
  box.setTextFormat(Qt::PlainText);
  box.setText(text.left(2000));
  return static_cast<QMessageBox::StandardButton>(box.exec());
}

fs::path chooseSceneToOpen(QWidget* parent, const fs::path& near) {
  QFileDialog dialog(parent, "Open a scene", qPath(near.parent_path()), "Scenes (*.toml);;All files (*)");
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

std::optional<ExportRequest> askExport(QWidget* parent, const Scene& scene, double seconds, const fs::path& near) {
  ExportRequest request{.view = scene.view};
  const Format* format = nullptr;
  QDialog dialog(parent);
  dialog.setWindowTitle("Export");
  QDoubleSpinBox* fps = numberBox("fps", 1, 120, request.fps, 0);
  QDoubleSpinBox* duration = numberBox("duration", 0.1, 600, seconds, 1);

  const auto setFormat = [&](const std::string& extension) {
    format = &formatOf("file." + extension);
    fps->setEnabled(format->isFilm());
    duration->setEnabled(format->isFilm());
  };
  auto* kind = new Choice("format", setFormat);
  for (const Format& offered : formats()) kind->offer(qText(offered.title), offered.extension);
  setFormat(scene.runs.empty() ? "png" : "mp4");
  kind->display(format->extension);
  auto* view = new Choice("view", [&](const std::string& name) { request.view = name; });
  for (const std::string& name : viewNames()) view->offer(viewTitle(name), name);
  view->display(request.view);
  auto* size = new Choice("size", [&](const std::string& pixels) { request.size = pixels; });
  for (const char* pixels : {"1280x720", "1920x1080", "3840x2160", "1024x768", "1600x1200", "1080x1080"}) {
    size->offer(QString(pixels).replace("x", " × "), pixels);
  }
  size->display(request.size);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Export…");
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  auto* form = new QFormLayout(&dialog);
  form->addRow("Format", kind);
  form->addRow("View", view);
  form->addRow("Size", size);
  form->addRow("Frames a second", fps);
  form->addRow("Seconds", duration);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted) return {};

  request.fps = fps->value();
  if (format->isFilm()) request.duration = duration->value();
  request.file = chooseFileToWrite(parent, near, format->title, format->extension);
  return request.file.empty() ? std::nullopt : std::optional(request);
}

void showHelp(QWidget* parent) {
  QMessageBox(
      QMessageBox::NoIcon, "Using Crease",
      "Type a formula in x and y, such as max(|x|, y^2) + a x. Any other name gets a slider.\n\n"
      "Click the map or the graph to put the probe there, or drag its ring. It snaps to kinks, where the "
      "subdifferential opens into a segment or a polygon.\n\n"
      "New runs start at the probe. Drag their ring to move them; hold Shift to part runs that share a start.\n\n"
      "Drag the map to pan, and the graph to turn it. The wheel zooms both.\n\n"
      "Space plays and the arrow keys step. While you are typing, Enter or Esc gives the keys back.",
      QMessageBox::Ok, parent)
      .exec();
}

}  // namespace crease
