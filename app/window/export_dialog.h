#pragma once

#include <QWidget>
#include <filesystem>
#include <optional>

#include "engine/study/results.h"

namespace crease {

struct ExportRequest {
  std::filesystem::path file;
  QStringList options;  ///< Of `crease render`.
};

/// Asks what to export, and where. `results` are for the preview, and `near` is the scene's file, if any.
std::optional<ExportRequest> askExport(QWidget* parent, const Scene& scene, const Results& results,
                                       const std::filesystem::path& near);

/// The results as an export of that size would show them.
QImage pictureOf(const Scene& scene, const Results& results, QSize size);

}  // namespace crease
