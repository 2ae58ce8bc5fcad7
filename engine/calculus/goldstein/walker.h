#pragma once

#include <functional>
#include <optional>

#include "engine/calculus/goldstein/ball.h"
#include "engine/problem/projection.h"

namespace crease::goldstein {

/// The points at which each seam has a given sign: a piece's open region, or a kink, junction or tip between regions.
struct Face {
  struct Wall {
    int function;
    int sign;
  };

  Branches branches;
  std::vector<int> held;  ///< The functions that vanish on it.
  std::vector<Wall> walls;
  std::vector<int> cones;  ///< Those that are not at their tip.
  bool straight = true;    ///< Its walls and what it holds are affine.
};

/// A score at a point, and its gradient there.
struct Rating {
  double value;
  Vec slope;
};

/// Moves about the part of a face that lies in the ball.
///
/// It keeps a rounding error's width away from the walls. A closed wall would let it slip along a kink to places that
/// the face does not border, as from x < 0 < y along y = 0 for the walls y and -xy.
class Walker {
 public:
  explicit Walker(Ball& ball) : ball_(ball) {}

  /// A point of the face in the ball and the box, near `start`. For a straight face it fails only if there is none.
  std::optional<Vec> settle(const Face& face, const Vec& start, const std::optional<Box>& box = {});
  /// Whether a function is zero all over the face, judged at one of its points.
  bool vanishes(const Face& face, const Vec& point, int function);
  /// A local maximum of a smooth score, by a quasi-Newton method on the walls that it presses against. It stops at
  /// gains below `tolerance`. `stride` is the first step, in radii.
  Vec climb(const Face& face, const Vec& start, double stride, double tolerance,
            const std::function<Rating(const Vec&)>& rate);
  /// The same by pattern search, for a score without a gradient.
  Vec grope(const Face& face, const Vec& start, double stride, const std::function<double(const Vec&)>& score);

 private:
  struct Move {
    Vec step;
    std::vector<int> pressed;  ///< Places in `planes_`, beginning with what the face holds.
    bool onSphere = false;
  };

  bool linearize(const Face& face, const Vec& point, const std::optional<Box>& box);
  void sharpen();
  [[nodiscard]] bool arrived(const std::vector<int>& pressed) const;
  [[nodiscard]] double leeway(const Normals& normals) const;
  std::optional<Move> nearest(const Vec& wish, const std::vector<int>& pressed, size_t count, bool inBall);
  std::optional<Vec> restore(const Face& face, Vec point, const std::optional<Box>& box, std::vector<int> pressed,
                             bool onSphere);

  Ball& ball_;
  Vec point_;
  std::vector<Jet> jets_;
  std::vector<Rounded> rounded_;
  std::vector<Jet> planes_;  ///< At `point_`: first those that must be zero, then those that must not be negative.
  std::vector<double> errors_;
  size_t heldCount_ = 0;
};

/// The places in a walker's planes of what a face holds.
std::vector<int> heldPlaces(const Face& face);

}  // namespace crease::goldstein
