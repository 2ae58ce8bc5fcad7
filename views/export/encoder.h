#pragma once

#include <QImage>
#include <QProcess>
#include <functional>

#include "views/export/formats.h"
#include "views/export/yuv.h"

namespace crease {

/// Feeds frames to ffmpeg through a pipe. It holds one frame at most, and ends ffmpeg if it is dropped unfinished.
class Encoder {
 public:
  /// `checkpoint` is called while waiting, and may throw to give up.
  Encoder(const Format& format, const std::filesystem::path& file, QSize size, double fps,
          std::function<void()> checkpoint);
  ~Encoder();

  /// The frame must be in `QImage::Format_RGB32`, with even sides.
  void add(const QImage& frame);
  void finish();

 private:
  [[noreturn]] void fail();

  QProcess ffmpeg_;
  YuvConverter converter_;
  std::function<void()> checkpoint_;
};

/// The path of ffmpeg. Throws std::runtime_error, saying what to install, if there is none.
QString findEncoder();

}  // namespace crease
