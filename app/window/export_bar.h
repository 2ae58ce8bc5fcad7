#pragma once

#include <QElapsedTimer>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>
#include <QTemporaryFile>

#include "app/window/controls.h"
#include "app/window/dialogs.h"
#include "app/window/export_dialog.h"

namespace crease {

/// Runs `crease render` as a child, so that the window stays usable, and shows how it is getting on.
class ExportBar final : public QFrame {
 public:
  explicit ExportBar(QString program);
  ~ExportBar() override;

  void start(const Scene& scene, const ExportRequest& request);
  [[nodiscard]] bool isRunning() const { return child_.state() != QProcess::NotRunning; }

 private:
  void readProgress();
  void finish();
  void report(const QString& message, bool failed);

  QString program_;
  QProcess child_;
  std::optional<QTemporaryFile> sceneFile_;
  QString target_;
  QString said_;  ///< What the child has written other than progress.
  bool cancelled_ = false;
  QElapsedTimer clock_;  ///< Since the first frame.

  QLabel* status_ = plainLabel("");
  Complaint* complaint_ = new Complaint;
  QProgressBar* progress_ = new QProgressBar;
  QPushButton* button_ = new QPushButton;
};

}  // namespace crease
