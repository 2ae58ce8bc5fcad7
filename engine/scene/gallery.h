#pragma once

#include <span>
#include <string>

#include "engine/scene/scene.h"

namespace crease {

struct Example {
  std::string name;  ///< For the command line, such as "curved-valley".
  Scene scene;
};

/// The scenes of resources/gallery, which are compiled in. Crease opens on the first.
std::span<const Example> gallery();

struct LessonFile {
  std::string_view name;
  std::string_view text;
};

/// The lessons of resources/lessons, which are compiled in, in the order of the course.
std::span<const LessonFile> lessonFiles();

}  // namespace crease
