#include "app/window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>

#include "app/commands.h"
#include "app/window/course.h"
#include "app/window/export_bar.h"
#include "app/window/lesson_bar.h"
#include "app/window/platform.h"
#include "app/window/side_panel.h"
#include "app/window/timeline.h"

namespace crease {

MainWindow::MainWindow(const Scene& scene, const std::filesystem::path& file, const QString& program)
    : study_([this](std::shared_ptr<const Results> results) {
        QMetaObject::invokeMethod(
            this, [this, results = std::move(results)] { receive(results); }, Qt::QueuedConnection);
      }) {
  applyTheme(themeNamed(scene.theme));
  setWindowIcon(symbolIcon(Symbol::Crease, themeNamed("light").accent));
  qApp->installEventFilter(&keys_);
  canvas_ = new Canvas(document_);
  side_ = new SidePanel(document_);
  timeline_ = new Timeline(document_);
  export_ = new ExportBar(program);

  lessonBar_ = new LessonBar(document_);
  course_ = new Course;
  reloadComplaint_ = new Complaint;
  setCentralWidget(pages_);
  pages_->addWidget(makeWorkspace());
  pages_->addWidget(course_);
  setAcceptDrops(true);

  addFileMenu();
  addEditMenu();
  addViewMenu();
  menuBar()->addMenu("&Play")->addActions(timeline_->actions());
  addLessonMenu();
  addHelpMenu();
  // So that their keys work while the menus are hidden.
  for (const QAction* title : menuBar()->actions()) addActions(title->menu()->actions());

  course_->picked = [this](const Scene& lesson) { openLesson(lesson); };
  course_->left = [this] { showCourse(false); };
  lessonBar_->staged = [this] { stagePage(); };
  reloadDelay_.setSingleShot(true);
  reloadDelay_.callOnTimeout([this] { reload(); });
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { reloadDelay_.start(150); });
  document_.changed = [this] { display(); };
  canvas_->resized = [this] { requestResults(); };
  timeline_->moved = [this] {
    canvas_->redraw();
    requestResults();
  };
  document_.reset(scene, file);
  resize(QSize(1560, 940).boundedTo(screen()->availableSize() - QSize(16, 48)));
  canvas_->setFocus();
}

MainWindow::~MainWindow() {
  // The controls refer to the document, so they go first, and without reporting the loss of their focus.
  document_.changed = [] {};
  delete takeCentralWidget();
}

QWidget* MainWindow::makeWorkspace() {
  auto* workspace = new QWidget;
  QBoxLayout* row = tightLayout(QBoxLayout::LeftToRight, workspace, 0);
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, nullptr, 0);
  row->addWidget(side_);
  row->addLayout(column, 1);
  column->addWidget(canvas_, 1);
  column->addWidget(lessonBar_);
  column->addWidget(controls_);
  reloadComplaint_->setContentsMargins(14, 6, 12, 6);
  QBoxLayout* bars = tightLayout(QBoxLayout::TopToBottom, controls_, 0);
  for (QWidget* bar : std::initializer_list<QWidget*>{reloadComplaint_, export_, makeBottomBar()}) bars->addWidget(bar);
  return workspace;
}

bool MainWindow::isSettled() const { return settled_ && canvas_->isUpToDate(timeline_->isPlaying()); }

void MainWindow::showCourse(bool shown) {
  if (shown) {
    timeline_->pause();
    present(false);
  }
  pages_->setCurrentIndex(shown ? 1 : 0);
  shown ? course_->setFocus() : canvas_->setFocus();
  requestResults();
}

void MainWindow::stagePage() {
  timeline_->pause();
  canvas_->wipe();
  playsNext_ = !document_.scene().position;
}

QWidget* MainWindow::makeBottomBar() {
  view_ =
      new Choice("view", [this](const std::string& name) { document_.edit([&](Scene& scene) { scene.view = name; }); });
  view_->setToolTip("What to show");
  view_->setMinimumWidth(118);
  for (const std::string& name : viewNames()) view_->offer(viewTitle(name), name);
  auto* button = new QPushButton("Export…");
  button->setObjectName("export");
  button->setFocusPolicy(Qt::TabFocus);
  connect(button, &QPushButton::clicked, this, [this] { exportFile(); });

  auto* bar = new QFrame;
  bar->setProperty("kind", "bar");
  QBoxLayout* line = tightLayout(QBoxLayout::LeftToRight, bar, 8);
  line->setContentsMargins(12, 7, 12, 7);
  auto* panel = new QPushButton("Panel");
  panel->setObjectName("panel");
  panel->setToolTip("Show or hide the formula, the runs and the layers (F9)");
  panel->setFocusPolicy(Qt::NoFocus);
  connect(panel, &QPushButton::clicked, this, [this] {
    panelWanted_ = !panelWanted_;
    display();
  });
  auto* lessons = new QPushButton("Lessons");
  lessons->setObjectName("lessons");
  lessons->setFocusPolicy(Qt::NoFocus);
  connect(lessons, &QPushButton::clicked, this, [this] { showCourse(true); });
  line->addWidget(timeline_, 1);
  line->addWidget(view_);
  line->addWidget(panel);
  line->addWidget(lessons);
  line->addWidget(button);
  return bar;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const bool abandons = !export_->isRunning() || ask(this, "An export is still running. Cancel it and quit?",
                                                     QMessageBox::Yes | QMessageBox::No) == QMessageBox::Yes;
  event->setAccepted(abandons && mayLeaveScene());
}

/// Keys that end typing arrive here from the fields.
void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Escape) {
    document_.endGesture();
    if (event->key() == Qt::Key_Escape && canvas_->hasFocus()) present(false);
    canvas_->setFocus();
  } else {
    QMainWindow::keyPressEvent(event);
  }
}

void MainWindow::display() {
  requestResults();  // The study works while the controls catch up.
  const Scene& scene = document_.scene();
  applyTheme(themeNamed(scene.theme));
  setWindowTitle((document_.file().empty() ? "Untitled" : qPath(document_.file().filename())) + "[*] – Crease");
  setWindowModified(document_.isModified());
  // A lesson needs the room, and says itself what to do.
  if (const bool lesson = scene.lesson != nullptr; std::exchange(hadLesson_, lesson) != lesson) panelWanted_ = !lesson;
  side_->setVisible(panelWanted_ && !presenting_);
  side_->display(scene);
  lessonBar_->display();
  canvas_->setRevealed(lessonBar_->isRevealed());
  recovery_.note();
  watchFile();
  timeline_->display();
  view_->display(scene.view);
  for (const auto& updateMenu : menuUpdates_) updateMenu();
  canvas_->refresh();
  requestResults();
}

void MainWindow::requestResults() {
  if (!canvas_->isVisible()) return;  // Its size is not known yet.
  const Scene& scene = document_.scene();
  const Results* shown = canvas_->results();
  std::pair request(studiedPart(scene, shown == nullptr || shown->followsStep),
                    detailFor(scene, viewsArea(canvas_->rect(), scene).size(), canvas_->devicePixelRatio()));
  if (request == requested_) return;
  requested_ = request;
  settled_ = false;
  study_.request(std::move(request.first), request.second);
}

void MainWindow::receive(const std::shared_ptr<const Results>& results) {
  // An empty canvas must not be filled by what was still on its way for the scene before.
  if (canvas_->results() == nullptr && results->scene.problem.formula != document_.scene().problem.formula) return;
  settled_ = results->complete && requested_ && results->scene == requested_->first;
  canvas_->present(results);
  side_->display(results);
  if (!results->error) lessonBar_->setParameters(results->parameters);
  if (!results->error) timeline_->present(results->picture);
  if (settled_ && std::exchange(playsNext_, false) && results->picture.length > 0) timeline_->togglePlay();
  requestResults();
}

int openWindow(const Scene& scene, const std::filesystem::path& file, bool course) {
  chooseWindowPlatform();
  return withApplication<QApplication>([&] {
    MainWindow window(scene, file, QApplication::applicationFilePath());
    window.showCourse(course);
    // On a small screen the frame and the desktop's bars would push its bottom out of sight.
    window.screen()->availableSize().height() < 900 ? window.showMaximized() : window.show();
    QTimer::singleShot(0, &window, [&] { window.offerRecovery(); });
    return QApplication::exec();
  });
}

}  // namespace crease
