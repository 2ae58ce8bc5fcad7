#include "engine/basics/settings.h"

#include <algorithm>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"

namespace crease {

std::pair<std::string, std::string> parseAssignment(const std::string& text, std::string_view what) {
  const size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos)
    throw InputError(std::string(what) + " takes NAME=VALUE, not '" + text + "'.");
  return {split(text, '=').front(), split(text.substr(sign + 1), '\0').front()};
}

SettingValues completeSettings(const std::vector<Setting>& declared, const SettingValues& given) {
  SettingValues values;
  for (const Setting& setting : declared) values[setting.name] = setting.fallback;
  for (const auto& [name, value] : given) {
    const std::vector<std::string>& choices = findNamed(declared, "setting", name).choices;
    if (!choices.empty() && std::ranges::count(choices, value) == 0)
      throw InputError(unknownName(name, value, choices));
    values[name] = value;
  }
  return values;
}

}  // namespace crease
