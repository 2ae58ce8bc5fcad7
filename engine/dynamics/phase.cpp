#include "engine/dynamics/phase.h"

#include "engine/basics/text.h"

namespace crease {
namespace {

using Kind = Phase::Figure::Kind;

constexpr int digits = 3;

}  // namespace

std::string Phase::text(double number) { return roundedText(number + 0.0, digits); }

std::string Phase::text(const Vec& vector) const {
  return dimension == 1 ? text(vector.x()) : pointText(coordinatesOf(vector + Vec::Zero(), dimension), digits);
}

void Phase::fill(std::string_view tex, const std::vector<std::string>& arguments) {
  auto argument = arguments.begin();
  for (const char letter : tex) {
    if (letter != '#' || argument == arguments.end()) {
      numbers += letter;
      continue;
    }
    // A negative number after an operator needs brackets.
    const size_t end = numbers.find_last_not_of(' ') + 1;
    const std::string_view before(numbers.data(), end);
    const bool bracket =
        argument->starts_with('-') && (before.ends_with('+') || before.ends_with("−") || before.ends_with("⋅"));
    numbers += bracket ? "(" + *argument + ")" : *argument;
    ++argument;
  }
}

void Phase::compare(const char* name, double number, double epsilon) {
  say("# = # # ε = #", name, number, number <= epsilon ? "≤" : ">", epsilon);
}

Phase::Figure& Phase::add(Kind kind, Role role, std::vector<Vec> points, std::string name) {
  return figures.emplace_back(Figure{kind, role, std::move(points), std::move(name)});
}

Phase::Figure& Phase::dots(Role role, std::vector<Vec> points, std::string name) {
  return add(Kind::Dots, role, std::move(points), std::move(name));
}

Phase::Figure& Phase::arrow(Role role, const Vec& from, const Vec& to, std::string name) {
  return add(Kind::Arrow, role, {from, to}, std::move(name));
}

Phase::Figure& Phase::path(Role role, std::vector<Vec> points, std::string name) {
  return add(Kind::Path, role, std::move(points), std::move(name));
}

Phase::Figure& Phase::ball(Role role, const Vec& centre, double radius) {
  Figure& figure = add(Kind::Ball, role, {centre}, {});
  figure.radii.setConstant(radius);
  return figure;
}

Phase::Figure& Phase::gradientBall(Role role, const Vec& centre, double radius) {
  Figure& figure = ball(role, centre, radius);
  figure.kind = Kind::GradientBall;
  return figure;
}

Phase::Figure& Phase::graph(Role role, std::shared_ptr<const Objective> function, const Box& region) {
  Figure& figure = add(Kind::Graph, role, {region.lo, region.hi}, {});
  figure.function = std::move(function);
  return figure;
}

Phase::Figure& Phase::gradients(Role role, std::vector<Vec> points, std::string name) {
  return add(Kind::Gradients, role, std::move(points), std::move(name));
}

Phase::Figure& Phase::vector(Role role, const Vec& to, std::string name, const Vec& from) {
  return add(Kind::Vector, role, {from, to}, std::move(name));
}

Phase::Figure& Phase::hull(Role role, std::vector<Vec> points) { return add(Kind::Hull, role, std::move(points), {}); }

Phase& Narration::begin(int line, int dimension) {
  if (std::ssize(phases) == firstKept + lastKept) {
    phases.erase(phases.begin() + firstKept);
    ++skipped;
  }
  return phases.emplace_back(Phase{line, dimension});
}

}  // namespace crease
