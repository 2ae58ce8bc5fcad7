#include "app/window/lesson_bar.h"

#include <QToolButton>

#include "app/window/dialogs.h"
#include "app/window/layer_list.h"
#include "app/window/page_editor.h"
#include "engine/basics/errors.h"
#include "engine/formula/tokens.h"
#include "engine/scene/scene_file.h"

namespace crease {

LessonBar::LessonBar(Document& document) : document_(document) {
  setProperty("kind", "bar");
  line_->setContentsMargins(12, 5, 12, 5);
  back_ = addCommand("Previous page", Qt::CTRL | Qt::Key_Left, [this] { turn(-1); }, "‹ Back");
  place_->setObjectName("page number");
  line_->addWidget(place_);
  next_ = addCommand("Next page", Qt::CTRL | Qt::Key_Right, [this] { turn(1); }, "Next ›");
  line_->addSpacing(16);
  reveal_ = addCommand("Reveal the answer", Qt::Key_A, [this] { reveal(); }, "Reveal");
  addCommand("Reset the page", Qt::Key_0, [this] { reset(); }, "Reset");
  line_->addSpacing(16);
  for (ParameterList* sliders : {parameters_, scales_}) {
    sliders->setMaximumWidth(640);
    line_->addWidget(sliders, 3);
  }
  line_->addStretch(1);
  add_ = addCommand("Add this view as a page…", Qt::CTRL | Qt::SHIFT | Qt::Key_N, [this] { addPage(); });
  addCommand("Edit the page's text…", Qt::Key_F2, [this] { editPage(); }, "Edit text…");
  addCommand("Keep this view as the page's set-up", {}, [this] {
    rewrite([this](Lesson& lesson, int& at) {
      lesson.pages[at].scene = withoutLesson(document_.scene());
      lesson.pages[at].work.reset();
    });
  });
  addCommand("Keep this view as the page's solution", {}, [this] {
    rewrite([this](Lesson& lesson, int& at) {
      lesson.pages[at].solution = withoutLesson(document_.scene());
      lesson.pages[at].work.reset();
    });
  });
  addCommand("Move the page earlier", {}, [this] { movePage(-1); });
  addCommand("Move the page later", {}, [this] { movePage(1); });
  addCommand("Remove the page", {}, [this] { removePage(); });
  addCommand("Save a student's copy…", {}, [this] { saveStudentCopy(); });
}

QAction* LessonBar::addCommand(const QString& title, const QKeySequence& key, const std::function<void()>& run,
                               const QString& button) {
  QAction* action = addAction(title, key, this, run);
  action->setObjectName(title);
  if (button.isEmpty()) return action;
  action->setIconText(button);
  action->setToolTip(title + " (" + key.toString(QKeySequence::NativeText) + ")");
  auto* shown = new QToolButton;
  shown->setObjectName(title);
  shown->setProperty("kind", "outlined");
  shown->setDefaultAction(action);
  shown->setFocusPolicy(Qt::NoFocus);
  line_->addWidget(shown);
  return action;
}

void LessonBar::fill(QMenu& menu) {
  menu.addActions(actions());
  menu.insertSeparator(add_);
}

const Page* LessonBar::page() const {
  const Scene& scene = document_.scene();
  return scene.lesson ? &scene.lesson->pages[scene.page] : nullptr;
}

void LessonBar::display() {
  const Scene& scene = document_.scene();
  for (QAction* action : actions()) action->setEnabled(scene.lesson != nullptr || action == add_);
  setVisible(scene.lesson != nullptr);
  if (!scene.lesson) return;
  std::vector<std::string> scales = scalesInUse(scene);
  std::erase_if(scales, [words = page()->text + page()->prompt + page()->task](const std::string& name) {
    return words.find(name) == std::string::npos && words.find(greekLetter(name)) == std::string::npos;
  });
  scales_->setNames(scales);
  for (ParameterList* sliders : {parameters_, scales_}) sliders->display(scene);
  const int count = static_cast<int>(scene.lesson->pages.size());
  place_->setText(QString("page %1 of %2").arg(scene.page + 1).arg(count));
  back_->setEnabled(scene.page > 0);
  next_->setEnabled(scene.page + 1 < count);
  reveal_->setEnabled(!revealed_ && (!page()->answer.empty() || page()->solution));
}

void LessonBar::setParameters(const std::vector<std::string>& names) {
  constexpr ptrdiff_t most = 4;
  parameters_->setNames(
      {names.begin(), names.begin() + (document_.scene().lesson ? std::min(most, std::ssize(names)) : 0)});
}

void LessonBar::rewrite(const std::function<void(Lesson&, int&)>& change) {
  const Scene& now = document_.scene();
  Lesson lesson = now.lesson ? lessonOf(now) : Lesson{now.title.empty() ? "Untitled lesson" : now.title};
  int at = now.lesson ? now.page : -1;
  change(lesson, at);
  Scene opened = lesson.pages.empty() ? withoutLesson(now) : openPage(lesson, at);
  opened.theme = now.theme;
  conceal();
  document_.edit([&](Scene& scene) { scene = opened; });
}

void LessonBar::turn(int by) {
  if (!(by > 0 ? next_ : back_)->isEnabled()) return;
  rewrite([by](Lesson& /*lesson*/, int& at) { at += by; });
  staged();
}

void LessonBar::advance() { reveal_->isEnabled() ? reveal() : turn(1); }

void LessonBar::reveal() {
  revealed_ = true;
  if (page()->solution) document_.edit([&](Scene& scene) { scene = withSetup(scene, *page()->solution); });
  document_.changed();
  if (page()->solution) staged();
}

void LessonBar::reset() {
  rewrite([](Lesson& lesson, int& at) { lesson.pages[at].work.reset(); });
  staged();
}

void LessonBar::addPage() {
  const Scene& now = document_.scene();
  Lesson drafted = now.lesson ? *now.lesson : Lesson{now.title};
  Page added{.scene = withoutLesson(now)};
  added.scene.title.clear();
  if (!askPageText(this, drafted, added)) return;
  rewrite([&](Lesson& lesson, int& at) {
    lesson.title = drafted.title;
    lesson.source = drafted.source;
    if (at >= 0) lesson.pages[at].work.reset();  // What was done on that page is now this one.
    lesson.pages.insert(lesson.pages.begin() + ++at, added);
  });
}

void LessonBar::editPage() {
  Lesson edited = lessonOf(document_.scene());
  if (askPageText(this, edited, edited.pages[document_.scene().page]))
    rewrite([&](Lesson& lesson, int& /*at*/) { lesson = edited; });
}

void LessonBar::movePage(int by) {
  if (!(by > 0 ? next_ : back_)->isEnabled()) return;
  rewrite([by](Lesson& lesson, int& at) {
    std::swap(lesson.pages[at], lesson.pages[at + by]);
    at += by;
  });
}

void LessonBar::removePage() {
  rewrite([](Lesson& lesson, int& at) { lesson.pages.erase(lesson.pages.begin() + at); });
}

void LessonBar::saveStudentCopy() {
  const std::filesystem::path& own = document_.file();
  const std::string name = (own.empty() ? "lesson" : own.stem().string()) + "-student.toml";
  const std::filesystem::path file = chooseFileToWrite(this, own.parent_path() / name, "Student's copy", "toml");
  try {
    if (std::error_code absent; std::filesystem::equivalent(file, own, absent))
      throw InputError("That is the lesson's own file, which would lose its solutions. Choose another name.");
    if (!file.empty()) saveScene(openPage(studentCopy(*document_.scene().lesson), 0), file);
  } catch (const std::exception& error) {
    ask(this, error.what());
  }
}

}  // namespace crease
