#include <fmt/format.h>

#include "app/cli/report.h"
#include "engine/basics/errors.h"
#include "engine/dynamics/method.h"
#include "engine/formula/functions.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/gallery.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"

namespace crease::cli {
namespace {

/// Each listing fills both forms, so that they cannot differ.
struct Listing {
  Json items = Json::array();
  std::string table;
};

Json listSettings(const std::vector<Setting>& settings, std::string_view option, Listing& listing) {
  Json items = Json::array();
  for (const Setting& setting : settings) {
    items.push_back({{"name", setting.name}, {"default", setting.fallback}, {"help", setting.help}});
    if (!setting.choices.empty()) items.back()["choices"] = setting.choices;
    listing.table += fmt::format("{:<22}{} {}={}  {}{}{}\n", "", option, setting.name, setting.fallback, setting.help,
                                 setting.choices.empty() ? "" : " One of: ", fmt::join(setting.choices, ", "));
  }
  return items;
}

Listing listMethods() {
  Listing listing;
  for (const Method& method : methods()) {
    const std::string length = method.continuous ? "time" : "steps";
    listing.table += fmt::format("{:<22}{} It takes --{}.\n", method.name, method.summary, length);
    const Json settings = listSettings(method.settings, "--set", listing);
    listing.items.push_back(
        {{"name", method.name}, {"summary", method.summary}, {"length", length}, {"settings", settings}});
  }
  return listing;
}

Listing listFunctions() {
  Listing listing{.table = "In formulas:\n"};
  for (const Function& function : functions()) {
    listing.items.push_back(
        {{"name", function.name}, {"kind", "built-in"}, {"usage", function.usage}, {"meaning", function.meaning}});
    listing.table += fmt::format("  {:<18}{}\n", function.usage, function.meaning);
  }
  listing.table += "\nIn the gallery, as in 'crease NAME':\n";
  for (const auto& [name, scene] : gallery()) {
    listing.items.push_back(
        {{"name", name}, {"kind", "gallery"}, {"title", scene.title}, {"formula", scene.problem.formula}});
    listing.table += fmt::format("  {:<18}{:<32}{}\n", name, scene.title, scene.problem.formula);
  }
  return listing;
}

Listing listLayers() {
  Listing listing;
  for (const OptionalLayer& layer : optionalLayers()) {
    if (layer.automatic != nullptr) continue;
    listing.table += fmt::format("{:<22}{}\n", layer.name, layer.meaning);
    listing.items.push_back({{"name", layer.name},
                             {"title", layer.title},
                             {"meaning", layer.meaning},
                             {"scales", layer.scales},
                             {"options", listSettings(layer.options, "--option", listing)}});
  }
  return listing;
}

Listing listLessons() {
  Listing listing;
  std::string chapter;
  for (const auto& [name, text] : lessonFiles()) {
    const std::shared_ptr<const Lesson> lesson = sceneFromToml(text).lesson;
    if (std::exchange(chapter, lesson->chapter) != lesson->chapter) listing.table += chapter + "\n";
    listing.table += fmt::format("  {:<26}{}\n", name, lesson->title);
    listing.items.push_back({{"name", name},
                             {"title", lesson->title},
                             {"chapter", chapter},
                             {"source", lesson->source},
                             {"pages", lesson->pages.size()}});
  }
  return listing;
}

}  // namespace

void listCommand(const Options& options) {
  struct Subject {
    std::string name;
    Listing (*list)();
  };
  const std::vector<Subject> subjects{
      {"methods", listMethods}, {"functions", listFunctions}, {"layers", listLayers}, {"lessons", listLessons}};
  const Subject& subject = findNamed(subjects, "list", options.subject);
  Listing listing;
  const double seconds = timed(options, [&] { listing = subject.list(); });
  if (options.json) {
    printJson({{options.subject, listing.items}, {"seconds", seconds}});
  } else {
    fmt::print("{}", listing.table);
  }
}

}  // namespace crease::cli
