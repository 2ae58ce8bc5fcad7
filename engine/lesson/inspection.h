#pragma once

#include <functional>
#include <span>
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

/// The facts of those inquiries that are wanted, or of `all`. Each has a budget of its own. One that is refused
/// without having been asked for says why among the facts.
Facts answer(std::span<const Inquiry> inquiries, const LayerQuery& query, bool all = false);

}  // namespace crease
