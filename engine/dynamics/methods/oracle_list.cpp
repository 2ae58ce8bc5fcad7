#include "engine/dynamics/method.h"

namespace crease {

Method subgradientMethod();
Method normalizedMethod();

/// The methods that know f only by its values and subgradients.
std::vector<Method> oracleMethods() { return {subgradientMethod(), normalizedMethod()}; }

}  // namespace crease
