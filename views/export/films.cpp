#include <fmt/format.h>

#include <QTemporaryDir>

#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "views/export/encoder.h"
#include "views/export/reel.h"
#include "views/export/yuv.h"

namespace crease {
namespace {

/// Viewers slow down a GIF whose frames last less than two hundredths of a second.
constexpr double fastestGif = 50;
constexpr int paletteFrames = 8;

QByteArray bytesOf(const QImage& image) {
  return QByteArray::fromRawData(reinterpret_cast<const char*>(image.constBits()), image.sizeInBytes());
}

template <class Convert>
void encode(const Reel& reel, const Encoder::Job& job, int frames, bool counts, Convert convert) {
  int done = 0;
  const auto report = [&] { reel.progress(counts ? done : 0, counts ? frames : reel.frames); };
  Encoder encoder(job, report);
  for (; done < frames; ++done) {
    report();
    encoder.add(convert(reel.studio.image(reel.script.frame(done, frames))));
  }
  encoder.finish();
  report();
}

}  // namespace

int writeFilm(const Reel& reel) {
  PendingFile file(reel.file);
  YuvConverter converter;
  encode(reel, {"yuv420p", reel.studio.size(), reel.fps, reel.format.encoding, file.path()}, reel.frames, true,
         [&](const QImage& frame) { return converter.convert(frame); });
  file.commit();
  return reel.frames;
}

/// The palette comes from a few frames, in a pass of its own, so that no frame has to be held.
int writeGif(const Reel& reel) {
  PendingFile file(reel.file);
  const QTemporaryDir folder;
  const std::filesystem::path palette = folder.filePath("palette.png").toStdString();
  encode(reel, {"bgr0", reel.studio.size(), 1, split("-vf palettegen -update 1 -f image2", ' '), palette},
         std::min(reel.frames, paletteFrames), false, bytesOf);

  const double seconds = reel.frames / reel.fps;
  const int frames = std::clamp(static_cast<int>(seconds * fastestGif + 1e-9), 1, reel.frames);
  const double lastDelay = std::round(100 * seconds) - std::round(100 * seconds * (frames - 1) / frames);
  std::vector<std::string> options{"-i", "file:" + palette.string(), "-final_delay",
                                   exactText(std::max(lastDelay, 2.0))};
  options.insert(options.end(), reel.format.encoding.begin(), reel.format.encoding.end());
  encode(reel, {"bgr0", reel.studio.size(), frames / seconds, options, file.path()}, frames, true, bytesOf);
  file.commit();
  return frames;
}

}  // namespace crease
