#include "engine/scene/lesson.h"

#include "engine/lesson/page_text.h"
#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"
#include "engine/study/audit.h"
#include "engine/study/study.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

const char* const sample =
    "formula = '|x| + a y^2'\n"
    "parameters.a = 2\n"
    "probe = [1, 1]\n"
    "lesson.title = 'Two pages'\n"
    "[[pages]]\n"
    "heading = 'First'\n"
    "text = 'f is $[[value]]$ at [[probe]], and the envelope is lower by [[value - moreau.value]]. [[nonsense]]'\n"
    "task = 'clarke.min_norm.norm = 0 and not probe.y > 1 or value < 0'\n"
    "answer = 'The origin.'\n"
    "claims = ['clarke.vertices.count = 2', 'value ~ 1']\n"
    "solution.probe = [0, 0]\n"
    "[[pages]]\n"
    "formula = '|x|'\n"
    "box = [[-1, 2]]\n"
    "text = '[[run.1.events.1.kind]] at [[run.1.events.last.time]], now at [[run.1.point]]'\n"
    "runs = [{method = 'flow', from = [1.5], time = 2}]\n";

}  // namespace

class LessonTest : public QObject {
  Q_OBJECT

 private slots:
  void numbersAreLive() {
    const Scene scene = sceneFromToml(sample);
    const auto first = studyNow(scene, {}).page;
    QCOMPARE(first->text, "f is $3$ at (1, 1), and the envelope is lower by 1.12. ?");
    QCOMPARE(first->faults.size(), 1U);
    QCOMPARE(first->solved, false);
    Scene second = openPage(*scene.lesson, 1);
    second.position = 0;
    QCOMPARE(studyNow(second, {}).page->text, "rest at 1.5, now at 1.5");
  }

  void workIsKeptByPageAndSaved() {
    Scene scene = sceneFromToml(sample);
    scene.probe = {0, 0};
    scene = sceneFromToml(toToml(openPage(lessonOf(scene), 1)));
    QCOMPARE(scene.page, 1);
    QCOMPARE(scene.lesson->pages[0].scene.probe, (std::vector<double>{1, 1}));
    QCOMPARE(auditLesson(scene)[0].solved, true);
    QCOMPARE(*sceneFromToml(toToml(scene)).lesson, *scene.lesson);
  }

  void aStudentsCopyGivesNothingAway() {
    const std::string copy = toToml(openPage(studentCopy(*sceneFromToml(sample).lesson), 0));
    for (const char* secret : {"solution", "origin", "claims"}) QVERIFY(copy.find(secret) == std::string::npos);
    QCOMPARE(auditLesson(sceneFromToml(copy))[0].solved, false);
  }

  void aFalseClaimIsFound() {
    const PageAudit audit = auditLesson(sceneFromToml(sample))[0];
    QCOMPARE(audit.claims, 2);
    QCOMPARE(audit.faults.back(), "The claim 'value ~ 1' is false. Its left side is 0.");
  }

  void everyPageOfTheCourseIsTrue_data() {
    QTest::addColumn<QByteArray>("text");
    for (const auto& [name, text] : lessonFiles())
      QTest::newRow(std::string(name).c_str()) << QByteArray::fromStdString(std::string(text));
  }

  void everyPageOfTheCourseIsTrue() {
    QFETCH(QByteArray, text);
    const Scene scene = sceneFromToml(text.toStdString());
    QVERIFY(scene.lesson && !scene.lesson->source.empty());
    for (const PageAudit& audit : auditLesson(scene))
      CHECK(audit.faults.empty() && audit.claims > 0, "{}: {}", audit.title, fmt::join(audit.faults, " "));
  }
};

QTEST_GUILESS_MAIN(LessonTest)
#include "lesson_test.moc"
