#pragma once

#include <functional>
#include <string>
#include <vector>

struct qhT;

namespace crease {

/// Runs Qhull on points that are given one after another, and if it succeeds lets `read` look at the hull.
void runQhull(std::vector<double> coordinates, int dimension, std::string command,
              const std::function<void(qhT*)>& read);

}  // namespace crease
