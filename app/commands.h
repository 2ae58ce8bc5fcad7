#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engine/scene/scene.h"

// The two commands that need a display. Neither may be called once a QApplication exists.
namespace crease {

struct RenderOptions {
  std::filesystem::path output;
  int width = 1280;
  int height = 720;
  double fps = 30;
  std::optional<double> duration;  ///< In seconds. Without one, the film is as long as playback in the window.
  std::function<void(int done, int total)> progress;
};

struct Rendered {
  int width = 0;
  int height = 0;
  int frames = 0;
  int triangles = 0;
  double seconds = 0;  ///< Spent on the mathematics.
};

/// Writes a still or a film of `scene.view`, by the file's extension. Throws InputError for bad input.
Rendered render(const Scene& scene, const RenderOptions& options);

/// Opens the window on a scene, which came from `file` unless that is empty. Returns the exit status.
int openWindow(const Scene& scene, const std::filesystem::path& file);

/// Whether there is a display that a window can be opened on.
bool hasDisplay();

}  // namespace crease
