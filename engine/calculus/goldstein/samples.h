#pragma once

#include "engine/calculus/goldstein.h"
#include "engine/calculus/goldstein/walker.h"

namespace crease::goldstein {

/// A point of a face from which a local search can start.
struct Sample {
  int face = 0;
  Vec point;
  double spacing = 0;  ///< How far the next samples may be, in radii.
  Vec gradient;        ///< On a kink, the shortest subgradient.
  Mat hessian = Mat::Zero();
  std::vector<Vec> outline;  ///< At a cone's tip, the vertices of the curved Clarke set.
};

/// What is known of the union of the Clarke sets.
struct Samples {
  std::vector<Face> faces;    ///< With walls that hold in the whole ball.
  std::vector<Sample> open;   ///< Where f is smooth and its gradient varies.
  std::vector<Sample> kinks;  ///< On the kinks next to those.
  std::vector<Vec> cloud;     ///< Subgradients at points of the ball.
  std::vector<UnionPart> parts;
  double nearest = infinity;  ///< The length of the shortest of any.
  Vec shortest;
  Vec nearPoint;
  bool varies = false;  ///< Gradients fill a continuum, so that the cloud's hull is only part of the set.
  bool exact = true;
  bool complete = true;

  void add(const Vec& point, const Subdifferential& set);
};

/// Samples every face that meets the ball, and its centre. Throws the DomainError of any germ.
Samples sampleBall(Ball& ball);

/// A point of a face, moved onto the kinks that the face holds as exactly as a germ needs.
std::optional<Site> siteOn(Ball& ball, const Face& face, const Vec& point);

}  // namespace crease::goldstein
