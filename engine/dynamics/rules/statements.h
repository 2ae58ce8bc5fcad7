#pragma once

#include <string>
#include <vector>

#include "engine/formula/formula.h"

// From a rule's text to its statements and their syntax. Places are those in the whole text.
namespace crease {

struct RuleStatement {
  std::string name;
  Span target;
  Span value;
  char compound = 0;  ///< The operator of `x -= v` and the like.
  std::string text;
};

/// Statements end at a semicolon or a line break.
std::vector<RuleStatement> statementsOf(const std::string& text);

/// What the statement assigns. Double bars are a norm, and single ones act on each coordinate.
Formula rightSideOf(const RuleStatement& statement, const std::string& text, const Vocabulary& vocabulary);

}  // namespace crease
