#pragma once

#include <vector>

#include "engine/basics/budget.h"
#include "engine/geometry/arrangement.h"

// The strata that may meet a box.
namespace crease {

/// Whether intervals show that no feasible point of the box is critical, even for the formal chain rule.
bool rulesOut(const Arrangement& arrangement, const Box& box, const Enclosure& enclosure);

/// How many things the box leaves undecided. Switches with one test count once, and so does a cone.
int choicesIn(const Arrangement& arrangement, const Enclosure& enclosure);

/// Every way to decide them: up to 3 to the power of their number. Some of these strata may be empty.
std::vector<Pattern> everyPattern(const Arrangement& arrangement, const Enclosure& enclosure);

/// The strata around a junction of all the open seams, where they are too many to try every way.
std::vector<Pattern> patternsAround(const Arrangement& arrangement, const Site& junction, const Box& box,
                                    const Enclosure& enclosure, Budget& budget);

}  // namespace crease
