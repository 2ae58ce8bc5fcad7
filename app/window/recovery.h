#pragma once

#include <QLockFile>
#include <QTimer>
#include <optional>

#include "app/window/document.h"

namespace crease {

/// Keeps a copy of unsaved work in the user's data folder, so that it outlives a crash or a kill.
class Recovery {
 public:
  explicit Recovery(const Document& document);
  /// An orderly end leaves no copy.
  ~Recovery();

  /// Call it after each change. The copy is written at most twice a second.
  void note();
  void write() const;

  /// The copies that windows which are no longer running have left.
  static std::vector<std::filesystem::path> orphans();

 private:
  const Document& document_;
  std::filesystem::path file_;
  QLockFile lock_;
  QTimer delay_;
};

}  // namespace crease
