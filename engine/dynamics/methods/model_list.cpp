#include "engine/dynamics/method.h"

namespace crease {

Method descentAscentMethod();
Method proxPointMethod();
Method proxLinearMethod();
Method proxGradientMethod();
Method clippedMethod();
Method riemannianMethod();
Method steepestDescentMethod();
Method bundleMethod();
Method bfgsMethod();
Method dcaMethod();

/// The methods that minimize a model of f, and the classical ones.
std::vector<Method> modelMethods() {
  return {proxPointMethod(),     proxLinearMethod(),      proxGradientMethod(), clippedMethod(), riemannianMethod(),
          descentAscentMethod(), steepestDescentMethod(), bundleMethod(),       bfgsMethod(),    dcaMethod()};
}

}  // namespace crease
