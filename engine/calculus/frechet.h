#pragma once

#include "engine/problem/germ.h"

namespace crease {

/// The Fréchet subdifferential: the v with ⟨v, d⟩ ≤ f'(x; d) in every direction d. It lies in the Clarke set, and is
/// empty on a concave kink. If it is not exact it is a little too large, since only some directions were tried.
Subdifferential frechetSet(Germ& germ, const Subdifferential& clarke, int dimension);

}  // namespace crease
