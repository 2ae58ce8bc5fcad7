#pragma once

#include <optional>
#include <string>
#include <vector>

namespace crease {

struct LayerQuery;
struct Scene;

/// A lesson's page with its live quantities filled in.
struct PageText {
  std::string lesson;
  std::string source;
  int number = 0;  ///< From 1.
  int count = 0;
  std::string title;
  std::string text;
  std::string prompt;
  std::string answer;
  std::optional<bool> solved;       ///< If it sets a task.
  std::vector<std::string> faults;  ///< Why a quantity shows as a question mark, or the task cannot be checked.
  bool operator==(const PageText&) const = default;
};

/// Whether the open page speaks of where the timeline is.
bool followsTimeline(const Scene& scene);

/// The scene must have a lesson.
PageText pageTextOf(const Scene& scene, const LayerQuery& query, double position);

}  // namespace crease
