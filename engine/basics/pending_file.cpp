#include "engine/basics/pending_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "engine/basics/errors.h"

namespace crease {
namespace fs = std::filesystem;
namespace {

std::string failure(const fs::path& file) {
  return fmt::format("Cannot write '{}': {}.", file.string(), std::generic_category().message(errno));
}

}  // namespace

PendingFile::PendingFile(const fs::path& target) {
  std::error_code problem;
  // Following links means that a linked file is replaced, not the link.
  target_ = fs::weakly_canonical(fs::absolute(target, problem), problem);
  if (problem) throw InputError(fmt::format("Cannot write '{}': {}.", target.string(), problem.message()));
  if (!fs::is_directory(target_.parent_path())) {
    throw InputError(fmt::format("The folder '{}' does not exist.", target.parent_path().string()));
  }
  if (fs::exists(target_) && !fs::is_regular_file(target_)) {
    throw InputError(fmt::format("Cannot write '{}': it is not an ordinary file.", target.string()));
  }
  std::random_device random;
  draft_ = target_.parent_path() / fmt::format(".crease-{:08x}{:08x}.part", random(), random());
  if (!std::ofstream(draft_)) throw InputError(failure(target));
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void PendingFile::commit() {
  if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
  fs::rename(draft_, target_);
}

void PendingFile::fill(const std::function<void(std::ostream&)>& content) const {
  std::ofstream stream(draft_, std::ios::binary);
  content(stream);
  stream.close();
  if (stream) return;
  // The write that failed may be long past, so another one sets errno.
  errno = EIO;
  std::ofstream(draft_, std::ios::app) << std::string(4096, ' ');
  throw std::runtime_error(failure(target_));
}

void PendingFile::write(const std::function<void(std::ostream&)>& content) {
  fill(content);
  commit();
}

}  // namespace crease
