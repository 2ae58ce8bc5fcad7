#include "engine/dynamics/rules/rule.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/dynamics/rules/statements.h"
#include "engine/formula/functions.h"
#include "engine/formula/tokens.h"
#include "engine/tape/tape.h"

namespace crease {
namespace {

using Form = Syntax::Form;
using Operation = Rule::Operation;

struct OwnFunction {
  Function function;
  Operation operation;
};

const std::vector<OwnFunction>& ownFunctions() {
  static const std::vector<OwnFunction> table{{{"max", "max(a, b, ...)", "", 1, Function::many}, Operation::Max},
                                              {{"min", "min(a, b, ...)", "", 1, Function::many}, Operation::Min},
                                              {{"norm", "norm(v)", "", 1, Function::many}, Operation::Norm},
                                              {{"sign", "sign(v)"}, Operation::Sign},
                                              {{"dot", "dot(u, v)", "", 2, 2}, Operation::Dot},
                                              {{"sum", "sum(v)"}, Operation::Sum},
                                              {{"mean", "mean(v)"}, Operation::Mean},
                                              {{"vec", "vec(a, b)", "", 1, maxDimension}, Operation::Vector},
                                              {{"f", "f(p)"}, Operation::Value},
                                              {{"grad", "grad(p)"}, Operation::Gradient},
                                              {{"subgrad", "subgrad(p)"}, Operation::Gradient},
                                              {{"prox", "prox(p, t)", "", 2, 2}, Operation::Prox},
                                              {{"project", "project(p)"}, Operation::Project},
                                              {{"proj", "proj(p)"}, Operation::Project},
                                              {{"noise", "noise(radius)"}, Operation::Noise},
                                              {{"normal", "normal(deviation)"}, Operation::Normal}};
  return table;
}

const std::map<std::string, int>& coordinateNames() {
  static const std::map<std::string, int> table{{"x1", 0}, {"x2", 1}, {"x3", 2}, {"x_1", 0}, {"x_2", 1}, {"x_3", 2}};
  return table;
}

std::shared_ptr<const Tape> tapeOf(const Function& function, int arguments) {
  Graph graph;
  std::vector<int> inputs(arguments);
  for (int at = 0; at < arguments; ++at) inputs[at] = graph.input(at);
  const int output = function.build(graph, inputs);
  return std::make_shared<const Tape>(graph, output);
}

class Compiler {
 public:
  Compiler(const std::string& text, const ParameterValues& parameters, int dimension)
      : text_(text), parameters_(parameters), dimension_(dimension) {}

  Rule run() {
    const std::vector<RuleStatement> statements = statementsOf(text_);
    for (const RuleStatement& statement : statements) declare(statement);
    if (std::ranges::count(statements, "x", &RuleStatement::name) == 0)
      throw InputError("The rule never moves: assign to x, as in 'x = x - step*g'.");

    std::vector<Function> functions;
    for (const OwnFunction& own : ownFunctions()) functions.push_back(own.function);
    Vocabulary vocabulary{{}, names_, functions};
    for (const auto& entry : parameters_) vocabulary.names.push_back(entry.first);
    for (const auto& entry : coordinateNames()) vocabulary.names.push_back(entry.first);
    for (const std::string& name : names_) rule_.names.push_back(texBody({.body = {Form::Parameter, name}}));
    for (const RuleStatement& statement : statements) {
      const Formula formula = rightSideOf(statement, text_, vocabulary);
      const int slot = slotOf(statement.name);
      rule_.assignments.push_back(
          {slot, node(formula.body), statement.text, rule_.names[slot] + " ← " + texBody(formula)});
      ownG_ = ownG_ || slot == Rule::gSlot;
    }
    return std::move(rule_);
  }

 private:
  [[nodiscard]] int slotOf(const std::string& name) const {
    const auto found = std::ranges::find(names_, name);
    return found == names_.end() ? -1 : static_cast<int>(found - names_.begin());
  }

  void declare(const RuleStatement& statement) {
    const std::string& name = statement.name;
    const auto refuse = [&](std::string_view what) {
      throw InputError(fmt::format("'{}' is {}, so it cannot be assigned.", name, what), statement.target);
    };
    if (name == "k") refuse("the step number");
    if (parameters_.contains(name)) refuse("a parameter of the problem");
    if (coordinateNames().contains(name)) refuse("a coordinate of x, which moves as a whole");
    if (slotOf(name) < 0) names_.push_back(name);
  }

  int add(Rule::Node node) {
    rule_.nodes.push_back(std::move(node));
    return static_cast<int>(rule_.nodes.size()) - 1;
  }

  int node(const Syntax& syntax) {
    std::vector<int> parts;
    parts.reserve(syntax.parts.size());
    for (const Syntax& part : syntax.parts) parts.push_back(node(part));
    switch (syntax.form) {
      case Form::Number: return add({.number = parseNumber(syntax.text, "number")});
      case Form::Sum: return chain(syntax, parts, Operation::Add, Operation::Subtract);
      case Form::Product: return chain(syntax, parts, Operation::Multiply, Operation::Divide);
      case Form::Negation: return add({Operation::Negate, parts});
      case Form::Power: return add({Operation::Power, parts});
      case Form::Comparison:
        // Positive where a strict comparison holds, or where one that allows equality fails.
        if (syntax.text == "<" || syntax.text == ">=") std::swap(parts[0], parts[1]);
        return add({Operation::Compare, parts});
      case Form::Call: return call(syntax, std::move(parts));
      default: return name(syntax);
    }
  }

  int chain(const Syntax& syntax, const std::vector<int>& parts, Operation plain, Operation inverted) {
    int result = parts.front();
    for (size_t at = 1; at < parts.size(); ++at)
      result = add({syntax.parts[at].inverted ? inverted : plain, {result, parts[at]}});
    return result;
  }

  int call(const Syntax& syntax, std::vector<int> parts) {
    const int count = static_cast<int>(parts.size());
    if (syntax.text == "if") {
      if (syntax.parts[0].text.size() > 1) std::swap(parts[1], parts[2]);
      return add({Operation::If, parts});
    }
    if (syntax.text == "vec" && count != dimension_)
      throw InputError(fmt::format("A vector has {} coordinates here, not {}.", dimension_, count), syntax.place);
    for (const auto& [function, operation] : ownFunctions()) {
      if (function.name == syntax.text) return add({operation, parts});
    }
    return add(
        {.operation = Operation::Elementwise, .parts = parts, .function = tapeOf(*findFunction(syntax.text), count)});
  }

  int name(const Syntax& syntax) {
    const std::string& word = syntax.text;
    if (const int slot = slotOf(word); slot >= 0) {
      rule_.readsG = rule_.readsG || (slot == Rule::gSlot && !ownG_);
      return add({.operation = Operation::Name, .index = slot});
    }
    for (const std::string& spelling : {word, greekLetter(word)}) {
      if (parameters_.contains(spelling)) return add({.number = parameters_.at(spelling)});
    }
    if (syntax.form == Form::Constant) return add({.number = word == "pi" ? std::numbers::pi : std::numbers::e});
    if (const auto axis = coordinateNames().find(word); axis != coordinateNames().end()) {
      if (axis->second < dimension_) return add({.operation = Operation::Coordinate, .index = axis->second});
      throw InputError(fmt::format("The problem has no coordinate '{}'.", word), syntax.place);
    }
    const std::string mend = word == "y" || word == "z"
                                 ? " In a rule x is the whole iterate, with coordinates x1, x2, x3."
                             : word.size() > 2 ? suggestion(word, names_)
                                               : "";
    throw InputError(fmt::format("'{}' is never assigned, and is not a parameter of the problem.{}", word, mend),
                     syntax.place);
  }

  const std::string& text_;
  const ParameterValues& parameters_;
  int dimension_;
  std::vector<std::string> names_{"x", "g", "k", "step"};
  bool ownG_ = false;  ///< The rule has assigned g by now.
  Rule rule_;
};

}  // namespace

bool Rule::uses(Operation operation) const { return std::ranges::count(nodes, operation, &Node::operation) > 0; }

Rule readRule(const std::string& text, const ParameterValues& parameters, int dimension) {
  try {
    return Compiler(text, parameters, dimension).run();
  } catch (const InputError& error) {
    throw InputError("In the rule: " + pointedMessage(error, text));
  }
}

}  // namespace crease
