#pragma once

#include <string_view>

#include "views/text/glyphs.h"

namespace crease {

/// Sets the subset of TeX that the engine writes. The work is bounded: what is too long or too deep ends in "…".
Glyphs typeset(std::string_view tex);

}  // namespace crease
