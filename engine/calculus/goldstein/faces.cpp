#include "engine/calculus/goldstein/faces.h"

namespace crease::goldstein {
namespace {

/// Cuts faces by one seam after another. A seam depends only on those before it, so it is smooth on each face so far.
class Cutter {
 public:
  Cutter(Ball& ball, const Box& box) : ball_(ball), walker_(ball), box_(box) {}

  std::vector<Spot> run(const Enclosure& enclosure) {
    offer({.branches = enclosure.decided, .held = {}, .walls = {}, .cones = {}}, arbitraryPoint(box_));
    const std::vector<Seam>& seams = ball_.objective.seams();
    for (const int index : enclosure.open) {
      const int cone = seams[index].cone;
      if (cone >= 0 && index > 0 && seams[index - 1].cone == cone) continue;
      for (Spot& spot : std::exchange(spots_, {})) {
        if (!ball_.affords(reserve)) return {};
        if (cone >= 0) {
          cutByCone(std::move(spot), index);
        } else {
          cutBySwitch(std::move(spot), index);
        }
      }
    }
    return std::move(spots_);
  }

 private:
  void offer(Face face, const Vec& start) {
    ball_.spend(0, 200 + static_cast<double>(face.branches.size() + 2 * face.walls.size()));
    std::optional<Vec> point = walker_.settle(face, start, box_);
    // The start lies on earlier walls, which is just where a curved seam's gradient tends to vanish.
    if (!point && !face.straight && start != arbitraryPoint(box_))
      point = walker_.settle(face, arbitraryPoint(box_), box_);
    if (point) spots_.push_back({std::move(face), *point});
  }

  void cutBySwitch(Spot spot, int index) {
    const Seam& seam = ball_.objective.seams()[index];
    Face& face = spot.face;
    // Where the test is zero all over a face, the free choice is the one that the formula makes.
    if (walker_.vanishes(face, spot.point, seam.function)) {
      spots_.push_back(std::move(spot));
      return;
    }
    face.straight = face.straight && seam.straight;
    for (const Branch side : {positiveBranch, negativeBranch}) {
      Face part = face;
      part.branches[index] = side;
      part.walls.push_back({seam.function, side});
      offer(std::move(part), spot.point);
    }
    face.branches[index] = positiveBranch;
    face.held.push_back(seam.function);
    offer(std::move(face), spot.point);
  }

  void cutByCone(Spot spot, int first) {
    const std::vector<Seam>& seams = ball_.objective.seams();
    const int cone = seams[first].cone;
    Face tip = spot.face;
    tip.branches[first] = tipBranch;
    for (int index = first; index < std::ssize(seams) && seams[index].cone == cone; ++index) {
      if (walker_.vanishes(spot.face, spot.point, seams[index].function)) continue;
      tip.held.push_back(seams[index].function);
      tip.straight = tip.straight && seams[index].straight;
    }
    const bool allTip = tip.held.size() == spot.face.held.size();
    offer(std::move(tip), spot.point);
    if (allTip) return;
    // A start in the corner of earlier walls may be the tip itself.
    spot.face.cones.push_back(cone);
    const size_t before = spots_.size();
    for (const Vec& start : {spot.point, arbitraryPoint(box_), box_.lo, box_.hi}) {
      if (spots_.size() == before) offer(spot.face, start);
    }
  }

  Ball& ball_;
  Walker walker_;
  Box box_;
  std::vector<Spot> spots_;
};

}  // namespace

std::vector<Spot> facesIn(Ball& ball, const Box& box, const Enclosure& enclosure) {
  return Cutter(ball, box).run(enclosure);
}

}  // namespace crease::goldstein
