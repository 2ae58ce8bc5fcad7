#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/errors.h"

namespace crease {

class Graph;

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

/// Reads a function of x, y and z. Throws an InputError that points at its place.
Formula parseFormula(std::string_view text);

/// Reads a function of the step number k.
Formula parseSchedule(std::string_view text);

/// Adds the formula to the graph, with its parameters as constants, and returns its node.
int lower(const Formula& formula, const ParameterValues& parameters, Graph& graph);

/// The reading, with every product and bracket written out. It reads back as the same function.
std::string plainText(const Formula& formula);

/// The reading as TeX, with `f(x, y) =` before the body and the parameters' values after it.
std::string texText(const Formula& formula, int dimension, const ParameterValues& values = {});

}  // namespace crease
