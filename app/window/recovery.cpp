#include "app/window/recovery.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "app/window/dialogs.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

QDir folder() { return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/crease/unsaved"}; }

}  // namespace

Recovery::Recovery(const Document& document)
    : document_(document),
      file_(QFile(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".toml")).filesystemFileName()),
      lock_(qPath(file_) + ".lock") {
  folder().mkpath(".");
  lock_.tryLock();
  delay_.setSingleShot(true);
  delay_.callOnTimeout([this] { write(); });
}

Recovery::~Recovery() { QFile::remove(file_); }

void Recovery::note() {
  if (!delay_.isActive()) delay_.start(500);
}

void Recovery::write() const {
  const Scene* unsaved = document_.unsavedWork();
  try {
    unsaved != nullptr ? saveScene(*unsaved, file_) : void(QFile::remove(file_));
  } catch (const std::exception& error) {
    qWarning("Unsaved work has no safety copy: %s", error.what());
  }
}

std::vector<std::filesystem::path> Recovery::orphans() {
  std::vector<std::filesystem::path> files;
  for (const QFileInfo& copy : folder().entryInfoList({"*.toml"}, QDir::Files, QDir::Time)) {
    QLockFile lock(copy.filePath() + ".lock");
    lock.setStaleLockTime(0);
    if (lock.tryLock()) files.push_back(copy.filesystemFilePath());
  }
  return files;
}

}  // namespace crease
