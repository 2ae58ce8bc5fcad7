#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTemporaryDir>
#include <QWheelEvent>

#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/user.h"

using namespace crease;

namespace {

using Answer = std::function<void(QWidget&)>;

Answer naming(const QString& file) {
  return [file](QWidget&) { User::enter(file.toStdString()); };
}

Answer choosing(QMessageBox::StandardButton button) {
  return [button](QWidget& box) { User::click(*qobject_cast<QMessageBox*>(&box)->button(button)); };
}

std::function<void()> control(Qt::Key key) {
  return [key] { User::press(key, Qt::ControlModifier); };
}

size_t clarkeVertices(const Picture& picture) {
  size_t count = 0;
  forEachMark(picture, inGradientSpace, [&](const Mark& mark) {
    if (const auto* set = std::get_if<ConvexSet>(&mark.shape)) count = set->vertices.size();
  });
  return count;
}

Scene twoRuns() {
  return {.title = "A title",
          .problem = {"|x|+y^2"},
          .runs = {{.from = {1, 1}, .steps = 20}, {.method = "flow", .from = {1, 1}}}};
}

void exportFilm(User& user, const QString& file, const char* seconds) {
  const Answer options = [&](QWidget&) {
    user.find("duration").setFocus();
    User::enter(seconds);
  };
  user.converse([&] { user.click("export"); }, {options, naming(file)});
}

bool exportEnds(User& user) {
  return QTest::qWaitFor([&] { return user.find<QPushButton>("end export").text() == "Close"; }, User::patience);
}

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

 private slots:
  void aLayerIsSwitchedOnAndUndone() {
    User user({.problem = {"relu(x)-relu(-x)"}});
    const auto shows = [&](Role role) {
      bool found = false;
      forEachMark(user.picture(), inGradientSpace, [&](const Mark& mark) { found = found || mark.role == role; });
      return found;
    };
    user.click("layers: Calculus at the probe");
    QTest::mouseClick(&user.find("layer chain-rule"), Qt::LeftButton, {}, QPoint(6, 8));
    user.settle();
    QVERIFY(user.scene().layers.contains("chain-rule") && shows(Role::ChainRule));
    control(Qt::Key_Z)();
    user.settle();
    QVERIFY(!shows(Role::ChainRule));
  }

  void aNewUserGoesFromFormulaToFilm() {
    const QTemporaryDir folder;
    User user(gallery().front().scene);
    control(Qt::Key_N)();
    User::enter("(x-1)^2/4+|y-2x^2+1|");
    user.settle();
    QCOMPARE(user.scene().problem.formula, "(x-1)^2/4+|y-2x^2+1|");
    QCOMPARE(clarkeVertices(user.picture()), 1);

    user.drag(user.pixelOf(Vec::Zero()), user.pixelOf(Vec(-0.9, 0.62, 0)) + QPoint(4, 0));
    const Vec probe = toVec(user.scene().probe);
    QVERIFY(std::abs(probe.x() + 0.9) < 0.1 && std::abs(probe.y() - 2 * probe.x() * probe.x() + 1) < 1e-14);
    QCOMPARE(user.find<QLineEdit>("probe y").text().toDouble(), probe.y());
    QCOMPARE(clarkeVertices(user.picture()), 2);

    user.click("add flow");
    user.settle();
    user.click("add subgradient");
    user.settle();
    QCOMPARE(user.picture().legend.size(), 2);
    QCOMPARE(user.scene().runs[1].from, user.scene().probe);
    user.click("Go to start");
    for (int step = 0; step < 3; ++step) user.click("Step");
    user.click("Step back");
    QCOMPARE(user.scene().position, 2);
    int moved = 0;
    forEachMark(user.picture(), onMap, [&](const Mark& mark) {
      if (const auto* track = std::get_if<Track>(&mark.shape))
        moved += (headOf(*track, 2) - probe).head<2>().norm() > 1e-3;
    });
    QCOMPARE(moved, 2);

    user.converse(control(Qt::Key_S), {naming(folder.filePath("valley"))});
    const Scene saved = user.scene();
    QVERIFY(!user.window.isWindowModified());
    control(Qt::Key_N)();
    QVERIFY(user.scene() != saved);
    user.converse(control(Qt::Key_O), {naming(folder.filePath("valley.toml"))});
    user.settle();
    QCOMPARE(toToml(user.scene()), toToml(saved));
    QCOMPARE(clarkeVertices(user.picture()), 2);

    exportFilm(user, folder.filePath("valley.mp4"), "0.5");
    QVERIFY(exportEnds(user));
    QCOMPARE(user.find<QLabel>("export error").text(), "");
    QCOMPARE(probeFilm(folder.filePath("valley.mp4")), "h264,1920,1080,bt709,15");
  }

  void oneClickPlaysTheOpeningScene() {
    User user(gallery().front().scene);
    QVERIFY(user.window.minimumSizeHint().width() <= 1366 && user.window.minimumSizeHint().height() <= 700);
    QVERIFY(!user.scene().position);
    user.click("Play");
    QTRY_VERIFY(user.scene().position > 0);
    User::press(Qt::Key_Space);
    const double paused = user.scene().position.value_or(-1);
    User::press(Qt::Key_Right);
    QCOMPARE(user.scene().position, paused + 1);
    User::press(Qt::Key_Plus);
    QCOMPARE(user.scene().speed, 2);
    user.click("scrubber");
    QVERIFY(std::abs(*user.scene().position / user.picture().length - 0.5) < 0.05);
    QVERIFY(!user.window.isWindowModified() && !user.window.document().canUndo());
  }

  void typingKeepsItsKeysAndIsOneStepOfUndo() {
    User user(twoRuns());
    user.click("formula");
    User::press(Qt::Key_End);
    User::type(" + 1 - x");
    User::press(Qt::Key_Left);
    User::type("r");
    QCOMPARE(user.scene().problem.formula, "|x|+y^2 + 1 - rx");
    QVERIFY(user.scene().title.empty() && !user.scene().position && user.scene().view == "all");
    control(Qt::Key_Z)();
    QVERIFY(user.scene() == twoRuns() && !user.window.isWindowModified());
    QCOMPARE(user.find<QPlainTextEdit>("formula").toPlainText(), "|x|+y^2");
    control(Qt::Key_Y)();
    user.settle();
    user.enter("value r", "30");
    QCOMPARE(user.scene().parameters.at("r").value, 30);
    user.find("slider r").setFocus();
    User::press(Qt::Key_Left);
    QVERIFY(user.scene().parameters.at("r").value < 30 && !user.scene().position);
  }

  void aBadFormulaKeepsThePictureAndCanBeSaved() {
    const QTemporaryDir folder;
    User user(twoRuns());
    const std::string shown = user.picture().formula;
    auto& field = user.find<QPlainTextEdit>("formula");
    field.selectAll();
    field.insertPlainText("x² − π + mx(x,0)");
    user.settle();
    QCOMPARE(user.picture().formula, shown);
    QVERIFY(user.find<QLabel>("formula error").text().contains("mx"));
    QCOMPARE(field.extraSelections().at(0).cursor.selectionStart(), 9);
    user.converse(control(Qt::Key_S), {naming(folder.filePath("half.toml"))});
    user.converse(control(Qt::Key_O), {naming(folder.filePath("half.toml"))});
    user.settle();
    QCOMPARE(user.scene().problem.formula, "x² − π + mx(x,0)");
    QVERIFY(user.window.canvas().results() == nullptr && user.find("formula error").isVisible());
    user.enter("formula", "x");
    QVERIFY(user.window.canvas().results() != nullptr && !user.find("formula error").isVisible());
  }

  void aHugePasteIsDrawnButKeptOutOfTheField() {
    User user(twoRuns());
    const QString huge = QString("x + ").repeated(6000) + "y";
    QGuiApplication::clipboard()->setText(huge);
    control(Qt::Key_L)();
    control(Qt::Key_V)();
    user.settle();
    QCOMPARE(user.window.canvas().results()->scene.problem.formula, huge.toStdString());
    QCOMPARE(user.find<QPlainTextEdit>("formula").toPlainText(), "");
    control(Qt::Key_Z)();
    QVERIFY(user.scene() == twoRuns());
  }

  void startsAreDraggedTogetherOrApart() {
    User user(twoRuns());
    user.drag(user.pixelOf(Vec(1, 1, 0)), user.pixelOf(Vec(-1, 1.5, 0)));
    QVERIFY((toVec(user.scene().runs[0].from) - Vec(-1, 1.5, 0)).norm() < 0.03);
    QCOMPARE(user.scene().runs[0].from, user.scene().runs[1].from);
    control(Qt::Key_Z)();
    user.settle();
    QVERIFY(user.scene() == twoRuns());
    user.drag(user.pixelOf(Vec(1, 1, 2), onGraph), user.pixelOf(Vec(-1, 1, 2), onGraph), Qt::ShiftModifier);
    QCOMPARE(user.scene().runs[0], twoRuns().runs[0]);
    QVERIFY((toVec(user.scene().runs[1].from) - Vec(-1, 1, 0)).norm() < 0.05);
  }

  void theMapPansAndZoomsAndTheGraphTurns() {
    User user(twoRuns());
    const QPoint to = user.pixelOf(Vec(-0.5, -1.5, 0));
    user.drag(user.pixelOf(Vec(-1.5, -1, 0)), to);
    QVERIFY((user.picture().box.centre() - Vec(-1, 0.5, 0)).norm() < 0.03);
    const QPointF local = user.window.canvas().mapFrom(&user.window, to);
    QWheelEvent wheel(local, {}, {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&user.window.canvas(), &wheel);
    user.settle();
    QVERIFY(user.picture().box.size().x() < 2 && (user.pixelOf(Vec(-1.5, -1, 0)) - to).manhattanLength() <= 4);
    const QPoint onGraphPanel = user.pixelOf(user.picture().box.lo, onGraph);
    user.drag(onGraphPanel, onGraphPanel + QPoint(50, 25));
    QCOMPARE(user.scene().camera, (Camera{Camera{}.azimuth - 20, Camera{}.elevation + 10}));
  }

  void runsAreEditedAndRemoved() {
    User user(twoRuns());
    user.click("settings of run 1");
    user.enter("steps of run 1", "2.5");
    QCOMPARE(user.scene().runs[0].steps, 20);
    user.enter("steps of run 1", "7");
    QCOMPARE(user.scene().runs[0].steps, 7);
    user.enter("step of run 1", "1/k");
    QVERIFY(user.picture().legend[0].failed && !user.picture().legend[1].failed);
    user.click("removal of run 1");
    QCOMPARE(user.scene().runs, std::vector{twoRuns().runs[1]});
  }

  void unsavedWorkIsNeverLost() {
    const QTemporaryDir folder;
    User user(twoRuns());
    user.converse(control(Qt::Key_S), {naming(folder.filePath("mine.toml"))});
    user.enter("probe x", "0.25");
    user.converse(control(Qt::Key_N), {choosing(QMessageBox::Cancel)});
    auto& list = user.find<QListWidget>("gallery");
    user.find<QScrollArea>("side").ensureWidgetVisible(&list);
    user.click(list.viewport()->mapTo(&user.window, list.visualItemRect(list.item(0)).center()));
    QCOMPARE(user.scene().problem.formula, gallery().front().scene.problem.formula);
    QVERIFY(user.window.document().file().empty());
    user.converse(control(Qt::Key_Q), {choosing(QMessageBox::Cancel)});
    QVERIFY(user.window.isVisible());
    control(Qt::Key_Z)();
    user.converse(control(Qt::Key_Q), {choosing(QMessageBox::Save)});
    QVERIFY(!user.window.isVisible());
    QCOMPARE(loadScene(folder.filePath("mine.toml").toStdString()).probe[0], 0.25);
  }

  void aFailedOrCancelledExportLeavesTheOldFile() {
    const QTemporaryDir folder;
    const QString film = folder.filePath("film.mp4");
    User user(twoRuns());
    exportFilm(user, film, "600");
    writeFile(film, "older");
    QTRY_COMPARE_WITH_TIMEOUT(filesIn(folder.path()).size(), 2, User::patience);
    user.click("end export");
    QVERIFY(exportEnds(user));
    QCOMPARE(user.find<QLabel>("export status").text(), "The export was cancelled.");

    user.enter("formula", "mx(x,0)");
    exportFilm(user, folder.filePath("other.mp4"), "1");
    QVERIFY(exportEnds(user));
    QVERIFY(user.find<QLabel>("export error").text().contains("mx"));
    QCOMPARE(filesIn(folder.path()), QStringList{"film.mp4"});
    QCOMPARE(contentsOf(film), "older");
  }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
