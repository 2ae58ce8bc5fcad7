#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace crease {

/// Something that can be set on a method. Forms, `--set`, scene files and `crease list` all come from this.
struct Setting {
  std::string name;
  std::string fallback;  ///< The default, as the user would type it.
  std::string help;
  std::vector<std::string> choices;  ///< Empty if it is typed freely.
  bool advanced = false;             ///< Forms fold it away until it is set or asked for.
};

/// What the user has set, by name and as typed.
using SettingValues = std::map<std::string, std::string>;

/// The two sides of `NAME = VALUE`. `what` names it in the error.
std::pair<std::string, std::string> parseAssignment(const std::string& text, std::string_view what);

/// The value of every declared setting. Throws InputError for a name or a choice that is not declared.
SettingValues completeSettings(const std::vector<Setting>& declared, const SettingValues& given);

}  // namespace crease
