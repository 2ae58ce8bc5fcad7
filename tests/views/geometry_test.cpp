#include <QTest>

#include "views/layout.h"
#include "views/space/surface.h"
#include "views/ticks.h"
#include "views/tracing.h"

using namespace crease;

namespace {

/// A hundred pixels to the unit, with the origin at (200, 200).
Projection squareMap() { return Projection::onto({0, 0, 400, 400}, {Vec(-2, -2, 0), Vec(2, 2, 0)}); }

bool near(QPointF first, QPointF second) { return lengthOf(first - second) < 0.01; }

Track trackThrough(int count, const std::function<Vec(int)>& pointAt) {
  Track track;
  for (int step = 0; step < count; ++step) {
    track.points.push_back(pointAt(step));
    track.times.push_back(step);
  }
  return track;
}

QString joined(const Ticks& ticks) {
  QStringList numbers;
  for (const Ticks::Tick& tick : ticks.ticks) numbers << QString::fromStdString(tick.tex);
  return QString::fromStdString(ticks.name) + ": " + numbers.join(' ');
}

}  // namespace

class GeometryTest : public QObject {
  Q_OBJECT

 private slots:
  void aSegmentToFarAwayKeepsItsDirection() {
    const Vec far(2e100, 1e100, 0);
    QVERIFY(near(pixelOf(squareMap().clip(Vec::Zero(), far)->to), {400, 100}));
    QVERIFY(near(pixelOf(squareMap().clip(far, Vec::Zero())->from), {400, 100}));
    QVERIFY(!squareMap().clip(Vec(3, 0, 0), far));
    QVERIFY(!squareMap().clip(Vec::Zero(), Vec(NAN, 0, 0)));
    QVERIFY(squareMap().shows(Vec(1, 1, NAN)));
  }

  void aTrackThatLeavesAndReturnsHasAGap() {
    const Track track{{Vec(0, 0, 0), Vec(4, 0, 0), Vec(0, 2, 0)}, {0, 1, 2}, {0, 1, 2}};
    const Tracing tracing = trace(track, squareMap(), {}, 5);
    QCOMPARE(tracing.stretches.size(), 2);
    QVERIFY(std::abs(tracing.stretches[0].end - 0.5) < 1e-5);
    QVERIFY(near(tracing.stretches[1].from, {400, 100}));
    QCOMPARE(tracing.stops.size(), 2);
    QCOMPARE(headOf(track, 1.25), Vec(3, 0.5, 0));
    QCOMPARE(headOf(track, 9), Vec(0, 2, 0));
  }

  void chatterIsDrawnOnce() {
    const Track track = trackThrough(1'000'000, [](int step) { return Vec(step % 2 == 0 ? -1 : 1, 0.3, 0); });
    QCOMPARE(trace(track, squareMap(), {}, 5).stretches.size(), 1);
  }

  void aLongSlowCurveIsThinnedAndUnbroken() {
    const Track track =
        trackThrough(600'000, [](int step) { return Vec(std::cos(step * 1e-5), std::sin(step * 1e-5), 0); });
    const std::vector<Tracing::Stretch> stretches = trace(track, squareMap(), {}, 5).stretches;
    QVERIFY(stretches.size() > 300 && stretches.size() < 1000);
    for (size_t index = 1; index < stretches.size(); ++index)
      QVERIFY(near(stretches[index - 1].to, stretches[index].from));
  }

  void aMeshIsCutAtTheHeights() {
    const Mesh wedge{{Vec(0, 0, 0), Vec(1, 0, 0), Vec(0, 1, 4)}, std::vector<Vec>(3, Vec(0, 4, 0)), {{0, 1, 2}}};
    const Mesh cut = meshInCube(wedge, {.bounds = {-Vec::Ones(), Vec::Ones()}, .flat = false});
    double area = 0;
    for (const auto& [a, b, c] : cut.triangles) {
      const Vec first = cut.points[b] - cut.points[a];
      const Vec second = cut.points[c] - cut.points[a];
      area += (first.x() * second.y() - first.y() * second.x()) / 2;
    }
    QCOMPARE(area, (1 - 0.75 * 0.75) / 2);
  }

  void ticksStayShortAtAnyZoom() {
    QCOMPARE(joined(ticksFor("x", -1, 1, 4)), "x: -1.0 -0.5 0.0 0.5 1.0");
    QCOMPARE(joined(ticksFor("x", 1.25 - 2.5e-7, 1.25 + 2.5e-7, 5)), "(x-1.25)×10^{7}: -2 -1 0 1 2");
    QCOMPARE(joined(ticksFor("f", 0, 3e20, 3)), "f×10^{-20}: 0 1 2 3");
    QCOMPARE(joined(ticksFor("k", 0, 2, 10, true)), "k: 0 1 2");
  }

  void panelsDoNotOverlapAndTheGraphIsLargest() {
    for (const QRectF& area : {QRectF(0, 0, 1280, 720), QRectF(10, 20, 600, 900), QRectF(0, 0, 320, 240)}) {
      const std::map<Space, QRectF> panels = layOut(area, 1.5, "all", 2).panels;
      QCOMPARE(panels.size(), 4);
      const auto size = [](const QRectF& panel) { return panel.width() * panel.height(); };
      for (const auto& [space, panel] : panels) {
        QVERIFY(area.contains(panel) && size(panel) <= size(panels.at(onGraph)));
        for (const auto& [otherSpace, other] : panels) QVERIFY(space == otherSpace || size(panel & other) < 1e-6);
      }
    }
    QVERIFY(!layOut({0, 0, 1280, 720}, 1, "all", 0).panels.contains(onChart));
  }

  void theMapHasEqualScales() {
    const QRectF plot = mapPlot({0, 0, 900, 400}, {Vec(0, 0, 0), Vec(3, 2, 0)}, 1);
    QCOMPARE(plot.width() / plot.height(), 1.5);
  }

  void detailCoversEveryCameraAndIgnoresTurning() {
    Scene scene{.view = "graph"};
    const Detail detail = detailFor(scene, {1280, 720}, 2);
    const Layout layout = layOut({0, 0, 1280, 720}, 2, "graph", 0);
    for (int degrees = -30; degrees <= 90; degrees += 7) {
      scene.camera = {3.0 * degrees, 1.0 * degrees};
      const Mat axes = 2 * graphProjection(layout.panels.at(onGraph), scene.box, {}, scene.camera, layout.unit).axes;
      QVERIFY(2 * lengthOf(pixelOf(axes.col(0))) <= detail.across);
      QVERIFY(2 * lengthOf(pixelOf(axes.col(2))) <= detail.up);
      QCOMPARE(detailFor(scene, {1280, 720}, 2), detail);
    }
  }
};

QTEST_APPLESS_MAIN(GeometryTest)
#include "geometry_test.moc"
