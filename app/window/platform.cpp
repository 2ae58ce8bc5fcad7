#include "app/window/platform.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <xcb/xcb.h>

#include <QLoggingCategory>
#include <array>
#include <csignal>
#include <stdexcept>

#include "app/commands.h"

namespace crease {
namespace {

constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP};
std::array<void (*)(int), endingSignals.size()> formerHandlers;
volatile std::sig_atomic_t caughtSignal = 0;

}  // namespace

bool hasDisplay() {
  if (qEnvironmentVariableIsEmpty("DISPLAY")) return false;
  xcb_connection_t* connection = xcb_connect(nullptr, nullptr);
  const bool reached = xcb_connection_has_error(connection) == 0;
  // An X server resets when its last client leaves, and refuses others meanwhile. So a good connection is kept.
  static xcb_connection_t* kept = nullptr;
  if (reached) std::swap(connection, kept);
  if (connection != nullptr) xcb_disconnect(connection);
  return reached;
}

// Debian's VTK loads OpenGL through GLX, so under Wayland this means XWayland.
void chooseWindowPlatform() {
  qputenv("QT_QPA_PLATFORM", "xcb");
  qunsetenv("QT_XCB_GL_INTEGRATION");
}

void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

OffscreenPlatform::OffscreenPlatform(bool needsOpenGl) {
  // A desktop's theme and session manager have no part in a file, and may want a display of their own.
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qunsetenv("SESSION_MANAGER");
  // Standard error is for Crease's own messages, not for Qt's remarks on a missing desktop.
  QLoggingCategory::setFilterRules("default.warning=false");
  if (!needsOpenGl) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    return;
  }
  if (!hasDisplay()) startServer();
  chooseWindowPlatform();
}

OffscreenPlatform::~OffscreenPlatform() {
  server_.terminate();
  server_.waitForFinished();
}

void OffscreenPlatform::startServer() {
  server_.setChildProcessModifier([] {
    // In its own session it outlives a Ctrl-C, since losing the display would end Crease before it has cleaned up.
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
  });
  server_.setStandardErrorFile(QProcess::nullDevice());
  server_.start("Xvfb", {"-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp", "-noreset"});
  while (!server_.canReadLine()) {
    if (!server_.waitForReadyRead()) {
      throw std::runtime_error(
          "The graph needs a display, and a virtual one could not be started. Install Xvfb (on Debian or Ubuntu, the "
          "package xvfb), or choose another view.");
    }
  }
  qputenv("DISPLAY", ":" + server_.readLine().trimmed());
}

DeferredSignals::DeferredSignals() {
  for (size_t index = 0; index < endingSignals.size(); ++index) {
    formerHandlers[index] = std::signal(endingSignals[index], [](int number) { caughtSignal = number; });
    // Under nohup, a hang-up is to be ignored.
    if (formerHandlers[index] == SIG_IGN) std::signal(endingSignals[index], SIG_IGN);
  }
}

DeferredSignals::~DeferredSignals() {
  for (size_t index = 0; index < endingSignals.size(); ++index)
    std::signal(endingSignals[index], formerHandlers[index]);
  if (caughtSignal != 0) std::raise(caughtSignal);
}

void DeferredSignals::check() {
  if (caughtSignal != 0) throw std::runtime_error("Interrupted.");
}

}  // namespace crease
