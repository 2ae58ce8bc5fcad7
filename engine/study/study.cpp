#include "engine/study/study.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/basics/budget.h"
#include "engine/study/workbench.h"

namespace crease {

Results studyNow(const Scene& scene, const Detail& detail) { return Workbench().study(scene, detail, Effort::Full); }

class Study::Worker {
 public:
  explicit Worker(Receiver receiver)
      : receiver_(std::move(receiver)), thread_([this](const std::stop_token& quit) { serve(quit); }) {}

  ~Worker() {
    const std::scoped_lock lock(mutex_);
    pending_.reset();
    superseded_.request_stop();
  }

  void request(Scene scene, Detail detail) {
    const std::scoped_lock lock(mutex_);
    pending_.emplace(std::move(scene), detail);
    superseded_.request_stop();
    wake_.notify_one();
  }

 private:
  static constexpr std::chrono::milliseconds pause{100};

  void serve(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, quit, [this] { return pending_.has_value(); })) {
      const auto [scene, detail] = *std::exchange(pending_, std::nullopt);
      superseded_ = {};
      const std::stop_token stop = superseded_.get_token();
      lock.unlock();
      const bool done = deliver(scene, detail, Effort::Quick, {});
      lock.lock();
      // The quick picture gets the cores to be painted, and in a drag the next request comes first.
      if (done || wake_.wait_for(lock, quit, pause, [this] { return pending_.has_value(); }) || stop.stop_requested())
        continue;
      lock.unlock();
      deliver(scene, detail, Effort::Full, stop);
      lock.lock();
    }
  }

  /// Returns whether nothing more is to be had for this scene.
  bool deliver(const Scene& scene, const Detail& detail, Effort effort, const std::stop_token& stop) {
    std::shared_ptr<const Results> results;
    try {
      results = std::make_shared<const Results>(workbench_.study(scene, detail, effort, stop));
    } catch (const Cancelled&) {
      return true;
    } catch (const std::exception& failure) {
      // Out of memory, say. The window and the user's work must outlive it.
      results = std::make_shared<const Results>(
          Results{scene, InputError(std::string("This scene could not be computed: ") + failure.what())});
    }
    receiver_(results);
    return results->complete;
  }

  Receiver receiver_;
  Workbench workbench_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<std::pair<Scene, Detail>> pending_;
  std::stop_source superseded_;
  std::jthread thread_;  ///< Last, so that it is joined before the rest goes.
};

Study::Study(Receiver receiver) : worker_(std::make_unique<Worker>(std::move(receiver))) {}
Study::~Study() = default;

void Study::request(Scene scene, Detail detail) { worker_->request(std::move(scene), detail); }

}  // namespace crease
