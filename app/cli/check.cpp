#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/study/audit.h"

namespace crease::cli {

void checkCommand(const Options& options) {
  const Task task = taskOf(options);
  if (!task.scene.lesson) throw InputError("Only a lesson can be checked, and this scene has no pages.");
  std::vector<PageAudit> audits;
  const double seconds = timed(options, [&] { audits = auditLesson(task.scene); });
  Json pages = Json::array();
  for (const PageAudit& audit : audits) {
    pages.push_back({{"title", audit.title},
                     {"solved", audit.solved ? Json(*audit.solved) : Json()},
                     {"claims", audit.claims},
                     {"faults", audit.faults}});
    if (options.json) continue;
    const char* state = !audit.solved ? "" : *audit.solved ? ", task done" : ", task not done";
    fmt::print("{}. {} ({} claims{})\n", pages.size(), audit.title, audit.claims, state);
    for (const std::string& fault : audit.faults) fmt::print("   FAULT: {}\n", fault);
  }
  if (options.json) printJson({{"pages", pages}, {"seconds", seconds}});
}

}  // namespace crease::cli
