#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/models.h"
#include "engine/convex/directions.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

struct Choice {
  std::string name;
  std::string title;
  ModelKind kind;
  bool cuts = false;  ///< It is made of several linear models.
};

const std::vector<Choice>& choices() {
  static const std::vector<Choice> table{{"linear", "linear model", ModelKind::Linear},
                                         {"clipped", "clipped model", ModelKind::Clipped},
                                         {"prox-gradient", "prox-gradient model", ModelKind::ProxGradient},
                                         {"prox-linear", "prox-linear model", ModelKind::ProxLinear},
                                         {"piecewise", "piecewise linearization", ModelKind::Piecewise},
                                         {"cutting-planes", "cutting-plane model", ModelKind::Linear, true}};
  return table;
}

/// The model that the options ask for, at the probe.
struct Shown {
  const Choice& choice;
  Box region;
  LocalModel model;
  ErrorBound bound;
  std::vector<Vec> samples;  ///< Where cuts were taken.
  std::string warning;
};

/// Tangent planes at the probe and around it. One that passes above f at the probe is lowered by twice as much.
void takeCuts(const LayerQuery& query, Shown& shown) {
  const Subgradient here = query.objective.subgradient(query.point);
  std::vector<Cut> cuts{{here.value, here.gradient}};
  const std::vector<Vec> ways = query.dimension == 1 ? std::vector<Vec>{-Vec::UnitX(), Vec::UnitX()}
                                                     : spreadDirections(2 * query.dimension + 1, query.dimension);
  for (const Vec& way : ways) {
    const Vec offset = way.cwiseProduct(query.frame.box.size()) / 5;
    try {
      const Subgradient there = query.objective.subgradient(query.point + offset);
      cuts.push_back({here.value - std::abs(here.value - there.value + there.gradient.dot(offset)), there.gradient});
      shown.samples.emplace_back(query.point + offset);
    } catch (const DomainError&) {
      continue;
    }
  }
  shown.model = cuttingPlanes(cuts, query.point, query.dimension);
  shown.bound = {.over = shown.bound.over == 0 ? 0 : infinity};
}

Shown shownModel(const LayerQuery& query) {
  const Choice& choice = findNamed(choices(), "model", query.options.at("model"));
  const double optimum = parseNumber(query.options.at("optimum"), "optimum");
  const Box box = Box::around(std::array{query.frame.box.lo, query.frame.box.hi, query.point});
  const Vec reach = box.size() / (query.dimension == 1 ? 1 : 4);
  (void)query.objective.subgradient(query.point);
  requireModel(query.problem, choice.kind);
  query.budget.spend(300 * query.objective.cost());
  Shown shown{choice,
              {(query.point - reach).cwiseMax(box.lo), (query.point + reach).cwiseMin(box.hi)},
              localModel(query.problem, choice.kind, query.point, optimum)};
  const auto derive = [&] { return errorBound(query.problem, choice.kind, box, query.budget); };
  shown.bound = box == query.frame.box ? *query.shared("error bound " + choice.name, derive) : derive();
  if (choice.cuts) takeCuts(query, shown);
  if (choice.kind != ModelKind::Clipped) return shown;

  // The bound needs `optimum` to be below the loss.
  Field field{.box = box};
  std::fill_n(field.counts.begin(), query.dimension, std::array{513, 49, 13}.at(query.dimension - 1));
  query.problem.loss->sample(field);
  query.budget.spend(field.size() * query.objective.cost());
  field.values.push_back(query.problem.loss->value(query.point));
  if (std::ranges::any_of(field.values, [&](double value) { return value < optimum; })) {
    shown.warning = "f goes below 'optimum', which must be a lower bound";
    shown.bound.over = infinity;
  }
  return shown;
}

/// The error against the distance from the probe, along rays to the edge of the region.
Curves errorCurves(const LayerQuery& query, const Shown& shown) {
  constexpr int parts = 96;
  const std::vector<Vec> ways = query.dimension == 1 ? std::vector<Vec>{-Vec::UnitX(), Vec::UnitX()}
                                                     : spreadDirections(12 * (query.dimension - 1), query.dimension);
  Curves curves;
  for (const Vec& way : ways) {
    double reach = infinity;
    for (int axis = 0; axis < query.dimension; ++axis) {
      const double wall = (way[axis] > 0 ? shown.region.hi : shown.region.lo)[axis];
      if (way[axis] != 0) reach = std::min(reach, (wall - query.point[axis]) / way[axis]);
    }
    curves.lines.emplace_back();
    for (int at = 0; at <= parts; ++at) {
      const double distance = reach * at / parts;
      const Vec point = query.point + distance * way;
      const double error = shown.model.function->value(point) - query.objective.value(point);
      if (!std::isfinite(error)) break;
      curves.lines.back().emplace_back(query.dimension == 1 ? distance * way.x() : distance, error, 0);
    }
    query.budget.spend(parts * (query.objective.cost() + shown.model.function->cost()));
  }
  return curves;
}

/// Three digits, rounded up so that it stays a bound.
std::string halfText(double constant) {
  const double unit = std::pow(10.0, std::floor(std::log10(constant / 2)) - 2);
  return roundedText(std::ceil(constant / 2 / unit - 1e-9) * unit, 3);
}

std::string termTex(double constant, const std::string& sign) {
  if (constant == 0) return "0";
  return sign + (halfText(constant) == "1" ? "" : halfText(constant)) + "‖u − x‖^{2}";
}

Mark boundCaption(const Shown& shown) {
  const auto [over, under] = shown.bound;
  const std::string& title = shown.choice.title;
  if (!shown.warning.empty())
    return caption("model caption", Role::Warning, "f_{x}", "is the clipped model, but " + shown.warning);
  if (std::isinf(over) && std::isinf(under))
    return caption("model caption", Role::Model, "f_{x}",
                   "is the " + title + "; no quadratic bound on its error was found");
  if (over == 0 && under == 0) return caption("model caption", Role::Model, "f_{x} = f", "for the " + title);
  const std::string tex = over == under ? "|f_{x} − f| ≤ " + termTex(over, "")
                                        : (std::isinf(under) ? "" : termTex(under, "−") + " ≤ ") + "f_{x} − f" +
                                              (std::isinf(over) ? "" : " ≤ " + termTex(over, ""));
  return caption("model caption", Role::Model, tex, "for the " + title);
}

void addErrorPlot(const LayerQuery& query, const Shown& shown, std::vector<Mark>& marks) {
  const auto add = [&](const std::string& id, Role role, Shape shape, Stroke stroke = Stroke::Solid) {
    marks.push_back({id, onPlot, role, std::move(shape), -1, stroke, "model error"});
  };
  Curves errors = errorCurves(query, shown);
  Range across{0, 0};
  for (const auto& line : errors.lines) {
    if (!line.empty()) across = {std::min(across.lo, line.back().x()), std::max(across.hi, line.back().x())};
  }
  Curves bounds;
  for (const double constant : {shown.bound.over, -shown.bound.under}) {
    if (!std::isfinite(constant)) continue;
    bounds.lines.emplace_back();
    for (int at = 0; at <= 64; ++at) {
      const double distance = std::lerp(across.lo, across.hi, at / 64.0);
      bounds.lines.back().emplace_back(distance, constant / 2 * square(distance), 0);
    }
  }
  add("model plot", Role::Model,
      Plot{bounds.lines.empty() ? "The model's error" : "The model's error and its bound",
           query.dimension == 1 ? "u − x" : "‖u − x‖", "f_{x}(u) − f(u)"});
  add("model error", Role::Model, std::move(errors));
  add("model bound", Role::Bound, std::move(bounds), Stroke::Dashed);
}

std::vector<Mark> marks(const LayerQuery& query) {
  const Shown shown = shownModel(query);
  std::vector<Mark> marks = graphMarks(query, "model", Role::Model, shown.model.function, shown.region);
  Dots samples;
  for (const Vec& point : shown.samples) samples.points.push_back(lifted(query.objective, point));
  if (!samples.points.empty()) marks.push_back({"model samples", inDomain, Role::Model, std::move(samples)});
  marks.push_back(boundCaption(shown));
  addErrorPlot(query, shown, marks);
  return marks;
}

Facts facts(const LayerQuery& query) {
  const Shown shown = shownModel(query);
  const auto constant = [](const char* name, double value) {
    return std::isfinite(value) ? Fact{name, value} : Fact{name};
  };
  const std::unique_ptr<Germ> germ = shown.model.function->germAt(Site::at(query.point));
  Facts model{{"kind", shown.choice.name},    {"value", germ->value()},           {"slopes", germ->clarke().vertices},
              {"convex", shown.model.convex}, constant("over", shown.bound.over), constant("under", shown.bound.under)};
  if (!shown.warning.empty()) model.push_back({"note", shown.warning + "."});
  return {{"model", std::move(model)}};
}

}  // namespace

OptionalLayer modelLayer() {
  std::vector<std::string> names;
  for (const Choice& choice : choices()) names.push_back(choice.name);
  return {.name = "model",
          .title = "Local model",
          .meaning = "A simpler function that agrees with f at the probe, and how far it can be off.",
          .role = Role::Model,
          .parts = {{usesProbe, marks}},
          .options = {{"model", "piecewise", "Which model is drawn.", names},
                      {"optimum", "0", "The lower bound at which the clipped model is cut off.", {}, true}},
          .facts = facts};
}

}  // namespace crease
