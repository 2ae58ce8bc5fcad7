#pragma once

#include <functional>
#include <memory>

#include "engine/study/results.h"

namespace crease {

/// The complete results of a scene, computed on the calling thread.
Results studyNow(const Scene& scene, const Detail& detail);

/// Computes results in the background, reusing whatever a change of scene leaves as it was.
///
/// There is one running job and one replaceable pending request. A job makes a quick pass, whose work is bounded and
/// which always ends, and then, if that was not complete, a fine pass that the next request cancels.
class Study {
 public:
  using Receiver = std::function<void(std::shared_ptr<const Results>)>;

  /// `receiver` is called on the study's thread.
  explicit Study(Receiver receiver);
  ~Study();
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  void request(Scene scene, Detail detail);

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace crease
