#include "app/window/document.h"

#include <utility>

#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

constexpr size_t longestHistory = 1000;

Scene withoutPlayback(Scene scene) {
  scene.position.reset();
  scene.speed = 1;
  return scene;
}

/// Turning a lesson's pages changes nothing.
bool sameWork(const Scene& saved, const Scene& scene) {
  return saved.lesson && scene.lesson ? lessonOf(saved) == lessonOf(scene) : saved == withoutPlayback(scene);
}

}  // namespace

bool Document::isModified() const { return !now_.origin->safe || !sameWork(*now_.origin->safe, now_.scene); }

const Scene* Document::unsavedWork() const {
  if (!isModified()) return nullptr;
  const auto left =
      std::find_if(past_.rbegin(), past_.rend(), [](const State& state) { return state.origin->safe.has_value(); });
  return hidesUnsavedWork() && left != past_.rend() ? &left->scene : &now_.scene;
}

void Document::edit(const Change& change, const std::string& gesture) {
  Scene edited = now_.scene;
  change(edited);
  if (edited == now_.scene) return;
  if (gesture.empty() || gesture != gesture_) remember();
  gesture_ = gesture;
  now_.scene = std::move(edited);
  changed();
}

void Document::cue(std::optional<double> position, double speed) {
  now_.scene.position = position;
  now_.scene.speed = speed;
}

void Document::replace(Scene scene) {
  const auto origin = std::make_shared<Origin>();
  // Unsaved work now lives only in the history, so closing must still ask.
  if (!isModified()) origin->safe = withoutPlayback(scene);
  remember();
  endGesture();
  now_ = {std::move(scene), origin};
  changed();
}

void Document::reset(const Scene& scene, const std::filesystem::path& file) {
  now_ = {scene, std::make_shared<Origin>(Origin{file, withoutPlayback(scene)})};
  past_.clear();
  future_.clear();
  endGesture();
  changed();
}

void Document::reload(Scene scene) {
  now_.origin->safe = withoutPlayback(scene);
  edit([&](Scene& old) { old = std::move(scene); });
}

void Document::save(const std::filesystem::path& file) {
  saveScene(now_.scene, file);
  *now_.origin = {file, withoutPlayback(now_.scene)};
  endGesture();
  changed();
}

void Document::remember() {
  if (past_.size() == longestHistory) past_.erase(past_.begin());
  past_.push_back(now_);
  future_.clear();
}

void Document::travel(std::vector<State>& from, std::vector<State>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(now_, std::move(from.back())));
  from.pop_back();
  if (now_.origin == to.back().origin) cue(to.back().scene.position, to.back().scene.speed);
  endGesture();
  changed();
}

}  // namespace crease
