#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/facts.h"

namespace crease {

struct LayerQuery;
struct Scene;

/// Something that can be found out at the probe.
struct Inquiry {
  std::string name;
  bool wanted;  ///< The scene has its layer on, or it is always given.
  bool asked;   ///< If it is refused, so is the whole inspection.
  std::function<Facts(const LayerQuery&)> facts;
};

/// All that `inspect` can give: first the value and the subdifferentials, then what each layer knows.
std::vector<Inquiry> inquiriesAbout(const Scene& scene, const LayerQuery& query);

}  // namespace crease
