#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/formula/formula.h"
#include "engine/formula/functions.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

using Form = Syntax::Form;

class Lowering {
 public:
  Lowering(const ParameterValues& parameters, Graph& graph) : parameters_(parameters), graph_(graph) {}

  int run(const Formula& formula) {
    for (const Definition& definition : formula.definitions) definitions_.push_back(node(definition.value));
    return node(formula.body);
  }

 private:
  int node(const Syntax& syntax) {
    std::vector<int> parts;
    parts.reserve(syntax.parts.size());
    for (const Syntax& part : syntax.parts) parts.push_back(node(part));
    graph_.setPlace(syntax.place);
    switch (syntax.form) {
      case Form::Number: return graph_.constant(parseNumber(syntax.text, "number"));
      case Form::Constant: return graph_.constant(syntax.text == "pi" ? std::numbers::pi : std::numbers::e);
      case Form::Variable: return graph_.input(syntax.index);
      case Form::Parameter: return parameter(syntax);
      case Form::Defined: return definitions_[syntax.index];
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
    const auto found = parameters_.find(syntax.text);
    if (found != parameters_.end()) return graph_.constant(found->second);
    std::string hint = syntax.text.size() > 2 ? suggestion(syntax.text, functionNames()) : "";
    if (syntax.text == "X" || syntax.text == "Y" || syntax.text == "Z")
      hint = " The variables are x, y and z, in lower case.";
    throw InputError(
        fmt::format("The parameter '{0}' has no value. Give it one with --param {0}=1.{1}", syntax.text, hint),
        syntax.place);
  }

  const ParameterValues& parameters_;
  Graph& graph_;
  std::vector<int> definitions_;
};

}  // namespace

int lower(const Formula& formula, const ParameterValues& parameters, Graph& graph, const Table* /*table*/) {
  return Lowering(parameters, graph).run(formula);
}

}  // namespace crease
