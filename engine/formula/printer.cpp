// The reading of a formula, as plain text and as TeX.
#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/formula/formula.h"

namespace crease {
namespace {

using Form = Syntax::Form;

/// How tightly a form binds.
enum Level : std::uint8_t { sumLevel, signLevel, productLevel, powerLevel, atomLevel };

Level levelOf(const Syntax& syntax) {
  switch (syntax.form) {
    case Form::Sum: return sumLevel;
    case Form::Negation: return signLevel;
    case Form::Product: return productLevel;
    case Form::Power: return powerLevel;
    default: return atomLevel;
  }
}

bool startsWithSign(const Syntax& syntax) {
  return syntax.form == Form::Negation || (syntax.form == Form::Product && startsWithSign(syntax.parts.front()));
}

/// What the two notations share: where brackets are needed, and sums.
class Printer {
 public:
  virtual ~Printer() = default;

  [[nodiscard]] std::string print(const Syntax& syntax, Level least = sumLevel) const {
    if (levelOf(syntax) < least) return bracket(print(syntax));
    if (syntax.form == Form::Negation) return "-" + print(syntax.parts[0], productLevel);
    if (syntax.form != Form::Sum) return other(syntax);
    std::string text = print(syntax.parts.front(), signLevel);
    for (auto term = syntax.parts.begin() + 1; term != syntax.parts.end(); ++term) {
      text += term->inverted ? " - " : " + ";
      text += startsWithSign(*term) ? bracket(print(*term)) : print(*term, productLevel);
    }
    return text;
  }

 protected:
  [[nodiscard]] std::string arguments(const Syntax& call) const {
    std::string text;
    for (const Syntax& part : call.parts) text += (text.empty() ? "" : ", ") + print(part);
    return text;
  }

  [[nodiscard]] virtual std::string bracket(const std::string& text) const = 0;
  [[nodiscard]] virtual std::string other(const Syntax& syntax) const = 0;
};

class PlainPrinter final : public Printer {
  [[nodiscard]] std::string bracket(const std::string& text) const override { return "(" + text + ")"; }

  [[nodiscard]] std::string other(const Syntax& syntax) const override {
    switch (syntax.form) {
      case Form::Product: return product(syntax);
      case Form::Power: return print(syntax.parts[0], atomLevel) + "^" + print(syntax.parts[1], atomLevel);
      case Form::Call: return syntax.text + bracket(arguments(syntax));
      case Form::Comparison:
        return fmt::format("{} {} {}", print(syntax.parts[0]), syntax.text, print(syntax.parts[1]));
      default: return syntax.text;
    }
  }

  [[nodiscard]] std::string product(const Syntax& syntax) const {
    std::string text = print(syntax.parts.front(), signLevel);
    int brackets = 0;
    for (auto factor = syntax.parts.begin() + 1; factor != syntax.parts.end(); ++factor) {
      if (factor[-1].inverted && !factor->inverted && brackets++ == 0) text = bracket(text);  // 1/2x is (1/2)*x.
      text += (factor->inverted ? "/" : "*") + print(*factor, powerLevel);
    }
    return text;
  }
};

class TexPrinter final : public Printer {
 public:
  static std::string name(const std::string& text) {
    const size_t cut = std::min(text.find_first_of("_0123456789"), text.size());
    const std::string stem = text.substr(0, cut);
    std::string index = text.substr(cut);
    std::erase(index, '_');
    const bool word = stem.size() > 1 && static_cast<unsigned char>(stem[0]) < 128;
    return (word ? "\\mathit{" + stem + "}" : stem) + (index.empty() ? "" : "_{" + index + "}");
  }

 private:
  [[nodiscard]] std::string bracket(const std::string& text) const override { return "\\left(" + text + "\\right)"; }

  [[nodiscard]] std::string other(const Syntax& syntax) const override {
    switch (syntax.form) {
      case Form::Number: return number(syntax.text);
      case Form::Constant: return syntax.text == "pi" ? "π" : "\\mathrm{e}";
      case Form::Product: return product(syntax);
      case Form::Power: return base(syntax.parts[0]) + "^{" + print(syntax.parts[1]) + "}";
      case Form::Call: return call(syntax);
      case Form::Comparison: return print(syntax.parts[0]) + texSign(syntax.text) + print(syntax.parts[1]);
      default: return name(syntax.text);
    }
  }

  static std::string number(const std::string& text) {
    const size_t cut = text.find_first_of("eE");
    return cut == std::string::npos
               ? text
               : fmt::format("{}×10^{{{}}}", text.substr(0, cut), parseNumber(text.substr(cut + 1), "exponent"));
  }

  [[nodiscard]] std::string base(const Syntax& syntax) const {
    const bool scientific = syntax.form == Form::Number && number(syntax.text) != syntax.text;
    return scientific || syntax.text == "sqrt" ? bracket(print(syntax)) : print(syntax, atomLevel);
  }

  [[nodiscard]] std::string call(const Syntax& syntax) const {
    if (syntax.text == "abs") return "\\left|" + arguments(syntax) + "\\right|";
    if (syntax.text == "norm")
      return "\\left‖" + (syntax.parts.size() > 1 ? bracket(arguments(syntax)) : arguments(syntax)) + "\\right‖";
    if (syntax.text == "sqrt") return "\\sqrt{" + arguments(syntax) + "}";
    return "\\operatorname{" + syntax.text + "}" + bracket(arguments(syntax));
  }

  [[nodiscard]] std::string product(const Syntax& syntax) const {
    const std::vector<Syntax>& factors = syntax.parts;
    const bool negative = factors[0].form == Form::Negation;
    const Syntax& first = negative ? factors[0].parts[0] : factors[0];
    std::string text = print(first, factors[1].inverted ? sumLevel : productLevel);
    std::string done;
    for (auto factor = factors.begin() + 1; factor != factors.end(); ++factor) {
      if (factor->inverted && !text.empty()) {
        done += fmt::format("\\frac{{{}}}{{{}}}", std::exchange(text, ""), print(*factor));
      } else if (factor->inverted) {
        done += "/" + print(*factor, powerLevel);
      } else {
        const std::string next = print(*factor, powerLevel);
        const bool needsDot = next.find_first_of("0123456789.") == 0 ||
                              (text.empty() && factor + 1 != factors.end() && factor[1].inverted);
        const bool needsSpace = next.starts_with("\\mathit") || next.starts_with("\\left|") || text.ends_with('}');
        (text.empty() && needsDot ? done : text) += needsDot ? "⋅" : needsSpace ? "\\," : "";
        text += next;
      }
    }
    return (negative ? "-" : "") + done + text;
  }
};

}  // namespace

std::string plainText(const Formula& formula) {
  const PlainPrinter printer;
  std::string text;
  for (const auto& [name, value] : formula.definitions) text += name + " = " + printer.print(value) + "; ";
  return text + printer.print(formula.body);
}

std::string texHeading(const Formula& formula, int dimension) {
  std::vector<std::string> variables{"x", "y", "z"};
  if (formula.numbered) variables = {"x_{1}", "x_{2}", "x_{3}"};
  variables.resize(dimension);
  return fmt::format("f\\left({}\\right) = ", fmt::join(variables, ", "));
}

std::string texBody(const Formula& formula, bool term) {
  return TexPrinter().print(formula.body, !term ? sumLevel : startsWithSign(formula.body) ? atomLevel : productLevel);
}

std::string texDefinitions(const Formula& formula) {
  std::string text;
  for (const auto& [name, value] : formula.definitions)
    text += ",\\quad " + TexPrinter::name(name) + " = " + TexPrinter().print(value);
  return text;
}

std::string texValues(const ParameterValues& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += ",\\quad " + TexPrinter::name(name) + " = " + TexPrinter().print({Form::Number, roundedText(value, 4)});
  return text;
}

std::string texSign(const std::string& sign) { return sign == "<=" ? "≤" : sign == ">=" ? "≥" : sign; }

}  // namespace crease
