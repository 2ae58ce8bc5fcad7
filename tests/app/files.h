#pragma once

#include <QDir>
#include <QProcess>

namespace crease {

inline QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

inline void writeFile(const QString& path, const QByteArray& contents) {
  QFile file(path);
  if (file.open(QIODevice::WriteOnly)) file.write(contents);
}

/// Hidden files too.
inline QStringList filesIn(const QString& folder) { return QDir(folder).entryList(QDir::Files | QDir::Hidden); }

/// Decodes the whole film, and gives its codec, width, height, colour space and number of frames.
inline QString probeFilm(const QString& path) {
  QProcess ffprobe;
  ffprobe.start("ffprobe",
                {"-v", "error", "-count_frames", "-show_entries",
                 "stream=codec_name,width,height,color_space,nb_read_frames", "-of", "csv=p=0", "file:" + path});
  ffprobe.waitForFinished();
  return QString::fromUtf8(ffprobe.readAllStandardOutput() + ffprobe.readAllStandardError()).trimmed();
}

}  // namespace crease
