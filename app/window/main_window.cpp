#include "app/window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>

#include "app/commands.h"
#include "app/window/export_bar.h"
#include "app/window/platform.h"
#include "app/window/side_panel.h"
#include "app/window/timeline.h"

namespace crease {
namespace {

/// The scene without what only the views use, so that turning and playing ask for no new results.
Scene studiedPart(Scene scene) {
  const Scene plain;
  scene.camera = plain.camera;
  scene.view = plain.view;
  scene.theme = plain.theme;
  scene.position = plain.position;
  scene.speed = plain.speed;
  return scene;
}

}  // namespace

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

  setCentralWidget(new QWidget);
  QBoxLayout* row = tightLayout(QBoxLayout::LeftToRight, centralWidget(), 0);
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, nullptr, 0);
  row->addWidget(side_);
  row->addLayout(column, 1);
  column->addWidget(canvas_, 1);
  column->addWidget(export_);
  column->addWidget(makeBottomBar());

  addFileMenu();
  addEditMenu();
  addViewMenu();
  menuBar()->addMenu("&Play")->addActions(timeline_->actions());
  menuBar()->addMenu("&Help")->addAction("&Using Crease", QKeySequence::HelpContents, this, [this] { showHelp(this); });

  document_.changed = [this] { display(); };
  canvas_->resized = [this] { requestResults(); };
  timeline_->moved = [this] { canvas_->update(); };
  document_.reset(scene, file);
  resize(QSize(1560, 940).boundedTo(screen()->availableSize() - QSize(16, 48)));
  canvas_->setFocus();
}

MainWindow::~MainWindow() {
  // The controls refer to the document, so they go first, and without reporting the loss of their focus.
  document_.changed = [] {};
  delete takeCentralWidget();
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
  line->addWidget(timeline_, 1);
  line->addWidget(view_);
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
    canvas_->setFocus();
  } else {
    QMainWindow::keyPressEvent(event);
  }
}

void MainWindow::display() {
  const Scene& scene = document_.scene();
  applyTheme(themeNamed(scene.theme));
  setWindowTitle((document_.file().empty() ? "Untitled" : qPath(document_.file().filename())) + "[*] – Crease");
  setWindowModified(document_.isModified());
  side_->display(scene);
  timeline_->display();
  view_->display(scene.view);
  for (const auto& updateMenu : menuUpdates_) updateMenu();
  canvas_->refresh();
  requestResults();
}

void MainWindow::requestResults() {
  if (!canvas_->isVisible()) return;  // Its size is not known yet.
  std::pair request(studiedPart(document_.scene()),
                    detailFor(document_.scene(), canvas_->size(), canvas_->devicePixelRatio()));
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
  if (!results->error) timeline_->setLength(results->picture.length, results->picture.timePerStep);
}

int openWindow(const Scene& scene, const std::filesystem::path& file) {
  chooseWindowPlatform();
  return withApplication<QApplication>([&] {
    MainWindow window(scene, file, QApplication::applicationFilePath());
    window.show();
    return QApplication::exec();
  });
}

}  // namespace crease
