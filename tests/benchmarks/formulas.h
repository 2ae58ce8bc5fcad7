#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

#include "engine/scene/scene.h"

namespace crease {

constexpr const char* valley = "(x-1)^2/4+|y-2x^2+1|";
constexpr const char* fiveTerms = "|x^2-y| + max(sin(2x), y/2, -1) + norm(x-1, y+1)/2 - min(|x|, |y|) + exp(-x^2-y^2)";

constexpr const char* inSpace = "|x^2+y^2-1| + |z-xy| + x/4";

/// A sum of kinks with seeded normals, each within `spread` of the origin.
inline std::string kinks(int count, int dimension, double spread) {
  std::mt19937 random(1);
  const auto next = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  std::string formula = "0";
  for (int kink = 0; kink < count; ++kink) {
    formula += fmt::format("+abs({}", spread * next());
    for (int axis = 0; axis < dimension; ++axis) formula += fmt::format("{:+}*{}", next(), "xyz"[axis]);
    formula += ")";
  }
  return formula;
}

/// With a parameter, a probe and a run.
inline Scene sceneOf(const std::string& formula) {
  Scene scene{.problem = {formula + " + c x/10"},
              .parameters = {{"c", {}}},
              .probe = {0.4, -0.9},
              .runs = {{.from = {-1.5, 1.3}}}};
  // A command takes a third coordinate for a third variable.
  for (std::vector<double>* point : {&scene.probe, &scene.runs[0].from})
    point->resize(formula.find('z') == std::string::npos ? 2 : 3);
  return scene;
}

inline Scene tableScene(int rows) {
  Scene scene = sceneOf("mean(|ax+y-b|)");
  scene.problem.data = {"", {{"a", "normal(0, 1)"}, {"b", "a/2 + 1 + outlier(0.2, 3)"}}, rows};
  return scene;
}

struct NamedScene {
  std::string name;
  Scene scene;
};

inline std::vector<NamedScene> problems() {
  return {{"5 terms", sceneOf(fiveTerms)},
          {"200 kinks", sceneOf(kinks(200, 2, 1))},
          {"1,000 rows", tableScene(1000)},
          {"10,000 rows", tableScene(10'000)},
          {"3 variables", sceneOf(inSpace)}};
}

}  // namespace crease
