#pragma once

#include "engine/scene/scene.h"

namespace crease {

/// Whether the scene's function is `resist(x)`.
bool isResisting(const Statement& statement);

/// The scene's problem, with `resist(x)` written out. That is an oracle which tells the first run that f is 0 and its
/// slope 1, wherever it asks. The function is then made to fit: 2-Lipschitz, bounded below, and true to every answer.
/// Throws InputError if the run needs more than values and subgradients.
Statement statementOf(const Scene& scene);

}  // namespace crease
