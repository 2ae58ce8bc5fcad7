#include "engine/calculus/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/basics/random.h"
#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/formula/fit.h"
#include "engine/formula/graph.h"
#include "engine/formula/relations.h"
#include "engine/formula/samples.h"
#include "engine/formula/table.h"

namespace crease {
namespace {

/// Runs `action` on a text other than the main formula, so that its errors show their own place.
template <class Action>
auto within(std::string_view what, const std::string& text, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(fmt::format("In {}: {}", what, pointedMessage(error, text)));
  }
}

/// The last table is kept, since each keystroke in the formula reads the statement anew.
std::shared_ptr<const Table> sharedTable(const DataSource& source) {
  static std::mutex mutex;
  static std::pair<DataSource, std::shared_ptr<const Table>> last;
  const std::scoped_lock lock(mutex);
  if (!last.second || last.first != source) last = {source, std::make_shared<const Table>(tableOf(source))};
  return last.second;
}

int axisOf(const std::string& variable) {
  const Formula named = within("the variable to maximize over", variable, [&] { return parseFormula(variable); });
  if (named.body.form != Syntax::Form::Variable)
    throw InputError(fmt::format("Only a variable can be maximized over, and '{}' is not x, y or z.", variable));
  return named.body.index;
}

}  // namespace

struct Reading::Parsed {
  Statement statement;
  std::shared_ptr<const Table> table;
  Formula f;
  std::optional<Formula> minus;
  std::optional<Formula> plus;
  std::vector<Relation> relations;
  int maxOver = -1;
  int dimension = 1;
  std::vector<std::string> parameters;

  explicit Parsed(Statement typed) : statement(std::move(typed)) {
    if (!statement.data.empty()) table = sharedTable(statement.data);
    const auto read = [&](const std::string& text) { return noted(parseFormula(text, table.get())); };
    const auto readPart = [&](std::string_view what, const std::string& text) -> std::optional<Formula> {
      if (text.empty()) return {};
      return withoutPlaces(within(what, text, [&] { return read(text); }));
    };
    f = read(statement.formula);
    minus = readPart("the subtracted function", statement.minus);
    plus = readPart("the added function", statement.plus);
    for (const std::string& text : statement.subjectTo) {
      for (Relation& relation : within("a constraint", text, [&] { return parseRelations(text, read); }))
        relations.push_back(std::move(relation));
    }
    if (!statement.maxOver.empty()) maxOver = axisOf(statement.maxOver);
    dimension = std::max({dimension, statement.variables, maxOver + 1});
  }

  Formula noted(Formula formula) {
    dimension = std::max(dimension, formula.dimension);
    for (const Parameter& parameter : formula.parameters) {
      if (std::ranges::count(parameters, parameter.name) == 0) parameters.push_back(parameter.name);
    }
    return formula;
  }

  [[nodiscard]] Vec tilt() const { return toVec(coordinatesOf(toVec(statement.tilt), dimension)); }

  [[nodiscard]] Problem compile(const ParameterValues& values, const Table* rows) const {
    auto graph = std::make_shared<Graph>();
    const auto node = [&](const Formula& formula) { return lower(formula, values, *graph, rows); };
    int tilted = node(f);
    const int g = minus ? node(*minus) : graph->constant(0);
    const int r = plus ? node(*plus) : graph->constant(0);
    for (int axis = 0; axis < dimension; ++axis) {
      if (tilt()[axis] == 0) continue;
      tilted = graph->binary(Op::Subtract, tilted,
                             graph->binary(Op::Multiply, graph->constant(tilt()[axis]), graph->input(axis)));
    }
    std::map<int, Part> parts;
    const auto part = [&](int output) {
      Part& known = parts[output];
      if (!known) known = {crease::compile(*graph, output, dimension), output};
      return known;
    };
    Problem problem{.dimension = dimension, .maxOver = maxOver, .tilt = tilt(), .graph = graph, .parameters = values};
    problem.loss = part(graph->binary(Op::Subtract, tilted, g));
    problem.whole = part(graph->binary(Op::Add, problem.loss.node, r));
    problem.positive = part(graph->binary(Op::Add, tilted, r));
    if (minus) problem.minus = part(g);
    if (plus) problem.plus = part(r);
    for (const Relation& relation : relations) {
      const int left = node(relation.left);
      const int right = node(relation.right);
      const int excess =
          relation.sign == ">=" ? graph->binary(Op::Subtract, right, left) : graph->binary(Op::Subtract, left, right);
      problem.constraints.push_back({part(excess), relation.sign == "=", crease::plainText(relation)});
    }
    return problem;
  }

  /// With sums scaled up to the whole table.
  [[nodiscard]] Problem onBatch(const ParameterValues& values, Table batch) const {
    batch.weight = static_cast<double>(table->rows.size()) / static_cast<double>(batch.rows.size());
    return compile(values, &batch);
  }

  [[nodiscard]] Problem onRows(const ParameterValues& values, const std::vector<int>& rows) const {
    Table batch{.names = table->names, .faults = table->faults};
    for (const int row : rows) batch.rows.push_back(table->rows.at(row));
    return onBatch(values, std::move(batch));
  }
};

Reading::Reading(const Statement& statement) : parsed_(std::make_shared<Parsed>(statement)) {}

int Reading::dimension() const { return parsed_->dimension; }

const std::vector<std::string>& Reading::parameters() const { return parsed_->parameters; }

std::vector<std::string> Reading::remarks() const {
  return parsed_->table ? parsed_->table->remarks : std::vector<std::string>();
}

std::string Reading::plainText() const {
  const Parsed& parsed = *parsed_;
  std::string text = crease::plainText(parsed.f);
  if (parsed.minus) text += " - (" + crease::plainText(*parsed.minus) + ")";
  if (parsed.plus) text += " + (" + crease::plainText(*parsed.plus) + ")";
  if (!parsed.tilt().isZero(0)) text += ", tilted by " + pointText(coordinatesOf(parsed.tilt(), dimension()), 15);
  if (parsed.maxOver >= 0) text += ", maximized over " + parsed.statement.maxOver;
  for (const Relation& relation : parsed.relations)
    text += (&relation == parsed.relations.data() ? ", subject to " : ", ") + crease::plainText(relation);
  return text;
}

std::string Reading::texText(const ParameterValues& values) const {
  const Parsed& parsed = *parsed_;
  std::string text = texHeading(parsed.f, dimension()) + texBody(parsed.f);
  std::string definitions = texDefinitions(parsed.f);
  for (const auto& [sign, part] : {std::pair(" - ", &parsed.minus), std::pair(" + ", &parsed.plus)}) {
    if (!*part) continue;
    text += sign + texBody(**part, true);
    definitions += texDefinitions(**part);
  }
  if (!parsed.tilt().isZero(0)) {
    text += " - ⟨v, ⋅⟩";
    definitions += ",\\quad v = " + pointText(coordinatesOf(parsed.tilt(), dimension()), 3);
  }
  if (parsed.maxOver >= 0) text += ",\\quad \\mathrm{max\\ over}\\ " + texBody(parseFormula(parsed.statement.maxOver));
  for (const Relation& relation : parsed.relations)
    text +=
        (&relation == parsed.relations.data() ? "\\quad \\mathrm{on}\\ \\ " : ",\\ \\ ") + crease::texText(relation);
  ParameterValues used;
  for (const std::string& name : parameters()) used[name] = values.at(name);
  return text + definitions + texValues(used);
}

Problem Reading::compile(const ParameterValues& values) const {
  return withData(parsed_->compile(values, parsed_->table.get()));
}

Problem Reading::withData(Problem problem) const {
  const ParameterValues& values = problem.parameters;
  if (!parsed_->table) return problem;
  problem.table = parsed_->table;
  if (const std::optional<Fit> fit = fitOf(parsed_->f, *problem.table)) problem.fit = std::make_shared<Fit>(*fit);
  problem.onRows = [parsed = parsed_, values](const std::vector<int>& rows) { return parsed->onRows(values, rows); };
  if (!parsed_->statement.data.columns.empty()) {
    problem.afresh = [parsed = parsed_, values, sampler = Sampler(parsed_->statement.data)](int rows, Random& random) {
      return parsed->onBatch(values, sampler.draw(rows, random));
    };
  }
  return problem;
}

std::optional<Problem> Reading::preview(const ParameterValues& values, int rows) const {
  const std::ptrdiff_t all = parsed_->table ? std::ssize(parsed_->table->rows) : 0;
  if (all - rows <= rows) return {};
  std::vector<int> chosen(rows);
  for (int at = 0; at < rows; ++at) chosen[at] = static_cast<int>(at * all / rows);
  return withData(parsed_->onRows(values, chosen));
}

}  // namespace crease
