#include "engine/dynamics/method.h"
#include "engine/formula/table.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/shown_run.h"
#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"
#include "engine/study/workbench.h"
#include "tests/engine/wild.h"

using namespace crease;
using namespace crease::testing;

namespace {

bool finite(const std::vector<Vec>& points) {
  return std::ranges::all_of(points, [](const Vec& point) { return point.allFinite(); });
}

bool finite(const Mark& mark) {
  if (const auto* mesh = std::get_if<Mesh>(&mark.shape)) return finite(mesh->points) && finite(mesh->gradients);
  if (const auto* curves = std::get_if<Curves>(&mark.shape))
    return std::ranges::all_of(curves->lines, [](const auto& line) { return finite(line); });
  if (const auto* track = std::get_if<Track>(&mark.shape))
    return finite(track->points) && std::ranges::is_sorted(track->times);
  if (const auto* set = std::get_if<ConvexSet>(&mark.shape)) return !set->vertices.empty() && finite(set->vertices);
  return true;
}

/// The text with a few slips: letters lost, doubled, swapped or made up.
std::string mangled(std::string text, RandomFormulas& random) {
  const std::string_view odd = "()[]{}|,;=<>^_\\'\"\n\t#.-+*/e019xykg \xE2\xFF";
  for (int slips = random.whole(1, 4); slips > 0 && !text.empty(); --slips) {
    const auto place = [&] { return static_cast<size_t>(random.whole(0, static_cast<int>(text.size()) - 1)); };
    const size_t at = place();
    const size_t other = place();
    switch (random.whole(0, 3)) {
      case 0: text.erase(at, random.whole(1, 5)); break;
      case 1: text.insert(at, text.substr(other, random.whole(1, 30))); break;
      case 2: std::swap(text[at], text[other]); break;
      default: text.insert(at, 1, odd[random.whole(0, static_cast<int>(odd.size()) - 1)]);
    }
  }
  return text;
}

}  // namespace

class RobustnessTest : public QObject {
  Q_OBJECT
 private slots:
  static void anyFormulaGivesAFinitePicture() {
    for (unsigned seed = 0; seed < trials(150); ++seed) {
      RandomFormulas random(seed, 2);
      const std::string formula = wild(random, random.whole(1, 4));
      const std::vector<double> start = coordinatesOf(seed % 3 == 0 ? Vec(1, 1, 0) : random.point(2), 2);
      const Scene scene{.problem = {formula}, .runs = {{.method = "flow", .from = start}, {.from = start}}};
      const Results results = Workbench().study(scene, {}, Effort::Quick);
      const Picture& picture = results.picture;
      CHECK(!results.error && picture.heights.lo < picture.heights.hi &&
                std::isfinite(picture.heights.hi - picture.heights.lo),
            "{}", formula);
      CHECK(std::isfinite(picture.length) && picture.gradientScale > 0 &&
                snap(results, Vec(0.01, 0.02, 0), Vec(0.05, 0.05, 0)).allFinite(),
            "{}", formula);
      std::vector<Layer> layers = picture.overlays;
      layers.push_back(picture.landscape);
      for (const Layer& layer : layers) {
        for (const Mark& mark : *layer) CHECK(finite(mark), "{} of {} from {}", mark.id, formula, pointText(start, 17));
      }
    }
  }

  static void anyMethodAndLayerSurviveAnyFormula() {
    for (unsigned seed = firstSeed(); seed < trials(150); ++seed) {
      const Scene scene = wildScene(seed);
      announce(seed, toToml(scene));
      const Results results = Workbench().study(scene, {200, 100}, Effort::Quick);
      CHECK(!results.error, "{}", toToml(scene));
      for (const auto& run : results.runs) CHECK(finite(run->trajectory->points), "{}", toToml(scene));
    }
  }

  static void readersRefuseOrAcceptAnyText() {
    const auto problem = problemOf({"|x| + y^2"});
    int accepted = 0;
    for (unsigned seed = 0; seed < 10 * trials(150); ++seed) {
      RandomFormulas random(seed, 2);
      const auto read = [&](const std::string& text, const auto& reader) {
        accepted += refusal([&] { reader(mangled(text, random)); }) == "accepted" ? 1 : 0;
      };
      read("u = \\frac{x^2}{2}; ||u|-1| + \\max\\{y, 2e-3\\} + if(x < y, 1, 1)",
           [](const std::string& text) { problemOf({text}); });
      read("-1 <= |x| + y < 2", [](const std::string& text) { problemOf({.formula = "x", .subjectTo = {text}}); });
      read("Title\na;B\n1,5;2\n\n3;4e1\n",
           [](const std::string& text) { problemOf({.formula = "mean(ax-b)", .data = {text}}); });
      read("m = 0.9m + g/norm(g); x = prox(x - step*m, 0.1)", [&](const std::string& text) {
        Budget budget(1e5);
        runMethod(findMethod("custom"), {problem, Vec(1, 1, 0), 2, 0, {{"rule", text}}}, budget);
      });
      read(std::string(lessonFiles()[seed % lessonFiles().size()].text),
           [](const std::string& text) { toToml(sceneFromToml(text)); });
    }
    QVERIFY(accepted > 100 && accepted < 40 * static_cast<int>(trials(150)));
  }
};

QTEST_APPLESS_MAIN(RobustnessTest)
#include "robustness_test.moc"
