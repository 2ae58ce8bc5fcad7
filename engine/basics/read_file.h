#pragma once

#include <filesystem>
#include <string>

namespace crease {

/// A whole file as UTF-8 text. Throws InputError if it cannot be read, or is larger than a scene or a table may be.
std::string readText(const std::filesystem::path& file);

}  // namespace crease
