#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/errors.h"

namespace crease {

class Graph;
struct Function;
struct Table;

/// A part of a formula as it was spelled.
struct Syntax {
  enum class Form : std::uint8_t {
    Number,
    Constant,  ///< pi or e
    Variable,
    Parameter,
    Defined,
    Sum,
    Product,
    Negation,
    Power,
    Call,
    Comparison,
    List,  ///< (a, b): allowed only between bars, which make it a norm.
  };

  Form form = Form::Number;
  std::string text;  ///< The number, name, function or relation.
  std::vector<Syntax> parts;
  Span place;
  bool inverted = false;  ///< Subtracted from the sum around it, or dividing the product around it.
  int index = 0;          ///< Of a variable or a definition.
};

struct Definition {
  std::string name;
  Syntax value;
};

struct Parameter {
  std::string name;
  Span place;
};

/// A formula as it was read.
struct Formula {
  std::vector<Definition> definitions;
  Syntax body;
  std::vector<Parameter> parameters;  ///< In the order of first use.
  int dimension = 0;                  ///< That of the last variable used.
  bool numbered = false;              ///< The variables are spelled x_1, x_2, x_3.
};

using ParameterValues = std::map<std::string, double>;

/// The names that a text may use.
struct Vocabulary {
  std::map<std::string, int> variables;  ///< With their numbers.
  /// Parameters that are known beforehand, so that a word such as `ab` splits into them and one such as `x1` does not.
  std::vector<std::string> names;
  std::span<const Function> functions;  ///< Beside those of the language.

  /// The function of that name in any letter case, or null.
  [[nodiscard]] const Function* function(std::string_view name) const;
};

/// Throws an InputError that points at its place.
Formula parseWith(std::string_view text, const Vocabulary& vocabulary);

/// Reads a function of x, y and z, which may use the table's columns.
Formula parseFormula(std::string_view text, const Table* table = nullptr);

/// Reads a function of the step number k.
Formula parseSchedule(std::string_view text);

/// For a formula whose text is not at hand when an error is shown.
Formula withoutPlaces(Formula formula);

/// Adds the formula to the graph, with its parameters as constants and its sums written out, and returns its node.
int lower(const Formula& formula, const ParameterValues& parameters, Graph& graph, const Table* table = nullptr);

/// The reading, with every product and bracket written out. It reads back as the same function.
std::string plainText(const Formula& formula);

// The reading as TeX, in parts: `f(x, y) =`, the body, and the definitions and values, each after a comma.
std::string texHeading(const Formula& formula, int dimension);
/// As a `term` of a sum, it gets the brackets that it needs.
std::string texBody(const Formula& formula, bool term = false);
std::string texDefinitions(const Formula& formula);
std::string texValues(const ParameterValues& values);
/// ≤ for `<=`, and so on.
std::string texSign(const std::string& sign);

}  // namespace crease
