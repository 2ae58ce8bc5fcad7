// Times the launch and weighs the lessons, against a bare Qt window that draws one bare frame.
#include "app/window/platform.h"
#include "engine/scene/gallery.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/user.h"
#include "tests/benchmarks/bare_frame.h"

namespace crease {
namespace {

/// Prints the peak memory in kB, and spends no time on closing.
[[noreturn]] void leave() {
  const QByteArrayList status = contentsOf("/proc/self/status").simplified().split(' ');
  fmt::print("{}", status.value(status.indexOf("VmHWM:") + 1).toStdString());
  std::fflush(stdout);
  std::_Exit(0);
}

/// A child that shows a lesson's first page or all of them, or under any other name the bare surface.
void show(const std::string& name, bool allPages) {
  const auto lesson = std::ranges::find(lessonFiles(), name, &LessonFile::name);
  if (lesson == lessonFiles().end()) {
    QWidget window;
    window.resize(1366, 700);
    window.show();
    std::ignore = QTest::qWaitForWindowExposed(&window);
    bareFrame(1);
    leave();
  }
  User user(sceneFromToml(lesson->text));
  for (size_t page = 0; allPages && page < user.scene().lesson->pages.size(); ++page) {
    QTest::qWait(200);  // The picture at rest has four times the samples.
    user.settle();
    User::press(Qt::Key_Right, Qt::ControlModifier);
    user.settle();
  }
  leave();
}

/// Milliseconds and kB.
std::pair<double, double> launch(const QStringList& arguments) {
  QProcess child;
  QElapsedTimer timer;
  timer.start();
  child.start(QCoreApplication::applicationFilePath(), arguments);
  child.waitForFinished(-1);
  return {milliseconds(timer), child.readAllStandardOutput().toDouble()};
}

void benchmark() {
  // By turns, since a shared machine's speed drifts.
  constexpr int turns = 21;
  std::array<std::vector<std::pair<double, double>>, 2> launches;
  for (int turn = 0; turn < turns; ++turn) {
    launches[0].push_back(launch({"bare"}));
    launches[1].push_back(launch({QString::fromUtf8(lessonFiles().front().name)}));
  }
  for (auto& each : launches) std::ranges::sort(each);
  const auto [bareTime, bareMemory] = launches[0][turns / 2];
  const double time = launches[1][turns / 2].first;
  std::pair<double, std::string_view> heaviest;
  for (const LessonFile& lesson : lessonFiles())
    heaviest = std::max(heaviest, {launch({QString::fromUtf8(lesson.name), "all"}).second, lesson.name});
  printHeading("Against a bare window", {"Goal", "Ratio", "The bare window"});
  fmt::print("| launch to the first picture | 1.5 | {:.2f} | {:.0f} ms |\n", time / bareTime, bareTime);
  fmt::print("| peak memory on any lesson ({}) | 1.5 | {:.2f} | {:.0f} MB |\n", heaviest.second,
             heaviest.first / bareMemory, bareMemory / 1024);
}

}  // namespace
}  // namespace crease

int main(int argc, char** argv) {
  crease::chooseWindowPlatform();
  // The bare window does without, since it would only add to its memory.
  if (argc > 1 && argv[1] != std::string_view("bare")) crease::keepFreedMemory();
  crease::withApplication<QApplication>([&] { argc > 1 ? crease::show(argv[1], argc > 2) : crease::benchmark(); });
}
