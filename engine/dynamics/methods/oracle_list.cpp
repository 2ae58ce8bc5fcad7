#include "engine/dynamics/method.h"

namespace crease {

Method subgradientMethod();
Method normalizedMethod();
Method polyakMethod();
Method perturbedMethod();
Method stochasticMethod();
Method momentumMethod();
Method nesterovMethod();
Method adagradMethod();
Method rmspropMethod();
Method adamMethod();
Method goldsteinMethod();
Method gradientSamplingMethod();
Method ingdMethod();
Method onlineToNonconvexMethod();
Method gradientFreeMethod();
Method customMethod();

/// The methods that know f by its values and subgradients.
std::vector<Method> oracleMethods() {
  return {
      subgradientMethod(), normalizedMethod(),       polyakMethod(),  perturbedMethod(),         stochasticMethod(),
      momentumMethod(),    nesterovMethod(),         adagradMethod(), rmspropMethod(),           adamMethod(),
      goldsteinMethod(),   gradientSamplingMethod(), ingdMethod(),    onlineToNonconvexMethod(), gradientFreeMethod(),
      customMethod(),
  };
}

}  // namespace crease
