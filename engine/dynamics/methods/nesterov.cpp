#include "engine/dynamics/methods/momentum.h"

namespace crease {

Method nesterovMethod() {
  Method method = momentumMethod();
  method.name = "nesterov";
  method.title = "Nesterov's momentum";
  method.summary = "The heavy ball, with the momentum of one step ahead.";
  method.stepper = [](const RunRequest& request) -> std::unique_ptr<Stepper> {
    return std::make_unique<MomentumSteps>(request, true);
  };
  return method;
}

}  // namespace crease
