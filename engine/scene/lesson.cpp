#include "engine/scene/lesson.h"

#include <algorithm>

namespace crease {

Scene withoutLesson(Scene scene) {
  scene.lesson = nullptr;
  scene.page = 0;
  return scene;
}

Lesson lessonOf(const Scene& scene) {
  Lesson lesson = *scene.lesson;
  Page& page = lesson.pages[scene.page];
  page.work = withoutLesson(scene);
  // Playing a page is no work, and nor is the theme.
  Scene compared = *page.work;
  compared.position = page.scene.position;
  compared.speed = page.scene.speed;
  compared.theme = page.scene.theme;
  if (compared == page.scene) page.work.reset();
  return lesson;
}

Scene openPage(const Lesson& lesson, int page) {
  page = std::clamp(page, 0, static_cast<int>(lesson.pages.size()) - 1);
  Scene scene = lesson.pages[page].work.value_or(lesson.pages[page].scene);
  scene.lesson = std::make_shared<const Lesson>(lesson);
  scene.page = page;
  return scene;
}

Scene withSetup(const Scene& scene, Scene setup) {
  setup.lesson = scene.lesson;
  setup.page = scene.page;
  setup.theme = scene.theme;
  return setup;
}

Lesson studentCopy(Lesson lesson) {
  for (Page& page : lesson.pages) page = {page.title, page.text, page.prompt, "", page.task, {}, page.scene};
  return lesson;
}

}  // namespace crease
