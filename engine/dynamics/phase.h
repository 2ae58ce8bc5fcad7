#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/marks.h"

namespace crease {

class Objective;

/// One line of a method at work: its numbers, and a drawing of what it does.
///
/// What a phase draws stays for the rest of the step, unless a loop comes back to its line or to an earlier one, or a
/// later phase draws something of the same name. Names are TeX, and are shown as labels.
struct Phase {
  /// A part of the drawing. Its points are of the domain, with no height, or else gradients.
  struct Figure {
    enum class Kind : std::uint8_t {
      Dots,
      Arrow,
      Path,
      Ball,       ///< Around the one point.
      Graph,      ///< Of `function`, over the box with the two points as corners.
      Gradients,  ///< From here on they are in gradient space.
      Vector,     ///< An arrow from the first point to the second.
      Hull,
      GradientBall,
    };
    Kind kind;
    Role role;
    std::vector<Vec> points;
    std::string name;
    Vec radii = Vec::Zero();                    ///< Of a ball, along each axis.
    std::shared_ptr<const Objective> function;  ///< Whose graph it lies on. Null for f's.
    Stroke stroke = Stroke::Solid;
    Glyph glyph = Glyph::Disc;
    bool curved = false;
    std::vector<double> heights;  ///< For each point, unless it lies on a graph.

    [[nodiscard]] bool inGradientSpace() const { return kind >= Kind::Gradients; }
  };

  /// A subgradient that the user may choose otherwise.
  struct Choice {
    std::vector<Vec> vertices;
    Vec taken;
  };

  int line = 0;
  int dimension = 2;
  std::string numbers;  ///< TeX.
  std::vector<Figure> figures;
  std::vector<Mark> marks;  ///< Anything else, shown as it is, such as a Plot and what is on it.
  std::optional<Choice> choice;
  std::vector<std::string> erased;  ///< The names of earlier figures that go away.

  /// Adds to `numbers`. Each # in `tex` stands for the next argument: a number, a vector or TeX.
  template <class... Arguments>
  void say(std::string_view tex, const Arguments&... arguments) {
    fill(tex, {text(arguments)...});
  }

  /// Says on which side of ε a number lies.
  void compare(const char* name, double number, double epsilon);

  // In the domain, laid on the graph. Role::Run is the run's own colour.
  Figure& dots(Role role, std::vector<Vec> points, std::string name = {});
  Figure& arrow(Role role, const Vec& from, const Vec& to, std::string name = {});
  Figure& path(Role role, std::vector<Vec> points, std::string name = {});
  Figure& ball(Role role, const Vec& centre, double radius);
  /// The graph of another function, such as a model.
  Figure& graph(Role role, std::shared_ptr<const Objective> function, const Box& region);

  // In gradient space.
  Figure& gradients(Role role, std::vector<Vec> points, std::string name = {});
  Figure& vector(Role role, const Vec& to, std::string name = {}, const Vec& from = Vec::Zero());
  Figure& hull(Role role, std::vector<Vec> points);
  Figure& gradientBall(Role role, const Vec& centre, double radius);

  [[nodiscard]] std::string text(const Vec& vector) const;
  [[nodiscard]] static std::string text(double number);
  [[nodiscard]] static std::string text(int number) { return std::to_string(number); }
  [[nodiscard]] static std::string text(std::string tex) { return tex; }
  [[nodiscard]] static std::string text(const char* tex) { return tex; }

 private:
  void fill(std::string_view tex, const std::vector<std::string>& arguments);
  Figure& add(Figure::Kind kind, Role role, std::vector<Vec> points, std::string name);
};

/// One step, told line by line. Of a long inner loop only the first and the last rounds are kept.
struct Narration {
  static constexpr int firstKept = 24;
  static constexpr int lastKept = 16;

  std::vector<std::string> lines;  ///< The pseudo-code.
  std::vector<Phase> phases;
  int skipped = 0;  ///< So many phases are left out after the first `firstKept`.

  Phase& begin(int line, int dimension);
};

}  // namespace crease
