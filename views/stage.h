#pragma once

#include <functional>
#include <map>

#include "views/projection.h"
#include "views/style.h"

// Where and when marks are drawn.
namespace crease {

struct Stage {
  Space space = onMap;
  QRectF plot;  ///< Labels stay inside it.
  Projection projection;
  Style style;
  Range heights;
  int dimension = 2;
  std::string name;        ///< Which plot it is.
  bool timed = false;      ///< It goes across the timeline.
  bool ownSolids = false;  ///< The panel draws convex sets of more than three vertices itself.
  bool rough = false;      ///< It is about to change again, so speed matters more than smooth curves.
  /// With one variable, the map and gradient space are lines. They lie in another space's panel, as its guests.
  unsigned guests = 0;
  Projection guestProjection;
  bool operator==(const Stage&) const = default;

  [[nodiscard]] bool holds(const Mark& mark) const {
    return (mark.spaces & (space | guests)) != 0 && (space != onPlot || mark.plot == name);
  }
  [[nodiscard]] bool isGuest(const Mark& mark) const {
    return (mark.spaces & space) == 0 && (mark.spaces & guests) != 0;
  }
  [[nodiscard]] const Projection& projectionOf(const Mark& mark) const {
    return isGuest(mark) ? guestProjection : projection;
  }
};

/// A position on a picture's timeline.
class Playhead {
 public:
  Playhead() = default;
  Playhead(const Picture& picture, double position);

  [[nodiscard]] double position() const { return position_; }
  /// What lasts until the end of the timeline still shows there.
  [[nodiscard]] bool shows(const Mark& mark) const;
  /// How far along a run's track its head is. While a step is explained it waits, and moves in the last phase.
  [[nodiscard]] double timeOn(const Track& track, int run) const;

 private:
  double position_ = 0;
  double length_ = HUGE_VAL;
  std::map<int, Range> phases_;  ///< For each run that has a listing.
};

/// Calls `visit` for each mark of the picture, in drawing order.
void forEachMark(const Picture& picture, const std::function<void(const Mark&)>& visit);

/// The same for the marks that are drawn in `space`.
void forEachMark(const Picture& picture, Space space, const std::function<void(const Mark&)>& visit);

}  // namespace crease
