#include "engine/dynamics/oracle.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/calculus/chain_rule.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

/// In the order of `Oracle::Kind`.
std::vector<std::string> kindNames() { return {"lexicographic", "min-norm", "random", "autodiff"}; }

Subdifferential setAt(const Objective& function, const Vec& point) {
  return function.germAt(Site::at(point))->clarke();
}

/// A uniform point of a simplex whose corners are random vertices.
Vec randomElement(std::vector<Vec> vertices, int dimension, Random random) {
  const int count = static_cast<int>(vertices.size());
  if (count == 1) return vertices.front();
  Vec sum = Vec::Zero();
  double total = 0;
  for (int corner = 0; corner < std::min(count, dimension + 1); ++corner) {
    std::swap(vertices[corner], vertices[corner + random.below(count - corner)]);
    const double weight = -std::log(random.uniform());
    sum += weight * vertices[corner];
    total += weight;
  }
  return sum / total;
}

}  // namespace

Picks parsePicks(std::string_view text, int dimension) {
  Picks picks;
  for (const std::string& item : split(text, ';')) {
    if (item.empty()) continue;
    const std::vector<std::string> parts = split(item, ':');
    if (parts.size() != 2)
      throw InputError(fmt::format("A pick is a step and a subgradient, as in '3: 0.5, 1', not '{}'.", item));
    const double k = parseNumber(parts[0], "step of a pick");
    const std::vector<double> gradient = parsePoint(parts[1], "picked subgradient");
    if (k < 0 || k > limits::steps || k != std::floor(k) || std::ssize(gradient) != dimension)
      throw InputError(fmt::format("The pick '{}' needs a whole step number and {} coordinates.", item, dimension));
    picks[static_cast<int>(k)] = toVec(gradient);
  }
  return picks;
}

std::string picksText(const Picks& picks, int dimension) {
  std::vector<std::string> items;
  for (const auto& [k, gradient] : picks)
    items.push_back(fmt::format("{}: {:.6g}", k, fmt::join(coordinatesOf(gradient, dimension), ", ")));
  return fmt::format("{}", fmt::join(items, "; "));
}

Vec nearestInHull(const Vec& point, std::vector<Vec> vertices) {
  for (Vec& vertex : vertices) vertex -= point;
  return point + minNorm(vertices).point;
}

std::vector<Setting> Oracle::settings(std::vector<Setting> own, const std::string& batch) {
  own.push_back({"oracle", "lexicographic", "Which subgradient is taken on a kink.", kindNames()});
  std::ranges::move(Batches::settings(batch), std::back_inserter(own));
  own.push_back({"picks", "", "Subgradients chosen by hand, by step: '0: 0.5, 1; 7: -1, 0'.", {}, true});
  return own;
}

Oracle::Oracle(const RunRequest& request, Part Problem::* part)
    : part_(part),
      batches_(request),
      batch_(request.problem),
      picks_(std::make_shared<Picks>(parsePicks(request.settings.at("picks"), request.problem->dimension))) {
  const std::vector<std::string> names = kindNames();
  kind_ = static_cast<Kind>(std::ranges::find(names, request.settings.at("oracle")) - names.begin());
  const int node = (batch_.get()->*part_).node;
  if (kind_ == Kind::Autodiff && !sampled() && node >= 0) tape_ = std::make_shared<const Tape>(*batch_->graph, node);
}

std::vector<std::string> Oracle::lines(const std::vector<std::string>& own, const std::string& where) const {
  const std::array forms{"g ∈ ∂{}({})", R"(g = \text{{the shortest vector of }}∂{}({}))",
                         R"(g = \text{{a random element of }}∂{}({}))", R"(g = \operatorname{{backprop}}{}({}))"};
  const std::string name = sampled() ? "f_{S}" : "f";
  std::vector<std::string> lines =
      afterBatch({fmt::format(fmt::runtime(forms.at(static_cast<size_t>(kind_))),
                              part_ == &Problem::loss ? "(" + name + " − r)" : name, where)});
  lines.insert(lines.end(), own.begin(), own.end());
  return lines;
}

std::vector<std::string> Oracle::afterBatch(std::vector<std::string> own) const {
  if (sampled()) own.insert(own.begin(), batches_.line());
  return own;
}

void Oracle::draw(Step& step, int line) {
  if (sampled()) batch_ = batches_.draw(step, line).problem;
}

Subgradient Oracle::ask(Step& step, const Vec& point, int first) {
  draw(step, first);
  Subgradient answer = picked(step, point);
  step.tell(first + ownLine() - 1, [&](Phase& phase) {
    phase.say("g = #", answer.gradient);
    show(phase, point, answer.gradient);
    if (phase.choice) phase.say(R"(\quad\text{drag to choose})");
  });
  return answer;
}

Subgradient Oracle::at(Step& step, const Vec& point) const {
  const Objective& f = function();
  if (kind_ == Kind::Lexicographic) return step.subgradientOf(f, point);
  if (kind_ == Kind::Autodiff) return backpropagated(step, point);
  step.charge(1, 20 * f.cost() + 200);
  const std::unique_ptr<Germ> germ = f.germAt(Site::at(point));
  const Subdifferential set = germ->clarke();
  if (!set.exact) step.noteDoubt(fmt::format("At k = {} only a part of the subdifferential is known.", step.k));
  return {germ->value(),
          kind_ == Kind::MinNorm ? set.minNorm : randomElement(set.vertices, step.dimension, step.random())};
}

Subgradient Oracle::backpropagated(Step& step, const Vec& point) const {
  const Part& part = batch_.get()->*part_;
  if (part.node < 0) throw InputError("Backpropagation needs a formula, so it cannot run on an envelope.");
  step.charge(1, (tape_ ? 6 : 30) * part->cost() + 50);
  const Vec gradient = tape_ ? backpropagation(*tape_, point) : backpropagation(Tape(*batch_->graph, part.node), point);
  if (gradient.allFinite()) return {part->value(point), gradient};
  (void)part->subgradient(point);  // Its error names the operation at fault.
  throw DomainError("Backpropagation gives no finite gradient at this point.");
}

Subgradient Oracle::picked(Step& step, const Vec& point) const {
  Subgradient answer = at(step, point);
  const auto pick = picks_->find(step.k);
  if (pick == picks_->end()) return answer;
  // A pick is typed to a few digits, and a curved set is known to 0.1%.
  const Subdifferential set = setAt(function(), point);
  const Box extent = Box::around(set.vertices);
  const Vec nearest = nearestInHull(pick->second, set.vertices);
  const double miss = largest(nearest - pick->second);
  if (miss <= (set.curved ? 2e-3 * largest(extent.size()) : 0) + 1e-5 * largest(nearest)) {
    answer.gradient = miss <= 1e-15 * largest(extent.size()) ? pick->second : nearest;
  } else {
    step.remark(fmt::format("The pick at k = {} is not a subgradient there, so the oracle's is taken.", step.k));
  }
  return answer;
}

void Oracle::offer(Phase& phase, const Vec& point, const Vec& taken) const {
  const Subdifferential set = setAt(function(), point);
  if (set.vertices.size() > 1) {
    phase.hull(Role::Clarke, set.vertices).curved = set.curved;
    phase.choice = {set.vertices, taken};
  }
}

void Oracle::show(Phase& phase, const Vec& point, const Vec& taken) const {
  offer(phase, point, taken);
  phase.vector(Role::Sample, taken, "g");
}

bool Oracle::stopsAtZero(Step& step) const {
  if (sampled()) return false;
  if (kind_ == Kind::Autodiff && !setAt(function(), step.x).minNorm.isZero(0)) {
    step.remark(fmt::format("At k = {} backpropagation returns zero, which is not a subgradient there.", step.k));
    return false;
  }
  step.stop(Status::Stationary, "The subgradient is zero.");
  return true;
}

}  // namespace crease
