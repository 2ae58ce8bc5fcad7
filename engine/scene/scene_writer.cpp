// toml++ would sort the keys and write 0.1 with 17 digits, so it only quotes the strings.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/calculus/reading.h"
#include "engine/dynamics/method.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

std::string quoted(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_literal_strings |
                                                        toml::format_flags::allow_multi_line_strings |
                                                        toml::format_flags::allow_unicode_strings);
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

std::string runText(const Run& run, const std::string& within) {
  std::string text = fmt::format("\n[[{}runs]]\nmethod = {}\nfrom = {}\n", within, quoted(run.method), list(run.from));
  const bool continuous = findMethod(run.method).continuous;
  if (!continuous || run.steps != Run().steps) text += fmt::format("steps = {}\n", run.steps);
  if (continuous || run.time != Run().time) text += fmt::format("time = {}\n", run.time);
  if (run.seed != Run().seed) text += fmt::format("seed = {}\n", run.seed);
  for (const auto& [name, value] : run.settings) text += fmt::format("settings.{} = {}\n", key(name), quoted(value));
  return text;
}

/// Writes out what the window shows without the scene saying so, such as sliders that were never moved, so that the
/// file stands on its own.
Scene spelledOut(Scene scene) {
  try {
    const Reading reading(scene.problem);
    for (const std::string& name : reading.parameters()) scene.parameters.try_emplace(name);
    scene.problem.variables = reading.dimension();
  } catch (const InputError&) {
    scene.problem.variables = std::max(scene.problem.variables, 2);  // A half-typed formula is saved as it is.
  }
  return scene;
}

std::string textLine(std::string_view name, const std::string& text) {
  return text.empty() ? "" : fmt::format("{} = {}\n", name, quoted(text));
}

template <class Texts>
std::string textsLine(std::string_view name, const Texts& texts) {
  std::vector<std::string> items;
  std::ranges::transform(texts, std::back_inserter(items), [](const std::string& text) { return quoted(text); });
  return items.empty() ? "" : fmt::format("{} = [{}]\n", name, fmt::join(items, ", "));
}

std::string dataText(const DataSource& data, const std::string& within) {
  const std::string head = "\n[" + within + "data]\n";
  if (data.columns.empty()) return data.empty() ? "" : head + textLine("table", data.table);
  std::vector<std::string> columns;
  columns.reserve(data.columns.size());
  for (const auto& [name, formula] : data.columns) columns.push_back(fmt::format("{} = {}", name, formula));
  return head + fmt::format("{}rows = {}\nseed = {}\n", textsLine("columns", columns), data.rows, data.seed);
}

std::string problemText(const Scene& scene) {
  const Statement& problem = scene.problem;
  std::string text = fmt::format("formula = {}\n", quoted(problem.formula)) + textLine("minus", problem.minus) +
                     textLine("plus", problem.plus) + textsLine("subject_to", problem.subjectTo) +
                     textLine("max_over", problem.maxOver) + textLine("beside", scene.beside);
  if (!problem.tilt.empty()) text += fmt::format("tilt = {}\n", list(problem.tilt));
  std::vector<std::string> sides(problem.variables);
  for (int axis = 0; axis < problem.variables; ++axis) sides[axis] = list({scene.box.lo[axis], scene.box.hi[axis]});
  return text + fmt::format("box = [{}]\nprobe = {}\n", fmt::join(sides, ", "), list(scene.probe));
}

/// `within` is what the names of its tables start with.
std::string setupText(const Scene& shown, const std::string& within) {
  const Scene scene = spelledOut(shown);
  std::string text = textLine("title", scene.title) + problemText(scene);
  text += dataText(scene.problem.data, within);
  if (!scene.parameters.empty()) text += "\n[" + within + "parameters]\n" + slidersText(scene.parameters);
  if (!scene.layers.empty() || scene.scales != Scene().scales || !scene.options.empty()) {
    text += "\n[" + within + "layers]\n" + textsLine("show", scene.layers) + slidersText(scene.scales);
    for (const auto& [name, value] : scene.options) text += fmt::format("{} = {}\n", key(name), quoted(value));
  }
  for (const Run& run : scene.runs) text += runText(run, within);
  text += fmt::format("\n[{}view]\nshow = {}\ntheme = {}\nazimuth = {}\nelevation = {}\nzoom = {}\nspeed = {}\n",
                      within, quoted(scene.view), quoted(scene.theme), scene.camera.azimuth, scene.camera.elevation,
                      scene.camera.zoom, scene.speed);
  if (scene.align != Scene().align) text += textLine("align", scene.align);
  if (scene.sliceAxis != Scene().sliceAxis) text += textLine("slice", {"xyz"[scene.sliceAxis]});
  if (scene.position) text += fmt::format("position = {}\n", *scene.position);
  return text;
}

std::string pageText(const Page& page) {
  std::string text = "\n[[pages]]\n" + textLine("heading", page.title) + textLine("text", page.text) +
                     textLine("prompt", page.prompt) + textLine("answer", page.answer) + textLine("task", page.task) +
                     textsLine("claims", page.claims) + setupText(page.scene, "pages.");
  for (const auto& [name, variant] : {std::pair("solution", &page.solution), std::pair("work", &page.work)}) {
    if (*variant)
      text +=
          fmt::format("\n[pages.{}]\ninherit = false\n{}", name, setupText(**variant, fmt::format("pages.{}.", name)));
  }
  return text;
}

}  // namespace

std::string toToml(const Scene& scene) {
  std::string text = fmt::format("format = {}\n", sceneFormat);
  if (!scene.lesson) return text + setupText(scene, "");
  const Lesson lesson = lessonOf(scene);
  text += "\n[lesson]\n" + textLine("title", lesson.title) + textLine("chapter", lesson.chapter) +
          textLine("source", lesson.source) + fmt::format("page = {}\n", scene.page + 1);
  for (const Page& page : lesson.pages) text += pageText(page);
  return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& file) {
  const std::string text = toToml(scene);
  // A file that would not open again must not replace one that does.
  sceneFromToml(text);
  PendingFile(file).write([&](std::ostream& stream) { stream << text; });
}

}  // namespace crease
