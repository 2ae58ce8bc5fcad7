#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "engine/scene/scene.h"

namespace crease {

/// The scene in the window, with its history and its file.
class Document {
 public:
  using Change = std::function<void(Scene&)>;

  /// Called after anything but `cue`.
  std::function<void()> changed = [] {};

  [[nodiscard]] const Scene& scene() const { return now_.scene; }
  /// Empty until it has been saved.
  [[nodiscard]] const std::filesystem::path& file() const { return now_.origin->file; }
  [[nodiscard]] bool isModified() const;
  /// Whether `replace` left unsaved work behind in the history.
  [[nodiscard]] bool hidesUnsavedWork() const { return !now_.origin->safe; }

  /// The latest scene that closing would lose, if any.
  [[nodiscard]] const Scene* unsavedWork() const;

  /// Successive edits that name the same gesture are one step of undo, until `endGesture`.
  void edit(const Change& change, const std::string& gesture = {});
  void endGesture() { gesture_.clear(); }
  /// Playback is saved with the scene, but is not an edit.
  void cue(std::optional<double> position, double speed);

  /// Turns to another scene, which has no file. This can be undone.
  void replace(Scene scene);
  /// Starts afresh, with no history.
  void reset(const Scene& scene, const std::filesystem::path& file);
  /// Takes what is now in its file. This can be undone.
  void reload(Scene scene);
  void save(const std::filesystem::path& file);

  [[nodiscard]] bool canUndo() const { return !past_.empty(); }
  [[nodiscard]] bool canRedo() const { return !future_.empty(); }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

 private:
  /// Shared by the states that stem from one file, so that saving one of them tells on all.
  struct Origin {
    std::filesystem::path file;
    std::optional<Scene> safe;  ///< The scene that can be closed without loss.
  };
  struct State {
    Scene scene;
    std::shared_ptr<Origin> origin = std::make_shared<Origin>();
  };

  void remember();
  void travel(std::vector<State>& from, std::vector<State>& to);

  State now_;
  std::vector<State> past_;
  std::vector<State> future_;
  std::string gesture_;
};

}  // namespace crease
