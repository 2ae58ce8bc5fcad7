#include <QTemporaryDir>
#include <condition_variable>
#include <fstream>

#include "engine/basics/pending_file.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/ground.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"
#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"
#include "engine/study/study.h"
#include "engine/study/workbench.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Scene wholeScene() {
  Scene scene{.title = "It's <b>1</b>\n",
              .problem = {.formula = R"(\frac{λ}{2}|x| - y^2)", .variables = 2},
              .parameters = {{"λ", {0.5, -1, 4}}},
              .box = {Vec(-1, -0.5, -2), Vec(3, 1e20, 2)},
              .probe = {0.1, 0.1 + 0.2},
              .layers = {"frechet"},
              .runs = {{.method = "flow", .from = {1, 0.1}, .time = 2.5},
                       {.from = {1, -1}, .steps = 7, .settings = {{"step", "1/(k+1)"}}}},
              .camera = {10, 45, 1.5},
              .view = "map",
              .theme = "dark",
              .position = 3.5,
              .speed = 2};
  scene.scales["delta"] = {0.3, 0.1, 1};
  scene.scales["lambda"] = {4, 1, 5};
  return scene;
}

const Track& pathOf(const Results& results, int run) {
  return std::get<Track>(
      std::ranges::find(*results.picture.overlays[run], fmt::format("path {}", run), &Mark::id)->shape);
}

/// Keeps what a study last delivered, for the test's thread.
class Inbox {
 public:
  void receive(std::shared_ptr<const Results> results) {
    const std::scoped_lock lock(mutex_);
    last_ = std::move(results);
    changed_.notify_one();
  }

  std::shared_ptr<const Results> latestWithin(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience);
    return last_;
  }

  std::shared_ptr<const Results> completed(const Scene& scene) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return last_ && last_->scene == scene && last_->complete; });
    return last_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Results> last_;
};

}  // namespace

class SceneTest : public QObject {
  Q_OBJECT
 private slots:
  static void formatOneOpensWhole() {
    QVERIFY(loadScene(QFINDTESTDATA("data/format-1.toml").toStdString()) == wholeScene());
  }

  static void formatOneKeepsItsTwoVariables() {
    QCOMPARE(studyNow(sceneFromToml("format = 1\nformula = '|x|'"), {}).picture.dimension, 2);
    QCOMPARE(studyNow(sceneFromToml("formula = '|x|'"), {}).picture.dimension, 1);
  }

  static void theResistingOracleKeepsItsWord() {
    for (const char* method : {"subgradient", "nesterov", "adam"}) {
      const Results results =
          studyNow({.problem = {"resist(x)"},
                    .runs = {{.method = method, .from = {1}, .steps = 30, .settings = {{"step", "0.3/(k+1)"}}}}},
                   {});
      const Objective& f = *results.problem->whole;
      const std::vector<Vec>& points = results.runs.at(0)->trajectory->points;
      QCOMPARE(points.size(), 31U);
      for (const Vec& point : points)
        CHECK(f.value(point) == 0 && f.germAt(Site::at(point))->clarke().minNorm == Vec::UnitX(), "{}", method);
      QCOMPARE(f.value(points.back() - Vec::UnitX()), -1.0);
      QVERIFY(f.value(points.back() - 9 * Vec::UnitX()) > 0);
    }
    QVERIFY(
        studyNow({.problem = {"resist(x)"}, .runs = {{.method = "prox-point", .from = {1}}}}, {}).error.has_value());
  }

  static void theProbeLandsOnACancellingSwitchOnlyToStudyTheRules() {
    Scene scene{.problem = {"relu(x - 0.123) - relu(0.123 - x) + y"}};
    QVERIFY(snap(studyNow(scene, {}), {0.14, 1, 0}, {0.05, 0.05, 0}).x() > 0.13);
    scene.layers = {"chain-rule"};
    QCOMPARE(snap(studyNow(scene, {}), {0.14, 1, 0}, {0.05, 0.05, 0}).x(), 0.123);
  }

  static void aLargeTableKeepsOnlyTheCreasesThatShow() {
    const DataSource data{"", {{"a", "normal(0, 1)"}, {"b", "a + normal(0, 0.5)"}}, 600};
    const Results results = studyNow({.problem = {.formula = "mean(|ax + y - b|) + |x|/4", .data = data}}, {300, 150});
    const Landscape& landscape = *results.ground->landscape;
    QVERIFY(landscape.complete && !landscape.surface.kinks.empty());
    for (const KinkEdge& kink : landscape.surface.kinks) QVERIFY(kink.ends[0].x() == 0 && kink.ends[1].x() == 0);
  }

  static void aPreviewSaysSoAndGivesWayToTheWholeTable() {
    const Scene scene{.problem = {.formula = "mean(|x - b|)", .data = {"", {{"b", "normal(0, 1)"}}, 1000}},
                      .layers = {"prox"}};
    const auto captions = [](const Results& results) {
      std::vector<std::string> lines;
      for (const Layer& layer : results.picture.overlays) {
        for (const Mark& mark : *layer) {
          if (const auto* caption = std::get_if<Caption>(&mark.shape)) lines.push_back(caption->tex + caption->text);
        }
      }
      return lines;
    };
    Workbench workbench;
    const Results quick = workbench.study(scene, {}, Effort::Quick);
    QVERIFY(!quick.complete && std::ranges::count(captions(quick), "A preview from 300 of the rows") == 1);
    QCOMPARE(captions(workbench.study(scene, {}, Effort::Full)), captions(studyNow(scene, {})));
    QCOMPARE(captions(workbench.study(scene, {}, Effort::Quick)), captions(studyNow(scene, {})));
  }

  static void racesKeepLevel() {
    Scene scene{.problem = {"|x| + y"},
                .runs = {{.from = {9, 0}, .steps = 10, .settings = {{"step", "0.1"}}},
                         {.method = "gradient-free", .from = {9, 0}, .steps = 10, .settings = {{"step", "0.05"}}}},
                .align = "time"};
    QCOMPARE(studyNow(scene, {}).runs[1]->positions.back(), 5.0);
    scene.align = "calls";
    const Results results = studyNow(scene, {});
    QCOMPARE(results.runs[1]->positions.back(), 2 * results.runs[0]->positions.back());
  }

  static void whatIsSavedComesBack() {
    Scene scene = wholeScene();
    scene.probe = {123456789012345678901234.0, -1e-300};
    scene.box.hi.x() = 9876543210987654.0;
    scene.problem = {"|x + 'half' typed \\frac\t", "x", "|y|", {"x <= 1", "y = 0"}, "y", {0.5, 0}, {}, 2};
    scene.beside = "x^2";
    scene.options[layerOptions().front().name] = layerOptions().front().fallback;
    scene.runs[1].seed = 9;
    scene.align = "calls";
    scene.sliceAxis = 0;
    QVERIFY(sceneFromToml(toToml(scene)) == scene);
  }

  static void aSliderThatWasNeverMovedIsSavedToo() {
    QCOMPARE(sceneFromToml(toToml({.problem = {"|x| - a y^2"}})).parameters.at("a").value, Slider().value);
  }

  static void handWrittenScenesMayBeShort() {
    const Scene scene = sceneFromToml(
        "\xEF\xBB\xBF"
        "formula = 'a|x|'\r\nparameters.a = 3\r\nruns = [{method = 'subgradient', from = [1, 1], settings.step = "
        "0.1}]");
    QCOMPARE(scene.parameters.at("a").value, 3.0);
    QCOMPARE(scene.runs.at(0).settings.at("step"), "0.1");
  }

  static void mistakesNameTheirLine() {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"formula = 'x'\nprobee = [0]", "Line 2: Unknown key 'probee'. Did you mean 'probe'?"},
        {"title = 'x'", "'formula' is missing"},
        {"formula = 'x'\n\nbox = [[1, 0], [0, 1]]", "Line 3"},
        {"formula = 'x'\nprobe = [nan]", "finite"},
        {"format = 3\nlayers = 1", "newer Crease"},
        {"formula = \"\\frac{1}{2}\"", "single quotes"},
        {"formula = \"\\max\"", "single quotes"},
        {"formula = ", "Line 1"},
        {"formula = 'x'\n[[runs]]\nmethod = 'subgradient'\nfrom = [1]\nsettings.stpe = 1",
         "Line 5: Unknown setting 'stpe'"}};
    for (const auto& [text, expected] : cases) {
      const std::string complaint = refusal([toml = text] { sceneFromToml(toml); });
      CHECK(complaint.find(expected) != std::string::npos, "{}", complaint);
    }
  }

  static void aFailedWriteLeavesTheOlderFileAlone() {
    const QTemporaryDir folder;
    const std::filesystem::path file = folder.filePath("scene.toml").toStdString();
    saveScene(wholeScene(), file);
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, PendingFile(file).write([](std::ostream& stream) {
      (stream << "half").setstate(std::ios::badbit);
    }));
    QVERIFY(loadScene(file) == wholeScene());
    QCOMPARE(std::distance(std::filesystem::directory_iterator(file.parent_path()), {}), 1);
  }

  static void everyGallerySceneComputes() {
    QVERIFY(gallery().size() >= 10);
    for (const auto& [name, scene] : gallery()) {
      const Results results = studyNow(scene, {});
      CHECK(!results.error && results.complete && results.ground && results.picture.length > 0, "{}", name);
      CHECK(std::ranges::none_of(results.picture.legend, &LegendEntry::failed), "{}", name);
    }
  }

  static void everyLayerDrawsInEveryDimension() {
    for (const char* formula : {"|x^2 - 1|", "|x| - y^2/4", "|x| + |y| - z^2/4"}) {
      Scene scene{.problem = {formula},
                  .probe = {0, 0, 0},
                  .runs = {{.method = "prox-point", .from = {1.5, 0.5, 0.1}, .steps = 5},
                           {.method = "flow", .from = {1.5, 0.5, 0.1}}}};
      Workbench workbench;
      const auto count = [&] {
        const Results results = workbench.study(scene, {200, 100}, Effort::Quick);
        size_t marks = 0;
        for (const Layer& layer : std::span(results.picture.overlays).first(results.picture.overlays.size() - 1))
          marks += layer->size();  // All but the probe's own.

        return marks;
      };
      const size_t bare = count();
      for (const OptionalLayer& layer : optionalLayers()) {
        scene.layers = {layer.name};
        CHECK(layer.automatic != nullptr || count() > bare, "{} on {}", layer.name, formula);
      }
    }
  }

  static void aFlowKeepsPaceWithTheSteps() {
    const Results results = studyNow({.problem = {.formula = "x", .variables = 2},
                                      .runs = {{.method = "flow", .from = {0, 0}, .time = 1.5},
                                               {.from = {0, 0}, .steps = 2, .settings = {{"step", "0.5^k"}}}}},
                                     {});
    QCOMPARE(results.picture.length, 2.0);
    const Track& flow = pathOf(results, 0);
    for (size_t at = 0; at < flow.points.size(); ++at) {
      const double step = flow.times[at];
      QVERIFY(std::abs(flow.points[at].x() + (step <= 1 ? step : 1 + (step - 1) / 2)) < 1e-2);
    }
  }

  static void onlyWhatChangedIsComputedAgain() {
    Workbench workbench;
    Scene scene = gallery().front().scene;
    const Picture before = workbench.study(scene, {}, Effort::Full).picture;
    scene.runs[0].from = {1, 1};
    const Picture after = workbench.study(scene, {}, Effort::Full).picture;
    QVERIFY(after.landscape == before.landscape && after.overlays[0] != before.overlays[0]);
    QVERIFY(after.overlays[1] == before.overlays[1] && after.overlays[2] == before.overlays[2]);
  }

  static void aBadRunDoesNotSpoilThePicture() {
    const Results results =
        studyNow({.problem = {"log(x)+y"}, .runs = {{.from = {-1, 0}}, {.from = {1, 0}, .steps = 2}}}, {});
    QVERIFY(!results.error && results.picture.legend[0].failed && !results.picture.legend[1].failed);
    QVERIFY(studyNow({.problem = {"x+"}}, {}).error.has_value());
  }

  static void aStormOfRequestsEndsOnTheLast() {
    Inbox inbox;
    Study study(std::bind_front(&Inbox::receive, &inbox));
    RandomFormulas random(1, 2);
    Scene scene{
        .problem = {.variables = 2}, .layers = {"goldstein", "envelope"}, .runs = {{.from = {1, 1}, .steps = 20'000}}};
    for (unsigned request = 0; request < trials(20); ++request) {
      if (request % 3 == 0) scene.problem.formula = random.nested(2, &RandomFormulas::curved);
      scene.probe = coordinatesOf(random.point(1), 2);
      study.request(scene, {100, 60});
      // As the window does, this thread reads the last results while the next are made.
      const auto shown = inbox.latestWithin(std::chrono::milliseconds(random.whole(0, 90)));
      if (shown) QVERIFY(snap(*shown, random.point(1), Vec(0.1, 0.1, 0)).allFinite() && !toToml(scene).empty());
    }
    const auto last = inbox.completed(scene);
    QCOMPARE(last->runs.at(0)->trajectory->points, studyNow(scene, {100, 60}).runs.at(0)->trajectory->points);
  }

  static void theStudyEndsOnTheLastRequestInFull() {
    Inbox inbox;
    Study study(std::bind_front(&Inbox::receive, &inbox));
    Scene scene{.problem = {"abs(x)+abs(y)"}, .runs = {{.from = {1, 1}, .steps = 10000000}}};
    study.request(scene, {});
    scene.runs[0].steps = 100000;
    study.request(scene, {});
    const auto last = inbox.completed(scene);
    QCOMPARE(last->picture.length, 100000.0);
  }
};

QTEST_APPLESS_MAIN(SceneTest)
#include "scene_test.moc"
