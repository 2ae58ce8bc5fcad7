#include "engine/dynamics/method.h"

namespace crease {

Method proxPointMethod();

/// The methods that minimize a model of f, and the classical ones.
std::vector<Method> modelMethods() { return {proxPointMethod()}; }

}  // namespace crease
