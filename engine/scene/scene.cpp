#include "engine/scene/scene.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/basics/errors.h"
#include "engine/basics/marks.h"
#include "engine/basics/text.h"
#include "engine/formula/samples.h"

namespace crease {
namespace {

/// Samples that are changed by hand become a table.
DataSource withRowChanged(const DataSource& source, const Edit& edit) {
  Table table = tableOf(source);
  const std::vector<std::string> columns = split(edit.name, ',');
  const std::vector<double> numbers = parsePoint(edit.value, "row");
  for (size_t at = 0; at < columns.size(); ++at) {
    const int column = table.columnOf(columns[at]);
    if (column >= 0 && edit.index < std::ssize(table.rows)) table.rows[edit.index][column] = numbers.at(at);
  }
  return {csvOf(table)};
}

}  // namespace

Slider Slider::around(double value) {
  const double reach = value == 0 || (std::abs(value) >= 0.1 && std::abs(value) <= 2) ? 2 : 2 * std::abs(value);
  return {value, -reach, reach};
}

void Slider::set(double wanted) {
  value = wanted;
  if (value < lo) lo = value > 0 ? value / 2 : 2 * value;
  if (value > hi) hi = value > 0 ? 2 * value : value / 2;
}

std::map<std::string, double> Scene::parameterValues() const {
  std::map<std::string, double> values;
  for (const auto& [name, slider] : parameters) values[name] = slider.value;
  return values;
}

Box Scene::region(int dimension) const {
  return {toVec(coordinatesOf(box.lo, dimension)), toVec(coordinatesOf(box.hi, dimension))};
}

void Scene::apply(const Edit& edit) {
  switch (edit.target) {
    case Edit::Target::Scale: scales.at(edit.name).set(parseNumber(edit.value, edit.name)); break;
    case Edit::Target::Option: options[edit.name] = edit.value; break;
    case Edit::Target::Tilt: problem.tilt = parsePoint(edit.value, "tilt"); break;
    case Edit::Target::RunSetting:
      if (edit.index < std::ssize(runs)) runs[edit.index].settings[edit.name] = edit.value;
      break;
    case Edit::Target::DataRow: problem.data = withRowChanged(problem.data, edit); break;
  }
}

const std::vector<std::string>& viewNames() {
  static const std::vector<std::string> names{"graph", "map", "subgradients", "charts", "all"};
  return names;
}

const std::vector<std::string>& alignNames() {
  static const std::vector<std::string> names{"steps", "calls", "time"};
  return names;
}

const std::vector<std::string>& themeNames() {
  static const std::vector<std::string> names{"light", "dark"};
  return names;
}

void checkBox(const Box& box, int dimension) {
  for (int axis = 0; axis < dimension; ++axis) {
    const double farthest = std::max(std::abs(box.lo[axis]), std::abs(box.hi[axis]));
    const std::string side = fmt::format("The box's side {}:{}", box.lo[axis], box.hi[axis]);
    if (!(box.lo[axis] < box.hi[axis])) throw InputError(side + " must go from a lower to a higher number.");
    if (farthest > 1e50) throw InputError(side + " is past the limit of 1e50.");
    if (box.size()[axis] < std::max(1e-50, 1e-9 * farthest)) {
      throw InputError(side + " is shorter than the limit: 1e-9 of its distance from 0, and 1e-50.");
    }
  }
}

}  // namespace crease
