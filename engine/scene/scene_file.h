#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/scene/scene.h"

namespace crease {

constexpr int sceneFormat = 2;

/// Throws an InputError that names the line. A table that it names is looked for from `folder`.
Scene sceneFromToml(std::string_view text, const std::filesystem::path& folder = {});
std::string toToml(const Scene& scene);

Scene loadScene(const std::filesystem::path& file);
/// Atomic: a failure leaves an older file as it was.
void saveScene(const Scene& scene, const std::filesystem::path& file);

}  // namespace crease
