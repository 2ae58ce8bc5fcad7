#pragma once

// Input beyond these is refused at once, with the limit named.
namespace crease::limits {

constexpr int formulaBytes = 1 << 20;
constexpr int nesting = 500;
constexpr int operations = 10'000'000;
constexpr int steps = 10'000'000;
constexpr int gridPoints = 1 << 24;
constexpr int pixelsPerSide = 8192;
constexpr int frames = 100'000;
constexpr int runs = 100;
constexpr int sceneBytes = 16 << 20;

}  // namespace crease::limits
