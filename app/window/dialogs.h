#pragma once

#include <QMessageBox>
#include <filesystem>
#include <optional>

#include "engine/scene/scene.h"

// The window's modal questions. No text in them is ever read as HTML.
namespace crease {

QString qPath(const std::filesystem::path& path);

QMessageBox::StandardButton ask(QWidget* parent, const QString& text,
                                QMessageBox::StandardButtons buttons = QMessageBox::Ok);

/// These return an empty path if the user cancels.
std::filesystem::path chooseSceneToOpen(QWidget* parent, const std::filesystem::path& near);
std::filesystem::path chooseFileToWrite(QWidget* parent, const std::filesystem::path& near, const std::string& title,
                                        const std::string& extension);

struct ExportRequest {
  std::filesystem::path file;
  std::string view = "all";
  std::string size = "1920x1080";
  double fps = 30;
  std::optional<double> duration;
};

/// Asks what to export, and where. `seconds` is how long playback takes, and `near` is the scene's file, if any.
std::optional<ExportRequest> askExport(QWidget* parent, const Scene& scene, double seconds,
                                       const std::filesystem::path& near);

void showHelp(QWidget* parent);

}  // namespace crease
