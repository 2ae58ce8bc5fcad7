#pragma once

#include <QWidget>

#include "engine/scene/lesson.h"

namespace crease {

/// Lets the user type the page's texts, and the lesson's title and source. Nothing changes if that is cancelled.
bool askPageText(QWidget* parent, Lesson& lesson, Page& page);

}  // namespace crease
