#include "views/export/encoder.h"

#include <QFile>
#include <QStandardPaths>
#include <stdexcept>

#include "engine/basics/text.h"

namespace crease {
namespace {

constexpr int pollMilliseconds = 100;

}  // namespace

QString findEncoder() {
  QString program = QStandardPaths::findExecutable("ffmpeg");
  if (program.isEmpty()) {
    throw std::runtime_error("Films need the ffmpeg program. Install it (on Debian or Ubuntu, the package ffmpeg).");
  }
  return program;
}

Encoder::Encoder(const Job& job, std::function<void()> checkpoint) : checkpoint_(std::move(checkpoint)) {
  QStringList arguments{"-v",
                        "error",
                        "-xerror",  // Otherwise it succeeds though the end of the film could not be written.
                        "-y",
                        "-f",
                        "rawvideo",
                        "-pixel_format",
                        job.pixelFormat,
                        "-video_size",
                        QString("%1x%2").arg(job.size.width()).arg(job.size.height()),
                        "-framerate",
                        QString::fromStdString(exactText(job.fps)),
                        "-i",
                        "pipe:0"};
  for (const std::string& option : job.options) arguments << QString::fromStdString(option);
  // Without the protocol, a colon in a folder's name would be taken for one.
  arguments << "file:" + QFile::decodeName(job.file.string().c_str());
  ffmpeg_.setStandardOutputFile(QProcess::nullDevice());
  ffmpeg_.start(findEncoder(), arguments);
  if (!ffmpeg_.waitForStarted()) fail();
}

Encoder::~Encoder() {
  ffmpeg_.kill();
  ffmpeg_.waitForFinished();
}

void Encoder::add(const QByteArray& frame) {
  ffmpeg_.write(frame.constData(), frame.size());
  while (ffmpeg_.bytesToWrite() > 0) {
    checkpoint_();
    if (ffmpeg_.state() == QProcess::NotRunning || ffmpeg_.error() == QProcess::WriteError) fail();
    ffmpeg_.waitForBytesWritten(pollMilliseconds);
  }
}

void Encoder::finish() {
  ffmpeg_.closeWriteChannel();
  while (ffmpeg_.state() != QProcess::NotRunning && !ffmpeg_.waitForFinished(pollMilliseconds)) checkpoint_();
  if (ffmpeg_.exitStatus() != QProcess::NormalExit || ffmpeg_.exitCode() != 0) fail();
}

void Encoder::fail() {
  ffmpeg_.waitForFinished(10 * pollMilliseconds);
  checkpoint_();
  const std::string said = ffmpeg_.readAllStandardError().simplified().left(400).toStdString();
  throw std::runtime_error("ffmpeg could not write the film. " +
                           (said.empty() ? "It stopped without saying why." : said));
}

}  // namespace crease
