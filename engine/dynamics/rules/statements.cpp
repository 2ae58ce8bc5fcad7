#include "engine/dynamics/rules/statements.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/formula/tokens.h"

namespace crease {
namespace {

using Form = Syntax::Form;

constexpr size_t mostBytes = 4000;
constexpr std::string_view blanks = " \t\r";

/// A stretch of the text, after as many spaces as keep its places.
std::string inPlace(const std::string& text, Span span) {
  return std::string(span.begin, ' ') + text.substr(span.begin, span.end - span.begin);
}

RuleStatement statementAt(const std::string& text, Span span) {
  const std::vector<Token> tokens = scan(inPlace(text, span));
  const auto equals = std::ranges::find(tokens, Kind::Equals, &Token::kind);
  const auto before = equals - tokens.begin();
  const bool compound = before == 2 && tokens[1].kind >= Kind::Plus && tokens[1].kind <= Kind::Slash;
  if (equals == tokens.end() || tokens[0].kind != Kind::Word || (before != 1 && !compound))
    throw InputError("A statement assigns to one name, as in 'x = x - step*g'.", span);
  if (equals[1].kind == Kind::End) throw InputError("Something is missing after '='.", equals->place);
  if (const auto again = std::ranges::find(equals + 1, tokens.end(), Kind::Equals, &Token::kind); again != tokens.end())
    throw InputError("A statement has one '='. Put a ';' between statements.", again->place);
  return {tokens[0].text,
          tokens[0].place,
          {equals->place.end, span.end},
          compound ? tokens[1].text[0] : '\0',
          text.substr(span.begin, span.end - span.begin)};
}

/// The formula language has only numbers, so it reads ‖v‖ as |v|, and g(p) as a product.
void readAsVectors(Syntax& syntax, std::string_view text) {
  const std::string_view from = text.substr(syntax.place.begin);
  std::string_view after = text.substr(syntax.place.end);
  after.remove_prefix(std::min(after.find_first_not_of(blanks), after.size()));
  if (syntax.form == Form::Parameter && syntax.text == "g" && from.starts_with('g') && after.starts_with('('))
    throw InputError("For the subgradient at a point write grad(p), and for a product g*(...).", syntax.place);
  if (syntax.form == Form::Call && syntax.text == "abs") {
    const auto among = [](std::string_view rest, std::initializer_list<std::string_view> starts) {
      return std::ranges::any_of(starts, [rest](std::string_view start) { return rest.starts_with(start); });
    };
    if (among(after, {"_", "₁", "₂", "∞"}) && !among(after, {"_2", "_{2}", "₂"}))
      throw InputError("Write other norms as sum(abs(v)) or max(abs(v)).", syntax.place);
    const Syntax& inner = syntax.parts[0];
    const bool doubled = from.starts_with("||") && inner.form == Form::Call && inner.text == "abs" &&
                         inner.place.end + 1 == syntax.place.end;
    if (doubled) syntax.parts = std::vector(inner.parts);
    if (doubled || among(from, {"‖", "∥", "\\|", "\\left\\|", "\\lVert", "\\Vert"}) || among(after, {"_", "₂"}))
      syntax.text = "norm";
  }
  for (Syntax& part : syntax.parts) readAsVectors(part, text);
}

}  // namespace

std::vector<RuleStatement> statementsOf(const std::string& text) {
  if (text.size() > mostBytes) throw InputError(fmt::format("It is longer than the limit of {} bytes.", mostBytes));
  std::vector<RuleStatement> statements;
  for (size_t from = 0; from < text.size();) {
    const size_t end = std::min(text.find_first_of(";\n", from), text.size());
    const size_t begin = text.find_first_not_of(blanks, from);
    if (begin < end) statements.push_back(statementAt(text, {static_cast<int>(begin), static_cast<int>(end)}));
    from = end + 1;
  }
  return statements;
}

Formula rightSideOf(const RuleStatement& statement, const std::string& text, const Vocabulary& vocabulary) {
  Formula formula = parseWith(inPlace(text, statement.value), vocabulary);
  readAsVectors(formula.body, text);
  if (statement.compound == 0) return formula;
  formula.body.inverted = statement.compound == '-' || statement.compound == '/';
  const bool adds = statement.compound == '+' || statement.compound == '-';
  const Syntax target{Form::Parameter, statement.name, {}, statement.target};
  return {.body = {adds ? Form::Sum : Form::Product, "", {target, formula.body}, statement.value}};
}

}  // namespace crease
