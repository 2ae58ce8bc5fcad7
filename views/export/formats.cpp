#include "views/export/formats.h"

#include <fmt/format.h>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"
#include "views/export/reel.h"

namespace crease {

std::span<const Format> formats() {
  using enum Format::Kind;
  const auto video = [](const std::string& codec) {
    return split(codec + " -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv", ' ');
  };
  static const std::vector<Format> table{
      {"png", "PNG picture", Still, writePng},
      {"svg", "SVG drawing", Still, writeSvg},
      {"pdf", "PDF drawing", Still, writePdf},
      {"mp4", "MP4 film", Animation, writeFilm, false,
       video("-c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4")},
      {"webm", "WebM film", Animation, writeFilm, false,
       video("-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 22 -b:v 0 -f webm")},
      {"gif", "GIF animation", Animation, writeGif, false,
       split("-lavfi paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle -f gif", ' ')},
      {"png", "Numbered PNG frames", Animation, writeNumberedPngs, true},
      {"pdf", "PDF with a page for each step", Steps, writePdf, true},
      {"html", "Web page for students", Steps, writeHtml},
      {"csv", "Runs and monitors as CSV", Data, writeRunsCsv},
      {"json", "Runs and monitors as JSON", Data, writeRunsJson},
      {"vtp", "Meshes and curves for ParaView", Data, writeMeshes},
      {"vti", "Values and gradients for ParaView", Data, writeGrid},
  };
  return table;
}

const Format& formatOf(const std::filesystem::path& file, bool series) {
  std::vector<std::string> known;
  for (const Format& format : formats()) {
    if (format.series != series) continue;
    known.push_back("." + format.extension);
    if (lowerCase(file.extension().string()) == known.back()) return format;
  }
  throw InputError(fmt::format("Cannot tell what kind of {} '{}' should be. Its name must end in one of {}.",
                               series ? "series" : "file", file.string(), fmt::join(known, ", ")));
}

}  // namespace crease
