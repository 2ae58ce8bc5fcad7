#pragma once

#include <filesystem>
#include <functional>

#include "views/export/formats.h"
#include "views/export/studio.h"

namespace crease {

/// All that a format's writer is given.
struct Reel {
  const Format& format;
  const Script& script;
  Studio& studio;
  std::filesystem::path file;
  double fps = 30;
  int frames = 1;               ///< Of an animation.
  std::optional<Sweep> slider;  ///< Of a web page.
  /// Is given the work done and the whole, often, and may throw to give up.
  std::function<void(int, int)> progress;
};

// Each writes its files whole or not at all, and returns how many frames or pages they have.
int writeFilm(const Reel& reel);
int writeGif(const Reel& reel);
int writePng(const Reel& reel);
int writeNumberedPngs(const Reel& reel);
int writeSvg(const Reel& reel);
int writePdf(const Reel& reel);
int writeHtml(const Reel& reel);
int writeRunsCsv(const Reel& reel);
int writeRunsJson(const Reel& reel);
int writeMeshes(const Reel& reel);
int writeGrid(const Reel& reel);

}  // namespace crease
