#include <QImage>
#include <QTemporaryDir>
#include <QTest>
#include <csignal>

#include "tests/app/render.h"

using namespace crease;

class RenderTest : public QObject {
  Q_OBJECT

 private slots:
  void aStillNeedsNoDisplay() {
    Render render;
    QCOMPARE(render.run("--size 801x601 -o a.png"), 0);
    QCOMPARE(render.readAllStandardError(), "");
    QCOMPARE(QImage(render.folder.filePath("a.png")).size(), QSize(801, 601));
  }

  void aFilmGrowsToEvenSidesUnderAnyName() {
    Render render;
    QCOMPARE(render.run("--size 321x241 --fps 10 --duration 1.2 --progress -o Ü_50%d:1.mp4"), 0);
    QVERIFY(render.readAllStandardError().endsWith("11/12\n12/12\n"));
    QCOMPARE(probeFilm(render.folder.filePath("Ü_50%d:1.mp4")), "h264,322,242,bt709,12");
  }

  void aFilmEndsOnTheStillInTheSameColours() {
    Render render;
    QCOMPARE(render.run("--view map --size 640x480 -o still.png"), 0);
    QCOMPARE(render.run("--view map --size 640x480 --duration 0.5 -o a.mp4"), 0);
    QCOMPARE(QProcess::execute("ffmpeg",
                               {"-v", "error", "-i", render.folder.filePath("a.mp4"), "-sws_flags",
                                "accurate_rnd+full_chroma_int", "-update", "1", render.folder.filePath("last.png")}),
             0);
    const auto blurred = [&](const char* name) {
      return QImage(render.folder.filePath(name)).scaled(40, 30, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const QImage still = blurred("still.png");
    const QImage last = blurred("last.png");
    QCOMPARE(last.size(), QSize(40, 30));
    for (int index = 0; index < 40 * 30; ++index) {
      const QPoint at(index % 40, index / 40);
      for (const auto channel : std::array<int (*)(QRgb), 3>{qRed, qGreen, qBlue})
        QVERIFY(std::abs(channel(still.pixel(at)) - channel(last.pixel(at))) <= 6);
    }
  }

  void refusalsNameTheirCause_data() {
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("cause");
    QTest::newRow("-o a.bmpx") << 2 << ".png, .svg";
    QTest::newRow("-o no/such/a.png") << 2 << "no/such";
    QTest::newRow("--size 100000x100 -o a.png") << 2 << "8192";
    QTest::newRow("--duration 1e9 -o a.mp4") << 2 << "100000";
    QTest::newRow("--fps 0 -o a.mp4") << 2 << "fps";
    QTest::newRow("--sweep detla=0:1 -o a.png") << 2 << "delta";
    QTest::newRow("--transparent -o a.gif") << 2 << "transparent";
    QTest::newRow("--series -o a.svg") << 2 << ".png, .pdf";
    QTest::newRow("-o a.mp4") << 1 << "ffmpeg";
    QTest::newRow("-o a.png") << 1 << "Xvfb";
  }

  void refusalsNameTheirCause() {
    QFETCH(int, status);
    QFETCH(QString, cause);
    Render render;
    render.environment.insert("PATH", render.folder.path());
    QCOMPARE(render.run(QTest::currentDataTag()), status);
    const QString said = render.readAllStandardError();
    QVERIFY2(said.contains(cause), qPrintable(said));
    QCOMPARE(filesIn(render.folder.path()), QStringList());
  }

  void flatViewsNeedNoOtherProgram() {
    Render render;
    render.environment.insert("PATH", render.folder.path());
    for (const char* view : {"map", "subgradients", "charts"})
      QCOMPARE(render.run(QString("--view %1 -o a.png").arg(view)), 0);
  }

  void aFailingEncoderLeavesTheOldFile() {
    Render render;
    const QTemporaryDir programs;
    writeFile(programs.filePath("ffmpeg"), "#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n");
    QFile::setPermissions(programs.filePath("ffmpeg"), QFile::ReadOwner | QFile::ExeOwner);
    render.environment.insert("PATH", programs.path());
    writeFile(render.folder.filePath("a.mp4"), "older");
    QCOMPARE(render.run("--view map -o a.mp4"), 1);
    QVERIFY(render.readAllStandardError().contains("No space left"));
    QCOMPARE(filesIn(render.folder.path()), QStringList{"a.mp4"});
    QCOMPARE(contentsOf(render.folder.filePath("a.mp4")), "older");
  }

  void aSignalLeavesNoFileAndNoProcess() {
    for (const int signal : {SIGINT, SIGTERM}) {
      Render render;
      render.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
      render.setReadChannel(QProcess::StandardError);
      render.begin("--size 320x240 --duration 3000 --progress -o a.mp4");
      QVERIFY(render.waitForReadyRead(patience));
      const QByteArrayList children =
          contentsOf(QString("/proc/%1/task/%1/children").arg(render.processId())).trimmed().split(' ');
      ::kill(static_cast<pid_t>(render.processId()), signal);
      QVERIFY(render.waitForFinished(patience));
      QCOMPARE(render.exitStatus(), QProcess::CrashExit);
      QCOMPARE(filesIn(render.folder.path()), QStringList());
      QCOMPARE(children.size(), 2);
      for (const QByteArray& child : children) QVERIFY(!QFile::exists("/proc/" + child));
    }
  }
};

QTEST_GUILESS_MAIN(RenderTest)
#include "render_test.moc"
