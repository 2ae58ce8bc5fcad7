#include "engine/lesson/page_text.h"

#include <boost/algorithm/string/trim.hpp>

#include "engine/basics/errors.h"
#include "engine/lesson/quantities.h"
#include "engine/scene/lesson.h"

namespace crease {
namespace {

std::string filled(std::string text, Quantities& quantities, std::vector<std::string>& faults) {
  for (size_t open = text.find("[["); open != std::string::npos; open = text.find("[[", open)) {
    while (text.compare(open, 3, "[[[") == 0) ++open;  // The bracket of an interval may come first.
    const size_t close = text.find("]]", open);
    if (close == std::string::npos) break;
    std::string value = "?";
    try {
      value = quantities.text(boost::algorithm::trim_copy(text.substr(open + 2, close - open - 2)));
    } catch (const InputError& error) {
      faults.emplace_back(error.what());
    }
    text.replace(open, close + 2 - open, value);
    open += value.size();
  }
  return text;
}

}  // namespace

bool followsTimeline(const Scene& scene) {
  const Page& page = scene.lesson->pages[scene.page];
  const std::string all = page.text + page.prompt + page.answer + page.task;
  return all.find("run.") != std::string::npos || all.find("[[step") != std::string::npos;
}

PageText pageTextOf(const Scene& scene, const LayerQuery& query, double position) {
  const Lesson& lesson = *scene.lesson;
  const Page& page = lesson.pages[scene.page];
  Quantities quantities(scene, query, position);
  PageText shown{lesson.title, lesson.source, scene.page + 1, static_cast<int>(lesson.pages.size()), page.title};
  shown.text = filled(page.text, quantities, shown.faults);
  shown.prompt = filled(page.prompt, quantities, shown.faults);
  shown.answer = filled(page.answer, quantities, shown.faults);
  if (page.task.empty()) return shown;
  shown.solved = false;
  try {
    shown.solved = quantities.holds(page.task);
  } catch (const InputError& error) {
    shown.faults.emplace_back(error.what());
  }
  return shown;
}

}  // namespace crease
