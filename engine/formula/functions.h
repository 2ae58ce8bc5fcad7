#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crease {

class Graph;

/// A function of the formula language, and how it reduces to operations.
struct Function {
  static constexpr int many = 1 << 30;

  std::string_view name;
  std::string_view usage;
  std::string_view meaning;
  int fewestArguments = 1;
  int mostArguments = 1;
  std::function<int(Graph&, const std::vector<int>&)> build;
};

std::span<const Function> functions();
std::vector<std::string> functionNames();

/// The function of that name in any letter case, or null.
const Function* findFunction(std::string_view name);

}  // namespace crease
