#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "engine/basics/errors.h"
#include "engine/basics/limits.h"
#include "engine/basics/read_file.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/formula/table.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/entry.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

using scene_file::Entry;

constexpr size_t mostPages = 200;

void readBox(const Entry& entry, Scene& scene) {
  const std::vector<Entry> sides = entry.items();
  const int count = static_cast<int>(sides.size());
  constexpr std::string_view shape = "one to three ranges, as in [[-2, 2], [-1, 3]]";
  entry.require(count > 0 && count <= maxDimension, shape);
  for (int axis = 0; axis < count; ++axis) {
    entry.require(!sides[axis].isNumber() && sides[axis].items().size() == 2, shape);
    scene.box.lo[axis] = sides[axis].items()[0].number();
    scene.box.hi[axis] = sides[axis].items()[1].number();
  }
  entry.verify([&] { checkBox(scene.box, count); });
  scene.problem.variables = count;
}

/// Ends that are not given come from `usual`, or else from the value.
Slider readSlider(const Entry& entry, std::optional<Slider> usual = {}) {
  const auto at = [&](double value) {
    Slider slider = usual.value_or(Slider::around(value));
    slider.set(value);
    return slider;
  };
  if (entry.isNumber()) return at(entry.number());
  double value = 0;
  std::optional<double> lo;
  std::optional<double> hi;
  entry.read({{"value", [&](const Entry& e) { value = e.number(); }},
              {"min", [&](const Entry& e) { lo = e.number(); }},
              {"max", [&](const Entry& e) { hi = e.number(); }}},
             {"value"});
  const Slider slider{value, lo.value_or(at(value).lo), hi.value_or(at(value).hi)};
  entry.require(slider.lo < slider.hi, "a slider whose min is below its max");
  return slider;
}

Run readRun(const Entry& entry) {
  Run run;
  std::vector<Entry> settings;
  entry.read(
      {{"method", [&](const Entry& e) { e.verify([&, name = e.text()] { run.method = findMethod(name).name; }); }},
       {"from", [&](const Entry& e) { run.from = e.point(); }},
       {"steps", [&](const Entry& e) { run.steps = e.count(limits::steps); }},
       {"seed", [&](const Entry& e) { run.seed = e.count(std::numeric_limits<int>::max()); }},
       {"time", [&](const Entry& e) { run.time = e.number(0); }},
       {"settings", [&](const Entry& e) { settings = e.members(); }}},
      {"method", "from"});
  for (const Entry& setting : settings) {
    const std::string value = run.settings[setting.key()] = setting.formula();
    setting.verify([&] { completeSettings(findMethod(run.method).settings, {{setting.key(), value}}); });
  }
  return run;
}

DataSource readData(const Entry& entry, const std::filesystem::path& folder) {
  DataSource data;
  const auto readColumns = [&](const Entry& list) {
    for (const Entry& column : list.items())
      column.verify([&, text = column.formula()] { data.columns.push_back(parseAssignment(text, "A column")); });
  };
  const auto readFile = [&](const Entry& e) {
    const std::filesystem::path name = e.text();
    e.require(name.is_relative(), "a path from the scene's own folder");
    e.verify([&] { data.table = readText(folder / name); });
  };
  entry.read({{"file", readFile},
              {"table", [&](const Entry& e) { data.table = e.text(); }},
              {"columns", readColumns},
              {"rows", [&](const Entry& e) { data.rows = e.count(mostRows); }},
              {"seed", [&](const Entry& e) { data.seed = e.count(std::numeric_limits<int>::max()); }}});
  return data;
}

void readLayers(const Entry& entry, Scene& scene) {
  Entry::Readers readers;
  readers["show"] = [&](const Entry& list) {
    scene.layers.clear();
    for (const Entry& name : list.items())
      name.verify([&, text = name.text()] { scene.layers.insert(findLayer(text).name); });
  };
  for (auto& scale : scene.scales)
    readers[scale.first] = [&scale](const Entry& e) { scale.second = readSlider(e, scale.second); };
  for (const Setting& option : layerOptions()) {
    readers[option.name] = [&](const Entry& e) {
      scene.options[option.name] = option.choices.empty() ? e.formula() : e.choice(option.choices);
    };
  }
  entry.read(readers);
}

void readView(const Entry& entry, Scene& scene) {
  entry.read({{"show", [&](const Entry& e) { scene.view = e.choice(viewNames()); }},
              {"theme", [&](const Entry& e) { scene.theme = e.choice(themeNames()); }},
              {"azimuth", [&](const Entry& e) { scene.camera.azimuth = e.number(); }},
              {"elevation", [&](const Entry& e) { scene.camera.elevation = e.number(-90, 90); }},
              {"zoom", [&](const Entry& e) { scene.camera.zoom = e.number(0.01, 100); }},
              {"align", [&](const Entry& e) { scene.align = e.choice(alignNames()); }},
              {"slice", [&](const Entry& e) { scene.sliceAxis = e.choice({"x", "y", "z"}).front() - 'x'; }},
              {"position", [&](const Entry& e) { scene.position = e.number(0); }},
              {"speed", [&](const Entry& e) { scene.speed = e.number(0.001, 1000); }}});
}

/// Lists replace what the scene had, and the keys of tables are added to it.
Entry::Readers sceneReaders(Scene& scene, const std::filesystem::path& folder) {
  const auto readConstraints = [&](const Entry& list) {
    scene.problem.subjectTo.clear();
    for (const Entry& item : list.isText() ? std::vector{list} : list.items())
      scene.problem.subjectTo.push_back(item.formula());
  };
  const auto readParameters = [&](const Entry& table) {
    for (const Entry& parameter : table.members()) {
      const auto known = scene.parameters.find(parameter.key());
      const Slider slider =
          known == scene.parameters.end() ? readSlider(parameter) : readSlider(parameter, known->second);
      scene.parameters[parameter.key()] = slider;
    }
  };
  const auto readRuns = [&](const Entry& list) {
    list.require(list.items().size() <= limits::runs, fmt::format("within the limit of {} runs", limits::runs));
    scene.runs.clear();
    for (const Entry& run : list.items()) scene.runs.push_back(readRun(run));
  };
  return {{"title", [&](const Entry& e) { scene.title = e.text(); }},
          {"formula", [&](const Entry& e) { scene.problem.formula = e.formula(); }},
          {"minus", [&](const Entry& e) { scene.problem.minus = e.formula(); }},
          {"plus", [&](const Entry& e) { scene.problem.plus = e.formula(); }},
          {"subject_to", readConstraints},
          {"max_over", [&](const Entry& e) { scene.problem.maxOver = e.text(); }},
          {"tilt", [&](const Entry& e) { scene.problem.tilt = e.point(); }},
          {"beside", [&](const Entry& e) { scene.beside = e.formula(); }},
          {"box", [&](const Entry& e) { readBox(e, scene); }},
          {"probe", [&](const Entry& e) { scene.probe = e.point(); }},
          {"data", [&](const Entry& e) { scene.problem.data = readData(e, folder); }},
          {"parameters", readParameters},
          {"layers", [&](const Entry& e) { readLayers(e, scene); }},
          {"runs", readRuns},
          {"view", [&](const Entry& e) { readView(e, scene); }}};
}

/// A scene that is `base` but for the keys of the entry, unless it says `inherit = false`.
Scene readSetup(const Entry& entry, const Scene& base, const std::filesystem::path& folder,
                Entry::Readers others = {}) {
  const auto starts = [](const Entry& member) { return member.key() == "inherit" && member.isFalse(); };
  Scene scene = std::ranges::any_of(entry.members(), starts) ? Scene() : base;
  others["inherit"] = [](const Entry& e) { e.require(e.isFalse(), "false"); };
  others.merge(sceneReaders(scene, folder));
  entry.read(others);
  return scene;
}

Page readPage(const Entry& entry, const Scene& base, const std::filesystem::path& folder) {
  Page page;
  std::vector<std::pair<std::optional<Scene>*, Entry>> variants;
  const auto readClaims = [&](const Entry& list) {
    for (const Entry& claim : list.items()) page.claims.push_back(claim.text());
  };
  page.scene = readSetup(entry, base, folder,
                         {{"heading", [&](const Entry& e) { page.title = e.formula(); }},
                          {"text", [&](const Entry& e) { page.text = e.formula(); }},
                          {"prompt", [&](const Entry& e) { page.prompt = e.formula(); }},
                          {"answer", [&](const Entry& e) { page.answer = e.formula(); }},
                          {"task", [&](const Entry& e) { page.task = e.text(); }},
                          {"claims", readClaims},
                          {"solution", [&](const Entry& e) { variants.emplace_back(&page.solution, e); }},
                          {"work", [&](const Entry& e) { variants.emplace_back(&page.work, e); }}});
  for (const auto& [variant, keys] : variants) *variant = readSetup(keys, page.scene, folder);
  return page;
}

toml::table parseToml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const bool escape = error.description().find("escape") != std::string_view::npos;
    throw InputError(fmt::format("Line {}: {}.{}", error.source().begin.line, error.description(),
                                 escape ? " Put a formula with backslashes in 'single quotes'." : ""));
  }
}

}  // namespace

Scene sceneFromToml(std::string_view text, const std::filesystem::path& folder) {
  const toml::table document = parseToml(text);
  Scene scene;
  // First, since a newer format has keys that would only be called unknown.
  if (const toml::node* format = document.get("format")) {
    const Entry entry(*format, "format");
    if (entry.number() > sceneFormat)
      entry.refuse(fmt::format("This scene has format {}, and needs a newer Crease.", entry.number()));
    entry.require(entry.count(sceneFormat) > 0, "1 or more");
    if (entry.number() == 1) scene.problem.variables = 2;  // Its pictures were all of two variables.
  }
  Lesson lesson;
  int page = 1;
  std::vector<Entry> pages;
  Entry::Readers readers = sceneReaders(scene, folder);
  readers["format"] = [](const Entry&) {};
  readers["pages"] = [&](const Entry& e) {
    pages = e.items();
    e.require(!pages.empty() && pages.size() <= mostPages, fmt::format("from 1 to the limit of {} pages", mostPages));
  };
  readers["lesson"] = [&](const Entry& table) {
    table.read({{"title", [&](const Entry& e) { lesson.title = e.text(); }},
                {"chapter", [&](const Entry& e) { lesson.chapter = e.text(); }},
                {"source", [&](const Entry& e) { lesson.source = e.text(); }},
                {"page", [&](const Entry& e) { page = e.count(mostPages); }}});
  };
  const bool paged = document.contains("pages") || document.contains("lesson");
  Entry(document, "the scene").read(readers, {paged ? "pages" : "formula"});
  if (!paged) return scene;
  for (const Entry& entry : pages) lesson.pages.push_back(readPage(entry, scene, folder));
  return openPage(lesson, page - 1);
}

Scene loadScene(const std::filesystem::path& file) {
  const std::string text = readText(file);
  try {
    return sceneFromToml(text, file.parent_path());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace crease
