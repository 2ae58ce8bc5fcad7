#pragma once

namespace crease {

class Objective;
class Tape;

/// The tape of a compiled formula, or null for any other function.
const Tape* tapeOf(const Objective& objective);

}  // namespace crease
