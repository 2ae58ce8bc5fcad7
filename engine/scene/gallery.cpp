#include "engine/scene/gallery.h"

#include <vector>

#include "engine/scene/scene_file.h"

namespace crease {

std::span<const Example> gallery() {
  static const std::vector<Example> examples = [] {
    const std::vector<std::pair<const char*, const char*>> files{
#include "gallery.inc"
    };
    std::vector<Example> read;
    read.reserve(files.size());
    for (const auto& [name, text] : files) read.push_back({name, sceneFromToml(text)});
    return read;
  }();
  return examples;
}

std::span<const LessonFile> lessonFiles() {
  static const std::vector<LessonFile> files{
#include "lessons.inc"
  };
  return files;
}

}  // namespace crease
