#include "views/export/formats.h"

#include <fmt/format.h>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"

namespace crease {

std::span<const Format> formats() {
  static const std::vector<Format> table{
      {"png", "PNG picture"},
      {"mp4", "MP4 film",
       split("-c:v libx264 -preset veryfast -crf 18 -colorspace bt709 -color_primaries bt709 -color_trc bt709 "
             "-color_range tv -movflags +faststart -f mp4",
             ' ')},
  };
  return table;
}

const Format& formatOf(const std::filesystem::path& file) {
  std::vector<std::string> known;
  for (const Format& format : formats()) {
    known.push_back("." + format.extension);
    if (lowerCase(file.extension().string()) == known.back()) return format;
  }
  throw InputError(fmt::format("Cannot tell what kind of file '{}' should be. Its name must end in {}.", file.string(),
                               fmt::join(known, " or ")));
}

}  // namespace crease
