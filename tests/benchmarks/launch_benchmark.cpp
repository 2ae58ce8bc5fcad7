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
std::pair<double, double> launch(const QStringList& arguments, int count) {
  QProcess child;
  const auto once = [&](int) {
    child.start(QCoreApplication::applicationFilePath(), arguments);
    child.waitForFinished(-1);
  };
  const double time = medianMilliseconds(once, count);
  return {time, child.readAllStandardOutput().toDouble()};
}

void benchmark() {
  const auto [bareTime, bareMemory] = launch({"bare"}, 9);
  const double time = launch({QString::fromUtf8(lessonFiles().front().name)}, 9).first;
  std::pair<double, std::string_view> heaviest;
  for (const LessonFile& lesson : lessonFiles())
    heaviest = std::max(heaviest, {launch({QString::fromUtf8(lesson.name), "all"}, 1).second, lesson.name});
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
