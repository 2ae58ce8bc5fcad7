#include <fmt/format.h>

#include <functional>

#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/formula/formula.h"
#include "engine/formula/functions.h"
#include "engine/formula/graph.h"
#include "engine/formula/table.h"

namespace crease {
namespace {

using Form = Syntax::Form;

/// After so many rows, the size of a whole sum can be foreseen.
constexpr size_t trialRows = 100;
/// A typed sum of more terms is added up in pairs, as a table is.
constexpr size_t longestChain = 64;

class Lowering {
 public:
  Lowering(const Formula& formula, const ParameterValues& parameters, Graph& graph, const Table* table)
      : formula_(formula), parameters_(parameters), graph_(graph), table_(table) {}

  int run() {
    // In order, so that a long chain of definitions needs no deep recursion.
    for (const Definition& definition : formula_.definitions)
      definitions_.push_back(usesRow(definition.value) ? -1 : node(definition.value));
    return node(formula_.body);
  }

 private:
  [[nodiscard]] int columnOf(const Syntax& syntax) const {
    return table_ != nullptr && syntax.form == Form::Parameter ? table_->columnOf(syntax.text) : -1;
  }

  static bool isAggregate(const Syntax& syntax) {
    return syntax.form == Form::Call && (syntax.text == "mean" || syntax.text == "sum");
  }

  /// Whether it has a value only inside `mean` or `sum`. It must come after the definitions that it uses.
  bool usesRow(const Syntax& syntax) {
    if (table_ == nullptr || isAggregate(syntax)) return false;
    if (const auto known = usesRow_.find(&syntax); known != usesRow_.end()) return known->second;
    bool uses =
        syntax.form == Form::Defined ? usesRow(formula_.definitions[syntax.index].value) : columnOf(syntax) >= 0;
    for (const Syntax& part : syntax.parts) uses = usesRow(part) || uses;
    return usesRow_[&syntax] = uses;
  }

  /// Inside a sum, what does not depend on the row is lowered only once.
  int node(const Syntax& syntax) {
    if (row_ == nullptr || usesRow(syntax)) return build(syntax);
    if (const auto known = fixed_.find(&syntax); known != fixed_.end()) return known->second;
    const std::vector<double>* row = std::exchange(row_, nullptr);
    const int result = fixed_[&syntax] = build(syntax);
    row_ = row;
    return result;
  }

  int aggregate(const Syntax& call) {
    if (table_ == nullptr) {
      throw InputError(
          call.text + " runs over the rows of a table, and there is none. Give one with --data or --column.",
          call.place);
    }
    if (!usesRow(call.parts[0])) {
      throw InputError(fmt::format("This {} uses none of the table's columns, which are {}.", call.text,
                                   fmt::join(table_->names, ", ")),
                       call.place);
    }
    const std::vector<int> outside = definitions_;
    const int before = graph_.size();
    const size_t rows = table_->rows.size();
    const auto term = [&](size_t row) {
      if (row == trialRows && (graph_.size() - before) / trialRows * rows > limits::operations) {
        throw InputError(
            fmt::format("Written out over {} rows, this is past the limit of {} operations.", rows, limits::operations),
            call.place);
      }
      row_ = &table_->rows[row];
      definitions_ = outside;
      return Term{node(call.parts[0]), false};
    };
    const int sum = addUp(0, rows, call.place, term).node;
    row_ = nullptr;
    definitions_ = outside;
    graph_.setPlace(call.place);
    return call.text == "mean" ? graph_.binary(Op::Divide, sum, graph_.constant(static_cast<double>(rows)))
                               : graph_.binary(Op::Multiply, sum, graph_.constant(table_->weight));
  }

  struct Term {
    int node;
    bool subtracted;
  };

  /// In pairs, which keeps the rounding small, and as the terms come, so that few results wait in memory.
  Term addUp(size_t first, size_t count, Span place, const std::function<Term(size_t)>& term) {
    if (count == 1) return term(first);
    const Term a = addUp(first, count / 2, place, term);
    const Term b = addUp(first + count / 2, count - count / 2, place, term);
    graph_.setPlace(place);
    return {graph_.binary(a.subtracted == b.subtracted ? Op::Add : Op::Subtract, a.node, b.node), a.subtracted};
  }

  int defined(int index) {
    if (definitions_[index] < 0) definitions_[index] = node(formula_.definitions[index].value);
    return definitions_[index];
  }

  int cell(const Syntax& syntax, int column) {
    if (row_ == nullptr) {
      throw InputError(
          fmt::format("'{}' is a column of the table, so it belongs inside mean(...) or sum(...).", syntax.text),
          syntax.place);
    }
    if (!table_->faults[column].empty()) throw InputError(table_->faults[column], syntax.place);
    return graph_.constant((*row_)[column]);
  }

  int build(const Syntax& syntax) {
    if (isAggregate(syntax)) return aggregate(syntax);
    std::vector<int> parts;
    parts.reserve(syntax.parts.size());
    // Definitions that use a column nest inside one another. Each level of brackets takes up to five of these.
    if (++depth_ > 5 * limits::nesting)
      throw InputError(fmt::format("The definitions are nested past the limit of {} deep.", limits::nesting),
                       syntax.place);
    if (syntax.form == Form::Sum && syntax.parts.size() > longestChain) {
      const auto term = [&](size_t at) { return Term{node(syntax.parts[at]), syntax.parts[at].inverted}; };
      parts.push_back(addUp(0, syntax.parts.size(), syntax.place, term).node);
    } else {
      for (const Syntax& part : syntax.parts) parts.push_back(node(part));
    }
    if (syntax.form == Form::Defined) parts.push_back(defined(syntax.index));
    --depth_;
    graph_.setPlace(syntax.place);
    switch (syntax.form) {
      case Form::Number: return graph_.constant(parseNumber(syntax.text, "number"));
      case Form::Constant: return graph_.constant(syntax.text == "pi" ? std::numbers::pi : std::numbers::e);
      case Form::Variable: return graph_.input(syntax.index);
      case Form::Parameter: return parameter(syntax);
      case Form::Defined: return parts[0];
      case Form::Sum: return chain(syntax, parts, Op::Add, Op::Subtract);
      case Form::Product: return chain(syntax, parts, Op::Multiply, Op::Divide);
      case Form::Negation: return graph_.unary(Op::Negate, parts[0]);
      case Form::Power:
        return graph_.is(parts[0], std::numbers::e) ? graph_.unary(Op::Exp, parts[1])
                                                    : graph_.power(parts[0], parts[1]);
      case Form::Comparison: {
        // Positive where a strict comparison holds, or where one that allows equality fails.
        const bool reversed = syntax.text == "<" || syntax.text == ">=";
        return graph_.binary(Op::Subtract, parts[reversed ? 1 : 0], parts[reversed ? 0 : 1]);
      }
      default: break;
    }
    if (syntax.text != "if") return findFunction(syntax.text)->build(graph_, parts);
    const bool strict = syntax.parts[0].text.size() == 1;
    return graph_.choice(Op::If, parts[0], parts[strict ? 1 : 2], parts[strict ? 2 : 1]);
  }

  int chain(const Syntax& syntax, const std::vector<int>& parts, Op plain, Op inverted) {
    int result = parts.front();
    for (size_t at = 1; at < parts.size(); ++at)
      result = graph_.binary(syntax.parts[at].inverted ? inverted : plain, result, parts[at]);
    return result;
  }

  int parameter(const Syntax& syntax) {
    if (const int column = columnOf(syntax); column >= 0) return cell(syntax, column);
    const auto found = parameters_.find(syntax.text);
    if (found != parameters_.end()) return graph_.constant(found->second);
    std::string hint = syntax.text.size() > 2 ? suggestion(syntax.text, functionNames()) : "";
    if (syntax.text == "X" || syntax.text == "Y" || syntax.text == "Z")
      hint = " The variables are x, y and z, in lower case.";
    if (table_ != nullptr) hint += fmt::format(" The table's columns are {}.", fmt::join(table_->names, ", "));
    throw InputError(
        fmt::format("The parameter '{0}' has no value. Give it one with --param {0}=1.{1}", syntax.text, hint),
        syntax.place);
  }

  const Formula& formula_;
  const ParameterValues& parameters_;
  Graph& graph_;
  const Table* table_;
  const std::vector<double>* row_ = nullptr;
  int depth_ = 0;
  std::vector<int> definitions_;  ///< −1 for one that depends on the row, until this row needs it.
  std::unordered_map<const Syntax*, bool> usesRow_;
  std::unordered_map<const Syntax*, int> fixed_;
};

}  // namespace

int lower(const Formula& formula, const ParameterValues& parameters, Graph& graph, const Table* table) {
  return Lowering(formula, parameters, graph, table).run();
}

}  // namespace crease
