// The user's own quantity or comparison. Each name that changes along the run becomes an input of a tape.
#include <algorithm>

#include "engine/formula/relations.h"
#include "engine/monitors/quantities.h"
#include "engine/tape/tape.h"

namespace crease::monitors {
namespace {

std::vector<std::string> changingNames(int dimension) {
  std::vector<std::string> names{"k", "t"};
  for (int axis = 0; axis < dimension; ++axis) names.emplace_back(1, "xyz"[axis]);
  for (const Quantity& quantity : quantities()) names.push_back(quantity.name);
  return names;
}

Gauge gaugeOf(const std::string& name, Subject& subject) {
  if (name == "k" && subject.method.continuous) throw Unmet("the flow has a time t, and no step number k");
  if (name == "k") return {0, [](int k, Trial&) { return k; }};
  if (name == "t") return {0, [&subject](int k, Trial&) { return subject.run.times[k]; }};
  if (name.size() == 1 && name[0] >= 'x')
    return {0, [&subject, axis = name[0] - 'x'](int k, Trial&) { return subject.run.points[k][axis]; }};
  return findNamed(quantities(), "quantity", name).gauge(subject);
}

/// One formula, or the two sides of a comparison.
class Sides {
 public:
  Sides(const std::string& text, const Problem& problem)
      : parameters_(problem.parameters), changing_(changingNames(problem.dimension)) {
    Vocabulary vocabulary{.names = changing_};
    for (const auto& [name, value] : parameters_) vocabulary.names.push_back(name);
    if (text.find(';') != std::string::npos) throw InputError("Write it as one formula, without definitions.");
    bool compares = false;
    const auto read = [&](const std::string& side) {
      Formula formula = parseWith(side, vocabulary);
      for (const Parameter& used : formula.parameters) {
        if (std::ranges::count(vocabulary.names, used.name) == 0)
          throw InputError(unknownName("name", used.name, vocabulary.names));
      }
      return formula;
    };
    std::vector<Relation> relations;
    try {
      relations = parseRelations(text, [&](const std::string& side) {
        compares = true;
        return read(side);
      });
    } catch (const InputError&) {
      if (compares) throw;
    }
    if (relations.size() > 1) throw InputError("Compare two sides at a time.");
    const Formula left = compares ? relations.front().left : read(text);
    up = texBody(left);
    statement = compares ? texText(relations.front()) : up;
    add(left);
    if (compares) add(relations.front().right);
    if (compares) sign = relations.front().sign;
  }

  [[nodiscard]] Row evaluated(const std::vector<double>& values) const {
    thread_local std::vector<double> slots;
    Row row{};
    for (size_t side = 0; side < tapes_.size(); ++side) {
      slots.resize(tapes_[side].size());
      for (int at = 0; at < tapes_[side].size(); ++at) {
        const Node& node = tapes_[side][at];
        slots[at] = node.op == Op::Constant ? node.constant.value
                    : node.op == Op::Input  ? values[node.index]
                    : isSwitch(node.op)     ? choose(node.op, slots[node.test], slots[node.a], slots[node.b])
                                            : compute(node.op, slots[node.a], slots[node.b], node.constant.value);
      }
      row.at(side) = std::isfinite(slots.back()) ? slots.back() : undefined;
    }
    return row;
  }

  std::string up;
  std::string statement;
  std::string sign;                 ///< Empty for a lone formula.
  std::vector<std::string> inputs;  ///< The changing names that are used.
  double cost = 30;

 private:
  void add(Formula formula) {
    for (Definition& definition : formula.definitions) makeInputs(definition.value);
    makeInputs(formula.body);
    Graph graph;
    const int output = lower(formula, parameters_, graph);
    cost += tapes_.emplace_back(graph, output).size();
  }

  void makeInputs(Syntax& syntax) {
    for (Syntax& part : syntax.parts) makeInputs(part);
    if (syntax.form != Syntax::Form::Parameter || std::ranges::count(changing_, syntax.text) == 0) return;
    syntax.form = Syntax::Form::Variable;
    syntax.index = static_cast<int>(std::ranges::find(inputs, syntax.text) - inputs.begin());
    if (syntax.index == std::ssize(inputs)) inputs.push_back(syntax.text);
  }

  const ParameterValues& parameters_;
  std::vector<std::string> changing_;
  std::vector<Tape> tapes_;
};

/// An error's place is in this text, and must not be taken for one in f's.
Sides sidesOf(const std::string& text, const Problem& problem) {
  try {
    return {text, problem};
  } catch (const InputError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

Report watchOwn(const std::string& text, Subject& subject) {
  const Sides sides = sidesOf(text, subject.problem);
  const Report blank{.title = "Your own monitor",
                     .statement = sides.statement,
                     .up = sides.up,
                     .sense = sides.sign == "<="   ? Sense::AtMost
                              : sides.sign == ">=" ? Sense::AtLeast
                                                   : Sense::Equal};
  return complete(blank, [&](Report& report) {
    std::vector<Gauge> gauges;
    double cost = sides.cost;
    for (const std::string& name : sides.inputs) cost += gauges.emplace_back(gaugeOf(name, subject)).cost;
    const Samples samples = subject.sample(subject.last + 1, cost, [&](int k, Trial& trial) {
      std::vector<double> values;
      values.reserve(gauges.size());
      for (const Gauge& gauge : gauges) values.push_back(gauge.at(k, trial));
      return sides.evaluated(values);
    });
    report.measure(samples);
    if (!sides.sign.empty()) report.promise(samples);
  });
}

}  // namespace crease::monitors
