#include "engine/formula/table.h"

#include "engine/basics/marks.h"
#include "engine/formula/fit.h"
#include "engine/scene/scene_file.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

const char* const plain = "a,b\n1,1\n2,1\n0.5,2\n";

std::shared_ptr<const Problem> over(const std::string& formula, const std::string& table) {
  return problemOf({.formula = formula, .data = {table}});
}

double valueOf(const std::string& formula, const std::string& table, double x = 1) {
  return over(formula, table)->whole->value(Vec(x, 0, 0));
}

}  // namespace

class TableTest : public QObject {
  Q_OBJECT

 private slots:
  void tablesAsPeopleSaveThemReadAlike() {
    for (const char* text :
         {"\uFEFFa;b\r\n1;1\r\n2;1\r\n\r\n0,5;2\r\n", "Lab 3\n\nA\tB\n1\t1\n2\t1\n0.5\t2",
          "Lab 3,,\nExported,2026,\n,,\na,b,\n1,1,\n2,1,\n.5,2,\n", "sep=;\n\"a\";\"b\"\n\"1\";\"1\"\n2;1\n5E-1;2\n",
          "a b\n1  1\n 2 1\n0.5 2\n", "a,b\r1,1\r2,1\r\"0,5\",2\r",
          "# made by hand\nname,A (kg),b\nu,1,1\nv,2,1\nname,A (kg),b\nw,50%,2\nTotal,3.5,4\nSource: us\n",
          ",a,b\n0,1,1\n1,+2,1\n2,0.5,2\n"})
      CHECK(std::abs(valueOf("mean(abs(a*x-B))", text) - 2.5 / 3) < 1e-15, "{}", text);
  }

  void thousandsAreToldFromDecimals() {
    QCOMPARE(valueOf("sum(a)x", "a;b\n1.234;0,5\n1.000,5;1\n"), 2234.5);
    QCOMPARE(valueOf("sum(a)x", "a;b\n1,234;0,5\n"), 1.234);
    QCOMPARE(valueOf("sum(a)x", "a,b\n\"1,234\",0.5\n1 000,1\n"), 2234.0);
    QCOMPARE(valueOf("sum(a)x", "a\n0,5\n−1,25\n"), -0.75);
  }

  void faultsNameTheirCause() {
    for (const auto& [formula, table, cause] : std::vector<std::array<std::string, 3>>{
             {"mean(ax-b)", "a,b\r\n1,1\r\n\r\n2,oops\r\n", "Line 4 of the table, column 'b': 'oops'"},
             {"mean(ax-b)", "a,b\n1,1\n2,\n", "empty"},
             {"mean(ax-b)", "a;b\n1,234;1\n", "thousands separator"},
             {"mean(ax-b)", "a,b\n1,1\n2,1\n0,5,2\n", "Line 4 of the table has 3 cells"},
             {"mean(ax)", "a,A\n1,2\n", "two columns"},
             {"mean(ax)", "1,2\n3,4\n", "column names"},
             {"ax", plain, "inside mean"},
             {"mean(x)", plain, "none of the table's columns"},
             {"mean(ax-c)", plain, "columns are a, b"},
             {"mean(x)", "", "--data"}}) {
      const std::string said = refusal([&, f = formula, t = table] { over(f, t); });
      CHECK(said.find(cause) != std::string::npos, "{}: {}", formula, said);
    }
  }

  void limitsAreNamed() {
    std::string chain = "v_0 = x;";
    for (int link = 0; link < 30'000; ++link) chain += fmt::format("v_{} = sin(v_{}) + a;", link + 1, link);
    QVERIFY(refusal([&] { over(chain + "mean(v_30000)", plain); }).find("500 deep") != std::string::npos);
    std::string terms = "0";
    for (int term = 2; term < 60; ++term) terms += fmt::format("+|ax - {}|", term);
    const Statement large{.formula = "mean(" + terms + ")", .data = {"", {{"a", "normal(0, 1)"}}, mostRows}};
    QVERIFY(refusal([&] { problemOf(large); }).find("over 100000 rows") != std::string::npos);
  }

  void columnsCannotClashWithVariables() {
    const auto problem = over("mean(|x x_data - Y_data|)", "x,y\n2,1\n");
    QCOMPARE(problem->whole->value(Vec(3, 0, 0)), 5.0);
    QCOMPARE(problem->table->remarks.size(), 2U);
  }

  void sumsNestAndUseDefinitions() {
    QCOMPARE(valueOf("r = ax - b; sum(r^2) + sum(r)", plain, 2), 14.0);
    QCOMPARE(valueOf("m = mean(b); sum((b - m)^2)x", plain), 2.0 / 3);
  }

  void batchesAverageToTheWhole() {
    const auto problem = over("sum(|ax - b|) + mean(b)x", plain);
    double total = 0;
    for (const int row : {0, 1, 2}) total += problem->onRows({row}).whole->value(Vec(3, 0, 0));
    QCOMPARE(total / 3, problem->whole->value(Vec(3, 0, 0)));
  }

  void samplesFollowTheirLawsAndTheirSeed() {
    const auto drawn = [](const std::string& formula, std::uint64_t seed) {
      const DataSource data{
          "", {{"a", "normal(1, 2)"}, {"u", "uniform(0, 3)"}, {"b", "2a + outlier(0.2, 5)"}}, 4000, seed};
      return problemOf({.formula = formula, .data = data})->whole->value(Vec::Zero());
    };
    QVERIFY(std::abs(drawn("mean(a)", 1) - 1) < 0.1);
    QVERIFY(std::abs(drawn("mean((a-1)^2)", 1) - 4) < 0.3);
    QVERIFY(std::abs(drawn("mean(u^2)", 1) - 3) < 0.15);
    QVERIFY(std::abs(drawn("mean(if(|b-2a| > 1e-9, 1, 0))", 1) - 0.2) < 0.02);
    QVERIFY(problemOf({.formula = "mean(c)", .data = {"", {{"c", "1 - uniform(1, 2)"}}}})->whole->value(Vec::Zero()) <
            0);
    QCOMPARE(drawn("mean(a)", 2), drawn("mean(a)", 2));
    QVERIFY(drawn("mean(a)", 2) != drawn("mean(a)", 3));
  }

  void theFitIsWhereTheResidualOrTheMarginVanishes() {
    const auto fitted = [](const std::string& formula, const std::string& table, const Vec& model, const Vec& at) {
      const auto problem = over(formula, table);
      return compile(problem->fit->curveAt(model, *problem->table), {}, 2)->value(at);
    };
    QCOMPARE(fitted("mean(|xa + y - b|) + x^2", plain, {2, 1, 0}, {3, 7, 0}), 0.0);
    QCOMPARE(fitted("mean((z relu(xa + y) - b)^2)/2", plain, {1, -1, 3}, {2, 3, 0}), 0.0);
    QCOMPARE(fitted("mean(hinge(c(xa + yb + z)))", "a,b,c\n1,2,1\n3,4,-1\n", {1, 1, -3}, {1, 2, 0}), 0.0);
    QCOMPARE(fitted("mean(hinge(c(xa + y)))", "a,c\n1,1\n3,-1\n", {2, 1, 0}, {3, 7, 0}), 0.0);
  }

  void aSceneKeepsItsDataAndADraggedRow() {
    Scene scene{.problem = {.formula = "mean(|ax - b|)", .data = {"Title\r\na;b\r\n1;1\r\n0,5;2\r\n"}, .variables = 1}};
    QCOMPARE(sceneFromToml(toToml(scene)), scene);
    scene.apply({Edit::Target::DataRow, "a,b", "(3, 4)", 1});
    QCOMPARE(readTable(scene.problem.data.table).rows, (std::vector<std::vector<double>>{{1, 1}, {3, 4}}));
    scene.problem.data = {"", {{"b", "normal(0, 1)"}, {"a", "2b"}}, 7, 5};
    QCOMPARE(sceneFromToml(toToml(scene)), scene);
  }

  void constraintsAndPartsMakeOneProblem() {
    const auto problem = problemOf({"x^2", "|x|", "2y", {"-1 <= x < 2", "x + z == 1", "y ≥ x"}, "y", {1}});
    QCOMPARE(problem->dimension, 3);
    QCOMPARE(problem->maxOver, 1);
    const Vec point(3, 5, 7);
    QCOMPARE(problem->whole->value(point), 9.0 - 3 + 10 - 3);
    std::vector<double> excesses;
    for (const Constraint& constraint : problem->constraints) excesses.push_back(constraint.function->value(point));
    QCOMPARE(excesses, (std::vector<double>{-4, 1, 9, -2}));
    QVERIFY(problem->constraints[2].equality);
    QVERIFY(refusal([] { problemOf({.formula = "x", .subjectTo = {"x + 1"}}); }).find("<=") != std::string::npos);
  }
};

QTEST_GUILESS_MAIN(TableTest)
#include "table_test.moc"
