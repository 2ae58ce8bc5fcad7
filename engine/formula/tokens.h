#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/errors.h"

// From text to tokens, in three passes: spelling (`scan`), words (`splitWords`) and bars (`pairBars`).
namespace crease {

struct Vocabulary;

enum class Kind : std::uint8_t {
  Number,
  Word,  ///< Letters and digits that `splitWords` turns into names and functions.
  Name,
  Function,
  Plus,
  Minus,
  Times,
  Slash,
  Caret,
  Root,
  Fraction,
  Open,
  Close,
  Bar,  ///< A bar that `pairBars` turns into one of the next two.
  OpenBar,
  CloseBar,
  NormOrder,  ///< The 1, 2 or ∞ under a closing bar.
  Comma,
  Compare,
  Equals,
  Semicolon,
  End,
};

struct Token {
  Kind kind = Kind::End;
  std::string text;  ///< In plain spelling, whatever was typed.
  Span place;
};

inline bool endsOperand(Kind kind) {
  return kind == Kind::Number || kind == Kind::Word || kind == Kind::Name || kind == Kind::Close ||
         kind == Kind::CloseBar || kind == Kind::NormOrder;
}

inline bool startsOperand(Kind kind) {
  return kind == Kind::Number || kind == Kind::Word || kind == Kind::Name || kind == Kind::Function ||
         kind == Kind::Root || kind == Kind::Fraction || kind == Kind::Open || kind == Kind::OpenBar;
}

/// Reduces ASCII, Unicode and LaTeX spellings to one set of tokens. The last token is End.
std::vector<Token> scan(std::string_view text);

/// Reads `xsin`, `ax` and the like as products.
std::vector<Token> splitWords(const std::vector<Token>& tokens, const Vocabulary& vocabulary);

/// Decides which bars open and which close. `varying` are the names that are not constants.
void pairBars(std::vector<Token>& tokens, const std::vector<std::string>& varying);

/// λ for "lambda", and so on. Any other name stays as it is.
std::string greekLetter(const std::string& name);

/// The names that `tokens` define, as in `u = x^2; ...`.
std::vector<std::string> definedNames(const std::vector<Token>& tokens);

}  // namespace crease
