#include "engine/dynamics/method.h"
#include "engine/landscape/landscape.h"
#include "engine/study/workbench.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

/// Any operation on any other, with poles, holes, jumps and overflow.
std::string wild(RandomFormulas& random, int depth) {
  const std::array leaves{"x", "y", "x", "y", "(x-y)", "(x+0.3)", "(xy)", "0", "1", "(-2)", "1e-9", "1e9"};
  if (depth == 0) return leaves.at(random.whole(0, leaves.size() - 1));
  const std::array forms{"({0}+{1})",     "({0}-{1})",         "({0}*{1})",      "({0}/{1})",     "({0})^({1})",
                         "({0})^2",       "abs({0})^1.5",      "abs({0})",       "max({0},{1})",  "min({0},{1})",
                         "norm({0},{1})", "sqrt({0})",         "log({0})",       "exp({0})",      "sin({0})",
                         "tan({0})",      "if({0}<{1},{0},y)", "huber({0},{1})", "(abs({0})+{1})"};
  const std::string a = wild(random, depth - 1);
  const std::string b = wild(random, random.whole(0, depth - 1));
  return fmt::format(fmt::runtime(forms.at(random.whole(0, forms.size() - 1))), a, b);
}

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
};

QTEST_APPLESS_MAIN(RobustnessTest)
#include "robustness_test.moc"
