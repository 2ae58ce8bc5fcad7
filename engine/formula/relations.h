#pragma once

#include <functional>

#include "engine/formula/formula.h"

namespace crease {

/// Two formulas with `<=`, `>=` or `=` between them.
struct Relation {
  Formula left;
  std::string sign;
  Formula right;
};

/// Reads `x^2 + y^2 <= 1`, or a chain such as `-1 <= x <= 1`, with `read` for each side. A strict sign stands for the
/// one that allows equality. Throws an InputError that points at its place.
std::vector<Relation> parseRelations(const std::string& text, const std::function<Formula(const std::string&)>& read);

std::string plainText(const Relation& relation);
std::string texText(const Relation& relation);

}  // namespace crease
