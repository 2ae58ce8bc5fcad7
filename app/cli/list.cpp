#include <fmt/format.h>

#include "app/cli/report.h"
#include "engine/basics/errors.h"
#include "engine/dynamics/method.h"
#include "engine/formula/functions.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/gallery.h"

namespace crease::cli {
namespace {

/// Each listing fills both forms, so that they cannot differ.
struct Listing {
  Json items = Json::array();
  std::string table;
};

Listing listMethods() {
  Listing listing;
  for (const Method& method : methods()) {
    const std::string length = method.continuous ? "time" : "steps";
    listing.table += fmt::format("{:<14}{} It takes --{}.\n", method.name, method.summary, length);
    Json settings = Json::array();
    for (const Setting& setting : method.settings) {
      settings.push_back({{"name", setting.name}, {"default", setting.fallback}, {"help", setting.help}});
      listing.table += fmt::format("{:<14}--set {}={}  {}\n", "", setting.name, setting.fallback, setting.help);
    }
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
    listing.items.push_back({{"name", layer.name}, {"title", layer.title}, {"meaning", layer.meaning}});
    listing.table += fmt::format("{:<14}{}\n", layer.name, layer.meaning);
  }
  return listing;
}

Listing listLessons() { return {.table = "There are no lessons. 'crease list functions' shows the gallery.\n"}; }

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
