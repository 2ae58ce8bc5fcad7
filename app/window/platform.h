#pragma once

#include <QProcess>
#include <array>
#include <clocale>

// All that depends on the operating system. `hasDisplay` of app/commands.h is here too.
namespace crease {

/// Points Qt at a platform where a window can be shown. Call it before there is an application.
void chooseWindowPlatform();

/// Each step of the work on a long table frees megabytes that the next one needs, and taking them back from the system
/// costs as much as using them.
void keepFreedMemory();

/// Points Qt at a platform that can draw off screen, for as long as it lives. Make it before the application.
class OffscreenPlatform {
 public:
  /// OpenGL needs an X server. If none can be reached, this starts one that ends with the program.
  explicit OffscreenPlatform(bool needsOpenGl);
  ~OffscreenPlatform();

 private:
  void startServer();

  QProcess server_;
};

/// Calls `work` while a Qt application exists. Qt is shown none of the command line, which is not its to read.
template <class Application>
auto withApplication(const auto& work) {
  int count = 1;
  std::string name = "crease";
  std::array<char*, 2> arguments{name.data()};
  const Application application(count, arguments.data());
  std::setlocale(LC_NUMERIC, "C");  // Qt has just set it from the environment.
  return work();
}

/// While it lives, Ctrl-C and the like only make `check` throw. They take effect when it dies, after the clean-up.
class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  static void check();
};

}  // namespace crease
