#include "app/window/export_bar.h"

#include <QDir>
#include <QRegularExpression>

#include "app/commands.h"
#include "engine/scene/scene_file.h"

namespace crease {

ExportBar::ExportBar(QString program) : program_(std::move(program)) {
  setProperty("kind", "bar");
  status_->setObjectName("export status");
  status_->setMinimumWidth(1);
  complaint_->setObjectName("export error");
  progress_->setFixedSize(220, 10);
  progress_->setTextVisible(false);
  button_->setObjectName("end export");
  button_->setFocusPolicy(Qt::TabFocus);
  QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight, this, 10);
  line->setContentsMargins(14, 6, 12, 6);
  line->addWidget(status_, 1);
  line->addWidget(complaint_, 1);
  line->addWidget(progress_);
  line->addWidget(button_);
  hide();

  child_.setReadChannel(QProcess::StandardError);
  child_.setStandardOutputFile(QProcess::nullDevice());
  connect(&child_, &QProcess::readyReadStandardError, this, [this] { readProgress(); });
  connect(&child_, &QProcess::finished, this, [this] { finish(); });
  connect(&child_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) report("Cannot start " + program_ + ": " + child_.errorString(), true);
  });
  connect(button_, &QPushButton::clicked, this, [this] {
    cancelled_ = true;
    isRunning() ? child_.terminate() : hide();
  });
}

ExportBar::~ExportBar() {
  child_.disconnect(this);
  child_.terminate();
  child_.waitForFinished();
}

void ExportBar::start(const Scene& scene, const ExportRequest& request) {
  sceneFile_.emplace(QDir::temp().filePath("crease-XXXXXX.toml"));
  if (!sceneFile_->open() || sceneFile_->write(QByteArray::fromStdString(toToml(scene))) < 0 || !sceneFile_->flush()) {
    report("Cannot write a temporary file: " + sceneFile_->errorString(), true);
    return;
  }
  target_ = qPath(std::filesystem::absolute(request.file));
  const QStringList arguments =
      QStringList{"render", sceneFile_->fileName(), "--progress", "-o", target_} + request.options;
  clock_.invalidate();
  said_.clear();
  cancelled_ = false;
  report("Exporting " + target_, false);
  progress_->setRange(0, 0);
  progress_->show();
  button_->setText("Cancel");
  child_.start(program_, arguments);
}

void ExportBar::readProgress() {
  static const QRegularExpression counts(R"(^(\d+)/(\d+)$)");
  while (child_.canReadLine()) {
    const QString line = QString::fromUtf8(child_.readLine());
    if (const QRegularExpressionMatch match = counts.match(line); match.hasMatch()) {
      progress_->setMaximum(match.captured(2).toInt());
      progress_->setValue(match.captured(1).toInt());
      if (!clock_.isValid()) clock_.start();
      status_->setText(
          "Exporting " + target_ +
          qText(timeLeft(progress_->value(), progress_->maximum(), static_cast<double>(clock_.elapsed()) / 1000)));
    } else {
      said_ += line;
    }
  }
}

void ExportBar::finish() {
  readProgress();
  said_ = (said_ + QString::fromUtf8(child_.readAll())).trimmed();
  sceneFile_.reset();
  if (child_.exitStatus() == QProcess::NormalExit && child_.exitCode() == 0) {
    report("Exported " + target_, false);
  } else if (cancelled_) {
    report("The export was cancelled.", false);
  } else {
    report("The export failed. " + said_, true);
  }
}

void ExportBar::report(const QString& message, bool failed) {
  status_->setText(failed ? "" : message);
  status_->setVisible(!failed);
  complaint_->say(failed ? message.toStdString() : "");
  progress_->hide();
  button_->setText("Close");
  show();
}

}  // namespace crease
