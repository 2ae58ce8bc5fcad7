#pragma once

#include "engine/problem/objective.h"
#include "engine/tape/tape.h"

namespace crease {

/// Throws a DomainError that names the operation unless f is defined, continuous and Lipschitz around the site.
/// `values` are the slots of the objective's tape there.
void requireLipschitz(const Objective& objective, const Tape& tape, const Site& site,
                      const std::vector<Rounded>& values);

/// The slots at whose zeros f may be less than smooth.
std::vector<int> delicateSlots(const Tape& tape);

}  // namespace crease
