#include "views/export/studio.h"

namespace crease {

Studio::Studio(Workbench& bench, const Detail& detail, QSize size, bool transparent)
    : bench_(bench),
      detail_(detail),
      transparent_(transparent),
      image_(size, transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32) {}

const Results& Studio::study(const Scene& scene) {
  const Scene studied = studiedPart(scene, !results_ || results_->followsStep || scene.lesson);
  if (!results_ || results_->scene != studied) results_ = bench_.study(studied, detail_, Effort::Full);
  if (results_->error) throw InputError(*results_->error);
  return *results_;
}

void Studio::paint(QPainter& painter, const Shot& shot, bool vector) {
  const Results& results = study(shot.scene);
  Viewing viewing = Viewing::of(shot.scene, results.picture);
  viewing.vector = vector;
  viewing.transparent = transparent_;
  board_.paint(painter, image_.rect(), results, viewing, shot.revealed);
  if (!board_.board().failure().empty()) throw std::runtime_error(board_.board().failure());
}

const QImage& Studio::image(const Shot& shot) {
  if (transparent_) image_.fill(Qt::transparent);
  QPainter painter(&image_);
  paint(painter, shot, false);
  return image_;
}

}  // namespace crease
