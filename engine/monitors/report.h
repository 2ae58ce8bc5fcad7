#pragma once

#include <cstdint>
#include <span>

#include "engine/basics/facts.h"
#include "engine/monitors/subject.h"

namespace crease::monitors {

enum class Source : std::uint8_t {
  Proved,     ///< By intervals or in closed form, up to rounding.
  Estimated,  ///< By a search of the region, which may miss the worst point.
  Given,      ///< A setting.
};

struct Constant {
  std::string name;  ///< In facts.
  std::string symbol;
  double value = 0;
  Source source = Source::Given;
};

/// How the measured side should stand to the bound.
enum class Sense : std::uint8_t { AtMost, AtLeast, Equal };

/// What it means if it does not.
enum class Force : std::uint8_t {
  Always,           ///< A violation.
  InExpectation,    ///< Nothing: the bound is on the mean over all seeds.
  WithProbability,  ///< A rare seed.
  Subsampled,       ///< Nothing certain: the measured side needs every step, and some were left out.
};

/// A curve that helps to read the others.
struct Aside {
  std::string name;
  std::string tex;
  Series series;
};

/// What a monitor found along one run.
struct Report {
  std::string title;
  std::string statement;  ///< TeX.
  std::string up;         ///< The measured side, in TeX.
  bool logarithmic = true;
  bool powerLaw = false;  ///< It is best seen with both axes logarithmic.

  Series measured;
  std::vector<double> bound;  ///< For each measured value, NaN where there is none. Empty if nothing is promised.
  std::vector<Aside> asides;
  Sense sense = Sense::AtMost;
  Force force = Force::Always;
  double tolerance = 1e-9;  ///< The sides may be off by this share of their size,
  double noise = 0;         ///< and by this much from rounding.

  std::vector<Constant> constants;
  std::string unmet;  ///< The hypothesis that fails.
  std::string note;
  bool pending = false;  ///< It is a preview with no verdict yet.

  /// Records the constant, and returns its value.
  double use(const Constant& constant) { return constants.emplace_back(constant).value; }
  /// Takes the first column as the measured side.
  void measure(const Samples& samples);
  /// Sets the bound from its value at each measured point of the run.
  void promise(const std::function<double(int k)>& value);
  /// The same from the second column.
  void promise(const Samples& samples) { bound = samples.column(1).values; }

  /// The places in `measured` at which it is on the wrong side.
  [[nodiscard]] std::vector<int> excesses() const;
  [[nodiscard]] bool decisive() const { return force == Force::Always || force == Force::WithProbability; }
};

/// Fills in the report. A hypothesis that fails, or other bad input, takes the place of the bound.
Report complete(Report report, const std::function<void(Report&)>& fill);

Facts factsOf(const Report& report);

}  // namespace crease::monitors
