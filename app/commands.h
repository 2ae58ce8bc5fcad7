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
  bool series = false;             ///< Numbered PNGs, or a PDF page for each step.
  bool transparent = false;
  bool revealed = false;            ///< A still of a lesson shows the answer.
  std::optional<std::string> play;  ///< See `Motion`.
  std::optional<std::string> range;
  std::optional<std::string> sweep;
  std::optional<double> orbit;
  std::optional<std::string> slider;  ///< Of a web page, written like a sweep.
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

/// ", about 12 s left", once enough has been done to tell.
std::string timeLeft(int done, int total, double seconds);

/// Opens the window on a scene, which came from `file` unless that is empty, or with `course` on the gallery of
/// lessons. Returns the exit status.
int openWindow(const Scene& scene, const std::filesystem::path& file, bool course);

/// Whether there is a display that a window can be opened on.
bool hasDisplay();

}  // namespace crease
