#pragma once

#include <QProcess>
#include <QSize>
#include <filesystem>
#include <functional>

namespace crease {

/// Feeds frames to ffmpeg through a pipe. It holds one frame at most, and ends ffmpeg if it is dropped unfinished.
class Encoder {
 public:
  struct Job {
    QString pixelFormat;
    QSize size;
    double fps;
    std::vector<std::string> options;
    std::filesystem::path file;
  };

  /// `checkpoint` is called while waiting, and may throw to give up.
  Encoder(const Job& job, std::function<void()> checkpoint);
  ~Encoder();

  void add(const QByteArray& frame);
  void finish();

 private:
  [[noreturn]] void fail();

  QProcess ffmpeg_;

  std::function<void()> checkpoint_;
};

/// The path of ffmpeg. Throws std::runtime_error, saying what to install, if there is none.
QString findEncoder();

}  // namespace crease
