#include "engine/lesson/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "engine/basics/text.h"
#include "engine/formula/formula.h"
#include "engine/formula/functions.h"
#include "engine/formula/graph.h"
#include "engine/formula/tokens.h"
#include "engine/layers/drawing.h"
#include "engine/layers/shown_run.h"
#include "engine/scene/scene.h"

namespace crease {
namespace {

Facts factsOf(const ShownRun& run, double position) {
  const Trajectory& path = *run.trajectory;
  const size_t now = run.pointAt(position);
  std::vector<Facts> events;
  events.reserve(path.events.size());
  for (const Event& event : path.events)
    events.push_back({{"kind", std::string(nameOf(event.kind))}, {"time", event.time}, {"point", event.point}});
  Facts facts{{"start", path.points.front()},
              {"point", path.points[now]},
              {"value", path.values[now]},
              {"time", path.times[now]},
              {"end", path.points.back()},
              {"end_value", path.values.back()},
              {"best_value", std::ranges::min(path.values)},
              {"steps", static_cast<double>(path.points.size() - 1)},
              {"status", std::string(nameOf(path.status))},
              {"unique", path.unique},
              {"events", std::move(events)}};
  if (!path.calls.empty()) facts.push_back({"calls", path.calls.back()});
  facts.insert(facts.end(), path.facts.begin(), path.facts.end());
  return facts;
}

template <class Named>
std::vector<std::string> namesOf(const Named& facts) {
  std::vector<std::string> names;
  names.reserve(facts.size());
  for (const Fact& fact : facts) names.push_back(fact.name);
  return names;
}

/// One step along a path.
struct Member {
  const std::string& name;

  Fact operator()(const Facts& facts) const {
    const auto found = std::ranges::find(facts, name, &Fact::name);
    if (found == facts.end()) throw InputError(unknownName("quantity", name, namesOf(facts)));
    return *found;
  }
  Fact operator()(const Vec& point) const {
    return (*this)(Facts{{"x", point.x()}, {"y", point.y()}, {"z", point.z()}, {"norm", point.norm()}});
  }
  template <class Item>
  Fact operator()(const std::vector<Item>& items) const {
    if (name == "count") return {name, static_cast<double>(items.size())};
    const double place = name == "last" ? static_cast<double>(items.size()) : parseNumber(name, "A place in a list");
    if (place < 1 || place > static_cast<double>(items.size()))
      throw InputError(fmt::format("There is no item {} in a list of {}.", name, items.size()));
    return {name, items[static_cast<size_t>(place) - 1]};
  }
  Fact operator()(const auto& /*plain*/) const { throw InputError(fmt::format("There is no '{}' here.", name)); }
};

bool inName(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '.'; }

std::vector<std::string> partsOf(const std::string& text, const std::string& word) {
  std::vector<std::string> parts;
  boost::algorithm::iter_split(parts, text, boost::algorithm::first_finder(" " + word + " "));
  for (std::string& part : parts) boost::algorithm::trim(part, std::locale::classic());
  return parts;
}

}  // namespace

Quantities::Quantities(const Scene& scene, const LayerQuery& query, double position)
    : query_(query), open_(inquiriesAbout(scene, query)) {
  // What the scene shows is likeliest to be asked about.
  std::ranges::stable_partition(open_, &Inquiry::wanted);
  std::vector<Facts> runs(scene.runs.size());
  for (const auto& run : query.runs) runs[run->index] = factsOf(*run, position);
  known_ = {{"probe", query.point}, {"run", std::move(runs)}, {"step", std::floor(position)}};
  known_.push_back({"tilt", query.problem.tilt});
  for (const auto& [name, value] : query.problem.parameters) known_.push_front({name, value});
  for (const auto& [name, value] : query.scales) known_.push_back({name, value});
}

const Fact& Quantities::root(const std::string& name) {
  for (;;) {
    for (const std::string& spelling : {greekLetter(name), name}) {
      if (const auto found = std::ranges::find(known_, spelling, &Fact::name); found != known_.end()) return *found;
    }
    auto next = std::ranges::find(open_, boost::algorithm::replace_all_copy(name, "_", "-"), &Inquiry::name);
    if (next == open_.end()) next = std::ranges::find(open_, true, &Inquiry::wanted);
    if (next == open_.end())
      throw InputError(refusal_.empty() ? unknownName("quantity", name, namesOf(known_)) : refusal_);
    const Inquiry inquiry = *next;
    open_.erase(next);
    try {
      std::ranges::move(inquiry.facts(query_), std::back_inserter(known_));
    } catch (const InputError& error) {
      refusal_ = error.what();
    }
  }
}

Fact Quantities::find(const std::string& path) {
  const std::vector<std::string> names = split(path, '.');
  Fact fact = root(names.front());
  for (size_t at = 1; at < names.size(); ++at) fact = std::visit(Member{names[at]}, fact.value);
  return fact;
}

double Quantities::number(const std::string& formula) {
  std::string filled;
  for (auto at = formula.begin(); at != formula.end();) {
    const auto end = inName(*at) ? std::find_if_not(at, formula.end(), inName) : at + 1;
    const std::string word(std::exchange(at, end), end);
    if (std::isalpha(word[0], std::locale::classic()) && findFunction(word) == nullptr && word != "pi") {
      const Fact fact = find(word);
      const auto* truth = std::get_if<bool>(&fact.value);
      const auto* number = std::get_if<double>(&fact.value);
      if (truth == nullptr && number == nullptr)
        throw InputError(
            fmt::format("'{}' is not a number. A point has .x, .y, .z and .norm, and a list .count.", word));
      filled +=
          fmt::format("({})", truth != nullptr ? static_cast<double>(*truth) : std::clamp(*number, -1e300, 1e300));
    } else {
      filled += word;
    }
  }
  Graph graph;
  const int node = lower(parseWith(filled, {}), {}, graph);
  if (!graph.isConstant(node)) throw InputError(fmt::format("'{}' is undefined here.", formula));
  return graph[node].constant.value;
}

std::string Quantities::text(const std::string& formula) {
  if (!formula.empty() && std::isalpha(formula[0], std::locale::classic()) && std::ranges::all_of(formula, inName)) {
    const Fact fact = find(formula);
    if (const auto* point = std::get_if<Vec>(&fact.value)) return pointTex(*point, query_.dimension);
    if (const auto* word = std::get_if<std::string>(&fact.value)) return *word;
    if (const auto* truth = std::get_if<bool>(&fact.value)) return *truth ? "yes" : "no";
  }
  const double value = number(formula);
  if (std::abs(value) >= 1e300) return value > 0 ? "∞" : "-∞";
  return value == std::round(value) && std::abs(value) < 1e9 ? exactText(value) : roundedText(value, 3);
}

bool Quantities::holds(const std::string& condition) {
  const auto one = [this](const std::string& part) {
    return part.starts_with("not ") ? !compares(part.substr(4)) : compares(part);
  };
  return std::ranges::any_of(partsOf(boost::algorithm::replace_all_copy(condition, "\n", " "), "or"),
                             [&](const std::string& all) { return std::ranges::all_of(partsOf(all, "and"), one); });
}

bool Quantities::compares(const std::string& comparison) {
  const size_t at = comparison.find_first_of("<>=~");
  if (at == std::string::npos) return number(comparison) != 0;
  const bool orEqual = comparison[at + 1] == '=';
  const std::string left = boost::algorithm::trim_copy(comparison.substr(0, at));
  const std::string right = boost::algorithm::trim_copy(comparison.substr(at + (orEqual ? 2 : 1)));
  if (right.starts_with('"')) return '"' + text(left) + '"' == right;
  const double a = number(left);
  const double b = number(right);
  const double size = std::max(std::abs(a), std::abs(b));
  const bool equal = std::abs(a - b) <= (comparison[at] == '~' ? 5e-3 : 1e-7) * size + (a * b == 0 ? 1e-9 : 0);
  switch (comparison[at]) {
    case '<': return a < b || (orEqual && equal);
    case '>': return a > b || (orEqual && equal);
    default: return equal;
  }
}

}  // namespace crease
