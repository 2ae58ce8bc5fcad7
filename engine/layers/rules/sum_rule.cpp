#include "engine/calculus/rules/sum_rule.h"

#include <fmt/format.h>

#include "engine/calculus/rules/term_text.h"
#include "engine/layers/rules/telling.h"

namespace crease {
namespace {

constexpr int mostLabelled = 4;
/// A longer term would cover the sets, so a caption spells it.
constexpr size_t longestLabel = 8;

/// The term itself if it is short.
std::string nameOf(const Problem& problem, const SumRule& rule, int index, bool tex) {
  const SumTerm& summand = rule.kinked[index];
  if (std::string text = termText(*problem.graph, summand.node, summand.weight, tex); !text.empty()) return text;
  if (summand.node == problem.minus.node && summand.weight == -1) return "-g";
  if (summand.node == problem.plus.node && summand.weight == 1) return "r";
  return fmt::format(fmt::runtime(tex ? "f_{{{}}}" : "f_{}"), index + 1);
}

/// A vertex to hang a label on, as far from the other labels as can be.
Vec anchorOf(const std::vector<Vec>& vertices, const std::vector<Vec>& taken) {
  return *std::ranges::max_element(vertices, {}, [&](const Vec& vertex) {
    double clearance = infinity;
    for (const Vec& other : taken) clearance = std::min(clearance, (vertex - other).stableNorm());
    return clearance;
  });
}

std::vector<Mark> termMarks(const Problem& problem, const SumRule& rule) {
  std::vector<Mark> marks;
  std::vector<Vec> taken{Vec::Zero()};
  for (int at = 0; at < std::ssize(rule.kinked); ++at) {
    const Subdifferential& set = rule.kinked[at].set;
    const std::string id = fmt::format("term {}", at);
    marks.push_back({id, inGradientSpace, Role::Category, ConvexSet{set.vertices, set.curved}, at});
    if (std::ssize(rule.kinked) > mostLabelled || problem.fit) continue;
    std::string name = nameOf(problem, rule, at, true);
    if (nameOf(problem, rule, at, false).size() > longestLabel) {
      const std::string spelled = std::exchange(name, fmt::format("f_{{{}}}", at + 1));
      marks.push_back(caption(id + " caption", Role::Category, fmt::format("{} = {}", name, spelled), ""));
      marks.back().index = at;
    }
    taken.push_back(anchorOf(set.vertices, taken));
    marks.push_back({id + " label", inGradientSpace, Role::Category, Label{taken.back(), name}, at});
  }
  if (rule.smooth.isZero(0)) return marks;
  const int index = static_cast<int>(rule.kinked.size());
  marks.push_back({"smooth terms", inGradientSpace, Role::Category, Arrow{Vec::Zero(), rule.smooth}, index});
  marks.push_back({"smooth label", inGradientSpace, Role::Category, Label{rule.smooth, "\\text{smooth}"}, index});
  return marks;
}

Mark testCaption(const Problem& problem, const SumRule& rule) {
  const ParallelTest& test = rule.parallel;
  if (test.obstacle >= 0) {
    return caption("parallel test", Role::Remark, nameOf(problem, rule, test.obstacle, true),
                   test.why + ": no parallel-subspace test");
  }
  const std::string meet = "\\operatorname{par} ∂h\\ ∩\\ \\operatorname{par} ∂g";
  const std::array spaces{"", "is a line", "is a plane", "is all of space"};
  return test.shared == 0 ? caption("parallel test", Role::Bound, meet + " = \\{0\\}", "which makes it exact")
                          : caption("parallel test", Role::Remark, meet,
                                    spaces.at(test.shared) + std::string(", so the parallel-subspace test fails"));
}

std::vector<Mark> marks(const LayerQuery& query) {
  const SumRule rule = sumRule(query.problem, query.point, query.budget);
  if (!rule.isSum) return {caption("sum caption", Role::Bound, "", "No sum rule: f is a single term")};
  if (rule.kinked.empty())
    return {caption("sum caption", Role::Bound, "∇f = Σ\\,∇f_{i}", "as no term has a kink here")};
  std::vector<Mark> marks{
      {"sum", inGradientSpace, Role::Bound, ConvexSet{rule.sum.vertices, rule.sum.curved}, -1, Stroke::Dashed}};
  append(marks, termMarks(query.problem, rule));
  const std::string doubt = rule.proved ? "" : " (not proved)";
  if (rule.excess) {
    marks.push_back({"sum excess", inGradientSpace, Role::Warning, Dots{{*rule.excess}, Glyph::Cross}});
    marks.push_back(caption("sum caption", Role::Bound, "∂f ≠ Σ\\,∂f_{i}", "as the sum rule gives too much" + doubt));
  } else {
    marks.push_back(caption("sum caption", Role::Bound, "∂f = Σ\\,∂f_{i}", "so the sum rule is exact here" + doubt));
  }
  if (query.problem.fit)
    marks.push_back(caption("rows caption", Role::Bound, "f_{i}", "are the rows' terms, each with its weight in f"));
  const bool mixed =
      rule.parallel.obstacle >= 0 ? rule.excess.has_value() : rule.parallel.convex * rule.parallel.concave > 0;
  if (mixed) marks.push_back(testCaption(query.problem, rule));
  return marks;
}

Facts testFacts(const Problem& problem, const SumRule& rule) {
  const ParallelTest& test = rule.parallel;
  if (test.obstacle >= 0)
    return {{"applies", false}, {"reason", nameOf(problem, rule, test.obstacle, false) + " " + test.why}};
  return {{"applies", true},
          {"passes", test.shared == 0},
          {"convex_dimension", static_cast<double>(test.convex)},
          {"concave_dimension", static_cast<double>(test.concave)},
          {"shared_dimension", static_cast<double>(test.shared)}};
}

Facts facts(const LayerQuery& query) {
  const SumRule rule = sumRule(query.problem, query.point, query.budget);
  std::vector<Facts> terms;
  terms.reserve(rule.kinked.size());
  for (int at = 0; at < std::ssize(rule.kinked); ++at)
    terms.push_back({{"term", nameOf(query.problem, rule, at, false)}, {"vertices", rule.kinked[at].set.vertices}});
  return {{"sum_rule", Facts{{"is_sum", rule.isSum},
                             {"terms", terms},
                             {"smooth_gradient", rule.smooth},
                             {"sum", setFacts(rule.sum)},
                             {"exact", !rule.excess},
                             {"proved", rule.proved},
                             rule.excess ? Fact{"excess", *rule.excess} : Fact{"excess", {}},
                             {"parallel_test", testFacts(query.problem, rule)}}}};
}

}  // namespace

OptionalLayer sumRuleLayer() {
  return {.name = "sum-rule",
          .title = "Sum rule",
          .meaning = "The terms' own sets, and their sum, which holds the Clarke set and may hold more.",
          .role = Role::Bound,
          .parts = {{usesProbe, marks}},
          .facts = facts};
}

}  // namespace crease
