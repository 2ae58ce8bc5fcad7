#pragma once

// What nearly every source file reads, compiled once.
#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <any>
#include <boost/container_hash/hash.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <unordered_map>
#include <variant>
