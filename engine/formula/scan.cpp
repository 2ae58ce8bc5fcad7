#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <optional>

#include "engine/formula/tokens.h"

namespace crease {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;

/// Other ways to write something. The right side is scanned in place of the left.
const Spellings& synonyms() {
  // clang-format off
  static const Spellings table{
      {"−", "-"}, {"–", "-"}, {"—", "-"}, {"·", "*"}, {"⋅", "*"}, {"×", "*"}, {"∗", "*"}, {"∙", "*"}, {"÷", "/"}, {"∕", "/"},
      {"**", "^"}, {"≤", "<="}, {"≥", ">="}, {"∣", "|"}, {"∥", "‖"}, {"π", "pi"}, {":=", "="}, {"\\{", "("}, {"\\}", ")"},
      {"\\|", "‖"}, {"½", "(1/2)"}, {"⅓", "(1/3)"}, {"¼", "(1/4)"}, {"¾", "(3/4)"}, {"𝑥", "x"}, {"𝑦", "y"}, {"𝑧", "z"},
      {"\u00A0", ""}, {"\u2009", ""}, {"\u200A", ""}, {"\u202F", ""}, {"\u200B", ""}, {"\u2061", ""}, {"\u2062", ""},
      {"\uFEFF", ""}, {" ", ""}, {"\t", ""}, {"\r", ""}, {"$", ""}, {"~", ""}, {"\\,", ""}, {"\\;", ""}, {"\\:", ""},
      {"\\!", ""}, {"\\ ", ""}, {"\\(", ""}, {"\\)", ""}, {"\\[", ""}, {"\\]", ""}};
  // clang-format on
  return table;
}

const Spellings& commands() {
  // clang-format off
  static const Spellings table{
      {"cdot", "*"}, {"times", "*"}, {"div", "/"}, {"le", "<="}, {"leq", "<="}, {"ge", ">="}, {"geq", ">="}, {"lt", "<"},
      {"gt", ">"}, {"vert", "|"}, {"mid", "|"}, {"Vert", "‖"}, {"lbrace", "("}, {"rbrace", ")"}, {"sqrt", "√"}, {"quad", ""},
      {"qquad", ""}, {"displaystyle", ""}, {"big", ""}, {"Big", ""}, {"bigg", ""}, {"Bigg", ""}, {"bigl", "\\left"},
      {"bigr", "\\right"}, {"Bigl", "\\left"}, {"Bigr", "\\right"}, {"lvert", "\\left|"}, {"rvert", "\\right|"},
      {"lVert", "\\left‖"}, {"rVert", "\\right‖"}, {"alpha", "α"}, {"beta", "β"}, {"gamma", "γ"}, {"delta", "δ"},
      {"epsilon", "ε"}, {"varepsilon", "ε"}, {"eta", "η"}, {"theta", "θ"}, {"kappa", "κ"}, {"lambda", "λ"}, {"mu", "μ"},
      {"nu", "ν"}, {"rho", "ρ"}, {"sigma", "σ"}, {"tau", "τ"}, {"phi", "φ"}, {"omega", "ω"}};
  // clang-format on
  return table;
}

const Spellings& superscripts() {
  static const Spellings table{{"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"},
                               {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"}, {"⁹", "9"}, {"⁻", "-"}};
  return table;
}

const Spellings& subscripts() {
  static const Spellings table{{"₀", "0"}, {"₁", "1"}, {"₂", "2"}, {"₃", "3"}, {"₄", "4"}};
  return table;
}

const std::map<std::string_view, Kind>& signs() {
  static const std::map<std::string_view, Kind> table{
      {"+", Kind::Plus},     {"-", Kind::Minus},    {"*", Kind::Times},   {"/", Kind::Slash},   {"^", Kind::Caret},
      {"√", Kind::Root},     {"(", Kind::Open},     {"[", Kind::Open},    {"{", Kind::Open},    {")", Kind::Close},
      {"]", Kind::Close},    {"}", Kind::Close},    {"|", Kind::Bar},     {"‖", Kind::Bar},     {",", Kind::Comma},
      {"<=", Kind::Compare}, {">=", Kind::Compare}, {"<", Kind::Compare}, {">", Kind::Compare}, {"=", Kind::Equals},
      {";", Kind::Semicolon}};
  return table;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool isGreek(std::string_view letter) { return letter >= "Α" && letter <= "ω"; }

class Scanner {
 public:
  std::vector<Token> run(std::string_view text) {
    rest_ = text;
    while (!rest_.empty()) {
      const size_t first = tokens_.size();
      const int begin = static_cast<int>(text.size() - rest_.size());
      const bool known = next();
      const Span place{begin, static_cast<int>(text.size() - rest_.size())};
      if (!known) throw InputError(complaint(text.substr(begin, place.end - begin)), place);
      for (size_t at = first; at < tokens_.size(); ++at) tokens_[at].place = place;
    }
    const int end = static_cast<int>(text.size());
    tokens_.push_back({Kind::End, "", {end, end}});
    return std::move(tokens_);
  }

 private:
  static std::string complaint(std::string_view typed) {
    if (typed == "_") return "A subscript belongs on a name, as in x_1, or is the 1, 2 or \\infty of a norm.";
    if (typed.size() == 1 && (typed[0] < ' ' || typed[0] > '~')) return "This character is not part of a formula.";
    return fmt::format("'{}' is not part of a formula.", typed);
  }

  [[nodiscard]] char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::string_view take(size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Test>
  std::string_view takeWhile(const Test& test) {
    return take(std::ranges::find_if_not(rest_, test) - rest_.begin());
  }

  /// Takes the longest key of `table` that comes next.
  template <class Value>
  const std::pair<const std::string_view, Value>* takeFrom(const std::map<std::string_view, Value>& table,
                                                           size_t longest = 4) {
    for (size_t bytes = std::min(longest, rest_.size()); bytes > 0; --bytes) {
      if (const auto found = table.find(rest_.substr(0, bytes)); found != table.end()) {
        take(bytes);
        return &*found;
      }
    }
    return nullptr;
  }

  std::string takeAll(const Spellings& table) {
    std::string plain;
    while (const auto* entry = takeFrom(table)) plain += entry->second;
    return plain;
  }

  void emit(Kind kind, std::string_view text) {
    if (kind == Kind::Bar) kind = nextBar_;
    // A line break between two operands separates definitions.
    if (newLine_ && depth_ == 0 && !tokens_.empty() && endsOperand(tokens_.back().kind) && kind == Kind::Word) {
      tokens_.push_back({Kind::Semicolon, ";", {}});
    }
    depth_ += static_cast<int>(kind == Kind::Open) - static_cast<int>(kind == Kind::Close);
    tokens_.push_back({kind, std::string(text), {}});
    nextBar_ = Kind::Bar;
    newLine_ = false;
  }

  bool scanInstead(std::string_view text) {
    const std::string_view after = std::exchange(rest_, text);
    bool known = true;
    while (known && !rest_.empty()) known = next();
    rest_ = after;
    return known;
  }

  bool next() {
    if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1)))) return number();
    if (isLetter(peek())) return word("");
    if (peek() == '\n') return newLine_ = !take(1).empty();
    if (const auto* synonym = takeFrom(synonyms())) return scanInstead(synonym->second);
    if (const auto* sign = takeFrom(signs())) {
      emit(sign->second, sign->first);
      return true;
    }
    if (peek() == '\\') return command();
    if (normOrder()) return true;
    if (const std::string exponent = takeAll(superscripts()); !exponent.empty())
      return scanInstead("^(" + exponent + ")");
    const std::string_view start = rest_;
    take(1);
    takeWhile([](unsigned char byte) { return (byte & 0xC0U) == 0x80U; });
    const std::string_view letter = start.substr(0, start.size() - rest_.size());
    return isGreek(letter) && word(letter);
  }

  bool normOrder() {
    static const Spellings orders{{"_1", "1"},   {"_{1}", "1"}, {"₁", "1"},        {"_2", "2"},
                                  {"_{2}", "2"}, {"₂", "2"},    {"_\\infty", "∞"}, {"_{\\infty}", "∞"},
                                  {"_inf", "∞"}, {"_∞", "∞"},   {"∞", "∞"}};
    if (tokens_.empty() || (tokens_.back().text != "|" && tokens_.back().text != "‖")) return false;
    const auto* order = takeFrom(orders, 9);
    if (order != nullptr) emit(Kind::NormOrder, order->second);
    return order != nullptr;
  }

  bool number() {
    const std::string_view start = rest_;
    takeWhile(isDigit);
    if (peek() == '.') {
      take(1);
      takeWhile(isDigit);
    }
    const size_t sign =
        rest_.substr(std::min<size_t>(1, rest_.size())).starts_with("−") ? 3 : peek(1) == '-' || peek(1) == '+';
    if ((peek() == 'e' || peek() == 'E') && isDigit(peek(1 + sign))) {
      take(1 + sign);
      takeWhile(isDigit);
    }
    emit(Kind::Number, boost::replace_all_copy(std::string(start.substr(0, start.size() - rest_.size())), "−", "-"));
    return true;
  }

  /// A Greek letter is a word on its own, with any subscript.
  bool word(std::string_view greek) {
    std::string text(greek);
    while (true) {
      if (greek.empty() || text.size() > greek.size())
        text += takeWhile([](char c) { return isLetter(c) || isDigit(c); });
      if (const std::string index = takeAll(subscripts()); !index.empty()) {
        text += "_" + index;
      } else if (peek() == '_' && (isLetter(peek(1)) || isDigit(peek(1)))) {
        text += take(1);
      } else if (rest_.starts_with("_{") && rest_.find('}') < 20) {
        take(2);
        text += "_" + std::string(takeWhile([](char c) { return isLetter(c) || isDigit(c); }));
        if (take(1) != "}") return false;
      } else {
        break;
      }
    }
    emit(Kind::Word, text == "log_10" ? "log10" : text);
    return true;
  }

  bool command() {
    take(1);
    const std::string_view name = takeWhile(isLetter);
    if (const auto found = commands().find(name); found != commands().end()) {
      const std::string_view plain = found->second;
      return isGreek(plain) ? word(plain) : scanInstead(plain);
    }
    if (name == "left" || name == "right") {
      nextBar_ = name == "left" ? Kind::OpenBar : Kind::CloseBar;
    } else if (name.ends_with("frac")) {
      emit(Kind::Fraction, "\\frac");
      // In \frac12 each digit is an argument.
      for (int digits = 0; digits < 2 && (takeWhile([](char c) { return c == ' '; }), isDigit(peek())); ++digits) {
        scanInstead("{" + std::string(take(1)) + "}");
      }
    } else if ((name == "operatorname" || name == "mathrm" || name == "text") && peek() == '{') {
      take(1);
      emit(Kind::Word, takeWhile([](char c) { return isLetter(c) || isDigit(c); }));
      return !tokens_.back().text.empty() && take(1) == "}";
    } else {
      static constexpr std::array<std::string_view, 14> named{"pi",  "max", "min",  "exp",  "log",  "ln",     "sin",
                                                              "cos", "tan", "sinh", "cosh", "tanh", "arctan", "abs"};
      if (std::ranges::find(named, name) == named.end()) return false;
      if (name == "log" && rest_.starts_with("_{10}")) return take(5), scanInstead("log10");
      emit(Kind::Word, name);
    }
    return true;
  }

  std::string_view rest_;
  std::vector<Token> tokens_;
  Kind nextBar_ = Kind::Bar;
  int depth_ = 0;
  bool newLine_ = false;
};

}  // namespace

std::string greekLetter(const std::string& name) {
  const auto found = commands().find(name);
  return found != commands().end() && isGreek(found->second) ? std::string(found->second) : name;
}

std::vector<Token> scan(std::string_view text) { return Scanner().run(text); }

}  // namespace crease
