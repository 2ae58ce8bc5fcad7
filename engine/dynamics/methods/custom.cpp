// The user's own update rule. Each statement is a line of the pseudo-code.
#include <fmt/format.h>

#include "engine/dynamics/methods/subgradient.h"
#include "engine/dynamics/rules/machine.h"

namespace crease {
namespace {

using Operation = Rule::Operation;

bool isPoint(const Quantity& quantity) { return std::abs(quantity.points - 1) < 1e-9; }

class Custom final : public StepperOf<Custom> {
 public:
  explicit Custom(const RunRequest& request)
      : rule_(std::make_shared<const Rule>(
            readRule(request.settings.at("rule"), request.problem->parameters, request.problem->dimension))),
        // A rule that leaves r to its proximal map asks the oracle only about the rest.
        oracle_(request, request.problem->plus && rule_->uses(Operation::Prox) ? &Problem::loss : &Problem::whole),
        alpha_(request, "step"),
        machine_(rule_, request.problem),
        free_(request.problem->constraints.empty()) {
    if (!free_ && !rule_->uses(Operation::Project) && !rule_->uses(Operation::Prox))
      throw InputError("The rule ignores the constraints. Keep to them with project, as in 'x = project(x - step*g)'.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    std::vector<std::string> own;
    for (const Rule::Assignment& assignment : rule_->assignments) own.push_back(assignment.tex);
    return rule_->readsG ? oracle_.lines(own) : oracle_.afterBatch(own);
  }

  void advance(Step& step) override {
    const double alpha = alpha_.at(step.k);
    step.charge(0, 8 * static_cast<double>(rule_->nodes.size()));
    if (!rule_->readsG) oracle_.draw(step, 0);
    const Vec g = rule_->readsG ? oracle_.ask(step).gradient : Vec::Zero();
    machine_[Rule::xSlot] = {step.x, true, 1};
    machine_[Rule::gSlot] = {g, true};
    machine_[Rule::kSlot] = Quantity::number(step.k);
    machine_[Rule::stepSlot] = Quantity::number(alpha);
    int line = rule_->readsG ? oracle_.ownLine() : oracle_.batchLines();
    for (const Rule::Assignment& assignment : rule_->assignments) {
      const Quantity& result = machine_.evaluate(assignment.node, step, oracle_);
      const Vec entries = machine_.inSpace(result);
      if (!entries.allFinite()) return fail(step, assignment, entries, g);
      step.tell(line++, [&](Phase& phase) { show(phase, assignment); });
      machine_[assignment.slot] = assignment.slot == Rule::xSlot ? Quantity{entries, true, 1} : result;
    }
    step.moveTo(machine_[Rule::xSlot].entries, std::max(machine_[Rule::stepSlot].entries[0], 0.0));
  }

 private:
  void fail(Step& step, const Rule::Assignment& assignment, const Vec& entries, const Vec& g) const {
    // Dividing by ‖g‖ fails just where there is nothing left to do.
    if (rule_->readsG && free_ && oracle_.stopsAt(step, g)) return;
    const bool undefined = entries.hasNaN();
    step.stop(undefined ? Status::LeftDomain : Status::Diverged,
              fmt::format("At k = {}, '{}' is {}.", step.k, assignment.text,
                          undefined ? "undefined" : "too large to compute with"));
  }

  void show(Phase& phase, const Rule::Assignment& assignment) {
    const Quantity& result = machine_.resultOf(assignment.node);
    const std::string& name = rule_->names[assignment.slot];
    const bool moves = assignment.slot == Rule::xSlot;
    if (!result.vector && !moves) return phase.say("# ← #", name, result.entries[0]);
    const Vec to = machine_.inSpace(result);
    std::vector<Vec> corners;
    phase.say("# ← ", name);
    addTerms(phase, assignment.node, corners);
    if (corners.size() > 1) phase.say(" = #", to);

    const bool inDomain = moves || isPoint(result);
    // The terms of a sum, tip to tail.
    const Vec x = machine_[Rule::xSlot].entries;
    if (corners.size() > 2 || (corners.size() == 2 && !moves)) {
      for (size_t at = 1; at < corners.size(); ++at) {
        (inDomain ? phase.arrow(Role::Memory, corners[at - 1], corners[at])
                  : phase.vector(Role::Memory, corners[at], {}, corners[at - 1]))
            .stroke = Stroke::Dashed;
      }
    }
    if (moves) {
      phase.arrow(Role::Run, x, to);
    } else if (inDomain) {
      phase.dots(Role::Memory, {to}, name);
    } else {
      phase.vector(Role::Memory, to, name);
    }
  }

  /// Writes out the terms of a sum, and lists its partial sums.
  void addTerms(Phase& phase, int index, std::vector<Vec>& corners) const {
    const Rule::Node& node = rule_->nodes[index];
    const Vec sum = machine_.inSpace(machine_.resultOf(index));
    if (node.operation == Operation::Add || node.operation == Operation::Subtract) {
      addTerms(phase, node.parts[0], corners);
      phase.say(node.operation == Operation::Add ? " + #" : " − #", machine_.inSpace(machine_.resultOf(node.parts[1])));
    } else {
      phase.say("#", sum);
    }
    corners.push_back(sum);
  }

  std::shared_ptr<const Rule> rule_;
  Oracle oracle_;
  Schedule alpha_;
  Machine machine_;
  bool free_;
};

}  // namespace

Method customMethod() {
  const Setting rule{"rule", "x = x - step*g",
                     "Assignments to x and to state of your own: m = 0.9m + g; x = x - step*m"};
  return {.name = "custom",
          .title = "Your own rule",
          .summary = "Follows an update rule that you type, in which x is the iterate and g its subgradient.",
          .settings = Oracle::settings({rule, stepSetting("0.1/sqrt(k+1)")}),
          .stepper = Custom::make,
          .family = "Your own",
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) {
            SettingValues values = shrinkingSteps(request);
            if (!request.problem->constraints.empty()) values["rule"] = "x = project(x - step*g)";
            return values;
          }};
}

}  // namespace crease
