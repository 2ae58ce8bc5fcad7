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
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

/// A value of the document with its key, so that every complaint can name both and the line.
class Entry {
 public:
  Entry(const toml::node& node, std::string key) : node_(node), key_(std::move(key)) {}

  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(fmt::format("Line {}: {}", node_.source().begin.line, message));
  }
  void require(bool holds, std::string_view what) const {
    if (!holds) refuse(fmt::format("'{}' must be {}.", key_, what));
  }

  /// Gives an InputError from `check` this entry's line.
  template <class Check>
  void verify(const Check& check) const {
    try {
      check();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool isText() const { return node_.is_string(); }
  [[nodiscard]] bool isNumber() const { return node_.is_number(); }

  [[nodiscard]] double number(double lo = -1e300, double hi = 1e300) const {
    const double value =
        node_.is_integer() ? static_cast<double>(node_.as_integer()->get()) : node_.value_or(std::nan(""));
    require(isNumber() && std::isfinite(value), "a finite number");
    require(lo <= value && value <= hi, fmt::format("between the limits {} and {}", lo, hi));
    return value;
  }

  [[nodiscard]] int count(int most) const {
    const double value = number(0, most);
    require(value == std::floor(value), "a whole number");
    return static_cast<int>(value);
  }

  [[nodiscard]] std::string text() const {
    require(node_.is_string(), "text in quotes");
    return node_.as_string()->get();
  }

  /// Text, or a number that stands for its own digits.
  [[nodiscard]] std::string formula() const {
    std::string typed = isNumber() ? exactText(number()) : text();
    require(typed.find_first_of("\f\b") == std::string::npos, "in 'single quotes' if it has backslashes");
    return typed;
  }

  [[nodiscard]] std::string choice(const std::vector<std::string>& names) const {
    if (std::ranges::count(names, text()) == 0) refuse(unknownName(key_, text(), names));
    return text();
  }

  [[nodiscard]] std::vector<Entry> items() const {
    require(node_.is_array(), "a list");
    std::vector<Entry> entries;
    for (const toml::node& item : *node_.as_array()) entries.emplace_back(item, key_);
    return entries;
  }

  [[nodiscard]] std::vector<double> point() const {
    std::vector<double> coordinates;
    for (const Entry& item : items()) coordinates.push_back(item.number());
    require(!coordinates.empty() && coordinates.size() <= maxDimension, "a list of one to three coordinates");
    return coordinates;
  }

  [[nodiscard]] std::vector<Entry> members() const {
    require(node_.is_table(), "a table");
    std::vector<Entry> entries;
    for (const auto& [key, value] : *node_.as_table()) entries.emplace_back(value, std::string(key.str()));
    return entries;
  }

  using Readers = std::map<std::string, std::function<void(const Entry&)>>;

  /// Hands each member to the reader of its key.
  void read(const Readers& readers, const std::vector<std::string>& required = {}) const {
    std::vector<std::string> known;
    for (const auto& [key, reader] : readers) known.push_back(key);
    for (const Entry& member : members()) {
      if (!readers.contains(member.key_)) member.refuse(unknownName("key", member.key_, known));
      readers.at(member.key_)(member);
    }
    for (const std::string& key : required) {
      if (!node_.as_table()->contains(key)) refuse(fmt::format("'{}' is missing from {}.", key, key_));
    }
  }

 private:
  const toml::node& node_;
  std::string key_;
};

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
  scene.problem.variables = std::max(scene.problem.variables, count);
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
  const auto readConstraints = [&](const Entry& list) {
    for (const Entry& item : list.isText() ? std::vector{list} : list.items())
      scene.problem.subjectTo.push_back(item.formula());
  };
  const auto readParameters = [&](const Entry& table) {
    for (const Entry& parameter : table.members()) scene.parameters[parameter.key()] = readSlider(parameter);
  };
  const auto readRuns = [&](const Entry& list) {
    list.require(list.items().size() <= limits::runs, fmt::format("within the limit of {} runs", limits::runs));
    for (const Entry& run : list.items()) scene.runs.push_back(readRun(run));
  };
  Entry(document, "the scene")
      .read({{"format", [](const Entry&) {}},
             {"title", [&](const Entry& e) { scene.title = e.text(); }},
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
             {"view", [&](const Entry& e) { readView(e, scene); }}},
            {"formula"});
  return scene;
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
