#pragma once

#include <QProcess>

namespace crease {

struct Outcome {
  int status;  ///< −1 for a crash.
  QByteArray output;
  QString errors;
};

/// Runs the program in a folder, to its end.
inline Outcome runCrease(const QString& folder, const QStringList& arguments,
                         const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment()) {
  QProcess process;
  process.setWorkingDirectory(folder);
  process.setProcessEnvironment(environment);
  process.start(CREASE_PROGRAM, arguments);
  process.waitForFinished(-1);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
          process.readAllStandardError()};
}

}  // namespace crease
