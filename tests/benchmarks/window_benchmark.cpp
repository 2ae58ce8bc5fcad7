// Times the real window, in bare frames.
#include <ctime>

#include "app/window/platform.h"
#include "engine/dynamics/method.h"
#include "engine/layers/optional_layers.h"
#include "tests/benchmarks/bare_frame.h"
#include "tests/benchmarks/trial.h"

namespace crease {
namespace {

struct Action {
  const char* name;
  double goal;
  std::function<double(Trial&)> measure;
  std::set<std::string> layers;
};

std::vector<Action> actions() {
  return {{"playback", 1.5, &Trial::play},
          {"dragging the probe", 1.5, [](Trial& trial) { return trial.drag(trial.scene().probe); }},
          {"a swarm of 10,000", 2, &Trial::play, {"swarm"}},
          {"dragging a start", 2, [](Trial& trial) { return trial.drag(trial.scene().runs[0].from); }},
          {"dragging delta", 2, [](Trial& trial) { return trial.slide("delta"); }, {"goldstein"}},
          {"orbiting", 3, &Trial::orbit},
          {"dragging lambda", 3, [](Trial& trial) { return trial.slide("lambda"); }, {"envelope"}},
          {"a parameter's slider", 3, [](Trial& trial) { return trial.slide("c"); }},
          {"a keystroke", 3, &Trial::typeDigits}};
}

/// Inputs at or near the limits, and others that are as hard to draw.
std::vector<NamedScene> extremes() {
  Scene longRun = sceneOf(fiveTerms);
  longRun.runs[0].steps = 10'000'000;
  Scene race = sceneOf(fiveTerms);
  for (const Method& method : methods()) race.runs.push_back({method.name, race.runs[0].from});
  Scene crowded = sceneOf(fiveTerms);
  for (const OptionalLayer& layer : optionalLayers()) crowded.layers.insert(layer.name);
  return {{"a formula of 900 kB", sceneOf(kinks(13'000, 2, 1))},
          {"100,000 rows", tableScene(100'000)},
          {"10,000,000 steps", longRun},
          {"kinks closer than a pixel", sceneOf("|sin(90xy)| + sin(1/x)")},
          {"a tangle of kinks in space", sceneOf("|sin(5x)+cos(4y)-sin(6z)| + |xyz|")},
          {"every method at once", race},
          {"every layer at once", crowded}};
}

class Benchmark {
 public:
  void run() {
    timeActions();
    timeExtremes();
    timeLayers();
    std::ranges::sort(bares_);
    fmt::print("\nA bare frame takes {:.1f} ms, the median of {} that range from {:.1f} to {:.1f}.\n",
               bares_[bares_.size() / 2], bares_.size(), bares_.front(), bares_.back());
  }

 private:
  /// A shared machine's speed drifts, so each cell has a bare frame of its own.
  void measureBareFrame() { bares_.push_back(bareFrame(21)); }

  [[nodiscard]] std::string inFrames(double time) const { return fmt::format("{:.1f}", time / bares_.back()); }

  void noteStall(Trial& trial, const std::string& problem) {
    trial.rest();
    stalls_[problem] = std::max(stalls_[problem], WatchedApplication::takeLongestStall());
  }

  void printStalls(const std::string& name) {
    printProblemRow(name, [&](const NamedScene& problem) { return inFrames(std::exchange(stalls_[problem.name], 0)); });
  }

  void timeActions() {
    printProblemHeading("In bare frames", {"Goal"});
    for (const Action& action : actions()) {
      printProblemRow(fmt::format("{} | {}", action.name, action.goal), [&](NamedScene problem) {
        problem.scene.layers = action.layers;
        problem.scene.options["starts"] = "10000";
        Trial trial(problem.scene);
        measureBareFrame();
        const double time = action.measure(trial);
        noteStall(trial, problem.name);
        return inFrames(time);
      });
    }
    printStalls("the longest stall in those | 5");
    printProblemRow("processor ms in an idle second | 0", [](const NamedScene& problem) {
      Trial trial(problem.scene);
      trial.rest();
      QEventLoop loop;
      QTimer::singleShot(1000, &loop, &QEventLoop::quit);
      const std::clock_t before = std::clock();
      loop.exec();
      return fmt::format("{:.0f}", 1e3 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
    });
  }

  void timeExtremes() const {
    printHeading("The longest stall, in bare frames (goal 5)",
                 {"opening", "playing", "orbiting", "copying", "the export dialog", "the course"});
    for (const NamedScene& extreme : extremes()) {
      printRow(extreme.name, [&] {
        Trial trial(extreme.scene);
        trial.frames = 3;
        const auto stall = [&] { return trial.rest(), inFrames(WatchedApplication::takeLongestStall()); };
        const std::string opening = stall();
        trial.play();
        const std::string playing = stall();
        trial.orbit();
        const std::string orbiting = stall();
        Trial::press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::qWait(1000);
        const std::string copying = stall();
        const std::string exporting = inFrames(trial.stallOf("export"));
        return fmt::format("{} | {} | {} | {} | {} | {}", opening, playing, orbiting, copying, exporting,
                           inFrames(trial.stallOf("lessons")));
      });
    }
  }

  /// The first picture after a layer is switched on.
  void timeLayers() {
    printProblemHeading("Switching on a layer, in bare frames");
    std::map<std::pair<std::string, std::string>, double> times;
    const auto nameOf = [](const OptionalLayer& layer) { return "layer " + layer.name; };
    for (const NamedScene& problem : problems()) {
      std::optional<Trial> trial;
      for (const OptionalLayer& layer : optionalLayers()) {
        if (!isWanted("CREASE_COLUMNS", problem.name) || !isWanted("CREASE_ROWS", nameOf(layer))) continue;
        if (!trial) trial.emplace(problem.scene).frames = 1;
        const auto show = [&](const std::set<std::string>& layers) {
          return trial->time([&](int) { trial->window.document().edit([&](Scene& scene) { scene.layers = layers; }); });
        };
        times[{layer.name, problem.name}] = show({layer.name});
        show({});
      }
      if (trial) noteStall(*trial, problem.name);
    }
    for (const OptionalLayer& layer : optionalLayers()) {
      if (layer.automatic != nullptr) continue;
      printProblemRow(nameOf(layer),
                      [&](const NamedScene& problem) { return inFrames(times[{layer.name, problem.name}]); });
    }
    printStalls("the longest stall in those");
  }

  std::vector<double> bares_{bareFrame(21)};
  std::map<std::string, double> stalls_;
};

}  // namespace
}  // namespace crease

int main() {
  crease::chooseWindowPlatform();
  crease::keepFreedMemory();
  crease::withApplication<crease::WatchedApplication>([] { crease::Benchmark().run(); });
}
