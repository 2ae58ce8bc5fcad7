#pragma once

#include <QSize>
#include <functional>

#include "engine/basics/marks.h"
#include "engine/scene/scene.h"
#include "views/export/formats.h"

namespace crease {

/// How long a timeline of that many steps takes to play. With none, how long the graph takes to turn once.
double playSeconds(double length, double speed);

/// What to write.
struct Reel {
  const Format* format = nullptr;
  QSize size;
  double fps = 30;
  int frames = 1;
};

/// Paints the scene's view into `file`. `progress` is given the frames done, often, and may throw to give up.
void writeReel(const Scene& scene, const Picture& picture, const Reel& reel, const std::filesystem::path& file,
               const std::function<void(int)>& progress);

}  // namespace crease
