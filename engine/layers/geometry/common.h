#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/geometry/critical.h"
#include "engine/geometry/local_geometry.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

// What the layers of strata, critical points and manifolds share.
namespace crease {

std::shared_ptr<const Arrangement> arrangementOf(const LayerQuery& query);
/// The critical sets in the frame's box.
std::shared_ptr<const Critical> criticalOf(const LayerQuery& query);

/// Says where the manifold is taken. Layers that call `chosenGeometry` declare it.
Setting manifoldOption();
LocalGeometry probeGeometry(const LayerQuery& query);
/// At the probe or at the critical point nearest to it.
LocalGeometry chosenGeometry(const LayerQuery& query);

/// Where a mark that is made on the map's cells is drawn.
inline unsigned spacesOf(const LayerQuery& query) { return query.dimension == 3 ? unsigned{onMap} : inDomain; }

/// The stratum itself within the box, unless it is open.
std::vector<Mark> stratumMarks(const LayerQuery& query, const LocalGeometry& geometry, const std::string& id,
                               Role role);

/// Empty if too long to read.
std::string valueTex(const Manifold& manifold);
std::string equationsTex(const Manifold& manifold);
/// The same as plain formulas.
Facts formulaFacts(const Manifold& manifold);

}  // namespace crease
