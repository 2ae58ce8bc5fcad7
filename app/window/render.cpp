#include <fmt/format.h>

#include <QGuiApplication>
#include <chrono>

#include "app/commands.h"
#include "app/window/platform.h"
#include "engine/basics/limits.h"
#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "views/export/encoder.h"
#include "views/export/reel.h"
#include "views/layout.h"

namespace crease {
namespace {

using Kind = Format::Kind;

int frameCount(double seconds, double fps) {
  if (!(seconds > 0)) throw InputError("The duration must be more than 0 seconds.");
  if (!(seconds * fps <= limits::frames)) {
    throw InputError(fmt::format("A film has at most {} frames, and a duration of {:g} seconds at {:g} fps has more.",
                                 limits::frames, seconds, fps));
  }
  return std::max(static_cast<int>(std::lround(seconds * fps)), 1);
}

/// Refuses all that can be refused before any work is done, and returns the size of the picture.
QSize checkedSize(const RenderOptions& options, const Format& format) {
  constexpr int leastSide = 16;
  constexpr double leastFps = 0.01;
  constexpr double mostFps = 1000;
  if (std::min(options.width, options.height) < leastSide ||
      std::max(options.width, options.height) > limits::pixelsPerSide) {
    throw InputError(fmt::format("The size {}x{} is out of range: each side has {} to {} pixels.", options.width,
                                 options.height, leastSide, limits::pixelsPerSide));
  }
  if (format.kind == Kind::Animation && options.duration) frameCount(*options.duration, options.fps);
  if (std::isnan(options.fps) || options.fps < leastFps || options.fps > mostFps)
    throw InputError(fmt::format("The rate (fps) must be from {} to {} frames a second.", leastFps, mostFps));
  if (options.transparent && (!format.encoding.empty() || format.write == writeHtml))
    throw InputError("Only PNG, SVG and PDF can be transparent.");
  if (options.slider && format.write != writeHtml) throw InputError("Only a web page (.html) can have a slider.");
  const PendingFile trial(options.output);
  if (!format.encoding.empty()) findEncoder();
  const int even = format.write == writeFilm ? 1 : 0;
  return {options.width + (options.width & even), options.height + (options.height & even)};
}

Motion motionOf(const RenderOptions& options, const Scene& scene) {
  Motion motion{.play = options.play, .orbit = options.orbit, .revealed = options.revealed};
  if (options.sweep) motion.sweep = Sweep::parse(*options.sweep, scene);
  if (options.range) {
    const std::vector<std::string> ends = split(*options.range, ':');
    if (ends.size() == 2) motion.range = {parseNumber(ends[0], "The range"), parseNumber(ends[1], "The range")};
    if (!motion.range || motion.range->lo >= motion.range->hi)
      throw InputError("The range goes from an earlier to a later step, as in 0:5.");
  }
  return motion;
}

int triangleCount(const Picture& picture) {
  size_t count = 0;
  for (const Mark& mark : *picture.landscape) {
    if (const auto* mesh = std::get_if<Mesh>(&mark.shape)) count += mesh->triangles.size();
  }
  return static_cast<int>(count);
}

}  // namespace

std::string timeLeft(int done, int total, double seconds) {
  if (done < 3 || seconds < 0.5) return "";
  const double left = seconds / done * (total - done);
  return left < 100 ? fmt::format(", about {} s left", std::ceil(left))
                    : fmt::format(", about {} min left", std::round(left / 60));
}

Rendered render(const Scene& scene, const RenderOptions& options) {
  const Format& format = formatOf(options.output, options.series);
  const QSize size = checkedSize(options, format);
  const std::optional<Sweep> slider =
      options.slider ? std::optional(Sweep::parse(*options.slider, scene)) : std::nullopt;
  // Nothing needs cleaning up yet, so a signal may end a long computation at once.
  const auto start = std::chrono::steady_clock::now();
  const Detail detail = detailFor(scene, viewsArea(QRectF({}, size), scene).size(), 1);
  const bool moves =
      format.kind == Kind::Animation || format.kind == Kind::Steps || (format.write == writePdf && scene.lesson);
  Workbench bench;
  const Script script(scene, motionOf(options, scene), detail, bench, moves);
  const Results results = bench.study(scene, detail, Effort::Full);
  if (results.error) throw InputError(*results.error);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  const double seconds = moves ? options.duration.value_or(script.seconds()) : 1;
  const int frames = format.kind == Kind::Animation ? frameCount(seconds, options.fps) : 1;

  const DeferredSignals deferred;
  const bool graph = scene.lesson || (results.picture.dimension > 1 && (scene.view == "graph" || scene.view == "all"));
  const OffscreenPlatform platform(graph && format.kind != Kind::Data);
  int reported = -1;
  const auto progress = [&](int done, int total) {
    DeferredSignals::check();
    if (options.progress && std::exchange(reported, done) != done) options.progress(done, total);
  };
  const int written = withApplication<QGuiApplication>([&] {
    Studio studio(bench, detail, size, options.transparent);
    // A GIF and a web page keep the length that was asked for, whatever the rate.
    const double fps = format.write == writeGif || format.write == writeHtml ? frames / seconds : options.fps;
    return format.write({format, script, studio, options.output, fps, frames, slider, progress});
  });
  return {size.width(), size.height(), written, triangleCount(results.picture), spent.count()};
}

}  // namespace crease
