#include "views/board.h"

#include <QTest>

#include "engine/study/study.h"

using namespace crease;

namespace {

/// A scene, studied and painted.
struct Painted {
  explicit Painted(const Scene& scene) : picture(studyNow(scene, detailFor(scene, image.size(), 1)).picture) {
    paint(Viewing::of(scene, picture));
  }

  void paint(const Viewing& viewing) {
    QPainter painter(&image);
    board.paint(painter, image.rect(), picture, viewing);
  }

  [[nodiscard]] QColor colourAt(Space space, const Vec& point) const {
    const QPointF pixel = board.panel(space)->stage().projection.pixel(point);
    return image.pixelColor(static_cast<int>(pixel.x()), static_cast<int>(pixel.y()));
  }

  QImage image{1280, 720, QImage::Format_RGB32};
  Picture picture;
  Board board;
};

int difference(const QColor& first, const QColor& second) {
  return std::abs(first.red() - second.red()) + std::abs(first.green() - second.green()) +
         std::abs(first.blue() - second.blue());
}

Scene flowOn(const std::string& formula, const std::vector<double>& from, double time) {
  return {.problem = {formula},
          .probe = {-1.9, 1.9},
          .runs = {{.method = "flow", .from = from, .time = time}},
          .view = "graph"};
}

}  // namespace

class BoardTest : public QObject {
  Q_OBJECT

 private slots:
  void mathematicsIsSetLikeTeX() {
    const Glyphs x = typeset("x");
    QCOMPARE(typeset("(1.5e-07, 2e+13)").outline, typeset("(1.5×10^{-7}, 2×10^{13})").outline);
    QVERIFY(typeset("x^{2}").ascent > x.ascent + 0.3);
    QVERIFY(typeset("x_{2}").descent > x.descent + 0.1);
    QVERIFY(typeset("x-x").width > typeset("x{-x}").width + 0.3);
    QVERIFY(typeset("\\left|\\frac{1}{x}\\right|").ascent > typeset("\\frac{1}{x}").ascent);
    QVERIFY(typeset("\\text{a b}").width > typeset("\\mathrm{a b}").width);
  }

  void hugeFormulasAreElided() {
    const auto repeated = [](const char* part, int count) { return QByteArray(part).repeated(count).toStdString(); };
    QCOMPARE(typeset(repeated("x+", 500'000)).width, typeset(repeated("x+", 5'000)).width);
    for (const char* opening : {"\\left(", "\\frac{1}{", "x^{", "\\sqrt{", "^", "\\"}) {
      const Glyphs set = typeset(repeated(opening, 100'000));
      QVERIFY2(set.width > 0 && set.ascent + set.descent < 30, opening);
    }
  }

  void labelsAtOnePointDoNotCollide() {
    LabelPlacer placer({0, 0, 200, 200});
    std::vector<QRectF> places;
    while (const auto place = placer.claimAround(MathText("∂f", 18), {100, 100}, 9)) {
      for (const QRectF& other : places) QVERIFY(!other.intersects(*place));
      places.push_back(*place);
    }
    QVERIFY(places.size() >= 4);
  }

  void theSurfaceIsWhereTheProjectionPutsIt() {
    const Painted painted({.problem = {"|x|+|y|/2"}, .camera = {-60, 55}, .view = "graph"});
    QCOMPARE(painted.board.failure(), "");
    const Panel& graph = *painted.board.panel(onGraph);
    for (const Vec& point : {Vec(-1, 1, 1.5), Vec(0.5, 1.2, 1.1), Vec(-0.3, -0.4, 0.5)}) {
      const Vec placed = graph.stage().projection.place(point);
      QVERIFY((graph.stage().projection.place(*graph.pointAt(pixelOf(placed))) - placed).norm() < 1);
    }
    QVERIFY(!graph.pointAt(graph.area().topLeft() + QPointF(2, 2)));
  }

  void aTrackInACreaseDoesNotSink() {
    Scene scene = flowOn("|x|+y/2", {0, 1.5}, 6);
    scene.camera = {-80, 40};
    const Painted painted(scene);
    for (int tenths = -12; tenths <= 12; ++tenths) {
      QVERIFY(difference(painted.colourAt(onGraph, Vec(0, tenths / 10.0, tenths / 20.0)), themeNamed("light").run(0)) <
              60);
    }
  }

  void aHiddenTrackShowsFaintly() {
    Scene scene = flowOn("y/2-|x|", {-0.2, 1.5}, 1.5);
    scene.camera = {0, 5};
    Painted painted(scene);
    const Vec point(-1, 1.1, -0.45);
    const QColor shown = painted.colourAt(onGraph, point);
    scene.position = 0;
    painted.paint(Viewing::of(scene, painted.picture));
    QVERIFY(difference(shown, painted.colourAt(onGraph, point)) > 15);
    QVERIFY(difference(shown, themeNamed("light").run(0)) > 80);
  }

  void gradientSpaceHoldsTheSetOnEqualScales() {
    const Painted painted({.problem = {"|x|+3|y|"}});
    const Projection& projection = painted.board.panel(inGradientSpace)->stage().projection;
    const QPointF origin = projection.pixel(Vec::Zero());
    QCOMPARE(projection.pixel(Vec::UnitX()).x() - origin.x(), origin.y() - projection.pixel(Vec::UnitY()).y());
    for (const Vec& corner : {Vec(1, 3, 0), Vec(-1, -3, 0)}) {
      QCOMPARE(painted.colourAt(inGradientSpace, corner), themeNamed("light").clarke);
    }
  }

  void whatIsKeptBetweenFramesLeavesNoTrace() {
    Scene scene = flowOn("|x|+y^2", {1, 1}, 2);
    scene.view = "all";
    Painted painted(scene);
    const QImage first = painted.image;
    for (const Viewing& other :
         {Viewing{.theme = "dark"}, Viewing{.view = "map"}, Viewing{.camera = {10, 70}, .moving = true}}) {
      painted.paint(other);
      QVERIFY(painted.image != first);
      painted.paint(Viewing::of(scene, painted.picture));
      QVERIFY(painted.image == first);
    }
  }
};

QTEST_MAIN(BoardTest)
#include "board_test.moc"
