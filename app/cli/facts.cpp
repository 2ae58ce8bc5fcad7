// Facts as JSON and as a table.
#include <fmt/format.h>

#include <algorithm>

#include "app/cli/report.h"
#include "engine/basics/text.h"

namespace crease::cli {
namespace {

constexpr size_t mostPointsShown = 12;

struct AsJson {
  int dimension;

  Json operator()(std::monostate /*nothing*/) const { return {}; }
  Json operator()(double number) const { return number + 0.0; }
  Json operator()(const Vec& point) const { return jsonOf(point, dimension); }
  Json operator()(const Facts& facts) const { return jsonOf(facts, dimension); }
  template <class Item>
  Json operator()(const std::vector<Item>& items) const {
    Json list = Json::array();
    for (const Item& item : items) list.push_back((*this)(item));
    return list;
  }
  Json operator()(const std::string& text) const { return text; }
  Json operator()(bool truth) const { return truth; }
};

struct AsRows {
  int dimension;
  std::string indent;
  std::string name;

  void row(const std::string& text) const { printRow(indent + name, text); }
  void operator()(std::monostate /*nothing*/) const {}
  void operator()(bool truth) const { row(truth ? "yes" : "no"); }
  void operator()(double number) const { row(roundedText(number, 10)); }
  void operator()(const std::string& text) const {
    if (!text.empty()) row(text);
  }
  void operator()(const Vec& point) const { row(pointText(coordinatesOf(point, dimension), 10)); }
  void operator()(const std::vector<double>& numbers) const { row(pointText(numbers, 10)); }
  void operator()(const std::vector<Vec>& points) const {
    if (points.empty()) row("none");
    for (size_t at = 0; at < std::min(points.size(), mostPointsShown); ++at)
      AsRows{dimension, indent, at == 0 ? name : ""}(points[at]);
    if (points.size() > mostPointsShown) printRow("", "... (--json gives them all)");
  }
  void operator()(const Facts& facts) const {
    fmt::print("{}{}\n", indent, name);
    printFacts(facts, dimension, indent + "  ");
  }
  void operator()(const std::vector<Facts>& groups) const {
    if (groups.empty()) row("none");
    for (size_t at = 0; at < groups.size(); ++at)
      AsRows{dimension, indent, fmt::format("{} {}/{}", name, at + 1, groups.size())}(groups[at]);
  }
};

}  // namespace

Json jsonOf(const Facts& facts, int dimension) {
  Json object = Json::object();
  for (const Fact& fact : facts) object[fact.name] = std::visit(AsJson{dimension}, fact.value);
  return object;
}

void printFacts(const Facts& facts, int dimension, const std::string& indent) {
  for (const Fact& fact : facts) {
    AsRows rows{dimension, indent, fact.name};
    std::ranges::replace(rows.name, '_', ' ');
    std::visit(rows, fact.value);
  }
}

}  // namespace crease::cli
