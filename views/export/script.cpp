#include "views/export/script.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/reading.h"
#include "engine/formula/tokens.h"
#include "engine/lesson/page_text.h"
#include "engine/scene/lesson.h"

namespace crease {
namespace {

constexpr double sweepSeconds = 5;
constexpr double lettersASecond = 22;
constexpr int sweepStops = 11;

}  // namespace

double playSeconds(double length, double speed) { return (length > 0 ? std::clamp(length / 6, 2.0, 10.0) : 8) / speed; }

std::vector<Range> phasesOf(const Picture& picture) {
  std::vector<Range> phases;
  for (const Layer& layer : picture.overlays) {
    for (const Mark& mark : *layer) {
      if (std::holds_alternative<Listing>(mark.shape)) phases.push_back(mark.when);
    }
  }
  std::ranges::sort(phases, {}, &Range::lo);
  return phases;
}

Sweep Sweep::parse(const std::string& text, const Scene& scene) {
  std::map<std::string, Slider> sliders = scene.scales;
  for (const Reading reading(scene.problem); const std::string& name : reading.parameters()) sliders[name] = {};
  for (const auto& [name, slider] : scene.parameters) sliders[name] = slider;
  std::vector<std::string> names{"tilt", "probe"};
  for (const auto& slider : sliders) names.push_back(slider.first);

  Sweep sweep{split(text, '=').front()};
  if (!sliders.contains(sweep.name) && sliders.contains(greekLetter(sweep.name))) sweep.name = greekLetter(sweep.name);
  if (std::ranges::count(names, sweep.name) == 0) throw InputError(unknownName("thing to sweep", sweep.name, names));
  const bool slides = sliders.contains(sweep.name);
  if (slides && text.find('=') == std::string::npos)
    return {sweep.name, {sliders[sweep.name].lo}, {sliders[sweep.name].hi}};
  const std::vector<std::string> ends = split(parseAssignment(text, "A sweep").second, ':');
  if (ends.size() == 2) sweep = {sweep.name, parsePoint(ends[0], "The sweep"), parsePoint(ends[1], "The sweep")};
  if (ends.size() != 2 || sweep.from.size() != sweep.to.size() || (slides && sweep.from.size() != 1))
    throw InputError(fmt::format("A sweep is written like delta=0.1:1 or tilt=0,0:1,0, and not '{}'.", text));
  return sweep;
}

std::vector<double> Sweep::at(double share) const {
  std::vector<double> value(from.size());
  std::ranges::transform(from, to, value.begin(), [share](double a, double b) { return std::lerp(a, b, share); });
  return value;
}

void Sweep::apply(Scene& scene, double share) const {
  if (name == "tilt" || name == "probe") {
    (name == "tilt" ? scene.problem.tilt : scene.probe) = at(share);
  } else {
    (scene.scales.contains(name) ? scene.scales : scene.parameters)[name].set(at(share).front());
  }
}

Script::Script(const Scene& scene, Motion motion, const Detail& detail, Workbench& bench, bool moves)
    : motion_(std::move(motion)), detail_(detail), bench_(bench), scene_(scene) {
  if (!moves) return;
  if (!scene.lesson) {
    addAct({scene}, 0);
    return;
  }
  const Lesson lesson = lessonOf(scene);
  for (int index = 0; index < std::ssize(lesson.pages); ++index) {
    const Page& page = lesson.pages[index];
    Scene open = openPage(lesson, index);
    open.theme = scene.theme;
    addAct({open, false}, static_cast<double>(page.text.size() + page.prompt.size()) / lettersASecond);
    if (page.answer.empty() && !page.solution) continue;
    addAct({page.solution ? withSetup(open, *page.solution) : open},
           static_cast<double>(page.answer.size()) / lettersASecond);
  }
}

void Script::addAct(Shot shot, double reading) {
  const std::string play = motion_.play.value_or(motion_.sweep && !scene_.lesson ? "none" : "steps");
  if (play == "phases") shot.scene.layers.insert("steps");
  Act act{shot};
  if (motion_.sweep) motion_.sweep->apply(shot.scene, 0);
  if (play != "none") shot.scene.position = motion_.range ? motion_.range->lo : 0;
  const Results results = bench_.study(shot.scene, detail_, Effort::Full);
  if (results.error) throw InputError(*results.error);
  const double length = results.picture.length;
  if (play != "none") act.played = motion_.range.value_or(Range{0, length});
  act.played = {std::clamp(act.played.lo, 0.0, length), std::clamp(act.played.hi, 0.0, length)};
  const double steps = act.played.hi - act.played.lo;
  act.phases = static_cast<int>(phasesOf(results.picture).size());
  act.seconds = act.phases > 0 && play == "phases"             ? steps * act.phases * phaseSeconds / shot.scene.speed
                : steps == 0 && (motion_.sweep || reading > 0) ? sweepSeconds
                                                               : playSeconds(steps, shot.scene.speed);
  act.seconds = std::max(act.seconds, reading);
  if (!motion_.orbit && steps == 0 && !motion_.sweep && !scene_.lesson) motion_.orbit = 360;
  acts_.push_back(std::move(act));
}

double Script::seconds() const {
  double total = 0;
  for (const Act& act : acts_) total += act.seconds;
  return total;
}

Shot Script::still() const { return {scene_, motion_.revealed}; }

Shot Script::at(const Act& act, double share) const {
  Shot shot = act.shot;
  if (act.played.hi > act.played.lo) shot.scene.position = std::lerp(act.played.lo, act.played.hi, share);
  if (motion_.sweep) motion_.sweep->apply(shot.scene, share);
  return shot;
}

Shot Script::frame(int index, int count) const {
  if (count == 1) return still();
  double time = seconds() * index / (count - 1);
  auto act = acts_.begin();
  for (; act + 1 != acts_.end() && time >= act->seconds; ++act) time -= act->seconds;
  Shot shot = at(*act, index == count - 1 ? 1 : std::min(time / act->seconds, 1.0));
  // A whole turn leaves out its last frame, so that it loops.
  const double turn = motion_.orbit.value_or(0);
  shot.scene.camera.azimuth += turn * index / (std::fmod(turn, 360) == 0 ? count : count - 1);
  return shot;
}

std::vector<double> Script::positionsOf(const Act& act, int most) const {
  const double steps = act.played.hi - act.played.lo;
  std::vector<double> positions;
  if (act.phases == 0 || steps * act.phases > most) {
    const int count = static_cast<int>(std::min<double>(std::ceil(steps), most - 1));
    for (int at = 0; at < count; ++at) positions.push_back(act.played.lo + std::floor(at * std::ceil(steps) / count));
    positions.push_back(act.played.hi);
    return positions;
  }
  Scene scene = act.shot.scene;
  for (int step = static_cast<int>(act.played.lo); step < act.played.hi; ++step) {
    scene.position = step;
    for (const Range& phase : phasesOf(bench_.study(scene, detail_, Effort::Full).picture)) {
      const double end = std::min(phase.hi, act.played.hi) - phaseInstant;
      if (positions.empty() || end > positions.back()) positions.push_back(end);
    }
  }
  return positions;
}

// A place is an act's number in a lesson, a position on a timeline that plays, and otherwise a share of the sweep.
std::vector<double> Script::stops(int most) const {
  const Act& first = acts_.front();
  if (!scene_.lesson && first.played.hi > first.played.lo) return positionsOf(first, most);
  const int count = scene_.lesson ? static_cast<int>(acts_.size()) : motion_.sweep ? sweepStops : 1;
  std::vector<double> places(count);
  for (int at = 0; at < count; ++at) places[at] = scene_.lesson ? at : at / (sweepStops - 1.0);
  return places;
}

Shot Script::stop(double place) const {
  if (scene_.lesson) return acts_.at(static_cast<size_t>(place)).shot;
  const Act& act = acts_.front();
  if (act.played.hi == act.played.lo) return at(act, place);
  Shot shot = at(act, (place - act.played.lo) / (act.played.hi - act.played.lo));
  shot.scene.position = place;
  return shot;
}

}  // namespace crease
