// toml++ would sort the keys and write 0.1 with 17 digits, so it only quotes the strings.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/formula/formula.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

std::string quoted(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text),
                                 toml::format_flags::allow_literal_strings | toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string key(const std::string& name) {
  const bool bare = !name.empty() && std::ranges::all_of(name, [](char c) {
    return std::isalnum(c, std::locale::classic()) || c == '_';
  });
  return bare ? name : quoted(name);
}

std::string list(const std::vector<double>& numbers) { return fmt::format("[{}]", fmt::join(numbers, ", ")); }

std::string slidersText(const std::map<std::string, Slider>& sliders) {
  std::string text;
  for (const auto& [name, slider] : sliders) {
    text += fmt::format("{} = {{ value = {}, min = {}, max = {} }}\n", key(name), slider.value, slider.lo, slider.hi);
  }
  return text;
}

std::string runText(const Run& run) {
  std::string text = fmt::format("\n[[runs]]\nmethod = {}\nfrom = {}\n", quoted(run.method), list(run.from));
  const bool continuous = findMethod(run.method).continuous;
  if (!continuous || run.steps != Run().steps) text += fmt::format("steps = {}\n", run.steps);
  if (continuous || run.time != Run().time) text += fmt::format("time = {}\n", run.time);
  for (const auto& [name, value] : run.settings) text += fmt::format("settings.{} = {}\n", key(name), quoted(value));
  return text;
}

/// With the sliders that the window shows but that were never moved, so that the file stands on its own.
std::map<std::string, Slider> slidersOf(const Scene& scene) {
  std::map<std::string, Slider> sliders = scene.parameters;
  try {
    for (const Parameter& parameter : parseFormula(scene.formula).parameters) sliders.try_emplace(parameter.name);
  } catch (const InputError&) {
    return scene.parameters;  // A half-typed formula is saved as it is.
  }
  return sliders;
}

}  // namespace

std::string toToml(const Scene& scene) {
  std::string text = fmt::format("format = {}\n", sceneFormat);
  if (!scene.title.empty()) text += fmt::format("title = {}\n", quoted(scene.title));
  text += fmt::format("formula = {}\nbox = [{}, {}]\nprobe = {}\n", quoted(scene.formula),
                      list({scene.box.lo.x(), scene.box.hi.x()}), list({scene.box.lo.y(), scene.box.hi.y()}),
                      list(scene.probe));
  if (const std::map<std::string, Slider> sliders = slidersOf(scene); !sliders.empty())
    text += "\n[parameters]\n" + slidersText(sliders);
  if (!scene.layers.empty() || scene.scales != Scene().scales) {
    std::vector<std::string> names;
    std::ranges::transform(scene.layers, std::back_inserter(names),
                           [](const std::string& name) { return quoted(name); });
    text += fmt::format("\n[layers]\nshow = [{}]\n{}", fmt::join(names, ", "), slidersText(scene.scales));
  }
  for (const Run& run : scene.runs) text += runText(run);
  text += fmt::format("\n[view]\nshow = {}\ntheme = {}\nazimuth = {}\nelevation = {}\nzoom = {}\nspeed = {}\n",
                      quoted(scene.view), quoted(scene.theme), scene.camera.azimuth, scene.camera.elevation,
                      scene.camera.zoom, scene.speed);
  if (scene.position) text += fmt::format("position = {}\n", *scene.position);
  return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& file) {
  const std::string text = toToml(scene);
  // A file that would not open again must not replace one that does.
  sceneFromToml(text);
  PendingFile(file).write([&](std::ostream& stream) { stream << text; });
}

}  // namespace crease
