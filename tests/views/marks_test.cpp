#include <QTest>

#include "engine/study/study.h"
#include "views/board.h"

using namespace crease;

namespace {

const Theme& light = themeNamed("light");

Layer layerOf(std::vector<Mark> marks) { return std::make_shared<const std::vector<Mark>>(std::move(marks)); }

/// Marks on a bare map, or a scene.
struct Shown {
  explicit Shown(std::vector<Mark> marks, QSize size = {1280, 720}) : image(size, QImage::Format_ARGB32_Premultiplied) {
    picture = {
        .formula = "f", .box = {Vec(-2, -2, 0), Vec(2, 2, 0)}, .overlays = {layerOf(std::move(marks))}, .length = 10};
  }
  explicit Shown(const Scene& scene) : Shown(std::vector<Mark>()) {
    picture = studyNow(scene, detailFor(scene, image.size(), 1)).picture;
    paint(Viewing::of(scene, picture));
  }

  Shown& paint(const Viewing& viewing) {
    image.fill(0);
    QPainter painter(&image);
    board.paint(painter, image.rect(), picture, viewing);
    return *this;
  }

  [[nodiscard]] QColor at(QPointF pixel) const {
    return image.pixelColor(static_cast<int>(pixel.x()), static_cast<int>(pixel.y()));
  }
  [[nodiscard]] QColor at(Space space, const Vec& point) const {
    return at(board.panel(space)->stage().projection.pixel(point));
  }

  QImage image;
  Picture picture;
  Board board;
};

Mark onPlotNamed(const std::string& name, Role role, Shape shape) {
  return {.spaces = onPlot, .role = role, .shape = std::move(shape), .plot = name};
}

Mark phase(int lit, Range when) {
  const Listing listing{
      "Gradient sampling",
      {"\\text{draw } y_{1},\\dots,y_{m} \\text{ in } B(x_{k}, \\delta)", "  G \\gets \\{\\nabla f(y_{i})\\}",
       "\\hat{g} \\leftarrow \\operatorname{argmin}_{g \\in \\operatorname{conv} G} \\|g\\|"},
      lit,
      "\\bar{x} = \\tilde{y} - \\tfrac{1}{2}\\sum_{i} \\langle \\mathbf{v}, \\partial f \\rangle \\in \\mathbb{R}^{2}"};
  return {.spaces = inDomain, .role = Role::Run, .shape = listing, .index = 0, .when = when};
}

/// A listing, a run's chart, and so many plots and captions.
std::vector<Mark> crowd(int plots, int captions) {
  std::vector<Mark> marks{phase(1, {0, 10}),
                          {"", onChart, Role::Run, Track{{Vec(0, 1, 0), Vec(10, 0, 0)}, {0, 10}}, 0}};
  for (int plot = 0; plot < plots; ++plot) {
    const std::string name = std::to_string(plot);
    marks.push_back(
        onPlotNamed(name, Role::Bound, Plot{"Plot " + name, "t", "‖∇f_{λ}‖", {}, false, false, true, plot > 0}));
    marks.push_back(onPlotNamed(name, Role::Bound, Curves{{{Vec(0, 1, 0), Vec(10, 1e-6, 0)}}}));
    marks.push_back(onPlotNamed(name, Role::Bound, Caption{"ρ = 2", "bounds it"}));
  }
  for (int caption = 0; caption < captions; ++caption) {
    marks.push_back({"", inGradientSpace, static_cast<Role>(12 + caption),
                     Caption{"δ‖g‖ = " + std::to_string(caption), "is promised, and the step drops by more"}});
  }
  return marks;
}

}  // namespace

class MarksTest : public QObject {
  Q_OBJECT

 private slots:
  void commandsAreTheirSymbols() {
    QCOMPARE(typeset("\\alpha\\leftarrow\\nabla f\\le\\|x\\|").outline, typeset("α←∇f≤‖x‖").outline);
    QCOMPARE(typeset("\\left(x\\rightarrow y\\right)").outline, typeset("\\left(x→y\\right)").outline);
    QCOMPARE(typeset("\\unheard").outline, typeset("\\operatorname{unheard}").outline);
    for (const char* accented : {"\\hat{x}", "\\bar x", "\\tilde{x}", "x\u0304"})
      QVERIFY2(typeset(accented).ascent > typeset("x").ascent + 0.1 && typeset(accented).width == typeset("x").width,
               accented);
    QVERIFY(typeset("\\mathbf{x}").outline != typeset("\\mathrm{x}").outline);
    QCOMPARE(typesetInPieces("\\text{a b} = f(x, y) + 1").size(), 4);
    for (const char* broken : {"\\hat", "\\mathbb", "\\left", "\\big", "}", "\\frac{", "x^", "\\right)"})
      QVERIFY2(std::isfinite(typeset(broken).width), broken);
  }

  void aRegionHasNoSeamsAndNoDarkOverlaps() {
    const Vec a(-1, -1, 0);
    const Vec b(1, 1.01, 0);
    Shown shown({{"", onMap, Role::Goldstein,
                  Region{{{a, b, Vec(1, -1, 0)}, {a, b, Vec(-1, 1, 0)}, {a, Vec(0, -1, 0), Vec(-1, 0, 0)}}}}});
    const QColor shade = shown.paint({.view = "map"}).at(onMap, Vec(0.5, -0.5, 0));
    QVERIFY(shade != light.paper);
    for (int tenths = -9; tenths <= 9; ++tenths)
      QVERIFY(std::abs(shown.at(onMap, Vec(tenths / 10.0, tenths / 10.0, 0)).red() - shade.red()) <= 1);
  }

  void manyKinksAreLighterThanOne() {
    Curves kinks;
    for (int index = -10; index <= 10; ++index)
      kinks.lines.push_back({Vec(index / 6.0, -2, 0), Vec(index / 6.0, 2, 0)});
    const auto darkness = [](const Curves& curves) {
      Shown shown({{"", onMap, Role::Kink, curves}});
      const QPointF pixel = shown.paint({.view = "map"}).board.panel(onMap)->stage().projection.pixel(Vec::Zero());
      return 2 * 255 - shown.at(pixel - QPointF(0.5, 0)).red() - shown.at(pixel + QPointF(0.5, 0)).red();
    };
    QVERIFY(darkness(kinks) < 0.6 * darkness({{kinks.lines[10]}}));
  }

  void aSwarmMovesBetweenFramesInItsCategories() {
    const Swarm swarm{{0, 10}, {{{-1, 0, 0}, {1, 1, 0}}, {{1, 0, 0}, {NAN, NAN, NAN}}}, {2, 3}};
    Shown shown({{"", onMap, Role::Run, swarm}});
    QCOMPARE(shown.paint({.view = "map"}).at(onMap, Vec(1, 1, 0)), light.category(3));
    QCOMPARE(shown.paint({.view = "map", .position = 7.5}).at(onMap, Vec(0.5, 0, 0)), light.category(2));
    QCOMPARE(shown.at(onMap, Vec(1, 1, 0)), light.paper);
  }

  void aHeadWaitsForTheLastPhase() {
    const Track track{{Vec(0, 0, 0), Vec(1, 0, 0)}, {9, 10}, {0, 1}, true};
    const Shown shown({phase(0, {9, 9.5}), phase(1, {9.5, 10})});
    for (const auto& [position, time] : {std::pair(9.4, 9.0), {9.5, 9.0}, {9.75, 9.5}, {10.0, 10.0}})
      QCOMPARE(Playhead(shown.picture, position).timeOn(track, 0), time);
    QCOMPARE(Playhead(shown.picture, 9.4).timeOn(track, 1), 9.4);
    QVERIFY(Playhead(shown.picture, 10).shows(phase(1, {9.5, 10})));
    QVERIFY(!Playhead(shown.picture, 9.5).shows(phase(0, {9, 9.5})));
  }

  void aLogarithmicPlotIsReadBothWays() {
    const Mark dots =
        onPlotNamed("p", Role::Bound, Dots{{Vec(1, 1e-8, 0), Vec(2, 1e-4, 0), Vec(3, 1, 0), Vec(4, 0, 0)}});
    Shown shown({onPlotNamed("p", Role::Bound, Plot{.logUp = true}), dots});
    const Panel& plot = *shown.paint({.view = "charts"}).board.plot("p");
    const QPointF middle = *plot.pixelOf(dots, Vec(2, 1e-4, 0));
    QVERIFY(lengthOf(*plot.pixelOf(dots, Vec(1, 1e-8, 0)) + *plot.pixelOf(dots, Vec(3, 1, 0)) - 2 * middle) < 1e-6);
    QCOMPARE(shown.at(middle), light.bound);
    QCOMPARE(plot.pointAt(middle, dots)->y(), 1e-4);
    QVERIFY(!plot.pixelOf(dots, Vec(4, 0, 0)));
    QVERIFY(!plot.holds(onPlotNamed("q", Role::Bound, Dots{})));
    QCOMPARE(shown.board.panelAt(middle), &plot);
  }

  void aLongSeriesKeepsItsSpikes() {
    Curves series{{{}}};
    for (int step = 0; step < 1'000'000; ++step)
      series.lines[0].emplace_back(step, step == 654'321 ? 9 : std::sin(step), 0);
    const Tracing tracing = trace(series, Projection::onto({0, 0, 500, 100}, {Vec(0, -1, 0), Vec(1e6, 9, 0)}), {});
    QVERIFY(tracing.stretches.size() <= 2000);
    QVERIFY(
        std::ranges::any_of(tracing.stretches, [](const Tracing::Stretch& stretch) { return stretch.to.y() < 0.01; }));
  }

  void nothingCollides() {
    for (const QSize size : {QSize(1280, 720), QSize(640, 480), QSize(1366, 768), QSize(700, 1000)}) {
      for (const int plots : {0, 1, 2, 4, 9}) {
        Shown shown(crowd(plots, 12), size);
        const Layout& layout = shown.paint({.position = 4}).board.layout();
        std::vector places{layout.heading, layout.listing, layout.captions};
        for (const auto& [space, area] : layout.panels) places.push_back(area);
        for (const auto& [name, area] : layout.plots) places.push_back(area);
        QCOMPARE(places.size(), 7 + plots);
        for (const QRectF& place : places) {
          QVERIFY(!place.isEmpty() && QRectF(shown.image.rect()).contains(place));
          QCOMPARE(std::ranges::count_if(places, [&](const QRectF& other) { return other.intersects(place); }), 1);
        }
      }
    }
  }

  void theLayoutHoldsStillWhileThingsMove() {
    Shown shown(crowd(1, 4));
    const QRectF map = shown.paint({}).board.panel(onMap)->area();
    for (const auto& [plots, captions] : {std::pair(1, 6), {0, 1}, {1, 3}}) {
      shown.picture.overlays = {layerOf(crowd(plots, captions))};
      QCOMPARE(shown.paint({.moving = true}).board.panel(onMap)->area(), map);
    }
  }

  void aPlotThatHasGoneGivesItsRoomBackAtRest() {
    Shown shown({onPlotNamed("p", Role::Bound, Plot{})});
    shown.paint({}).picture.overlays = {layerOf({})};
    QVERIFY(shown.paint({.moving = true}).board.plot("p"));
    QVERIFY(!shown.paint({}).board.plot("p"));
  }

  void oneVariableHasItsSetAboveTheProbe() {
    const Shown shown(Scene{.problem = {"abs(x^2-1)"}, .probe = {1}});
    QCOMPARE(shown.board.panel(onMap), nullptr);
    QCOMPARE(shown.at(onSlopes, Vec(1, 0, 1.5)), light.clarke);
    QCOMPARE(shown.at(onSlopes, Vec(-1, 0, 1.5)), light.ink);
    const Panel& graph = *shown.board.panel(onGraph);
    const Panel& slopes = *shown.board.panel(onSlopes);
    const Mark gradient{.spaces = inGradientSpace};
    const QPointF pixel = *slopes.pixelOf(gradient, Vec(1.5, 0, 0));
    QCOMPARE(pixel.x(), graph.pixelOf({.spaces = onMap}, Vec(1, 0, 0))->x());
    QVERIFY(slopes.pointAt(pixel + QPointF(30, 0), gradient)->isApprox(Vec(1.5, 0, 0)));
  }

  void setsOfOneVariableStandSideBySide() {
    Shown shown(Scene{.problem = {"abs(x^2-1)"}, .probe = {1}});
    shown.picture.overlays.push_back(
        layerOf({{"", inGradientSpace, Role::Frechet, ConvexSet{{Vec(-2, 0, 0), Vec(2, 0, 0)}}}}));
    const Stage& stage = shown.paint({}).board.panel(onSlopes)->stage();
    QCOMPARE(shown.at(onSlopes, Vec(1, 0, 1.5)), light.clarke);
    QCOMPARE(shown.at(stage.guestProjection.pixel(Vec(1, 1, 0))), light.frechet);
  }

  void aSmallStepIsShownFromCloseByOnce() {
    Scene scene{.problem = {"|x|+|y|"}, .runs = {{.from = {1, 1.5}}}, .view = "map"};
    scene.layers = {"steps"};
    scene.position = 30.5;
    const Shown small(scene);
    QVERIFY(small.board.plot("step") && small.board.plot("step")->stage().projection.bounds.size().x() < 0.1);
    const Layout& layout = small.board.layout();
    QCOMPARE(layout.plots.at("step").top(), layout.listing.bottom());
    scene.layers.insert("magnifier");
    QCOMPARE(Shown(scene).board.layout().plots.size(), 1);
    scene.layers = {"steps"};
    scene.runs[0].settings["step"] = "0.7";
    QVERIFY(Shown(scene).board.layout().plots.empty());
  }

  void aBoldTintLiesOverTheRun() {
    const Raster cell{{Vec(-1, -1, 0), Vec(1, 1, 0)}, 1, 1, {1}};
    Shown shown({{"", onMap, Role::Memory, cell, -1, Stroke::Bold},
                 {"", onMap, Role::Run, Track{{Vec(-2, 0, 0), Vec(2, 0, 0)}, {0, 1}}, 0}});
    const QColor seen = shown.paint({.view = "map", .position = 10}).at(onMap, Vec(0.5, 0, 0));
    QVERIFY(std::abs(seen.hue() - light.memory.hue()) < 10);
  }

  void theSliceGivesPointsInSpace() {
    Shown shown({{"", onMap, Role::Witness, Dots{{Vec(1, -7, 2)}}}});
    shown.picture.dimension = 3;
    shown.picture.box = {Vec::Constant(-3), Vec::Constant(3)};
    shown.picture.sliceAxis = 1;
    shown.picture.probe = Vec(0, 0.3, 0);
    QCOMPARE(shown.paint({.view = "map"}).at(onMap, Vec(1, 0, 2)), light.witness);
    const Panel& map = *shown.board.panel(onMap);
    const Vec seen = *map.pointAt(map.stage().projection.pixel(Vec(1, 0, 2)));
    QVERIFY(seen.isApprox(Vec(1, 0.3, 2)) && seen.y() == 0.3);
  }

  void aPictureBesideGetsTheOtherHalf() {
    const Shown shown(Scene{.problem = {"|x|+|y|"}, .beside = "norm(x,y)", .view = "map"});
    const Panel& left = *shown.board.panel(onMap);
    const Panel& right = *shown.board.panelAt(left.area().center() + QPointF(640, 0));
    QCOMPARE(right.stage().plot, left.stage().plot.translated(640, 0));
    QVERIFY(shown.board.isBeside(right) && !shown.board.isBeside(left));
  }

  void vectorAndTransparentPaintTheSame() {
    Shown shown(crowd(1, 3));
    // Rules are placed more finely for print, so the two are compared from a distance.
    const auto distant = [](const QImage& image) { return image.scaledToWidth(128, Qt::SmoothTransformation); };
    const QImage kept = distant(shown.paint({}).image);
    const QImage direct = distant(shown.paint({.vector = true}).image);
    for (int row = 0; row < kept.height(); ++row) {
      for (int column = 0; column < kept.width(); ++column)
        QVERIFY(std::abs(qGray(kept.pixel(column, row)) - qGray(direct.pixel(column, row))) < 40);
    }
    QCOMPARE(shown.paint({.transparent = true}).at(onMap, Vec(1, 1, 0)).alpha(), 0);
  }
};

QTEST_MAIN(MarksTest)
#include "marks_test.moc"
