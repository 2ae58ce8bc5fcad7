#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace crease {

/// A file that appears whole or not at all. It is written under another name in the same folder, and an older file of
/// the target's name stays as it is until `commit`.
class PendingFile {
 public:
  /// Throws InputError if nothing can be written there.
  explicit PendingFile(const std::filesystem::path& target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Where to write. It is absolute, and its last part has only letters, digits, '.' and '-'.
  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  void commit();

  /// Lets `content` fill the draft. Throws std::runtime_error, with the system's reason, unless all of it was written.
  void fill(const std::function<void(std::ostream&)>& content) const;
  /// Fills it, and commits it.
  void write(const std::function<void(std::ostream&)>& content);

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

}  // namespace crease
