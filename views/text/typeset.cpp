#include "views/text/typeset.h"

#include <QRegularExpression>
#include <cstdint>
#include <string>
#include <utility>

#include "views/text/commands.h"

namespace crease {
namespace {

constexpr size_t mostBytes = 2000;
constexpr double widest = 100;  ///< In ems, and more than any line has room for.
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
  bool bold = false;
  bool prose = false;  ///< Spaces count, and nothing is an operator.
};

Kind kindOf(char32_t letter) {
  const auto among = [letter](std::u32string_view letters) {
    return letters.find(letter) != std::u32string_view::npos;
  };
  if (among(U"+-−×⋅·±∓∘∪∩∖⊕⊗⊙∧∨÷∗")) return Kind::Binary;
  if (among(U"=<>≤≥∈∉∋≈≠≡∼≃∝≪≫≲≳⪯⪰≺≻→←↔↦⇒⇐⇔⇉⊂⊆⊃⊇⊊⊄⊈⊥∥∣≔")) return Kind::Relation;
  if (among(U"∑∏∫")) return Kind::Function;
  if (among(U"([⟨⌊⌈")) return Kind::Opening;
  return among(U",;:") ? Kind::Punctuation : Kind::Ordinary;
}

bool isOperand(Kind kind) { return kind == Kind::Ordinary || kind == Kind::Bracketed; }

double spaceBetween(Kind left, Kind right) {
  if (left == Kind::Start || (left == Kind::Relation && right == Kind::Relation)) return 0;
  if (left == Kind::Relation || right == Kind::Relation) return 0.27;
  if (left == Kind::Binary || right == Kind::Binary) return 0.21;
  if (left == Kind::Punctuation) return 0.19;
  return (isOperand(left) && right == Kind::Function) ||
                 (left == Kind::Function && (right == Kind::Ordinary || right == Kind::Function))
             ? 0.16
             : 0;
}

bool isItalic(char32_t letter) {
  return QChar::isLetter(letter) && (letter < U'Α' || letter > U'Ω') && letter < U'\u1D00';
}

bool isAccent(char32_t letter) { return (letter >= U'\u0302' && letter <= U'\u0308') || letter == U'\u20D7'; }

bool isLatin(char32_t letter) { return letter < 128 && QChar::isLetter(letter); }

/// Makes each word of prose an atom, so that a line can break between them.
std::string wordByWord(std::string_view tex) {
  static const QRegularExpression prose(R"((\\text\{[^{}\\ ]*) (?=[^{}\\]*\}))");
  QString text = QString::fromUtf8(tex.substr(0, mostBytes + 1));
  while (text.size() < static_cast<qsizetype>(mostBytes) / 2 && text.contains(prose))
    text.replace(prose, R"(\1}\ \text{)");
  return text.toStdString();
}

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

  /// With `pieces`, all but the last piece go there.
  Glyphs all(std::vector<Glyphs>* pieces = nullptr) {
    Glyphs result = row({}, pieces);
    if (cut_ || !rest_.empty()) result.append(glyph(U'…'));
    return result;
  }

 private:
  void cutHere() {
    rest_ = {};
    cut_ = true;
  }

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

  /// The name of the command that begins after a backslash: its letters, or else one character.
  [[nodiscard]] static std::u32string_view nameAt(std::u32string_view text) {
    return text.substr(0, std::max<size_t>(std::ranges::find_if_not(text, isLatin) - text.begin(), 1));
  }

  std::u32string_view takeName() {
    const std::u32string_view name = nameAt(rest_);
    rest_.remove_prefix(name.size());
    return name;
  }

  [[nodiscard]] bool atRight() const { return rest_.starts_with(U'\\') && nameAt(rest_.substr(1)) == U"right"; }

  Glyphs row(Mode mode, std::vector<Glyphs>* pieces = nullptr) {
    Glyphs result;
    Kind previous = Kind::Start;
    int brackets = 0;
    while (!rest_.empty() && !rest_.starts_with(U'}') && !atRight()) {
      if (!mode.prose && take(U" ")) continue;
      const char32_t first = rest_.front();
      Atom item = atom(mode);
      addScripts(item.glyphs, mode);
      if (item.kind == Kind::Binary && !isOperand(previous)) item.kind = Kind::Opening;  // A sign.
      result.width += spaceBetween(previous, item.kind) * (mode.script ? 0.25 : 1);
      const bool loose = previous == Kind::Relation || previous == Kind::Space ||
                         (brackets <= 0 && (previous == Kind::Binary || previous == Kind::Punctuation));
      if (pieces != nullptr && loose) pieces->push_back(std::exchange(result, {}));
      result.append(item.glyphs);
      previous = item.kind;
      brackets += (first == U'(' ? 1 : 0) - (first == U')' ? 1 : 0);
      if (result.width > widest && !rest_.empty()) cutHere();
    }
    return result;
  }

  Glyphs argument(Mode mode) {
    while (take(U" ")) {
    }
    return atom(mode).glyphs;
  }

  void addScripts(Glyphs& base, Mode mode) {
    if (!rest_.empty() && isAccent(rest_.front())) base = accented(base, next());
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
      cutHere();
      return {};
    }
    const char32_t letter = next();
    if (letter == U'\\') return command(mode);
    if (letter == U'{') {
      Atom group{row(mode)};
      take(U"}");
      return group;
    }
    if (letter == U':' && !mode.prose && take(U"=")) return symbol(U'≔', mode);
    return symbol(letter, mode);
  }

  static Atom symbol(char32_t letter, Mode mode) {
    if (mode.prose) return {glyph(letter, false, mode.bold)};
    if (letter == U'‖') return {delimiter(letter, {})};
    if (letter == U'~') return {{.width = 0.25}, Kind::Space};
    const char32_t shown = letter == U'-' ? U'−' : letter == U'\'' ? U'′' : letter == U'*' ? U'∗' : letter;
    return {glyph(shown, !mode.upright && isItalic(letter), mode.bold), kindOf(letter)};
  }

  Atom command(Mode mode) {
    const std::u32string_view name = takeName();
    const Command found = commandNamed(name);
    switch (found.action) {
      case Command::Symbol: return symbol(found.letter, mode);
      case Command::Gap: return {{.width = found.width}, Kind::Space};
      case Command::Accent: return {accented(argument(mode), found.letter)};
      case Command::Left: return bracketed(mode);
      case Command::Root: return {radical(argument(mode))};
      case Command::Fraction: {
        const Glyphs top = argument(mode);
        return {fraction(top, argument(mode), found.width)};
      }
      case Command::Blackboard: return blackboard();
      case Command::Nothing: return rest_.empty() ? Atom{} : atom(mode);
      case Command::Face: return faced(found.letter, mode);
      case Command::Word: break;
    }
    Atom word{.kind = name == U"{" ? Kind::Opening : name.size() > 1 ? Kind::Function : Kind::Ordinary};
    for (const char32_t letter : name) word.glyphs.append(glyph(letter));
    return word;
  }

  Atom faced(char32_t face, Mode mode) {
    if (face == U'o') take(U"*");
    mode.upright = face != U'i' && face != U'B';
    mode.bold = face == U'b' || face == U'B' || face == U'T';
    mode.prose = face == U't' || face == U'T';
    return {argument(mode), face == U'o' ? Kind::Function : Kind::Ordinary};
  }

  Atom blackboard() {
    const bool braced = take(U" {") || take(U"{");
    take(U" ");
    Atom letter{glyph(doubleStruck(next()))};
    if (braced) take(U"}");
    return letter;
  }

  char32_t delimiterLetter() {
    take(U" ");
    if (!take(U"\\")) return next();
    const std::u32string_view name = takeName();
    const Command found = commandNamed(name);
    return found.action == Command::Symbol ? found.letter : name.size() == 1 ? name.front() : U'.';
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

std::vector<Glyphs> typesetInPieces(std::string_view tex) {
  std::vector<Glyphs> pieces;
  Glyphs last = Typesetter(wordByWord(tex)).all(&pieces);
  pieces.push_back(std::move(last));
  return pieces;
}

}  // namespace crease
