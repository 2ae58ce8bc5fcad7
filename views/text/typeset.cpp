#include "views/text/typeset.h"

#include <QRegularExpression>
#include <cstdint>
#include <string>

namespace crease {
namespace {

constexpr size_t mostBytes = 2000;
constexpr int deepest = 24;
constexpr double scriptScale = 0.7;

/// TeX's classes of atoms, which decide the spaces between them.
enum class Kind : std::uint8_t { Start, Ordinary, Bracketed, Function, Binary, Relation, Opening, Punctuation, Space };

struct Atom {
  Glyphs glyphs;
  Kind kind = Kind::Ordinary;
};

struct Mode {
  int depth = 0;
  bool script = false;
  bool upright = false;
  bool prose = false;  ///< Spaces count, and nothing is an operator.
};

Kind kindOf(char32_t letter) {
  const auto among = [letter](std::u32string_view letters) {
    return letters.find(letter) != std::u32string_view::npos;
  };
  if (among(U"+-−×⋅±")) return Kind::Binary;
  if (among(U"=<>≤≥∈∉≈≠→⊂")) return Kind::Relation;
  if (among(U"([")) return Kind::Opening;
  return among(U",;:") ? Kind::Punctuation : Kind::Ordinary;
}

bool isOperand(Kind kind) { return kind == Kind::Ordinary || kind == Kind::Bracketed; }

double spaceBetween(Kind left, Kind right) {
  if (left == Kind::Start) return 0;
  if (left == Kind::Relation || right == Kind::Relation) return 0.27;
  if (left == Kind::Binary || right == Kind::Binary) return 0.21;
  if (left == Kind::Punctuation) return 0.19;
  return (isOperand(left) && right == Kind::Function) || (left == Kind::Function && right == Kind::Ordinary) ? 0.16 : 0;
}

bool isItalic(char32_t letter) { return QChar::isLetter(letter) && (letter < U'Α' || letter > U'Ω'); }

/// Numbers come as `exactText` writes them, and 1e+13 must not be set as a sum. The constant e is \mathrm{e}.
std::u32string withPowersOfTen(std::string_view tex) {
  static const QRegularExpression exponent(R"((?<=\d)e(?:\+|(-))0*(\d+))");
  return QString::fromUtf8(tex).replace(exponent, R"(×10^{\1\2})").toStdU32String();
}

class Typesetter {
 public:
  explicit Typesetter(std::string_view tex)
      : text_(withPowersOfTen(tex.substr(0, mostBytes))), cut_(tex.size() > mostBytes) {
    // Half a command would be set as a word.
    if (cut_) text_.resize(std::min(text_.find(U'\\', text_.size() - 16), text_.size()));
    rest_ = text_;
  }

  Glyphs all() {
    Glyphs result = row({});
    if (cut_ || !rest_.empty()) result.append(glyph(U'…'));
    return result;
  }

 private:
  bool take(std::u32string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  char32_t next() {
    if (rest_.empty()) return U' ';
    const char32_t letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  Glyphs row(Mode mode) {
    Glyphs result;
    Kind previous = Kind::Start;
    while (!rest_.empty() && !rest_.starts_with(U'}') && !rest_.starts_with(U"\\right")) {
      if (!mode.prose && take(U" ")) continue;
      Atom item = atom(mode);
      addScripts(item.glyphs, mode);
      if (item.kind == Kind::Binary && !isOperand(previous)) item.kind = Kind::Opening;  // A sign.
      result.width += spaceBetween(previous, item.kind) * (mode.script ? 0.25 : 1);
      result.append(item.glyphs);
      previous = item.kind;
    }
    return result;
  }

  Glyphs argument(Mode mode) { return atom(mode).glyphs; }

  void addScripts(Glyphs& base, Mode mode) {
    const QPointF corner(base.width + 0.02, -base.ascent);
    mode.script = true;
    while (!mode.prose && (rest_.starts_with(U'^') || rest_.starts_with(U'_'))) {
      const bool raised = next() == U'^';
      const Glyphs script = argument(mode);
      const double rise = std::max({0.4, -corner.y() - 0.3, script.descent * scriptScale + 0.15});
      base.place(script, {corner.x(), raised ? -rise : 0.2}, scriptScale);
    }
  }

  Atom atom(Mode mode) {
    if (++mode.depth > deepest) {
      rest_ = {};
      cut_ = true;
      return {};
    }
    const char32_t letter = next();
    if (letter == U'\\') return command(mode);
    if (letter == U'{') {
      Atom group{row(mode)};
      take(U"}");
      return group;
    }
    if (mode.prose) return {glyph(letter)};
    if (letter == U'‖') return {delimiter(letter, {})};
    return {glyph(letter == U'-' ? U'−' : letter, !mode.upright && isItalic(letter)), kindOf(letter)};
  }

  Atom command(Mode mode) {
    if (take(U"left")) return bracketed(mode);
    if (take(U"sqrt")) return {radical(argument(mode))};
    if (take(U"frac")) {
      const Glyphs top = argument(mode);
      return {fraction(top, argument(mode), 0.86)};
    }
    if (take(U"quad")) return {{.width = 0.9}, Kind::Space};
    if (take(U",")) return {{.width = 0.14}, Kind::Space};
    if (take(U" ")) return {{.width = 0.25}, Kind::Space};
    if (take(U"mathit")) return {argument(mode)};
    mode.upright = true;
    if (take(U"operatorname")) return {argument(mode), Kind::Function};
    if (take(U"mathrm")) return {argument(mode)};
    mode.prose = true;
    if (take(U"text")) return {argument(mode)};
    const char32_t letter = next();
    return {glyph(letter), letter == U'{' ? Kind::Opening : Kind::Ordinary};
  }

  char32_t delimiterLetter() {
    take(U"\\");
    return next();
  }

  Atom bracketed(Mode mode) {
    const char32_t opening = delimiterLetter();
    const Glyphs body = row(mode);
    Glyphs result = delimiter(opening, body);
    result.append(body);
    if (take(U"\\right")) result.append(delimiter(delimiterLetter(), body));
    return {result, Kind::Bracketed};
  }

  std::u32string text_;
  std::u32string_view rest_;
  bool cut_;
};

}  // namespace

Glyphs typeset(std::string_view tex) { return Typesetter(tex).all(); }

}  // namespace crease
