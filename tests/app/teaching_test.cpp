// Handles, phases, data and lessons, through real clicks.
#include <QCheckBox>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

#include "app/window/scrubber.h"
#include "engine/basics/random.h"
#include "engine/dynamics/method.h"
#include "engine/formula/table.h"
#include "engine/layers/optional_layers.h"
#include "engine/lesson/page_text.h"
#include "engine/scene/gallery.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/user.h"
#include "views/export/script.h"

using namespace crease;

namespace {

/// Where the first handle of that role is, in the window.
QPoint handleOf(const User& user, const Panel& panel, Role role) {
  for (const Layer& layer : user.picture().overlays) {
    for (const Mark& mark : *layer) {
      const auto* handle = std::get_if<Handle>(&mark.shape);
      if (handle != nullptr && mark.role == role && panel.holds(mark))
        return user.window.canvas().mapTo(&user.window, panel.pixelOf(mark, handle->at).value().toPoint());
    }
  }
  qFatal("There is no such handle.");
}

const PageText& pageOf(const User& user) { return *user.window.canvas().results()->page; }

}  // namespace

class TeachingTest : public QObject {
  Q_OBJECT

 private slots:
  void theFormulaDecidesTheVariables() {
    User user({.problem = {.formula = "|x|+y^2", .variables = 2}});
    user.enter("formula", "|x^2-1|");
    QCOMPARE(user.picture().dimension, 1);
    user.click(user.pixelOf({1.02, 0, 1}, onGraph));
    QCOMPARE(user.scene().probe, std::vector<double>{1});
    user.enter("formula", "|x|+|y|-z^2");
    QCOMPARE(user.picture().dimension, 3);
    user.enter("probe z", "0.5");
    user.click(user.pixelOf({0.02, 1, 0.5}));
    QCOMPARE(user.scene().probe[0], 0.0);
    QCOMPARE(user.scene().probe[2], 0.5);
  }

  void theBallsHandleSetsDelta() {
    User user({.problem = {"|x|+|y|"}, .layers = {"goldstein"}});
    user.drag(handleOf(user, *user.window.canvas().board().panel(onMap), Role::Goldstein), user.pixelOf({0.9, 1.2, 0}));
    QVERIFY(std::abs(user.scene().scales.at("delta").value - 1.5) < 0.05);
    User::press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(user.scene().scales.at("delta").value, 0.5);
  }

  void aStartStaysFeasible() {
    User user({.problem = {"x+2y"}, .probe = {0.5, 0}});
    user.click("constraints and parts");
    user.enter("subject to", "x^2+y^2<=1");
    user.click("add subgradient");
    user.settle();
    user.drag(user.pixelOf({0.5, 0, 0}), user.pixelOf({1.8, 1.8, 0}));
    QVERIFY(std::abs(toVec(user.scene().runs[0].from).norm() - 1) < 1e-9);
    QVERIFY(!user.picture().legend[0].failed);
  }

  void arrowsStepThroughPhases() {
    User user({.problem = {"|x|+2|y|"}, .probe = {1, 1}});
    user.find<QAction>("start gradient-sampling").trigger();
    user.settle();
    user.click("explain");
    User::press(Qt::Key_Home);
    user.settle();
    const std::vector<Range> phases = phasesOf(user.picture());
    QVERIFY(phases.size() > 3);
    for (size_t at = 1; at < phases.size(); ++at) {
      User::press(Qt::Key_Right);
      QVERIFY(phases[at].lo < *user.scene().position && *user.scene().position < phases[at].hi);
    }
    User::press(Qt::Key_Right);
    user.settle();
    QCOMPARE(phasesOf(user.picture()).front().lo, 1.0);
    User::press(Qt::Key_Left);
    user.settle();
    QCOMPARE(phasesOf(user.picture()), phases);
  }

  void eventsAreTicksOnTheTimeline() {
    User user({.problem = {"|x|+|y|"}, .runs = {{.method = "flow", .from = {1, 1.5}, .time = 2}}});
    const auto& ticks = static_cast<Scrubber&>(user.find<QSlider>("scrubber")).ticks();
    QCOMPARE(ticks.size(), 2U);
    QCOMPARE(ticks[0].name, "slide");
    QVERIFY(std::abs(ticks[1].share - 0.75) < 1e-6);
  }

  void aDataPointCanBeDragged() {
    User user({.problem = {.formula = "mean(|xa+y-b|)", .data = {"a,b\n0,0\n1,2\n2,1\n"}}});
    const Panel& plot = *user.window.canvas().board().plot("data");
    const QPoint to = user.window.canvas().mapTo(&user.window, plot.stage().projection.pixel({0.5, 1, 0}).toPoint());
    user.drag(handleOf(user, plot, Role::Data), to);
    const std::vector<double> row = readTable(user.scene().problem.data.table).rows[0];
    QVERIFY(std::abs(row[0] - 0.5) < 0.05 && std::abs(row[1] - 1) < 0.05);
  }

  void oneClickPlaysALessonAndLosesNoWork() {
    User user({.problem = {"|x|+y^2"}});
    user.enter("formula", "|x|+y^4");
    user.window.showCourse(true);
    QTest::qWait(100);  // Its tiles are laid out in several turns.
    user.click("lesson clarke-set");
    QVERIFY(user.scene().lesson);
    user.settle();
    QVERIFY(QTest::qWaitFor([&] { return user.scene().position.value_or(0) > 0; }));
    QVERIFY(user.window.document().hidesUnsavedWork());
    QCOMPARE(user.window.document().unsavedWork()->problem.formula, "|x|+y^4");
  }

  void aTaskIsCheckedLiveAndKeptWhenPagesTurn() {
    User user(sceneFromToml(lessonFiles().front().text));
    user.click("Next page");
    user.settle();
    QVERIFY(!user.window.document().isModified());
    QCOMPARE(pageOf(user).solved, false);
    user.click(user.pixelOf({0.01, 0.01, 0}));
    QCOMPARE(pageOf(user).solved, true);
    User::press(Qt::Key_PageUp);
    user.settle();
    QCOMPARE(pageOf(user).number, 1);
    user.click("Next page");
    user.settle();
    QCOMPARE(pageOf(user).solved, true);
    User::press(Qt::Key_0);
    user.settle();
    QCOMPARE(pageOf(user).solved, false);
    User::press(Qt::Key_PageDown);
    user.settle();
    QCOMPARE(pageOf(user).solved, true);
  }

  void aTeacherWritesSavesAndSeesTheFileReload() {
    const QTemporaryDir folder;
    const QString file = folder.filePath("mine.toml");
    User user({.problem = {"|x|+y^2"}, .probe = {1, 2}});
    user.converse([] { User::press(Qt::Key_N, Qt::ControlModifier | Qt::ShiftModifier); }, {[&](QWidget& dialog) {
                    user.find<QPlainTextEdit>("Text").setPlainText("f is [[value]]");
                    static_cast<QDialog&>(dialog).accept();
                  }});
    user.settle();
    QCOMPARE(pageOf(user).text, "f is 5");
    user.converse([] { User::press(Qt::Key_S, Qt::ControlModifier); },
                  {[&](QWidget&) { User::enter(file.toStdString()); }});
    writeFile(file, contentsOf(file).replace("f is", "now"));
    QVERIFY(QTest::qWaitFor([&] { return pageOf(user).text == "now 5"; }, User::patience));
    QVERIFY(!user.window.document().isModified());
    QCOMPARE(MainWindow::recentFiles().value(0), file);
  }

  void unsavedWorkIsOfferedAfterAKill() {
    const QDir copies(testHome.filePath("crease/unsaved"));
    {
      User user({.problem = {"|x|"}});
      user.enter("formula", "|x|+7");
      QVERIFY(QTest::qWaitFor(
          [&] { return contentsOf(copies.filePath(copies.entryList({"*.toml"}).value(0))).contains("|x|+7"); }));
      QVERIFY(Recovery::orphans().empty());
      // What a kill would leave: the copy, with no living owner.
      QFile::copy(copies.filePath(copies.entryList({"*.toml"}).front()), copies.filePath("killed.toml"));
    }
    User user({.problem = {"|x|"}});
    user.converse([&] { user.window.offerRecovery(); },
                  {[](QWidget& box) { User::click(*static_cast<QMessageBox&>(box).button(QMessageBox::Open)); }});
    QCOMPARE(user.scene().problem.formula, "|x|+7");
    QVERIFY(user.window.document().isModified() && Recovery::orphans().empty());
  }

  void aMonkeyLeavesASceneThatSavesAndUndoes() {
    const Scene first = gallery().front().scene;
    User user(first);
    Random random{static_cast<std::uint64_t>(qEnvironmentVariableIntValue("CREASE_FIRST"))};
    const auto any = [&](const auto& items) -> decltype(auto) {
      return items[random.below(static_cast<int>(items.size()))];
    };
    const auto somewhere = [&] {
      const Canvas& canvas = user.window.canvas();
      return canvas.mapTo(&user.window, QPoint(random.below(canvas.width()), random.below(canvas.height())));
    };
    const std::array formulas{"|x^2-1|",    "|x|-y^2",        "norm(x,y)+z", "1/(xy",
                              "log(x)+a y", "max(x,y,z)-|x|", "sqrt(|x|)y",  ""};
    const std::array keys{Qt::Key_Space, Qt::Key_Left, Qt::Key_Right, Qt::Key_Home, Qt::Key_E,
                          Qt::Key_1,     Qt::Key_2,    Qt::Key_4,     Qt::Key_5,    Qt::Key_R};
    QWindow* window = user.window.windowHandle();
    for (int move = 0; move < std::max(120, qEnvironmentVariableIntValue("CREASE_TRIALS")); ++move) {
      switch (random.below(7)) {
        case 0:
          User::press(Qt::Key_L, Qt::ControlModifier);
          User::enter(any(formulas));
          break;
        case 1:
          if (auto* box =
                  user.window.findChild<QCheckBox*>(QString::fromStdString("layer " + any(optionalLayers()).name)))
            box->click();
          break;
        case 2:
          if (auto* start = user.window.findChild<QAction*>(QString::fromStdString("start " + any(methods()).name)))
            start->trigger();
          break;
        case 3: User::press(Qt::Key_Z, Qt::ControlModifier); break;
        case 4: User::press(any(keys)); break;
        default:
          QTest::mousePress(window, Qt::LeftButton, {}, somewhere());
          if (random.below(2) == 0) QTest::mouseMove(window, somewhere());
          QTest::mouseRelease(window, Qt::LeftButton, {}, somewhere());
      }
      QTest::qWait(random.below(15));
      QCOMPARE(toToml(sceneFromToml(toToml(user.scene()))), toToml(user.scene()));
    }
    while (user.window.document().canUndo()) User::press(Qt::Key_Z, Qt::ControlModifier);
    user.settle();
    QCOMPARE(studiedPart(user.scene(), false), studiedPart(first, false));
  }

  void theKeyboardAloneReachesLessonsRunsAndLayers() {
    User user({.problem = {"|x|+y^2"}});
    const auto tabTo = [&](const QString& name) {
      for (int tabs = 0; tabs < 200 && QApplication::focusWidget()->objectName() != name; ++tabs)
        User::press(Qt::Key_Tab);
      return QApplication::focusWidget()->objectName() == name;
    };
    for (const char* name : {"add flow", "layers: Calculus at the probe", "layer frechet"}) {
      QVERIFY2(tabTo(name), name);
      User::press(Qt::Key_Space);
      user.settle();
    }
    QVERIFY(user.scene().runs.size() == 1 && user.scene().layers.contains("frechet"));
    User::press(Qt::Key_G, Qt::ControlModifier);
    QVERIFY(tabTo("lesson closed-graph"));
    User::press(Qt::Key_Space);
    QVERIFY(user.scene().lesson);
  }

  void theWindowFitsASmallScreen() {
    for (const Scene& scene : {gallery().front().scene, sceneFromToml(lessonFiles()[4].text)}) {
      const QSize least = User(scene).window.minimumSizeHint();
      QVERIFY(least.width() <= 1366 - 16 && least.height() <= 768 - 100);
    }
  }

  void closingDuringAnExportLeavesNothingBehind() {
    const QTemporaryDir folder;
    {
      User user(gallery().front().scene);
      user.converse([] { User::press(Qt::Key_E, Qt::ControlModifier); },
                    {[&](QWidget& dialog) {
                       user.find<QDoubleSpinBox>("duration").setValue(2000);
                       static_cast<QDialog&>(dialog).accept();
                     },
                     [&](QWidget&) { User::enter(folder.filePath("long.mp4").toStdString()); }});
      QVERIFY(QTest::qWaitFor([&] { return !filesIn(folder.path()).empty(); }, User::patience));
      user.converse([&] { user.window.close(); },
                    {[](QWidget& box) { User::click(*static_cast<QMessageBox&>(box).button(QMessageBox::Yes)); }});
    }
    QCOMPARE(filesIn(folder.path()), QStringList());
  }

  void thePictureCanBeCopied() {
    User user({.problem = {"|x|+y^2"}});
    User::press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    QTRY_COMPARE_WITH_TIMEOUT(QGuiApplication::clipboard()->image().size(), user.window.canvas().size() * 2,
                              User::patience);
  }
};

QTEST_MAIN(TeachingTest)
#include "teaching_test.moc"
