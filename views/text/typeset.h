#pragma once

#include <string_view>
#include <vector>

#include "views/text/glyphs.h"

namespace crease {

/// Sets the subset of TeX that the engine writes. The work is bounded: what is too long or too deep ends in "…".
Glyphs typeset(std::string_view tex);

/// The same in pieces, between which a line may break. Each includes the space that follows it.
std::vector<Glyphs> typesetInPieces(std::string_view tex);

}  // namespace crease
