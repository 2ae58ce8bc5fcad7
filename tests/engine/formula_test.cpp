#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

struct Spelling {
  const char* typed;
  double value;  // At (2, 3), with a = 5.
};

const double e = std::numbers::e;

// clang-format off
const std::vector<Spelling> readings{
    {"-x^2", -4}, {"2^3^2", 512}, {"x**-1", 0.5}, {"(-x)^3", -8}, {"2x", 4}, {"xy", 6}, {"ax", 10}, {"xa+y", 13},
    {"2(x+1)(y-1)", 12}, {"a(x+1)", 15}, {"1/2x", 1}, {"1/x y/a", 0.3}, {"e^2x", 2 * e * e}, {"2e-3x", 0.004},
    {"2e-x", 2 * e - 2}, {".5x", 1}, {"sin 2x", std::sin(4)}, {"sin2x", std::sin(4)}, {"sinx", std::sin(2)},
    {"xsin(y)", 2 * std::sin(3)}, {"sin x cos y", std::sin(2) * std::cos(3)}, {"sin^2 x", square(std::sin(2))},
    {"sin(x)^2", square(std::sin(2))}, {"√x+1", std::sqrt(2) + 1}, {"√(x+2)y", 6}, {"log10(50x)", 2}, {"ln e", 1},
    {"||x|-3|", 1}, {"|x||y|", 6}, {"|x||y||x-y|", 6}, {"|y-2|x|+1|", 0}, {"|x|-2|y|", -4}, {"|x|+a|y|", 17},
    {"|x|+x|y|", 8}, {"-2|x+1|+4", -2}, {"||x|-|y||", 1}, {"|x|−y²", -7}, {"x·y×2", 12}, {"x⁻¹", 0.5}, {"‖(2x, y)‖", 5},
    {"||(2x, y)||", 5}, {"‖2x,y‖", 5}, {"2‖(x,-y)‖₁", 10}, {R"(\|(x,-y)\|_\infty)", 3}, {R"(\frac1x)", 0.5}, {"x₁x₂", 6}, {"x1 + x_2^2", 11}, {"πx", 2 * std::numbers::pi}, {"MAX(x, 0)", 2},
    {"min(y,x,7)", 2}, {"ReLU(x-y)", 0}, {"hinge(-x)", 3}, {"clamp(y,0,x)", 2}, {"huber(y, 1)", 2.5}, {"huber(x, 4)", 2},
    {"if(x<2,1,7)", 7}, {"if(x<=2,1,7)", 1}, {"if(x≥2,1,7)", 1}, {"if(x>2,log(-x),7)", 7}, {"f(x,y) = x+y", 5},
    {"z = x+y", 5}, {"u = x^2-1; abs(u)+uy", 12}, {"u = x\nv = 2u\nv+y", 7}, {"u=x; f(x,y)=u+y;", 5},
    {R"(\max\{0, 1-x^2\})", 0}, {R"(\frac{1}{4}(x_1-1)^2+\left|x_{2}-2x_1^{2}+1\right|)", 4.25}, {R"(\frac12x)", 1},
    {R"($\sqrt{2x}\cdot y$)", 6}, {R"(\lvert x\rvert\,\operatorname{relu}(y))", 6}, {R"(\|(2x,y)\|^2)", 25},
    {R"(\sin\pi x)", 0}, {"softplus(0x)+sigmoid(0)", std::log(2) + 0.5}, {"x^y", 8}, {"(-1)^y", -1}};

const std::vector<std::pair<const char*, const char*>> refusals{
    {"", "empty"}, {"abs(x", ")"}, {"x+", "missing"}, {"x)", ")"}, {"(x]", "closed"}, {"|x", "bar"}, {"|x|y|z|", "more than one way"},
    {"mx(x,0)", "'max'"}, {"sign(x)", "function"}, {"g(x)", "function"}, {"log2(x)", "function"}, {"asin(x)", "function"},
    {"0,5*x", "comma"}, {"abs(0,5x)", "comma"}, {"|0,5x|", "comma"}, {"x+x2", "x^2"}, {"x4", "three variables"}, {"y2", "y^2"},
    {"slope*x", "slope"}, {"2 3", "operator"}, {"x<1", "if("}, {"if(x,1,2)", "comparison"}, {"clamp(x,1)", "3 arguments"},
    {"u=u+1; u", "before"}, {"x=1; x", "cannot be defined"}, {"x; y", "definitions"}, {"f(s,t)=s", "variables"},
    {"sin^-1(x)", "inverse"}, {"x#", "#"}, {R"(\foo x)", R"(\foo)"}, {"1e999", "too large"}, {R"(\sqrt[3]{x})", "powers"}};
// clang-format on

double valueOf(const std::string& text) { return compile(parseFormula(text), {{"a", 5}}, 3)->value(Vec(2, 3, 0)); }

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int at = 0; at < count; ++at) result += text;
  return result;
}

}  // namespace

class FormulaTest : public QObject {
  Q_OBJECT
 private slots:
  static void readsWhatPeopleType() {
    for (const auto& [typed, value] : readings) {
      const std::string complaint = refusal([text = typed] { valueOf(text); });
      CHECK(complaint == "accepted", "{}: {}", typed, complaint);
      CHECK(std::abs(valueOf(typed) - value) < 1e-13, "{} is {}, not {}", typed, valueOf(typed), value);
    }
  }

  static void printsAReadingThatReadsBack() {
    for (const Spelling& reading : readings) {
      const std::string printed = plainText(parseFormula(reading.typed));
      CHECK(valueOf(printed) == valueOf(reading.typed), "{} printed as {}", reading.typed, printed);
    }
    QCOMPARE(plainText(parseFormula("1/2x - |y-2|x|+1|")), "(1/2)*x - abs(y - 2*abs(x) + 1)");
    QCOMPARE(texHeading({}, 1) + texBody(parseFormula("1/2x^2")), R"(f\left(x\right) = \frac{1}{2}x^{2})");
  }

  static void refusalsNameTheCause() {
    for (const auto& [typed, word] : refusals) {
      const std::string complaint = refusal([text = typed] { valueOf(text); });
      CHECK(complaint.find(word) != std::string::npos, "{}: {}", typed, complaint);
    }
  }

  static void errorsPointAtTheirPlace() {
    const std::string text = "x² − mx(x,0)";
    try {
      parseFormula(text);
      QFAIL("accepted");
    } catch (const InputError& error) {
      QVERIFY(pointedMessage(error, text).ends_with("\n  x² − mx(x,0)\n       ^^"));
    }
  }

  static void findsParametersAndDimension() {
    const Formula formula = parseFormula(R"(u = bz; u + slope x + \lambda + b)");
    QCOMPARE(formula.dimension, 3);
    QCOMPARE(formula.parameters.size(), 3U);
    QCOMPARE(formula.parameters[0].name + formula.parameters[1].name + formula.parameters[2].name, "bslopeλ");
  }

  static void keepsItsLimits() {
    QCOMPARE(valueOf(repeated("(", 500) + "x" + repeated(")", 500)), 2.0);
    for (const char* opening : {"(", "-", "2^", "sin ", "√", "abs(", R"(\frac{)", "sin^("}) {
      CHECK(refusal([&] { parseFormula(repeated(opening, 50'000) + "x"); }).find("500") != std::string::npos, "{}",
            opening);
    }
    QCOMPARE(valueOf("x" + repeated("+|x|", 100'000)), 200'002.0);
    QVERIFY(refusal([] { parseFormula(repeated("x+", 600'000)); }).find("1 MB") != std::string::npos);
  }

  static void survivesNoise() {
    const std::array pieces{"x", "y", "2", "1e", ".",      "|",      "‖", "(", ")",   "{",    "}",
                            ",", ";", "=", "<",  "+",      "-",      "^", "/", "max", "if",   "sin",
                            "√", "²", "_", "\\", "\\frac", "\\left", "u", " ", "\n",  "\xff", "f("};
    RandomFormulas random(1, 2);
    int accepted = 0;
    for (int trial = 0; trial < 30'000; ++trial) {
      std::string text;
      for (int count = random.whole(1, 8); count > 0; --count) text += pieces.at(random.whole(0, pieces.size() - 1));
      if (refusal([&] { valueOf(text); }) != "accepted") continue;
      ++accepted;
      const double again = valueOf(plainText(parseFormula(text)));
      CHECK(again == valueOf(text) || (std::isnan(again) && std::isnan(valueOf(text))), "{}", text);
    }
    QVERIFY(accepted > 100);
  }
};

QTEST_APPLESS_MAIN(FormulaTest)
#include "formula_test.moc"
