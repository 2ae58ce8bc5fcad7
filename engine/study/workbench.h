#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "engine/study/results.h"

namespace crease {

enum class Effort : std::uint8_t {
  Quick,  ///< A few milliseconds of work for each result, however hard the scene is.
  Full,
};

/// Turns scenes into results, keeping each part until something that it depends on changes.
class Workbench {
 public:
  Workbench();
  ~Workbench();
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  /// Throws Cancelled if asked to stop.
  Results study(const Scene& scene, const Detail& detail, Effort effort, const std::stop_token& stop = {});

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crease
