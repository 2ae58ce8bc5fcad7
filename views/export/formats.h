#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace crease {

/// A kind of file that can be exported.
struct Format {
  std::string extension;  ///< Without the dot.
  std::string title;
  std::vector<std::string> encoding;  ///< ffmpeg's output options. Empty for a still.

  [[nodiscard]] bool isFilm() const { return !encoding.empty(); }
};

std::span<const Format> formats();

/// By the file's extension. Throws an InputError that names those there are.
const Format& formatOf(const std::filesystem::path& file);

}  // namespace crease
