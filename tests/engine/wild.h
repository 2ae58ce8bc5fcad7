#pragma once

#include "engine/dynamics/method.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/scene.h"
#include "tests/engine/support.h"

namespace crease::testing {

/// Any operation on any other, with poles, holes, jumps and overflow.
inline std::string wild(RandomFormulas& random, int depth) {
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

/// The same in so many variables.
inline std::string wildIn(RandomFormulas& random, int dimension) {
  std::string formula;
  for (const char letter : wild(random, random.whole(1, 3)))
    formula += letter != 'y' ? letter : "xyz"[dimension == 3 ? random.whole(1, 2) : dimension - 1];
  return formula;
}

/// Such a formula with a probe, any method and any three layers.
inline Scene wildScene(unsigned seed) {
  const int dimension = 1 + static_cast<int>(seed % 7 % 3);
  RandomFormulas random(seed, dimension);
  const auto somewhere = [&] {
    return coordinatesOf(random.whole(0, 2) == 0 ? Vec::Zero() : random.point(2), dimension);
  };
  Scene scene{.problem = {.formula = wildIn(random, dimension), .variables = dimension}, .probe = somewhere()};
  const Method& method = methods()[seed % methods().size()];
  scene.runs = {{.method = method.name, .from = somewhere(), .steps = 6, .time = 1}};
  if (method.name == "dca" || random.whole(0, 9) == 0) scene.problem.minus = "|x|";
  if (method.name == "riemannian" || random.whole(0, 9) == 0) scene.problem.subjectTo = {random.curved() + " <= 3"};
  if (method.name == "descent-ascent" && dimension > 1) scene.problem.maxOver = "y";
  for (int count = 0; count < 3; ++count)
    scene.layers.insert(optionalLayers()[random.whole(0, static_cast<int>(optionalLayers().size()) - 1)].name);
  return scene;
}

/// CREASE_FIRST skips the seeds before it, and has each case printed before it is tried.
inline unsigned firstSeed() { return qEnvironmentVariableIntValue("CREASE_FIRST"); }

inline void announce(unsigned seed, const std::string& what) {
  if (qEnvironmentVariableIsSet("CREASE_FIRST")) qInfo("%u %s", seed, what.c_str());
}

}  // namespace crease::testing
