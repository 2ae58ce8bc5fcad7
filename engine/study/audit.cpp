#include "engine/study/audit.h"

#include "engine/layers/ground.h"
#include "engine/lesson/page_text.h"
#include "engine/lesson/quantities.h"
#include "engine/scene/lesson.h"
#include "engine/study/layer_bench.h"

namespace crease {
namespace {

constexpr Detail smallPicture{160, 100};

/// Whether the setup does the page's task. Its faults, and those of `claims`, go in the audit.
std::optional<bool> tryOut(const Scene& scene, const std::vector<std::string>& claims, Workbench& bench,
                           PageAudit& audit) {
  const Results results = bench.study(scene, smallPicture, Effort::Full);
  if (results.error) {
    audit.faults.emplace_back(results.error->what());
    return {};
  }
  for (const LegendEntry& run : results.picture.legend) {
    if (run.failed) audit.faults.push_back(run.name + ": " + run.outcome);
  }
  audit.faults.insert(audit.faults.end(), results.page->faults.begin(), results.page->faults.end());
  Budget budget(10 * probeOperations);
  LayerQuery query = queryOf(scene, *results.problem, budget);
  query.runs = results.runs;
  Quantities quantities(scene, query, results.picture.length);
  for (const std::string& claim : claims) {
    ++audit.claims;
    try {
      if (quantities.holds(claim)) continue;
      const size_t sign = claim.find_first_of("<>=~");
      const bool simple = sign != std::string::npos && claim.rfind(" and ", sign) == std::string::npos;
      audit.faults.push_back("The claim '" + claim + "' is false." +
                             (simple ? " Its left side is " +
                                           quantities.text(claim.substr(0, claim.find_last_not_of(' ', sign - 1) + 1)) +
                                           "."
                                     : ""));
    } catch (const InputError& error) {
      audit.faults.push_back("In the claim '" + claim + "': " + error.what());
    }
  }
  return results.page->solved;
}

}  // namespace

std::vector<PageAudit> auditLesson(const Scene& scene) {
  const Lesson lesson = lessonOf(scene);
  std::vector<PageAudit> audits;
  Workbench bench;
  for (const Page& page : lesson.pages) {
    const Scene open = openPage(lesson, static_cast<int>(audits.size()));
    PageAudit& audit = audits.emplace_back(PageAudit{page.title});
    const std::vector<std::string> none;
    audit.solved = tryOut(withSetup(open, page.scene), page.solution ? none : page.claims, bench, audit);
    if (audit.solved == true) audit.faults.emplace_back("The task is done before the student starts.");
    if (page.solution && tryOut(withSetup(open, *page.solution), page.claims, bench, audit) == false)
      audit.faults.emplace_back("The solution does not do the task.");
    if (PageAudit ignored; page.work && audit.solved) audit.solved = tryOut(open, none, bench, ignored).value_or(false);
  }
  return audits;
}

}  // namespace crease
