#pragma once

#include <string>
#include <vector>

#include "engine/scene/scene.h"

namespace crease {

/// What the engine makes of one page of a lesson.
struct PageAudit {
  std::string title;
  std::optional<bool> solved;       ///< If it sets a task: whether the work on it does it.
  int claims = 0;                   ///< How many were checked.
  std::vector<std::string> faults;  ///< False claims, quantities and runs that fail, a solution that solves nothing.
};

/// Opens every page of the scene's lesson, which it must have.
std::vector<PageAudit> auditLesson(const Scene& scene);

}  // namespace crease
