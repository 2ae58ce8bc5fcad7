// CMake runs this at scale factors 1, 1.5 and 2.

#include "tests/app/user.h"

using namespace crease;

namespace {

/// The centre of the probe's ring as it is on the screen, in device pixels, looking only near `guess`.
QPointF ringCentre(User& user, QPointF guess) {
  const QImage image = user.window.grab().toImage();
  const QColor ring = themeNamed("light").clarke;
  const int reach = qRound(12 * user.window.devicePixelRatio());
  const double radius = 9.5 * user.window.canvas().board().panel(onMap)->stage().style.unit * image.devicePixelRatio();
  QPointF sum;
  int count = 0;
  for (int row = qRound(guess.y()) - reach; row <= qRound(guess.y()) + reach; ++row) {
    for (int column = qRound(guess.x()) - reach; column <= qRound(guess.x()) + reach; ++column) {
      const QColor seen = image.pixelColor(column, row);
      const QPointF middle(column + 0.5, row + 0.5);
      if (seen.green() > ring.green() + 60 || seen.red() < ring.red() - 20 || lengthOf(middle - guess) > radius)
        continue;
      sum += middle;
      ++count;
    }
  }
  return count > 20 ? sum / count : QPointF();
}

}  // namespace

class ClickTest : public QObject {
  Q_OBJECT

 private slots:
  void theProbeLandsWithinAPixel_data() {
    QTest::addColumn<int>("space");
    QTest::newRow("map") << int{onMap};
    QTest::newRow("graph") << int{onGraph};
  }

  void theProbeLandsWithinAPixel() {
    QFETCH(int, space);
    User user({.problem = {"x/2+y"}});
    const double ratio = user.window.devicePixelRatio();
    if (qEnvironmentVariableIsSet("QT_SCALE_FACTOR"))
      QCOMPARE(ratio, qEnvironmentVariable("QT_SCALE_FACTOR").toDouble());
    for (const Vec& target : {Vec(-1.5, 1.3, 0.55), Vec(1.37, -1.41, -0.725), Vec(0.6, 0.77, 1.07)}) {
      const QPoint pixel = user.pixelOf(target, static_cast<Space>(space));
      user.click(pixel);
      const QPointF clicked = QPointF(pixel) * ratio;
      const QPointF miss = ringCentre(user, clicked) - clicked;
      QVERIFY2(lengthOf(miss) <= 1, qPrintable(QString("missed by %1, %2 device pixels").arg(miss.x()).arg(miss.y())));
      QVERIFY((toVec(user.scene().probe) - target).head<2>().norm() < 0.15);
    }
  }

  void theProbeSnapsToKinksAndJunctions() {
    User user({.problem = {"|x-1/3|+|y|"}});
    user.click(user.pixelOf(Vec(1.0 / 3, 1.2, 0)) + QPoint(5, 0));
    QCOMPARE(user.scene().probe[0], 1.0 / 3);
    user.click(user.pixelOf(Vec(1.0 / 3, 0, 0)) + QPoint(-3, 3));
    QCOMPARE(user.scene().probe, (std::vector{1.0 / 3, 0.0}));
    user.click(user.pixelOf(Vec(1.0 / 3, 1.2, 0)) + QPoint(14, 0));
    QVERIFY(user.scene().probe[0] > 0.4);
  }
};

QTEST_MAIN(ClickTest)
#include "click_test.moc"
