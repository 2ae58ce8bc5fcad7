// Each format is read back by a program or a library that did not write it.
#include <sys/resource.h>
#include <unistd.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QTest>
#include <QXmlStreamReader>
#include <csignal>

#include "tests/app/render.h"

using namespace crease;

namespace {

const char* const hostile = "=</script><b id=\"x\">&amp;";

QString outputOf(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.start(program, arguments);
  process.waitForFinished(patience);
  return process.readAllStandardOutput();
}

double secondsOf(const QString& file) {
  return outputOf("ffprobe", {"-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", file}).toDouble();
}

/// Of a scene whose title tries to be markup and a spreadsheet's formula.
int renderScene(Render& render, const QString& output) {
  writeFile(render.file("s.toml"),
            QByteArray("formula = '|x| + a y'\nparameters.a = 1\ntitle = '") + hostile +
                "'\nruns = [{method = 'subgradient', from = [1, 0], steps = 3, settings.step = 0.25}]\n");
  render.start(CREASE_PROGRAM, ("render s.toml --view map --size 640x480 " + output).split(' '));
  return render.waitForFinished(patience) ? render.exitCode() : -1;
}

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT

 private slots:
  void aGifKeepsItsLengthAtAnyRate() {
    for (const char* rate : {"60", "30", "7", "0.4"}) {
      Render render;
      QCOMPARE(render.run(QString("--view map --size 160x120 --duration 1.5 --fps %1 -o a.gif").arg(rate)), 0);
      QVERIFY2(std::abs(secondsOf(render.file("a.gif")) - 1.5) < 0.015, rate);
    }
  }

  void aFullDiskLeavesTheOlderFile() {
    for (const QString name :
         {"a.png", "a.svg", "a.pdf", "a.mp4", "a.webm", "a.gif", "a.html", "a.csv", "a.json", "a.vtp", "a.vti"}) {
      Render render;
      writeFile(render.file(name), "older");
      render.setChildProcessModifier([] {
        const rlimit room{1500, 1500};
        setrlimit(RLIMIT_FSIZE, &room);
        std::signal(SIGXFSZ, SIG_IGN);
      });
      QVERIFY2(render.run("--view map --size 320x240 --duration 0.2 -o " + name) == 1, qPrintable(name));
      const QString said = render.readAllStandardError();
      QVERIFY2(said.contains("too large") || said.contains("disk full"), qPrintable(said));
      QCOMPARE(filesIn(render.folder.path()), QStringList{name});
      QCOMPARE(contentsOf(render.file(name)), "older");
    }
  }

  void aWebmFilmHasItsFrames() {
    Render render;
    QCOMPARE(render.run("--view map --size 321x240 --fps 10 --duration 1 -o a.webm"), 0);
    QCOMPARE(probeFilm(render.file("a.webm")), "vp9,322,240,bt709,10");
  }

  void numberedFramesAreTheStillsOfTheirMoments() {
    Render render;
    const QString common = "--view map --size 320x240 --layer goldstein ";
    QCOMPARE(render.run(common + "--series --fps 3 --duration 1 --play steps --sweep delta=0.25:0.75 -o f.png"), 0);
    QCOMPARE(filesIn(render.folder.path()), (QStringList{"f-0001.png", "f-0002.png", "f-0003.png"}));
    QCOMPARE(render.run(common + "--delta 0.5 --position 10 -o still.png"), 0);
    QCOMPARE(QImage(render.file("f-0002.png")), QImage(render.file("still.png")));
    QVERIFY(QImage(render.file("f-0001.png")) != QImage(render.file("still.png")));
  }

  void aStillCanBeTransparent() {
    Render render;
    QCOMPARE(render.run("--view map --transparent --size 400x300 -o a.png"), 0);
    const QImage image(render.file("a.png"));
    QCOMPARE(qAlpha(image.pixel(399, 0)), 0);
    QCOMPARE(qAlpha(image.pixel(200, 170)), 255);
  }

  void svgIsLinesAndText() {
    Render render;
    QCOMPARE(renderScene(render, "-o a.svg"), 0);
    QXmlStreamReader reader(contentsOf(render.file("a.svg")));
    QMap<QString, int> counts;
    QStringList texts;
    while (!reader.atEnd()) {
      if (reader.readNext() != QXmlStreamReader::StartElement) continue;
      ++counts[reader.name().toString()];
      if (reader.name() == u"text") texts << reader.readElementText();
    }
    QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
    QVERIFY(texts.contains(hostile));
    QVERIFY(counts["polyline"] > 10 && counts["b"] == 0);
  }

  void pdfHasAPageForEachStepOrPhase() {
    Render render;
    QCOMPARE(renderScene(render, "--series -o a.pdf"), 0);
    QVERIFY(outputOf("pdfinfo", {render.file("a.pdf")})
                .simplified()
                .contains("Pages: 4 Encrypted: no Page size: 480 x 360"));
    QVERIFY(outputOf("pdftotext", {render.file("a.pdf"), "-"}).contains("</script>"));
    QCOMPARE(renderScene(render, "--series --play phases -o a.pdf"), 0);
    QVERIFY(outputOf("pdfinfo", {render.file("a.pdf")}).simplified().contains("Pages: 6 "));
  }

  void pdfEmbedsTheGraphAtPrintResolution() {
    Render render;
    QCOMPARE(render.run("--view graph --size 480x360 -o a.pdf"), 0);
    const QStringList row =
        outputOf("pdfimages", {"-list", render.file("a.pdf")}).split('\n').value(2).simplified().split(' ');
    QVERIFY2(row.value(12).toInt() >= 280, qPrintable(row.join(' ')));
  }

  void theWebPageStepsInABrowser() {
    if (QStandardPaths::findExecutable("chromium").isEmpty()) QSKIP("It needs chromium.");
    Render render;
    QCOMPARE(renderScene(render, "--slider a=0:6 -o a.html"), 0);
    // A student presses Step twice and moves the slider. The page then reports a pixel of its picture.
    writeFile(render.file("used.html"),
              contentsOf(render.file("a.html")) +
                  "<script>part('next').click(); part('next').click(); part('slider').value = 2;"
                  "show().then(() => document.body.append('alpha ' + part('picture')"
                  ".getContext('2d').getImageData(320, 240, 1, 1).data[3]));</script>");
    QStringList options = QString(
                              "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
                              "--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom")
                              .split(' ');
    if (geteuid() == 0) options << "--no-sandbox";  // As root it starts no other way.
    const QString page = outputOf(
        "chromium", options << "--user-data-dir=" + render.file("profile") << "file://" + render.file("used.html"));
    for (const char* expected : {"<td>2</td><td>0.5</td><td>(0.5, -1)</td><td>-1.5</td>", ">3 of 4<", ">a = 2<",
                                 "<h1 id=\"title\">=&lt;/script&gt;&lt;b id=\"x\"&gt;&amp;amp;</h1>", "alpha 255"})
      QVERIFY2(page.contains(expected), expected);
  }

  void recordsHoldTheRunsAndTheirEvents() {
    Render render;
    QCOMPARE(renderScene(render, "--method flow --time 2 -o a.json"), 0);
    const QJsonObject record = QJsonDocument::fromJson(contentsOf(render.file("a.json"))).object();
    QCOMPARE(record["title"].toString(), hostile);
    QCOMPARE(record["runs"][0]["points"][3].toArray(), (QJsonArray{0.25, -0.75}));
    QCOMPARE(record["runs"][1]["events"][0]["kind"].toString(), "slide");
    QCOMPARE(renderScene(render, "-o a.csv"), 0);
    QCOMPARE(contentsOf(render.file("a.csv")).split('\n').value(2),
             "point,1,\"subgradient, step 0.25\",1,0.25,0.75,-0.25,0.5");
  }

  void theMeshLiesOnTheGraph() {
    Render render;
    QCOMPARE(render.run("-o a.vtp"), 0);
    vtkNew<vtkXMLPolyDataReader> reader;
    reader->SetFileName(qPrintable(render.file("a.vtp")));
    reader->Update();
    vtkPolyData* data = reader->GetOutput();
    QVERIFY(data->GetNumberOfPolys() > 20 && data->GetNumberOfLines() > 5);
    QCOMPARE(data->GetCellData()->GetArray("mark")->GetNumberOfTuples(), data->GetNumberOfCells());
    for (vtkIdType at = 0; at < data->GetNumberOfPoints(); ++at) {
      const double* point = data->GetPoint(at);
      QVERIFY(std::abs(std::abs(point[0]) - point[1] * point[1] - point[2]) < 0.02);
    }
  }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
