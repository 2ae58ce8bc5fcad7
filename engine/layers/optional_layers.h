#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/basics/facts.h"
#include "engine/layers/query.h"

namespace crease {

/// What a part of a layer depends on, beyond the problem, the frame and the layer's own scales and options. It is drawn
/// anew only when one of these changes. They are flags.
enum Uses : std::uint8_t {
  usesProbe = 1,
  usesRuns = 2,
  usesStep = 4,           ///< The step of the timeline that is being shown.
  usesProbeInSpace = 16,  ///< The probe, but only with three variables, where a level surface goes through it.
  usesSlice = 8,          ///< With three variables, the plane that the map shows.
  usesOnlyData = 32,      ///< The table and the columns of its fit, in place of the problem and the frame.
};

struct LayerPart {
  unsigned uses = 0;
  /// An InputError becomes a caption. If the budget runs out in a quick pass, it is called again with a larger one.
  std::vector<Mark> (*marks)(const LayerQuery&) = nullptr;
};

/// Something that can be switched on. The panel, `--layer`, `inspect` and scene files all come from this.
struct OptionalLayer {
  std::string name;
  std::string title;
  std::string meaning;  ///< One line.
  Role role = Role::Remark;
  std::vector<LayerPart> parts;
  std::vector<std::string> scales;  ///< Which of the scene's sliders it uses: delta, lambda, epsilon.
  std::vector<Setting> options;     ///< Layers that declare one name share its value.
  /// What it adds to `inspect`. Of the query's frame only the box is set, and there are no runs.
  Facts (*facts)(const LayerQuery&) = nullptr;
  /// For a layer that has no switch: whether a problem shows it.
  bool (*automatic)(const Problem&) = nullptr;
};

/// Layers that the panel lists under one heading.
struct LayerGroup {
  std::string title;
  std::vector<OptionalLayer> layers;
};

std::span<const LayerGroup> layerGroups();

/// Those of all groups, in drawing order.
std::span<const OptionalLayer> optionalLayers();

/// Throws InputError, with a suggestion, if there is none of that name.
const OptionalLayer& findLayer(std::string_view name);

/// The options of all layers, each once.
const std::vector<Setting>& layerOptions();

}  // namespace crease
