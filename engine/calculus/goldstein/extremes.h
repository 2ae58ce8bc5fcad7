#pragma once

#include "engine/calculus/goldstein/samples.h"

namespace crease::goldstein {

/// Local searches from the samples, for what lies between them.
class Extremes {
 public:
  Extremes(Ball& ball, Samples& samples);

  /// The subgradient that is farthest in a direction, to within `tolerance`. Cones' tips count only as they were
  /// traced.
  Vec farthest(const Vec& direction, double tolerance);
  /// The same to rounding, and with the true sets of the tips.
  Vec exactlyFarthest(const Vec& direction);
  /// Lowers the samples' `nearest` to the least over the ball.
  void approachZero();

 private:
  /// A sample's score, and the most that it may gain before the next sample.
  struct Prospect {
    const Sample* sample;
    double score;
    double gain;
  };

  void searchPeaks(std::vector<Prospect>& prospects, int patience, const std::function<double()>& record,
                   const std::function<void(const Sample&)>& search);
  Vec farthestAt(const Face& face, const Vec& point, const Vec& direction, bool quick);
  Vec descend(const Sample& sample);
  Vec descendAlongTips(const Sample& sample);

  Ball& ball_;
  Samples& samples_;
  Walker walker_;
  std::vector<Vec> corners_;  ///< Of the hull of the samples.
  double unit_;               ///< The length of a long gradient. Scores are in these, so their squares are safe.
  std::vector<Prospect> prospects_;
};

}  // namespace crease::goldstein
