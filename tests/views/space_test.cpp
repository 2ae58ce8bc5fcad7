#include <QTest>

#include "engine/study/study.h"
#include "views/board.h"
#include "views/space/veil.h"

using namespace crease;

namespace {

/// A scene that is painted again and again, with marks added to it.
class Easel {
 public:
  explicit Easel(const Scene& scene)
      : picture(studyNow(scene, {300, 200}).picture), viewing(Viewing::of(scene, picture)), plain_(picture.overlays) {}

  QImage paint(std::vector<Mark> marks = {}) {
    picture.overlays = plain_;
    picture.overlays.push_back(std::make_shared<const std::vector<Mark>>(std::move(marks)));
    QImage image(800, 600, QImage::Format_RGB32);
    QPainter painter(&image);
    board.paint(painter, image.rect(), picture, viewing);
    return image;
  }

  [[nodiscard]] QPoint pixel(Space space, const Vec& point) const {
    return board.panel(space)->stage().projection.pixel(point).toPoint();
  }

  Picture picture;
  Viewing viewing;
  Board board;

 private:
  std::vector<Layer> plain_;
};

int change(const QImage& before, const QImage& after, QPoint pixel) {
  const QRgb first = before.pixel(pixel);
  const QRgb second = after.pixel(pixel);
  return std::abs(qRed(first) - qRed(second)) + std::abs(qGreen(first) - qGreen(second)) +
         std::abs(qBlue(first) - qBlue(second));
}

/// The plane z = x/2 + `lift` over the middle of the box.
Mark tilted(double lift) {
  Mesh mesh{.gradients = std::vector<Vec>(4, Vec(0.5, 0, 0)), .triangles = {{0, 1, 2}, {0, 2, 3}}};
  for (const auto& [x, y] : {std::pair(-1.0, -1.0), {1, -1}, {1, 1}, {-1, 1}})
    mesh.points.emplace_back(x, y, x / 2 + lift);
  return {"plane", onGraph, Role::Envelope, mesh};
}

/// It has the graph make room for a second surface, and draws nothing.
Mark room() { return {"room", onGraph, Role::Envelope, Mesh{}}; }

Scene slope() { return {.problem = {"x/2+0y"}, .probe = {-1.9, 1.9}, .view = "graph"}; }

}  // namespace

class SpaceTest : public QObject {
  Q_OBJECT

 private slots:
  static void trianglesCoverEachPixelOnceAndTheNearerGoesOnTop() {
    const Projection projection{{}, Vec(50, 50, 0), 50 * Mat::Identity(), false};
    Veil veil(projection);
    const Tint red = tintOf(Qt::red, 0.5);
    const Tint blue = tintOf(Qt::blue, 0.5);
    const std::array<Vec, 4> corners{{{-3, -3, 0.5}, {3, -3, 0.5}, {3, 3, 0.5}, {-3, 3, 0.5}}};
    for (int at = 0; at < 4; ++at)
      veil.addPolygon({{{Vec(0.01, 0.01, 0.5), red}, {corners[at], red}, {corners[(at + 1) % 4], red}}});
    veil.addPolygon({{{Vec(-9, -9, 0), blue}, {Vec(9, -9, 0), blue}, {Vec(0, 9, 0), blue}}});
    for (const bool smooth : {false, true}) {
      const QImage image = Veil(veil).paint({0, 0, 100, 100}, 1, smooth, {});
      for (int at = 0; at < 100 * 100; ++at) QCOMPARE(image.pixel(at % 100, at / 100), qRgba(128, 0, 64, 191));
    }
  }

  static void aSecondSurfaceShowsAboveOnAndUnderTheGraph() {
    Easel easel(slope());
    const QImage bare = easel.paint({room()});
    const QPoint pixel = easel.pixel(onGraph, {0.1, 0, 0.05});
    const int above = change(bare, easel.paint({tilted(0.3)}), pixel);
    const int under = change(bare, easel.paint({tilted(-0.3)}), pixel);
    QVERIFY2(under > 20 && under < 0.7 * above, qPrintable(QString("%1, %2").arg(under).arg(above)));
    const QImage upper = easel.paint({tilted(0.3)});
    const QImage coinciding = easel.paint({tilted(0)});
    for (int at = 0; at < 400; ++at) QCOMPARE(change(upper, coinciding, pixel + QPoint(at % 20, at / 20)), 0);
  }

  static void theFloorMakesRoomForASurfaceUnderTheGraph() {
    Easel easel(slope());
    const Vec point(1.1, -1, 0.55);
    const QImage plain = easel.paint();
    const QRgb colour = plain.pixel(easel.pixel(onGraph, point));
    const Vec below(-0.9, -0.9, -1.25);
    QVERIFY(!easel.board.panel(onGraph)->stage().projection.shows(below));
    const QImage roomy = easel.paint({room()});
    QVERIFY(change(roomy, easel.paint({tilted(-0.8)}), easel.pixel(onGraph, below)) > 20);
    // The graph of f keeps its place in the coordinates, and its colours.
    const QPoint pixel = easel.pixel(onGraph, point);
    const Panel& panel = *easel.board.panel(onGraph);
    const Vec found = panel.pointAt(panel.stage().projection.pixel(point)).value_or(Vec::Zero());
    QCOMPARE_LT((found - point).norm(), 0.05);
    QVERIFY(std::abs(qRed(roomy.pixel(pixel)) - qRed(colour)) < 10);
  }

  static void aSurfaceShowsOnlyInItsTime() {
    Easel easel(slope());
    easel.picture.length = 10;
    Mark mark = tilted(0.3);
    mark.when = {2, 3};
    for (const double position : {1.0, 2.5, 3.0}) {
      easel.viewing.position = position;
      const QImage bare = easel.paint({room()});
      QCOMPARE(easel.paint({mark}) != bare, position == 2.5);
    }
  }

  static void aTintIsDrapedWhereItBelongs() {
    Easel easel(slope());
    const QImage bare = easel.paint();
    const Raster raster{{Vec(0, -2, 0), Vec(2, 2, 0)}, 1, 4, {1, 1, 0, 0}};
    const QImage tinted = easel.paint({{"tint", onGraph, Role::Warning, raster}});
    QVERIFY(change(bare, tinted, easel.pixel(onGraph, {1.1, -1, 0.55})) > 30);
    QCOMPARE(change(bare, tinted, easel.pixel(onGraph, {1.1, 1, 0.55})), 0);
    QCOMPARE(change(bare, tinted, easel.pixel(onGraph, {-1.1, -1, -0.55})), 0);
  }

  static void aPointInSpaceIsFoundInThePlaneOfTheProbe() {
    Easel easel({.problem = {"abs(x)+abs(y)+abs(z)"}, .probe = {0.5, -1, 0.25}, .view = "graph"});
    easel.paint();
    const Panel& panel = *easel.board.panel(onGraph);
    const Vec placed = panel.stage().projection.place(easel.picture.probe);
    const Vec found = *panel.pointAt({placed.x() + 30, placed.y()});
    QVERIFY((panel.stage().projection.place(found) - placed - Vec(30, 0, 0)).norm() < 1e-9);
  }

  static void aCubeOfSubgradientsIsFramedAndHasNoDiagonals() {
    Easel easel({.problem = {"abs(x)+abs(y)+abs(z)"}, .probe = {0, 0, 0}, .view = "subgradients"});
    const QImage image = easel.paint();
    const QRect area = easel.board.panel(inGradientSpace)->area().toRect();
    for (int at = 0; at < 8; ++at)
      QVERIFY(area.contains(easel.pixel(inGradientSpace, 2 * Vec(at & 1, at >> 1 & 1, at >> 2) - Vec::Ones())));
    const auto darkness = [&](const Vec& point) {
      return 255 - qGreen(image.pixel(easel.pixel(inGradientSpace, point)));
    };
    QVERIFY(darkness({1, 0.3, 1}) > 150);
    for (const double side : {-0.6, 0.6}) QVERIFY(darkness({side, 0.6, 1}) > 20 && darkness({side, 0.6, 1}) < 110);
  }
};

QTEST_MAIN(SpaceTest)
#include "space_test.moc"
