#include "engine/formula/fit.h"

#include <algorithm>
#include <functional>
#include <set>

#include "engine/basics/text.h"
#include "engine/formula/table.h"

namespace crease {
namespace {

using Form = Syntax::Form;

class Anatomy {
 public:
  Anatomy(const Formula& formula, const Table& table) : table_(table) {
    for (const Definition& definition : formula.definitions) {
      definitions_.push_back(&definition.value);
      defined_.push_back(columnsOf(definition.value));
    }
  }

  /// In the table's order.
  [[nodiscard]] std::set<int> columnsOf(const Syntax& syntax) const {
    if (syntax.form == Form::Defined) return defined_[syntax.index];
    std::set<int> columns;
    if (syntax.form == Form::Parameter && table_.columnOf(syntax.text) >= 0) columns = {table_.columnOf(syntax.text)};
    for (const Syntax& part : syntax.parts) columns.merge(columnsOf(part));
    return columns;
  }

  /// Peels off the sum, the loss and whatever else has the data in only one of its parts, but not a difference inside
  /// the loss, which is the residual itself.
  [[nodiscard]] const Syntax* core(const Syntax* syntax) const {
    if (syntax->form == Form::Defined) return core(definitions_[syntax->index]);
    const auto hasData = [this](const Syntax& part) { return !columnsOf(part).empty(); };
    if (std::ranges::count_if(syntax->parts, hasData) != 1) return syntax;
    const Syntax& inner = *std::ranges::find_if(syntax->parts, hasData);
    return inner.form == Form::Parameter ? syntax : core(&inner);
  }

 private:
  const Table& table_;
  std::vector<const Syntax*> definitions_;
  std::vector<std::set<int>> defined_;
};

}  // namespace

std::optional<Fit> fitOf(const Formula& formula, const Table& table) {
  const Anatomy anatomy(formula, table);
  const std::set<int> used = anatomy.columnsOf(formula.body);
  if (used.empty()) return {};
  std::vector<int> columns(used.begin(), used.end());
  const auto isLabel = [&](int column) {
    return std::ranges::all_of(table.rows, [&](const std::vector<double>& row) { return std::abs(row[column]) == 1; });
  };
  const Syntax& core = *anatomy.core(&formula.body);
  Fit fit;
  // A margin is the class times the score.
  for (const Syntax& factor : core.parts) {
    const int column = factor.form == Form::Parameter ? table.columnOf(factor.text) : -1;
    if (core.form == Form::Product && column >= 0 && columns.size() > 1 && isLabel(column)) fit.label = column;
  }
  if (fit.label >= 0) {
    std::erase(columns, fit.label);
    if (columns.size() == 1) columns.push_back(fit.label);
  }
  fit.across = columns[0];
  if (columns.size() > 1) fit.up = columns[1];
  if (columns.size() <= 2) fit.residual = Formula{formula.definitions, core};
  return fit;
}

Formula Fit::curveAt(const Vec& point, const Table& table) const {
  const std::function<void(Syntax&)> rewrite = [&](Syntax& syntax) {
    const int column = syntax.form == Form::Parameter ? table.columnOf(syntax.text) : -1;
    const bool inverted = syntax.inverted;
    if (syntax.form == Form::Variable) {
      syntax = {Form::Number, exactText(point[syntax.index])};
    } else if (column >= 0) {
      syntax = column == label ? Syntax{Form::Number, "1"}
                               : Syntax{.form = Form::Variable, .index = column == across ? 0 : 1};
    }
    syntax.inverted = inverted;
    std::ranges::for_each(syntax.parts, rewrite);
  };
  Formula curve = *residual;
  for (Definition& definition : curve.definitions) rewrite(definition.value);
  rewrite(curve.body);
  // With one feature the curve is the score itself, drawn against the classes.
  if (label >= 0 && label == up)
    curve.body = {Form::Sum, "", {curve.body, {.form = Form::Variable, .inverted = true, .index = 1}}};
  return curve;
}

}  // namespace crease
