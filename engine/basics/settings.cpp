#include "engine/basics/settings.h"

#include <algorithm>

#include "engine/basics/errors.h"

namespace crease {

SettingValues completeSettings(const std::vector<Setting>& declared, const SettingValues& given) {
  SettingValues values;
  std::vector<std::string> names;
  for (const Setting& setting : declared) {
    values[setting.name] = setting.fallback;
    names.push_back(setting.name);
  }
  for (const auto& [name, value] : given) {
    const auto setting = std::ranges::find(declared, name, &Setting::name);
    if (setting == declared.end()) throw InputError(unknownName("setting", name, names));
    if (!setting->choices.empty() && std::ranges::count(setting->choices, value) == 0) {
      throw InputError(unknownName(name, value, setting->choices));
    }
    values[name] = value;
  }
  return values;
}

}  // namespace crease
