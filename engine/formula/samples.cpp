#include "engine/formula/samples.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/random.h"
#include "engine/basics/text.h"
#include "engine/formula/functions.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

struct Distribution {
  Function signature;
  double (*draw)(Random&, double, double);
};

const std::vector<Distribution>& distributions() {
  static const std::vector<Distribution> table{
      {{"normal", "normal(mean, deviation)", "", 2, 2},
       [](Random& r, double a, double b) { return a + b * r.normal(); }},
      {{"uniform", "uniform(lo, hi)", "", 2, 2},
       [](Random& r, double a, double b) { return std::lerp(a, b, r.uniform()); }},
      {{"outlier", "outlier(share, deviation)", "", 2, 2}, [](Random& r, double share, double size) {
         const double noise = size * r.normal();
         return r.uniform() < share ? noise : 0;
       }}};
  return table;
}

class Drawing {
 public:
  Drawing(const ParameterValues& earlier, Random& random) : earlier_(earlier), random_(random) {}

  /// Puts a number in the place of each draw, and works out the rest.
  double valueOf(Formula formula) {
    for (Definition& definition : formula.definitions) settle(definition.value, formula);
    settle(formula.body, formula);
    return settled(formula);
  }

 private:
  void settle(Syntax& syntax, const Formula& whole) {
    for (Syntax& part : syntax.parts) settle(part, whole);
    for (const Distribution& distribution : distributions()) {
      if (syntax.form != Syntax::Form::Call || syntax.text != distribution.signature.name) continue;
      const auto argument = [&](int at) { return settled({whole.definitions, syntax.parts[at]}); };
      syntax = {.text = exactText(distribution.draw(random_, argument(0), argument(1))), .inverted = syntax.inverted};
    }
  }

  [[nodiscard]] double settled(const Formula& formula) const {
    Graph graph;
    const int node = lower(formula, earlier_, graph);
    if (!graph.isConstant(node)) throw InputError("A sampled column is undefined or too large in some row.");
    return graph[node].constant.value;
  }

  const ParameterValues& earlier_;
  Random& random_;
};

}  // namespace

Sampler::Sampler(const DataSource& source) {
  std::vector<Function> signatures;
  for (const Distribution& distribution : distributions()) signatures.push_back(distribution.signature);
  for (const auto& [name, text] : source.columns) {
    try {
      const Syntax named = parseFormula(name).body;
      if (named.form != Syntax::Form::Parameter || std::ranges::count(names_, lowerCase(named.text)) > 0)
        throw InputError("A column needs a name of its own, such as a or b.");
      formulas_.push_back(parseWith(text, {{}, names_, signatures}));
      for (const Parameter& used : formulas_.back().parameters) {
        if (std::ranges::count(names_, used.name) == 0)
          throw InputError(fmt::format("'{}' is not one of the columns before this one.", used.name), used.place);
      }
      names_.push_back(lowerCase(named.text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("In the column {}: {}", name, pointedMessage(error, text)));
    }
  }
}

Table Sampler::draw(int rows, Random& random) const {
  if (rows < 1 || rows > mostRows)
    throw InputError(fmt::format("The number of rows must be from 1 to the limit of {}.", mostRows));
  Table table{names_, std::vector<std::vector<double>>(rows), std::vector<std::string>(names_.size())};
  for (std::vector<double>& row : table.rows) {
    ParameterValues earlier;
    for (size_t column = 0; column < names_.size(); ++column) {
      row.push_back(Drawing(earlier, random).valueOf(formulas_[column]));
      earlier[names_[column]] = row.back();
    }
  }
  return table;
}

Table tableOf(const DataSource& source) {
  if (source.columns.empty()) return readTable(source.table);
  if (!source.table.empty()) throw InputError("The data is either a table or sampled columns, not both.");
  Random random{source.seed};
  return Sampler(source).draw(source.rows, random);
}

std::string csvOf(const Table& table) {
  std::string text;
  const auto addLine = [&](const auto& cells) {
    const size_t begin = text.size();
    for (size_t column = 0; column < cells.size(); ++column) {
      if (table.faults[column].empty() && !table.names[column].empty())
        text += fmt::format("{}{}", text.size() > begin ? "," : "", cells[column]);
    }
    text += '\n';
  };
  addLine(table.names);
  std::ranges::for_each(table.rows, addLine);
  return text;
}

}  // namespace crease
