#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include "tests/app/program.h"

class CliTest : public QObject {
  Q_OBJECT

  using Outcome = crease::Outcome;

  Outcome crease(const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("DISPLAY");
    environment.remove("WAYLAND_DISPLAY");
    return crease::runCrease(folder_.path(), arguments, environment);
  }

  QJsonObject json(const QStringList& arguments) {
    return QJsonDocument::fromJson(crease(arguments + QStringList{"--json"}).output).object();
  }

  QByteArray contents(const QString& name) {
    QFile file(folder_.filePath(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  }

  static QByteArray text(const QJsonValue& list) {
    return QJsonDocument(list.toArray()).toJson(QJsonDocument::Compact);
  }

  QTemporaryDir folder_;

 private slots:
  void inspectGivesTheSet() {
    const QJsonObject report = json({"inspect", "-f", "-a|x|+y", "--param", "a=2", "--at", "0,-1"});
    QCOMPARE(report["value"].toDouble(), -1.0);
    QCOMPARE(text(report["clarke"]["vertices"]), "[[-2,1],[2,1]]");
    QCOMPARE(text(report["clarke"]["min_norm"]), "[0,1]");
    QVERIFY(report["clarke"]["exact"].toBool() && report["seconds"].toDouble() > 0);
    QVERIFY(crease({"inspect", "-f", "1/2x", "--at", "1"}).output.contains("(1/2)*x"));
    QCOMPARE(text(json({"inspect", "-f", "xy^2", "--at", "1,2"})["hessian"]), "[[0,4],[4,2]]");
  }

  void effortScalesTheSearch() {
    const QStringList search{"critical", "-f", "sin(3x)sin(3y)", "--effort"};
    QVERIFY(json(search + QStringList{"1"})["complete"].toBool());
    QCOMPARE(json(search + QStringList{"1e-6"})["complete"], false);
    QVERIFY(crease(search + QStringList{"0"}).errors.contains("--effort"));
  }

  void aPointOutsideXHasOnlyAProximalPoint() {
    const QStringList outside{"inspect", "-f", "0x", "--subject-to", "x<=1", "--at", "3"};
    QVERIFY(crease(outside).errors.contains("x <= 1"));
    const QJsonObject report = json(outside + QStringList{"--lambda", "1"});
    QCOMPARE(text(report["moreau"]["prox"]), "[[1]]");
  }

  void criticalPointsBasinsAndMonitorsAreCommands() {
    const QStringList wells{"-f", "|x^2-1|", "--box", "-2:2"};
    const QJsonObject critical = json(QStringList{"critical"} + wells);
    QCOMPARE(critical["points"][1]["kind"].toString(), "maximum");
    const QJsonObject basins = json(QStringList{"basins", "--grid", "10", "--method", "flow"} + wells);
    QCOMPARE(text(basins["limits"][0]["point"]), "[-1]");
    QCOMPARE(basins["limits"][0]["share"].toDouble(), 0.5);
    const QJsonObject run =
        json({"run", "-f", "|x|", "--from", "1", "--layer", "guarantee", "--option", "theorem=convex"});
    QVERIFY(run["guarantee"]["holds"].toBool());
    const QJsonObject checked = json({"check", "clarke-set"});
    QCOMPARE(checked["pages"][1]["solved"], QJsonValue(false));
  }

  void inspectAddsTheGoldsteinSetAndTheProximalMap() {
    const QJsonObject report = json({"inspect", "-f", "|x|", "--at", "3", "--delta", "4", "--lambda", "1"});
    QCOMPARE(text(report["goldstein"]["vertices"]), "[[-1],[1]]");
    QCOMPARE(text(report["moreau"]["prox"]), "[[2]]");
    const QJsonObject unbounded = json({"inspect", "-f", "-x^2", "--at", "1", "--lambda", "1"});
    QVERIFY(unbounded["moreau"]["value"].isNull());
  }

  void runGivesPointsEventsAndAFile() {
    const QJsonObject steps = json({"run", "-f", "|x|", "--method", "subgradient", "--from", "-1", "--steps", "2",
                                    "--set", "step=0.5^k/4", "-o", "run.csv"});
    QCOMPARE(text(steps["points"]), "[[-1],[-0.75],[-0.625]]");
    QCOMPARE(contents("run.csv"), "k,time,x,f\n0,0,-1,1\n1,0.25,-0.75,0.75\n2,0.375,-0.625,0.625\n");
    const QJsonObject flow = json({"run", "-f", "|x|", "--method", "flow", "--from", "3", "--time", "10"});
    QCOMPARE(flow["status"].toString(), "stationary");
    QCOMPARE(flow["events"][0]["time"].toDouble(), 3.0);
    QCOMPARE(flow["times"].toArray().last().toDouble(), 10.0);
  }

  void optionsOverrideAScene() {
    QCOMPARE(text(json({"inspect", "sharp-saddle", "--param", "a=1"})["lexicographic"]), "[1,1]");
    QCOMPARE(text(json({"run", "pyramid", "--method", "subgradient", "--from", "1,1", "--steps", "1"})["points"]),
             "[[1,1],[0.88,0.76]]");
  }

  void sampleWritesTheField() {
    QCOMPARE(
        crease({"sample", "-f", "relu(x)-relu(-x)+y/y", "--box", "0:1,0:2", "--grid", "2", "-o", "field.csv"}).status,
        0);
    QCOMPARE(contents("field.csv"), "x,y,f,df/dx,df/dy\n0,0,nan,nan,nan\n1,0,nan,nan,nan\n0,2,1,1,0\n1,2,2,1,0\n");
    QCOMPARE(crease({"sample", "-f", "x+10y", "--box", "1:2,0:4", "--grid", "3", "-o", "field.vti"}).status, 0);
    const QByteArray image = contents("field.vti");
    const std::array values{1.0, 1.5, 2.0, 21.0, 21.5, 22.0, 41.0, 41.5, 42.0};
    QVERIFY(image.contains("Spacing=\"0.5 2 1\"") &&
            image.contains(QByteArrayView(reinterpret_cast<const char*>(values.data()), sizeof values)));
  }

  void listNamesWhatThereIs() {
    QCOMPARE(json({"list", "methods"})["methods"][1]["settings"][0]["name"].toString(), "step");
    QVERIFY(crease({"list", "functions"}).output.contains("curved-valley"));
  }

  void badInputIsRefusedWithItsCause() {
    const std::vector<std::pair<QStringList, QString>> cases{
        {{"inspect", "-f", "x+y", "--at", "1"}, "coordinate"},
        {{"inspect", "-f", "slope*x", "--at", "1"}, "--param slope"},
        {{"inspect", "-f", "ax", "--param", "b=1", "--at", "1"}, "Unknown parameter 'b'"},
        {{"inspect", "-f", "x", "--at", "nan"}, "finite"},
        {{"inspect", "-f", "1+log(x)", "--at", "-1"}, "\n    ^^^^^^"},
        {{"inspect", "-f", "x"}, "--at"},
        {{"inspct", "-f", "x"}, "'inspect'"},
        {{"inspect", "missing.toml"}, "missing.toml"},
        {{"run", "-f", "x", "--from", "1", "--steps", "1e8"}, "limit"},
        {{"run", "-f", "x", "--from", "1", "--set", "stpe=1"}, "'step'"},
        {{"run", "-f", "x", "--from", "1", "--metod", "flow"}, "'--method'"},
        {{"run", "-f", "x", "--from", "1", "--method", "flow", "--steps", "3"}, "--time"},
        {{"sample", "-f", "xy", "--grid", "5000", "-o", "a.csv"}, "limit"},
        {{"sample", "-f", "x", "--box", "2:1", "-o", "a.csv"}, "lower"},
        {{"sample", "-f", "x", "-o", "no/a.csv"}, "'no'"},
        {{"list", "method"}, "'methods'"}};
    for (const auto& [arguments, cause] : cases) {
      const Outcome outcome = crease(arguments);
      QVERIFY2(outcome.status == 2 && outcome.errors.contains(cause) && outcome.output.isEmpty(),
               qPrintable(arguments.join(' ') + ": " + outcome.errors));
    }
  }

  void withNoDisplayTheWindowSaysSo() {
    const Outcome outcome = crease({});
    QVERIFY(outcome.status == 1 && outcome.errors.contains("no display"));
  }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
