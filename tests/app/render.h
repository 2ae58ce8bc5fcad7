#pragma once

#include <QTemporaryDir>

#include "tests/app/files.h"

namespace crease {

constexpr int patience = 120'000;

/// `crease render` of a short run, in a folder of its own and with no display.
class Render : public QProcess {
 public:
  Render() {
    environment.remove("DISPLAY");
    setWorkingDirectory(folder.path());
  }

  void begin(const QString& options) {
    setProcessEnvironment(environment);
    start(CREASE_PROGRAM, ("render -f abs(x)-y^2 --method subgradient --from 1,0.1 --steps 20 " + options).split(' '));
  }

  int run(const QString& options) {
    begin(options);
    return waitForFinished(patience) && exitStatus() == NormalExit ? exitCode() : -1;
  }

  [[nodiscard]] QString file(const QString& name) const { return folder.filePath(name); }

  QTemporaryDir folder;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
};

}  // namespace crease
