#include <fmt/format.h>

#include <QGuiApplication>
#include <chrono>

#include "app/commands.h"
#include "app/window/platform.h"
#include "engine/basics/limits.h"
#include "engine/basics/pending_file.h"
#include "engine/study/study.h"
#include "views/export/encoder.h"
#include "views/export/film.h"
#include "views/layout.h"

namespace crease {
namespace {

int frameCount(double seconds, double fps) {
  if (!(seconds > 0)) throw InputError("The duration must be more than 0 seconds.");
  if (!(seconds * fps <= limits::frames)) {
    throw InputError(fmt::format("A film has at most {} frames, and a duration of {:g} seconds at {:g} fps has more.",
                                 limits::frames, seconds, fps));
  }
  return std::max(static_cast<int>(std::lround(seconds * fps)), 1);
}

/// Refuses all that can be refused before any work is done.
Reel plannedReel(const RenderOptions& options) {
  constexpr int leastSide = 16;
  constexpr double leastFps = 0.01;
  constexpr double mostFps = 1000;
  Reel reel{&formatOf(options.output), {options.width, options.height}, options.fps};
  if (std::min(options.width, options.height) < leastSide ||
      std::max(options.width, options.height) > limits::pixelsPerSide) {
    throw InputError(fmt::format("The size {}x{} is out of range: each side has {} to {} pixels.", options.width,
                                 options.height, leastSide, limits::pixelsPerSide));
  }
  if (reel.format->isFilm()) reel.size += QSize(options.width % 2, options.height % 2);
  if (reel.format->isFilm() && options.duration) reel.frames = frameCount(*options.duration, options.fps);
  if (std::isnan(options.fps) || options.fps < leastFps || options.fps > mostFps) {
    throw InputError(fmt::format("The rate (fps) must be from {} to {} frames a second.", leastFps, mostFps));
  }
  const PendingFile trial(options.output);
  if (reel.format->isFilm()) findEncoder();
  return reel;
}

int triangleCount(const Picture& picture) {
  size_t count = 0;
  if (!picture.landscape) return 0;
  for (const Mark& mark : *picture.landscape) {
    if (const auto* mesh = std::get_if<Mesh>(&mark.shape)) count += mesh->triangles.size();
  }
  return static_cast<int>(count);
}

void writeFile(const Scene& scene, const Picture& picture, const Reel& reel, const RenderOptions& options) {
  const DeferredSignals deferred;
  PendingFile file(options.output);
  const OffscreenPlatform platform(layOut(QRectF({}, reel.size), 1, scene.view, 0).panels.contains(onGraph));
  int reported = -1;
  const auto progress = [&](int done) {
    DeferredSignals::check();
    if (options.progress && std::exchange(reported, done) != done) options.progress(done, reel.frames);
  };
  withApplication<QGuiApplication>([&] { writeReel(scene, picture, reel, file.path(), progress); });
  file.commit();
}

}  // namespace

Rendered render(const Scene& scene, const RenderOptions& options) {
  Reel reel = plannedReel(options);
  // Nothing needs cleaning up yet, so a signal may end a long computation at once.
  const auto start = std::chrono::steady_clock::now();
  const Results results = studyNow(scene, detailFor(scene, reel.size, 1));
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  if (results.error) throw InputError(*results.error);
  if (reel.format->isFilm() && !options.duration) {
    reel.frames = frameCount(playSeconds(results.picture.length, scene.speed), reel.fps);
  }
  writeFile(scene, results.picture, reel, options);
  return {reel.size.width(), reel.size.height(), reel.frames, triangleCount(results.picture), spent.count()};
}

}  // namespace crease
