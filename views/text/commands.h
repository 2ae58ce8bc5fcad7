#pragma once

#include <cstdint>
#include <string_view>

namespace crease {

/// What a command of TeX does.
struct Command {
  enum Action : std::uint8_t {
    Word,  ///< Its name is set upright, as `\min` is. So is any command that is not known.
    Symbol,
    Gap,
    Accent,
    Left,
    Root,
    Fraction,
    Blackboard,
    Face,  ///< `letter` is r(oman), i(talic), b(old), B(old italic), o(perator), t(ext) or T (bold text).
    Nothing
  };
  Action action = Word;
  char32_t letter = 0;
  double width = 0;  ///< Of a gap, in ems. For a fraction, the scale of its parts.
};

/// `name` has no backslash.
Command commandNamed(std::u32string_view name);

/// ℝ for R.
char32_t doubleStruck(char32_t letter);

}  // namespace crease
