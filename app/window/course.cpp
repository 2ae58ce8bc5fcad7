#include "app/window/course.h"

#include <QPushButton>
#include <QToolButton>

#include "app/window/controls.h"
#include "engine/scene/gallery.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"

namespace crease {
namespace {

constexpr QSize thumbnail(232, 140);
constexpr int tileWidth = 250;
constexpr int margin = 28;

QImage thumbnailOf(Results results, double ratio, PageBoard& board) {
  Picture& picture = results.picture;
  picture.title.clear();
  picture.beside = nullptr;
  // Only what lies on the graph can be made out at this size.
  for (Layer& layer : picture.overlays) {
    std::vector<Mark> marks;
    std::ranges::copy_if(*layer, std::back_inserter(marks), [](const Mark& mark) {
      return (mark.spaces & onGraph) != 0 && !std::holds_alternative<Caption>(mark.shape);
    });
    layer = std::make_shared<const std::vector<Mark>>(std::move(marks));
  }
  Viewing viewing = Viewing::of(results.scene, picture);
  viewing.view = "graph";
  QImage image(3 * thumbnail, QImage::Format_RGB32);
  QPainter painter(&image);
  board.paint(painter, image.rect(), results, viewing, false);
  painter.end();
  const QRect graph = board.board().panel(onGraph)->area().toRect();
  return image.copy(graph).scaled(thumbnail * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

}  // namespace

Course::Course()
    : study_([this](std::shared_ptr<const Results> results) {
        QMetaObject::invokeMethod(
            this, [this, results = std::move(results)] { receive(*results); }, Qt::QueuedConnection);
      }) {
  setObjectName("course");
  setWidgetResizable(true);
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void Course::showEvent(QShowEvent* /*event*/) {
  if (!std::exchange(filled_, true)) fill();
  requestThumbnail();
}

void Course::resizeEvent(QResizeEvent* event) {
  QScrollArea::resizeEvent(event);
  arrange();
}

void Course::fill() {
  setWidget(new QWidget);
  QBoxLayout* column = tightLayout(QBoxLayout::TopToBottom, widget(), 8);
  column->setContentsMargins(margin, 20, margin, margin);
  auto* explore = new QPushButton("Explore your own function");
  explore->setObjectName("explore");
  connect(explore, &QPushButton::clicked, this, [this] { left(); });
  QBoxLayout* top = tightLayout(QBoxLayout::LeftToRight);
  top->addWidget(plainLabel("A course in nonsmooth dynamics", "title"), 1);
  top->addWidget(explore);
  column->addLayout(top);

  std::optional<std::string> chapter;
  for (const auto& [name, text] : lessonFiles()) {
    const Scene scene = sceneFromToml(text);
    if (std::exchange(chapter, scene.lesson->chapter) != scene.lesson->chapter) {
      column->addWidget(plainLabel(qText(*chapter), "chapter"));
      column->addLayout(chapters_.emplace_back(new QGridLayout, std::vector<QWidget*>()).first);
    }
    auto* tile = new QToolButton(widget());
    tile->setObjectName("lesson " + qText(name));
    tile->setProperty("kind", "tile");
    tile->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    tile->setIconSize(thumbnail);
    tile->setFixedSize(tileWidth, thumbnail.height() + 42);
    tile->setText(qText(scene.lesson->title));
    tile->setToolTip(plainTip(scene.lesson->title + ". " + scene.lesson->source));
    QPixmap blank(thumbnail);
    blank.fill(Qt::transparent);
    tile->setIcon(blank);
    connect(tile, &QToolButton::clicked, this, [this, scene] { picked(scene); });
    chapters_.back().second.push_back(tile);
    tiles_.push_back({tile, withoutLesson(scene)});
  }
  column->addStretch();
  arrange();
}

void Course::arrange() {
  const int columns = std::max((width() - 2 * margin) / (tileWidth + 10), 1);
  if (!filled_ || std::exchange(columns_, columns) == columns) return;
  for (const auto& [grid, tiles] : chapters_) {
    grid->setSpacing(10);
    grid->setAlignment(Qt::AlignLeft);
    for (int at = 0; at < std::ssize(tiles); ++at) grid->addWidget(tiles[at], at / columns, at % columns);
  }
}

void Course::requestThumbnail() {
  if (isVisible() && !painter_.isBusy() && drawn_ < tiles_.size()) study_.request(tiles_[drawn_].scene, {200, 100});
}

void Course::receive(const Results& results) {
  if (drawn_ == tiles_.size() || results.scene != tiles_[drawn_].scene) return;
  if (!results.error) {
    const auto paint = [results, ratio = devicePixelRatio()](PageBoard& board) {
      return thumbnailOf(results, ratio, board);
    };
    painter_.start({paint, [this, button = tiles_[drawn_].button](const QImage& image) {
                      button->setIcon(QPixmap::fromImage(image));
                      requestThumbnail();
                    }});
  }
  ++drawn_;  // The quick pass is fine enough.
  if (results.error) requestThumbnail();
}

}  // namespace crease
