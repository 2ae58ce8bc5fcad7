#include "views/export/film.h"

#include <QFile>
#include <QImageWriter>

#include "views/board.h"
#include "views/export/encoder.h"

namespace crease {
namespace {

Viewing viewingAt(const Scene& scene, const Picture& picture, int frame, int frames) {
  Viewing viewing = Viewing::of(scene, picture);
  if (frames == 1) return viewing;
  viewing.position = picture.length * frame / (frames - 1);
  if (picture.length == 0) viewing.camera.azimuth += 360.0 * frame / frames;
  return viewing;
}

void writeStill(const QImage& image, const Format& format, const std::filesystem::path& path) {
  QFile file(path);
  QImageWriter writer(&file, format.extension.c_str());
  if (!writer.write(image) || !file.flush()) {
    throw std::runtime_error("Cannot write the picture: " + file.errorString().toStdString() + ".");
  }
}

}  // namespace

double playSeconds(double length, double speed) { return (length > 0 ? std::clamp(length / 6, 2.0, 10.0) : 8) / speed; }

void writeReel(const Scene& scene, const Picture& picture, const Reel& reel, const std::filesystem::path& file,
               const std::function<void(int)>& progress) {
  int done = 0;
  std::optional<Encoder> encoder;
  if (reel.format->isFilm()) encoder.emplace(*reel.format, file, reel.size, reel.fps, [&] { progress(done); });
  Board board;
  QImage image(reel.size, QImage::Format_RGB32);
  for (; done < reel.frames; ++done) {
    progress(done);
    QPainter painter(&image);
    board.paint(painter, image.rect(), picture, viewingAt(scene, picture, done, reel.frames));
    painter.end();
    if (!board.failure().empty()) throw std::runtime_error(board.failure());
    encoder ? encoder->add(image) : writeStill(image, *reel.format, file);
  }
  if (encoder) encoder->finish();
  progress(done);
}

}  // namespace crease
