#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/formula/formula.h"
#include "engine/formula/functions.h"
#include "engine/formula/table.h"
#include "engine/formula/tokens.h"

namespace crease {
namespace {

using Form = Syntax::Form;
using Variables = std::map<std::string, int>;

constexpr const char* decimalComma = "A decimal comma is not understood: write 0.5, with a point.";

Syntax joined(Form form, std::string text, Syntax first, std::optional<Syntax> second = {}) {
  Syntax whole{form, std::move(text), {}, {first.place.begin, (second ? *second : first).place.end}};
  whole.parts.push_back(std::move(first));
  if (second) whole.parts.push_back(std::move(*second));
  return whole;
}

/// A sum or a product; one part stands for itself.
Syntax chained(Form form, std::vector<Syntax> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  const Span place{parts.front().place.begin, parts.back().place.end};
  return {form, "", std::move(parts), place};
}

/// Recursive descent. From loose to tight: sum, product, sign, power, primary.
class Parser {
 public:
  Parser(std::vector<Token> tokens, const Vocabulary& vocabulary)
      : tokens_(std::move(tokens)), vocabulary_(vocabulary), variables_(vocabulary.variables) {}

  Formula run() {
    while (peek().kind == Kind::Name && peek(1).kind == Kind::Equals) {
      const Token name = take();
      take();
      Syntax value = statement();
      if (peek().kind == Kind::End) {
        // The last statement may be given a name, as in z = x^2 + y^2.
        if (used_.contains(name.text))
          throw InputError(fmt::format("'{}' stands on both sides of '='.", name.text), name.place);
        formula_.body = std::move(value);
        return std::move(formula_);
      }
      define(name, std::move(value));
    }
    formula_.body = statement();
    if (peek().kind != Kind::End)
      throw InputError("Only definitions such as 'u = x^2' may come before a ';'.", formula_.body.place);
    return std::move(formula_);
  }

 private:
  [[nodiscard]] const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  [[nodiscard]] const Token& last() const { return tokens_[at_ > 0 ? at_ - 1 : 0]; }
  const Token& take() { return ++at_, last(); }
  bool accept(Kind kind) { return peek().kind == kind && (take(), true); }

  [[nodiscard]] bool isDecimalComma(size_t at) const {
    return at > 0 && tokens_[at].kind == Kind::Comma && tokens_[at - 1].kind == Kind::Number &&
           tokens_[at + 1].kind == Kind::Number && tokens_[at + 1].place.begin == tokens_[at - 1].place.end + 1;
  }

  [[noreturn]] void unexpected() const {
    const Token& token = peek();
    if (isDecimalComma(at_)) throw InputError(decimalComma, token.place);
    if (token.kind == Kind::End)
      throw InputError(fmt::format("Something is missing after '{}'.", last().text), last().place);
    if (token.kind == Kind::Compare) throw InputError("A comparison belongs in if(a < b, p, q).", token.place);
    if (token.kind == Kind::Equals) throw InputError("'=' only defines a name, as in 'u = x^2; abs(u)'.", token.place);
    throw InputError(fmt::format("'{}' is not expected here.", token.text), token.place);
  }

  void define(const Token& name, Syntax value) {
    if (variables_.contains(name.text) || name.text == "pi") {
      throw InputError(fmt::format("'{}' cannot be defined: choose another name.", name.text), name.place);
    }
    if (defined_.contains(name.text)) throw InputError(fmt::format("'{}' is defined twice.", name.text), name.place);
    if (used_.contains(name.text))
      throw InputError(fmt::format("'{}' is used before it is defined.", name.text), name.place);
    defined_[name.text] = static_cast<int>(formula_.definitions.size());
    formula_.definitions.push_back({name.text, std::move(value)});
  }

  Syntax statement() {
    Syntax value = sum();
    if (peek().kind != Kind::Semicolon && peek().kind != Kind::End) unexpected();
    while (accept(Kind::Semicolon)) {
    }
    return value;
  }

  Syntax sum() {
    std::vector<Syntax> terms;
    terms.push_back(product());
    while (peek().kind == Kind::Plus || peek().kind == Kind::Minus) {
      const bool minus = take().kind == Kind::Minus;
      terms.push_back(product());
      terms.back().inverted = minus;
    }
    return chained(Form::Sum, std::move(terms));
  }

  Syntax product() {
    std::vector<Syntax> factors;
    factors.push_back(signedPower());
    while (true) {
      const bool divides = peek().kind == Kind::Slash;
      if (!accept(Kind::Times) && !accept(Kind::Slash) && !continuesProduct()) break;
      factors.push_back(signedPower());
      factors.back().inverted = divides;
    }
    return chained(Form::Product, std::move(factors));
  }

  [[nodiscard]] bool continuesProduct() const {
    if (peek().kind == Kind::Number && (last().kind == Kind::Number || last().kind == Kind::Name)) {
      throw InputError(fmt::format("An operator is missing between '{}' and '{}'.", last().text, peek().text),
                       peek().place);
    }
    return startsOperand(peek().kind);
  }

  Syntax signedPower() {
    // Every cycle of the grammar passes through here.
    if (++depth_ > limits::nesting + 1) {
      throw InputError(fmt::format("The formula is nested past the limit of {} deep.", limits::nesting), peek().place);
    }
    Syntax result;
    if (accept(Kind::Plus)) {
      result = signedPower();
    } else if (accept(Kind::Minus)) {
      const int begin = last().place.begin;
      result = joined(Form::Negation, "", signedPower());
      result.place.begin = begin;
    } else {
      result = primary();
      if (accept(Kind::Caret)) result = joined(Form::Power, "", std::move(result), signedPower());
    }
    --depth_;
    return result;
  }

  Syntax primary() {
    switch (peek().kind) {
      case Kind::Number: return number(take());
      case Kind::Name: return name(take());
      case Kind::Function: return call(take());
      case Kind::Open: return group();
      case Kind::OpenBar: return bars();
      case Kind::Root: return root(take());
      case Kind::Fraction: return fraction(take());
      default: unexpected();
    }
  }

  static Syntax number(const Token& token) {
    double value = 0;
    if (std::from_chars(token.text.data(), token.text.data() + token.text.size(), value).ec != std::errc()) {
      throw InputError("This number is too large or too small to compute with.", token.place);
    }
    return {Form::Number, token.text, {}, token.place};
  }

  Syntax name(const Token& token) {
    Syntax result{Form::Parameter, token.text, {}, token.place};
    const bool isNew = used_.insert(token.text).second;
    if (const auto definition = defined_.find(token.text); definition != defined_.end()) {
      result.form = Form::Defined;
      result.index = definition->second;
    } else if (const auto variable = variables_.find(token.text); variable != variables_.end()) {
      result.form = Form::Variable;
      result.index = variable->second;
      noteVariable(token, result.index);
    } else if (token.text == "pi" || token.text == "e") {
      result.form = Form::Constant;
    } else if (isNew) {
      formula_.parameters.push_back({token.text, token.place});
    }
    return result;
  }

  void noteVariable(const Token& token, int index) {
    const bool numbered = token.text.size() > 1;
    (numbered ? numberedVariable_ : plainVariable_) = token.text;
    if (!numberedVariable_.empty() && !plainVariable_.empty()) {
      throw InputError(
          fmt::format("Mixed notation: '{}' beside '{}'. Did you mean x^{} (x{})? Use x, y, z or x_1, x_2, x_3.",
                      plainVariable_, numberedVariable_, numberedVariable_.back(),
                      std::array{"¹", "²", "³"}.at(variables_.at(numberedVariable_))),
          token.place);
    }
    formula_.numbered = numbered;
    formula_.dimension = std::max(formula_.dimension, index + 1);
  }

  /// What stands between the bracket or bar that comes next and its partner.
  Syntax list() {
    static const std::map<std::string, std::string> partners{
        {"(", ")"}, {"[", "]"}, {"{", "}"}, {"|", "|"}, {"‖", "‖"}};
    const Token& open = take();
    Syntax items{Form::List, "", {}, open.place};
    do {
      items.parts.push_back(sum());
      if (peek().kind == Kind::Compare) {
        const std::string relation = take().text;
        items.parts.back() = joined(Form::Comparison, relation, std::move(items.parts.back()), sum());
      }
      if (isDecimalComma(at_)) items.text = decimalComma;  // The likely cause, should the list not fit its use.
    } while (accept(Kind::Comma));
    const std::string& partner = partners.at(open.text);
    if (peek().kind == Kind::Equals || peek().kind == Kind::Compare) {
      throw InputError("A comparison has one of <, <=, > and >= between two sides.", peek().place);
    }
    if (peek().text != partner)
      throw InputError(fmt::format("This '{}' is not closed by a '{}'.", open.text, partner), open.place);
    items.place.end = take().place.end;
    return items;
  }

  Syntax group() {
    const bool afterBar = last().kind == Kind::OpenBar;
    Syntax items = list();
    if (items.parts.size() > 1) {
      if (afterBar && peek().kind == Kind::CloseBar && (items.text.empty() || peek().text == "‖")) return items;
      throw InputError(
          items.text.empty() ? "A comma separates the arguments of a function, and there is none here." : items.text,
          items.place);
    }
    refuseComparisons(items, 0);
    return std::move(items.parts.front());
  }

  static void refuseComparisons(const Syntax& items, size_t from) {
    for (size_t at = from; at < items.parts.size(); ++at) {
      if (items.parts[at].form == Form::Comparison)
        throw InputError("A comparison belongs in if(a < b, p, q).", items.parts[at].place);
    }
  }

  Syntax bars() {
    const bool single = peek().text == "|";
    Syntax items = list();
    if (single && !items.text.empty()) throw InputError(items.text, items.place);
    const Span place = items.place;
    if (items.parts.size() == 1 && items.parts.front().form == Form::List)
      items = Syntax(std::move(items.parts.front()));
    refuseComparisons(items, 0);
    const std::string order = peek().kind == Kind::NormOrder ? take().text : "2";
    if (order == "2" || items.parts.size() == 1)
      return {Form::Call, items.parts.size() > 1 ? "norm" : "abs", std::move(items.parts), place};
    for (Syntax& part : items.parts) part = joined(Form::Call, "abs", std::move(part));
    return {order == "1" ? Form::Sum : Form::Call, order == "1" ? "" : "max", std::move(items.parts), place};
  }

  Syntax root(const Token& sign) {
    if (peek().text == "[" && peek(2).text == "]" && peek(3).text == "{") {
      throw InputError("Write other roots as powers, such as x^(1/3).", peek(1).place);
    }
    Syntax result = joined(Form::Call, "sqrt", peek().kind == Kind::Open ? group() : signedPower());
    result.place = {sign.place.begin, last().place.end};
    return result;
  }

  Syntax fraction(const Token& sign) {
    const auto part = [&] {
      if (peek().kind == Kind::Name) return name(take());
      if (peek().text != "{") throw InputError("Write a fraction as \\frac{a}{b}.", sign.place);
      return group();
    };
    Syntax numerator = part();
    Syntax result = joined(Form::Product, "", std::move(numerator), part());
    result.parts.back().inverted = true;
    return result;
  }

  Syntax call(const Token& token) {
    std::optional<Syntax> exponent;
    if (accept(Kind::Caret)) {  // sin^2 x
      exponent = peek().kind == Kind::Open     ? group()
                 : peek().kind == Kind::Number ? number(take())
                                               : Syntax{Form::Negation};
      if (exponent->form != Form::Number) {
        throw InputError(fmt::format("This could be a power or an inverse. Write {}(x)^p.", token.text), token.place);
      }
    }
    if (peek().kind == Kind::Equals)
      throw InputError(fmt::format("'{}' is a function: choose another name.", token.text), token.place);
    const Function& function = *vocabulary_.function(token.text);
    const std::string usage = fmt::format("Write {}.", function.usage);
    if (function.mostArguments > 1 && peek().kind != Kind::Open)
      throw InputError("Brackets are missing. " + usage, token.place);
    Syntax result = peek().kind == Kind::Open ? list() : joined(Form::List, "", bareArgument());
    result.place.begin = token.place.begin;
    const auto count = std::ssize(result.parts);
    if (count < function.fewestArguments || count > function.mostArguments) {
      throw InputError(fmt::format("{} takes {} argument{}, not {}. {}", token.text, function.fewestArguments,
                                   function.fewestArguments == 1 ? "" : "s", count,
                                   count > function.mostArguments && !result.text.empty() ? result.text : usage),
                       result.place);
    }
    const bool conditional = token.text == "if";
    if (conditional && result.parts.front().form != Form::Comparison)
      throw InputError("A comparison is missing. " + usage, result.place);
    refuseComparisons(result, conditional ? 1 : 0);
    result.form = Form::Call;
    result.text = token.text;
    return exponent ? joined(Form::Power, "", std::move(result), std::move(exponent)) : std::move(result);
  }

  /// The `2x` of `sin 2x cos y`.
  Syntax bareArgument() {
    std::vector<Syntax> factors;
    do {
      factors.push_back(signedPower());
    } while (
        continuesProduct() && peek().kind != Kind::Function &&
        (peek().kind == Kind::Name || factors.back().form == Form::Number || factors.back().form == Form::Constant));
    return chained(Form::Product, std::move(factors));
  }

  std::vector<Token> tokens_;
  const Vocabulary& vocabulary_;
  const Variables& variables_;
  size_t at_ = 0;
  int depth_ = 0;
  Formula formula_;
  std::map<std::string, int> defined_;
  std::set<std::string> used_;
  std::string plainVariable_;
  std::string numberedVariable_;
};

/// Removes `f(x, y) =` from the start of a statement.
void dropHeading(std::vector<Token>& tokens, const Variables& variables) {
  for (auto start = tokens.begin(); start + 2 < tokens.end(); ++start) {
    if ((start != tokens.begin() && start[-1].kind != Kind::Semicolon) || start->kind != Kind::Word ||
        start[1].text != "(")
      continue;
    const auto close = std::find_if(start + 2, tokens.end(),
                                    [](const Token& t) { return t.kind != Kind::Word && t.kind != Kind::Comma; });
    if (close->kind != Kind::Close || close[1].kind != Kind::Equals || findFunction(start->text) != nullptr) continue;
    for (auto name = start + 2; name < close; ++name) {
      if (name->kind == Kind::Word && !variables.contains(name->text)) {
        throw InputError(fmt::format("The variables are x, y and z, so '{}' cannot be one.", name->text), name->place);
      }
    }
    tokens.erase(start, close + 2);
    return;
  }
}

void dropPlaces(Syntax& syntax) {
  syntax.place = {};
  for (Syntax& part : syntax.parts) dropPlaces(part);
}

}  // namespace

const Function* Vocabulary::function(std::string_view name) const {
  const auto own = std::ranges::find(functions, lowerCase(name), &Function::name);
  return own != functions.end() ? &*own : findFunction(name);
}

Formula parseWith(std::string_view text, const Vocabulary& vocabulary) {
  if (text.size() > limits::formulaBytes) throw InputError("The formula is longer than the limit of 1 MB.");
  std::vector<Token> tokens = scan(text);
  dropHeading(tokens, vocabulary.variables);
  if (tokens.size() == 1) throw InputError("The formula is empty.");
  tokens = splitWords(tokens, vocabulary);
  std::vector<std::string> varying = definedNames(tokens);
  std::ranges::copy(vocabulary.names, std::back_inserter(varying));
  for (const auto& [name, index] : vocabulary.variables) varying.push_back(name);
  pairBars(tokens, varying);
  return Parser(std::move(tokens), vocabulary).run();
}

Formula parseFormula(std::string_view text, const Table* table) {
  const Variables variables{{"x", 0},  {"y", 1},   {"z", 2},   {"x1", 0}, {"x2", 1},
                            {"x3", 2}, {"x_1", 0}, {"x_2", 1}, {"x_3", 2}};
  if (table == nullptr) return parseWith(text, {variables});
  Formula formula = parseWith(text, {variables, table->names});
  std::erase_if(formula.parameters, [&](const Parameter& name) { return table->columnOf(name.name) >= 0; });
  return formula;
}

Formula parseSchedule(std::string_view text) { return parseWith(text, {{{"k", 0}}}); }

Formula withoutPlaces(Formula formula) {
  for (Definition& definition : formula.definitions) dropPlaces(definition.value);
  dropPlaces(formula.body);
  return formula;
}

}  // namespace crease
