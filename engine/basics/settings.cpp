#include "engine/basics/settings.h"

#include <algorithm>

#include "engine/basics/errors.h"

namespace crease {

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
