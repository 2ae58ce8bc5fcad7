// Seeded wild scenes, each through every command that takes one.
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/program.h"
#include "tests/engine/wild.h"

using namespace crease;
using namespace crease::testing;

namespace {

constexpr const char* page = R"(
[[pages]]
text = 'The value is $[[value]]$, and the shortest subgradient is $[[clarke.min_norm]]$.'
task = 'clarke.min_norm.norm = 0'
)";

std::vector<QStringList> commandsFor(unsigned seed) {
  const QStringList scale = std::array<QStringList, 3>{{{}, {"--delta", "0.3"}, {"--lambda", "0.2"}}}.at(seed / 2 % 3);
  const QStringList envelope = seed % 16 == 0 ? QStringList{"--lambda", "0.2"} : QStringList();
  const QString view = QString::fromStdString(viewNames()[seed % viewNames().size()]);
  return {QStringList{"inspect"} + scale,
          {"critical", "--effort", "0.01"},
          {"run"},
          {"basins", "--grid", seed % 4 == 0 ? "2" : "1", "--effort", "0.01"},
          QStringList{"sample", "--grid", "4", "-o", seed % 4 < 2 ? "field.csv" : "field.vti"} + envelope,
          {"render", "--size", "320x180", "--view", view, "-o", "still.png"},
          {"check"}};
}

/// Empty if the command gave a result or refused its input. JSON writes NaN as null, which no coordinate may be.
QString faultOf(const Outcome& outcome, bool json) {
  static const QRegularExpression notANumber(R"(\bnan\b|[\[,]null[\],])", QRegularExpression::CaseInsensitiveOption);
  if (outcome.status == 2 && outcome.errors.startsWith("crease: ") && !outcome.errors.contains(notANumber)) return {};
  if (outcome.status != 0) return QString("status %1: %2").arg(outcome.status).arg(outcome.errors);
  if (json && !QJsonDocument::fromJson(outcome.output).isObject()) return "not JSON: " + outcome.output;
  return QString(outcome.output).contains(notANumber) ? "NaN: " + outcome.output : QString();
}

}  // namespace

class CommandsTest : public QObject {
  Q_OBJECT
 private slots:
  static void everyCommandAnswersOrRefuses() {
    const QTemporaryDir folder;
    QStringList faults;
    std::map<QString, int> answered;
    for (unsigned seed = firstSeed(); seed < trials(20); ++seed) {
      Scene bare = wildScene(seed);
      bare.runs[0].steps = 2;
      if (seed % 8 != 0) bare.layers.clear();  // They take far longer than all the rest.
      const std::string scene = toToml(bare);
      writeFile(folder.filePath("wild.crease"), QByteArray::fromStdString(scene));
      bare.layers.clear();
      writeFile(folder.filePath("lesson.crease"), QByteArray::fromStdString(toToml(bare) + page));
      const bool json = seed % 2 == 0;
      for (QStringList command : commandsFor(seed)) {
        announce(seed, command.join(' ').toStdString());
        command << (command.front() == "check" ? "lesson.crease" : "wild.crease")
                << QStringList(json ? 1 : 0, "--json");
        const Outcome outcome = runCrease(folder.path(), command);
        answered[command.front()] += outcome.status == 0 ? 1 : 0;
        if (const QString fault = faultOf(outcome, json); !fault.isEmpty()) {
          qWarning("Seed %u, %s: %s\n%s", seed, qPrintable(command.join(' ')), qPrintable(fault.left(1500)),
                   scene.c_str());
          faults << QString("%1 %2").arg(seed).arg(command.front());
        }
      }
    }
    QCOMPARE(faults, QStringList());
    for (const auto& [command, count] : answered) {
      qInfo("%s answered %d", qPrintable(command), count);
      QVERIFY2(count > 0, qPrintable(command));
    }
  }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
