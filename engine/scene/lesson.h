#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/scene/scene.h"

namespace crease {

/// Its texts may hold `$mathematics$`, `**bold**` and `[[live quantities]]`. Its scenes have no lesson of their own.
struct Page {
  std::string title;
  std::string text;
  std::string prompt;               ///< What to try, or to predict.
  std::string answer;               ///< Hidden until it is revealed.
  std::string task;                 ///< A condition that the student is to make true.
  std::vector<std::string> claims;  ///< Conditions that hold as the page is set up, or with a solution, there.
  Scene scene;
  std::optional<Scene> solution;  ///< What revealing shows.
  std::optional<Scene> work;      ///< How the student left it, if not as it is set up.
  bool operator==(const Page&) const = default;
};

struct Lesson {
  std::string title;
  std::string chapter;
  std::string source;  ///< Whose results it shows.
  std::vector<Page> pages;
  bool operator==(const Lesson&) const = default;
};

/// The scene as a page would hold it.
Scene withoutLesson(Scene scene);

/// The scene's lesson, with the page that is open holding how it stands now.
Lesson lessonOf(const Scene& scene);

/// A page as the student left it.
Scene openPage(const Lesson& lesson, int page);

/// `setup` in place of how the open page stands.
Scene withSetup(const Scene& scene, Scene setup);

/// Without solutions, answers, claims or anyone's work.
Lesson studentCopy(Lesson lesson);

}  // namespace crease
