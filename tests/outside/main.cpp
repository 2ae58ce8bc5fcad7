// Succeeds if the flow of |x| + |y| from (1, 2) comes to rest at the origin at t = 2.
#include <engine/calculus/reading.h>
#include <engine/dynamics/method.h>

int main() {
  using namespace crease;
  const auto problem = std::make_shared<const Problem>(Reading({"|x| + |y|"}).compile({}));
  Budget budget;
  const Trajectory flow = runMethod(findMethod("flow"), {.problem = problem, .start = Vec(1, 2, 0), .time = 3}, budget);
  return flow.status == Status::Stationary && std::abs(flow.events.back().time - 2) < 1e-9 ? 0 : 1;
}
