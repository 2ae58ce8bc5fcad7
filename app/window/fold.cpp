#include "app/window/fold.h"

namespace crease {

Fold::Fold(const QString& name, QString title) : title_(std::move(title)) {
  heading_->setObjectName(name);
  heading_->setProperty("kind", "fold");
  heading_->setCheckable(true);
  heading_->setFocusPolicy(Qt::TabFocus);
  heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(heading_, &QPushButton::toggled, this, [this] { retitle(); });
  line_->addWidget(heading_, 1);
  column_->setContentsMargins(6, 0, 2, 5);
  QBoxLayout* whole = tightLayout(QBoxLayout::TopToBottom, this, 1);
  whole->addLayout(line_);
  whole->addWidget(body_);
  retitle();
}

void Fold::setInUse(int count) {
  if (count == inUse_) return;
  if (count > std::exchange(inUse_, count)) setOpen(true);
  retitle();
}

void Fold::retitle() {
  const bool open = heading_->isChecked();
  heading_->setText((open ? "▾  " : "▸  ") + title_ + (inUse_ > 0 ? QString(" (%1)").arg(inUse_) : ""));
  body_->setVisible(open);
}

}  // namespace crease
