#include "engine/basics/read_file.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <fstream>

#include "engine/basics/errors.h"
#include "engine/basics/limits.h"

namespace crease {

std::string readText(const std::filesystem::path& file) {
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(file, problem);
  if (problem) throw InputError(fmt::format("Cannot read '{}': {}.", file.string(), problem.message()));
  if (size > limits::sceneBytes) throw InputError(fmt::format("'{}' is past the limit of 16 MB.", file.string()));
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)))
    throw InputError(fmt::format("Cannot read '{}': {}.", file.string(), std::generic_category().message(errno)));
  try {
    return boost::locale::conv::utf_to_utf<char>(text, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw InputError(fmt::format("'{}' is not UTF-8 text. Save it again with that encoding.", file.string()));
  }
}

}  // namespace crease
