// Times the real window, in bare frames: what its 3D view takes to draw an 8 x 8 surface at 1280 x 720.
#include <QProcess>
#include <QSlider>

#include "app/window/platform.h"
#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/user.h"
#include "tests/benchmarks/formulas.h"
#include "views/space/surface.h"

namespace crease {
namespace {

constexpr int frames = 15;

double medianMilliseconds(const std::function<void(int)>& frame, int count = frames) {
  std::vector<double> times;
  for (int at = 1; at <= count; ++at) {
    QElapsedTimer timer;
    timer.start();
    frame(at);
    times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double bareFrame(int count) {
  Mesh mesh;
  for (int at = 0; at < 81; ++at) {
    const int row = at / 9;
    mesh.points.emplace_back(at % 9 / 4.0 - 1, row / 4.0 - 1, std::abs(at % 9 / 4.0 - 1));
    mesh.gradients.emplace_back(1, 0, 0);
    if (at % 9 < 8 && row < 8)
      mesh.triangles.insert(mesh.triangles.end(), {{at, at + 1, at + 10}, {at, at + 10, at + 9}});
  }
  const Layer layer = std::make_shared<std::vector<Mark>>(1, Mark{"surface", onGraph, Role::Surface, mesh});
  const QRectF area(0, 0, 1280, 720);
  SurfaceRenderer renderer;
  const auto draw = [&](int at) {
    const Projection seen = graphProjection(area, {Vec(-1, -1, 0), Vec(1, 1, 0)}, {}, {3.0 * at}, 1);
    renderer.render(layer, {.space = onGraph, .plot = area, .projection = seen}, area, false);
  };
  return medianMilliseconds(draw, count);
}

/// One scene in a window whose canvas is 1280 x 720.
class Trial : public User {
 public:
  explicit Trial(const Scene& scene) : User(scene) {
    window.resize(window.size() + QSize(1280, 720) - window.canvas().size());
    QTest::qWait(50);
    settle();
  }

  /// From each act to the first picture of its scene on the screen.
  double time(const std::function<void(int)>& act) {
    const double median = medianMilliseconds([&](int at) {
      act(at);
      do {
        QElapsedTimer turn;
        turn.start();
        QCoreApplication::processEvents(QEventLoop::AllEvents);
        longestStall = std::max(longestStall, static_cast<double>(turn.nsecsElapsed()) / 1e6);
      } while (!isShown());
      QCoreApplication::processEvents();
    });
    settle();
    return median;
  }

  double play() {
    press(Qt::Key_Home);
    return time([](int) { press(Qt::Key_Right); });
  }

  double dragFrom(QPoint from) {
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, from);
    const double median =
        time([&](int at) { QTest::mouseMove(window.windowHandle(), from + QPoint(9 + 3 * at, 2 * at), 0); });
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, from);
    return median;
  }

  double slide(const QString& name) {
    return time([&slider = find<QSlider>("slider " + name)](int) { slider.setValue(slider.value() + 2); });
  }

  double typeDigits() {
    press(Qt::Key_L, Qt::ControlModifier);
    press(Qt::Key_End, Qt::ControlModifier);
    type("+x/1.");
    settle();
    return time([](int) { type("3"); });
  }

  static inline double longestStall = 0;

 private:
  [[nodiscard]] bool isShown() const {
    const Results& shown = *window.canvas().results();
    return studiedPart(shown.scene, shown.followsStep) == studiedPart(scene(), shown.followsStep);
  }
};

struct Row {
  const char* action;
  double goal;
  std::function<double(Scene)> measure;
};

std::vector<Row> rows() {
  const auto with = [](Scene scene, const char* layer) {
    scene.layers = {layer};
    return scene;
  };
  const auto drag = [](const Scene& scene, const std::vector<double>& point) {
    Trial trial(scene);
    return trial.dragFrom(trial.pixelOf(toVec(point)));
  };
  return {{"playback", 1.5, [](const Scene& scene) { return Trial(scene).play(); }},
          {"dragging the probe", 1.5, [=](const Scene& scene) { return drag(scene, scene.probe); }},
          {"a swarm of 10,000", 2,
           [=](Scene scene) {
             scene.options["starts"] = "10000";
             return Trial(with(scene, "swarm")).play();
           }},
          {"dragging a start", 2, [=](const Scene& scene) { return drag(scene, scene.runs[0].from); }},
          {"dragging delta", 2, [=](const Scene& scene) { return Trial(with(scene, "goldstein")).slide("delta"); }},
          {"orbiting", 3,
           [](const Scene& scene) {
             Trial trial(scene);
             const QPointF corner = trial.window.canvas().board().panel(onGraph)->area().topLeft() + QPointF(30, 30);
             return trial.dragFrom(trial.window.canvas().mapTo(&trial.window, corner.toPoint()));
           }},
          {"dragging lambda", 3, [=](const Scene& scene) { return Trial(with(scene, "envelope")).slide("lambda"); }},
          {"a parameter's slider", 3, [](const Scene& scene) { return Trial(scene).slide("c"); }},
          {"a keystroke", 3, [](const Scene& scene) { return Trial(scene).typeDigits(); }}};
}

Scene sceneOf(const std::string& formula, int samples = 0) {
  Scene scene{.problem = {formula + " + c x/10"}, .probe = {0.4, -0.9, 0}, .runs = {{.from = {-1.5, 1.3, 0}}}};
  if (samples > 0) scene.problem.data = {"", {{"a", "normal(0, 1)"}, {"b", "a/2 + 1 + outlier(0.2, 3)"}}, samples};
  return scene;
}

/// Prints the peak memory in kB, and spends no time on closing.
[[noreturn]] void leave() {
  const QByteArrayList status = contentsOf("/proc/self/status").simplified().split(' ');
  fmt::print("{}", status.value(status.indexOf("VmHWM:") + 1).toStdString());
  std::fflush(stdout);
  std::_Exit(0);
}

/// A child that shows one picture: of a lesson, or with no name of the bare surface.
void showOnce(const std::string& name) {
  const auto lesson = std::ranges::find(lessonFiles(), name, &LessonFile::name);
  if (lesson == lessonFiles().end()) {
    QWidget window;
    window.resize(1366, 700);
    window.show();
    std::ignore = QTest::qWaitForWindowExposed(&window);
    bareFrame(1);
    leave();
  } else {
    const User user(sceneFromToml(lesson->text));
    leave();
  }
}

/// Milliseconds and kB.
std::pair<double, double> launch(std::string_view name, int count) {
  QProcess child;
  const auto once = [&](int) {
    child.start(QCoreApplication::applicationFilePath(), {QString::fromUtf8(name)});
    child.waitForFinished(-1);
  };
  const double time = medianMilliseconds(once, count);
  return {time, child.readAllStandardOutput().toDouble()};
}

void benchmark() {
  const double bare = bareFrame(60);
  const std::vector scenes{sceneOf(fiveTerms), sceneOf(kinks(200, 2, 1)), sceneOf("mean(|ax+y-b|)", 1000),
                           sceneOf("mean(|ax+y-b|)", 10'000), sceneOf(inSpace)};
  fmt::print(
      "A bare frame takes {:.1f} ms.\n\n| In bare frames | Goal | 5 terms | 200 kinks | 1,000 rows | 10,000 rows | 3 "
      "variables |\n"
      "| --- | --- | --- | --- | --- | --- | --- |\n",
      bare);
  std::vector<double> stalls(scenes.size());
  for (const Row& row : rows()) {
    fmt::print("| {} | {} |", row.action, row.goal);
    for (size_t at = 0; at < scenes.size(); ++at) {
      fmt::print(" {:.1f} |", row.measure(scenes[at]) / bare);
      stalls[at] = std::max(stalls[at], std::exchange(Trial::longestStall, 0) / bare);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  fmt::print("| the longest stall in those | 5 | {:.1f} |\n\n", fmt::join(stalls, " | "));
  const auto [bareTime, bareMemory] = launch("bare", 5);
  double memory = 0;
  for (const LessonFile& lesson : lessonFiles()) memory = std::max(memory, launch(lesson.name, 1).second);
  fmt::print(
      "Launch to the first picture: {:.2f} x a bare window's {:.0f} ms (goal 1.5).\n"
      "Peak memory on any lesson's first page: {:.2f} x its {:.0f} MB (goal 1.5).\n",
      launch(lessonFiles().front().name, 5).first / bareTime, bareTime, memory / bareMemory, bareMemory / 1024);
}

}  // namespace
}  // namespace crease

int main(int argc, char** argv) {
  crease::chooseWindowPlatform();
  crease::withApplication<QApplication>([&] { argc > 1 ? crease::showOnce(argv[1]) : crease::benchmark(); });
}
