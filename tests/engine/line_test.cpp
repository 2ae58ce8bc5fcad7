#include "engine/landscape/line_profile.h"
#include "engine/layers/ground.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

LineProfile profileOf(const std::string& formula, const LineSpan& line = {.span = {-2, 2}}) {
  Budget budget(1e9);
  return profileAlong(*objectiveOf(formula), line, 400, budget);
}

QString breaksOf(const LineProfile& profile) {
  const std::array names{"corner", "cusp", "gap", "pole"};
  QStringList words;
  for (const LineBreak& found : profile.breaks)
    words << QString::fromStdString(fmt::format("{} {}", names.at(found.kind), roundedText(found.t, 12)));
  if (!profile.complete) words << "incomplete";
  return words.join(", ");
}

}  // namespace

class LineTest : public QObject {
  Q_OBJECT

 private slots:
  static void aSlopeThatIsUndefinedIsNotDrawn() {
    const LineProfile profile = profileOf("sqrt(((1/x)*tan(0))^x)");
    QVERIFY(!graphOf(profile).lines.empty());
    for (const std::vector<Vec>& line : graphOf(profile, &LineSample::slope).lines) {
      for (const Vec& point : line) QVERIFY(point.allFinite());
    }
  }

  void breaksAreFoundAndNamed_data() {
    QTest::addColumn<QString>("breaks");
    const auto row = [](const char* formula, const char* breaks) { QTest::newRow(formula) << breaks; };
    row("abs(x^2-1)", "corner -1, corner 1");
    row("abs(x^2-2)", "corner -1.41421356237, corner 1.41421356237");
    row("abs(x)+abs(2x)", "corner 0");
    row("norm(x,2x)", "corner 0");
    row("1e-200 abs(x-0.3)", "corner 0.3");
    row("1e9+abs(x-0.3)", "corner 0.3");
    row("max(0,1-1e9abs(x-0.3))", "corner 0.299999999, corner 0.3, corner 0.300000001");
    row("if(x<0.5,x,1-x)", "corner 0.5");
    for (const char* smooth : {"relu(x)-relu(-x)", "x abs(x)", "huber(x,1)", "abs(x^2-2x+1)", "max(x,x)", "3",
                               "max(sin(x)^2+cos(x)^2,1)", "if(x<0,x^2,x^3)"})
      row(smooth, "");
    row("max(sin(2x)+1/2,2x+1/2)", "");
    row("min(0,sin(x)+1)+abs(cos(x))", "corner -1.57079632679, corner 1.57079632679");
    row("sqrt(abs(x))", "cusp 0");
    row("if(x<1,x,x+1)", "gap 1");
    row("abs(x)/x", "gap 0");
    row("sin(x)/x", "gap 0");
    row("(x^2-1)/(x-1)", "gap 1");
    row("sqrt(1-x^2)", "gap -1, gap 1");
    row("1/x", "pole 0");
    row("log(x)", "pole 0");
    row("tan(x)", "pole -1.57079632679, pole 1.57079632679");
  }

  void breaksAreFoundAndNamed() {
    QFETCH(QString, breaks);
    QCOMPARE(breaksOf(profileOf(QTest::currentDataTag())), breaks);
  }

  void aSpikeIsShownWholeAndAPoleIsCutOff() {
    QVERIFY(profileOf("x+max(0,50-1e9abs(x-0.3))").heights.hi > 50);
    QVERIFY(profileOf("exp(-1e10(x-0.3001)^2)").heights.hi > 0.99);
    QVERIFY(profileOf("1/x").heights.hi < 10);
  }

  void aJumpHasBothLimitsAndItsValue() {
    const LineBreak jump = profileOf("if(x<1,x,x+1)").breaks.at(0);
    QCOMPARE(jump.left.value, 1.0);
    QCOMPARE(jump.right.value, 2.0);
    QCOMPARE(jump.value, 2.0);
  }

  void aLineMayLieInAKink() {
    const LineSpan diagonal{Vec(0.1, 0.1, 0), Vec(1, 1, 0).normalized(), {-2, 2}};
    QCOMPARE(breaksOf(profileOf("abs(x^2-y^2)+abs(x-y)", diagonal)), "");
    QCOMPARE(breaksOf(profileOf("abs(x-y)+norm(x,y)", diagonal)), "corner -0.141421356237");
  }

  void theSlopesAtACornerSpanTheClarkeSet() {
    int corners = 0;
    for (unsigned seed = 0; seed < trials(60); ++seed) {
      const std::string formula = RandomFormulas(seed, 1).nested(3, &RandomFormulas::curved);
      const auto f = objectiveOf(formula, 1);
      Budget budget(1e9);
      const Ground ground = lineGround({f, {Vec(-2.1, 0, 0), Vec(2.2, 0, 0)}, 200, 200, budget});
      const LineProfile profile = profileAlong(*f, {.span = {-2.1, 2.2}}, 400, budget);
      for (const LineBreak& found : profile.breaks) {
        CHECK(found.kind == LineBreak::Corner, "no corner at {} for {}", found.t, formula);
        const Vec snapped = ground.snap(Vec(found.t + 1e-9, 0, 0), Vec(0.03, 0, 0));
        const Box set = Box::around(f->germAt(Site::at(snapped))->clarke().vertices);
        const auto [lo, hi] = std::minmax(found.left.slope, found.right.slope);
        CHECK(std::abs(set.lo.x() - lo) + std::abs(set.hi.x() - hi) < 1e-6 * (hi - lo),
              "[{}, {}] at {} against [{}, {}] at {} for {}", lo, hi, found.t, set.lo.x(), set.hi.x(), snapped.x(),
              formula);
        ++corners;
      }
      // No corner is missed: the slope changes little from each sample of an arc to the next.
      for (const std::vector<LineSample>& arc : profile.arcs) {
        for (size_t index = 1; index < arc.size(); ++index)
          QVERIFY2(std::abs(arc[index].slope - arc[index - 1].slope) < 0.1 * (profile.slopes.hi - profile.slopes.lo),
                   formula.c_str());
      }
    }
    QVERIFY(corners > 20);
  }

  void aSmallBudgetIsOwnedUpTo() {
    Budget budget(1e4);
    const LineProfile profile = profileAlong(*objectiveOf("abs(sin(99x))"), {.span = {-2, 2}}, 400, budget);
    QVERIFY(!profile.complete && budget.spent());
  }
};

QTEST_APPLESS_MAIN(LineTest)
#include "line_test.moc"
