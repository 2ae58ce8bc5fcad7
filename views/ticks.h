#pragma once

#include <string>
#include <vector>

namespace crease {

/// The numbers along an axis. They are always short: a common offset and power of ten go into the axis's name.
struct Ticks {
  struct Tick {
    double value = 0;
    std::string tex;
  };
  std::vector<Tick> ticks;
  std::string name;  ///< TeX, such as `x` or `(x-1.25)×10^{6}`.
};

/// At most about `count` ticks. With `whole`, they are whole numbers.
Ticks ticksFor(const std::string& name, double lo, double hi, double count, bool whole = false);

/// For a logarithmic axis. `lo`, `hi` and the ticks' values are logarithms to base ten.
Ticks logTicksFor(const std::string& name, double lo, double hi, double count);

}  // namespace crease
