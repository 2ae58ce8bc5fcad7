#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace crease {

struct Reel;

/// A kind of file that can be exported.
struct Format {
  enum class Kind : std::uint8_t {
    Still,
    Animation,  ///< Frames at a rate.
    Steps,      ///< A picture for each step or phase.
    Data,       ///< It needs no display.
  };

  std::string extension;  ///< Without the dot.
  std::string title;
  Kind kind = Kind::Still;
  int (*write)(const Reel&) = nullptr;
  bool series = false;                ///< It is the form of its extension that `--series` asks for.
  std::vector<std::string> encoding;  ///< ffmpeg's output options, if it needs that program.
};

std::span<const Format> formats();

/// By the file's extension. Throws an InputError that names those there are.
const Format& formatOf(const std::filesystem::path& file, bool series = false);

}  // namespace crease
