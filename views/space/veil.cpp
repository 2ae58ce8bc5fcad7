#include "views/space/veil.h"

#undef emit  // Qt's keyword is the name of a function in TBB.
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace crease {
namespace {

using Vertex = Veil::Vertex;

/// Rows of samples that are blended at a time, few enough to stay in the cache.
constexpr int bandRows = 16;
/// How much of what lies behind the graph shows through it.
constexpr float seeThrough = 0.5F;
/// Lines are sorted in parts no longer than this, and count as this much nearer, in logical pixels.
constexpr double linePart = 16;

bool isInside(const Vec& inCube) { return (inCube.array().abs() <= 1 + 1e-6).all(); }

Veil::Corner between(const Veil::Corner& from, const Veil::Corner& to, double share) {
  return {from.inCube + share * (to.inCube - from.inCube),
          from.tint + static_cast<float>(share) * (to.tint - from.tint)};
}

std::vector<Veil::Corner> cutOff(const std::vector<Veil::Corner>& polygon, int axis, double side) {
  const auto excess = [&](const Veil::Corner& corner) { return side * corner.inCube[axis] - (1 + 1e-6); };
  std::vector<Veil::Corner> kept;
  for (size_t at = 0; at < polygon.size(); ++at) {
    const Veil::Corner* inner = &polygon[at];
    const Veil::Corner* outer = &polygon[(at + 1) % polygon.size()];
    if (excess(*inner) <= 0) kept.push_back(*inner);
    if (excess(*inner) > 0) std::swap(inner, outer);
    if (excess(*inner) <= 0 && excess(*outer) > 0)
      kept.push_back(between(*inner, *outer, excess(*inner) / (excess(*inner) - excess(*outer))));
  }
  return kept;
}

/// The first sample whose centre is at or after a coordinate, within those limits.
int sampleFrom(float coordinate, int lo, int hi) {
  const float limited = std::clamp(coordinate - 0.5F, static_cast<float>(lo), static_cast<float>(hi));
  const int whole = static_cast<int>(limited);
  return static_cast<float>(whole) < limited ? whole + 1 : whole;
}

/// Some rows of samples. Vertices are placed in samples, with their nearness still in logical pixels.
class Band {
 public:
  Band(const QSize& samples, const DepthMap& depth)
      : samples_(samples),
        depth_(depth),
        tints_(static_cast<size_t>(samples.width()) * bandRows, Tint::Zero()),
        left_(samples.width()) {}

  void moveTo(int top) { top_ = top; }

  void blend(const Vertex* a, const Vertex* b, const Vertex* c) {
    if (b->placed.y() < a->placed.y()) std::swap(a, b);
    if (c->placed.y() < b->placed.y()) std::swap(b, c);
    if (b->placed.y() < a->placed.y()) std::swap(a, b);
    const int end = sampleFrom(c->placed.y(), top_, std::min(top_ + bandRows, samples_.height()));
    for (int row = sampleFrom(a->placed.y(), top_, top_ + bandRows); row < end; ++row) {
      const float y = static_cast<float>(row) + 0.5F;
      const Vertex first = along(*a, *c, y);
      const Vertex second = y < b->placed.y() ? along(*a, *b, y) : along(*b, *c, y);
      if (first.placed.x() < second.placed.x()) blendSpan(row, first, second);
      if (second.placed.x() < first.placed.x()) blendSpan(row, second, first);
    }
  }

  /// Averages each `side` by `side` samples into a pixel, and clears them.
  void resolve(QRgb* image, int side) {
    const int width = samples_.width();
    for (int row = top_ / side; row * side < std::min(top_ + bandRows, samples_.height()); ++row) {
      QRgb* pixels = image + row * (width / side);
      for (int column = left_ / side; column * side < right_; ++column) {
        Tint sum = Tint::Zero();
        for (int down = 0; down < side; ++down) {
          Tint* tint = &tints_[(row * side - top_ + down) * width + column * side];
          for (int across = 0; across < side; ++across) sum += std::exchange(tint[across], Tint::Zero());
        }
        const Eigen::Array4i bytes =
            (sum.max(0).min(sum[3]) * (255.0F / static_cast<float>(side * side)) + 0.5F).cast<int>();
        pixels[column] = qRgba(bytes[0], bytes[1], bytes[2], bytes[3]);
      }
    }
    left_ = width;
    right_ = 0;
  }

 private:
  static Vertex along(const Vertex& upper, const Vertex& lower, float y) {
    const float share = (y - upper.placed.y()) / (lower.placed.y() - upper.placed.y());
    return {upper.placed + share * (lower.placed - upper.placed), upper.tint + share * (lower.tint - upper.tint)};
  }

  void blendSpan(int row, const Vertex& from, const Vertex& to) {
    const int first = sampleFrom(from.placed.x(), 0, samples_.width());
    const int end = sampleFrom(to.placed.x(), 0, samples_.width());
    if (first == end) return;
    left_ = std::min(left_, first);
    right_ = std::max(right_, end);
    const float perSample = 1 / (to.placed.x() - from.placed.x());
    Tint* tints = &tints_[(row - top_) * samples_.width()];
    const auto shareAt = [&](int column) { return (static_cast<float>(column) + 0.5F - from.placed.x()) * perSample; };
    const Tint start = from.tint;
    const Tint change = to.tint - from.tint;
    const auto lay = [&](int column, const Tint& tint) { tints[column] = tint + (1 - tint[3]) * tints[column]; };
    if (depth_.nearness.empty()) {
      for (int column = first; column < end; ++column) lay(column, start + shareAt(column) * change);
      return;
    }
    const float* surface = &depth_.nearness[row * depth_.size.height() / samples_.height() * depth_.size.width()];
    const float stride = static_cast<float>(depth_.size.width()) / static_cast<float>(samples_.width());
    const float fading = 2 / static_cast<float>(depth_.bias);
    for (int column = first; column < end; ++column) {
      const float share = shareAt(column);
      const float gap = surface[static_cast<int>(static_cast<float>(column) * stride)] - from.placed.z() -
                        share * (to.placed.z() - from.placed.z());
      // It fades over a few pixels, so surfaces that touch or coincide do not flicker.
      lay(column, (start + share * change) * (1 - (1 - seeThrough) * std::clamp(gap * fading - 0.4F, 0.0F, 1.0F)));
    }
  }

  QSize samples_;
  const DepthMap& depth_;
  std::vector<Tint> tints_;
  int top_ = 0;
  // The columns that have been touched.
  int left_;
  int right_ = 0;
};

/// A triangle's nearness and its number.
using Entry = std::pair<float, int>;

/// The triangles that reach a sample of each band.
std::vector<std::vector<Entry>> dealIntoBands(const std::vector<Vertex>& vertices,
                                              const std::vector<std::array<int, 3>>& triangles, const QSize& samples) {
  std::vector<std::vector<Entry>> bands((samples.height() + bandRows - 1) / bandRows);
  for (int triangle = 0; triangle < std::ssize(triangles); ++triangle) {
    const auto place = [&](int corner) -> const Eigen::Vector3f& {
      return vertices[triangles[triangle][corner]].placed;
    };
    const auto reach = [&](int axis, int count) {
      const float a = place(0)[axis];
      const float b = place(1)[axis];
      const float c = place(2)[axis];
      return std::pair(sampleFrom(std::min(std::min(a, b), c), 0, count),
                       sampleFrom(std::max(std::max(a, b), c), 0, count));
    };
    const float nearness = place(0).z() + place(1).z() + place(2).z();
    if (std::isnan(nearness)) continue;
    const auto [left, right] = reach(0, samples.width());
    const auto [first, end] = reach(1, samples.height());
    if (left == right || first == end) continue;
    for (int band = first / bandRows; band * bandRows < end; ++band) bands[band].emplace_back(nearness, triangle);
  }
  return bands;
}

}  // namespace

Tint tintOf(const QColor& colour, double opacity) {
  const QRgba64 parts = colour.rgba64();
  constexpr float full = 0xffff;
  return Tint(parts.red(), parts.green(), parts.blue(), full) *
         (static_cast<float>(opacity * parts.alpha()) / (full * full));
}

int Veil::addVertex(const Vec& placed, const Tint& tint) {
  vertices_.push_back({placed.cast<float>(), tint});
  return static_cast<int>(vertices_.size()) - 1;
}

void Veil::addTriangles(int count, const std::function<Corner(int)>& cornerAt,
                        std::span<const std::array<int, 3>> triangles) {
  const int first = static_cast<int>(vertices_.size());
  vertices_.resize(first + count);
  std::vector<char> inside(count);
  tbb::parallel_for(tbb::blocked_range(0, count, 2048), [&](const auto& range) {
    for (int at = range.begin(); at < range.end(); ++at) {
      const auto [inCube, tint] = cornerAt(at);
      inside[at] = static_cast<char>(isInside(inCube));
      vertices_[first + at] = {(projection_.origin + projection_.axes * inCube).cast<float>(), tint};
    }
  });
  for (const auto& [a, b, c] : triangles) {
    if (inside[a] != 0 && inside[b] != 0 && inside[c] != 0) {
      triangles_.push_back({first + a, first + b, first + c});
    } else {
      addPolygon(std::array{cornerAt(a), cornerAt(b), cornerAt(c)});
    }
  }
}

void Veil::addPolygon(std::span<const Corner> corners) {
  if (!std::ranges::all_of(
          corners, [](const Corner& corner) { return largest(corner.inCube) < 1e12 && corner.inCube.allFinite(); }))
    return;
  std::vector<Corner> polygon(corners.begin(), corners.end());
  for (int face = 0; face < 6; ++face) polygon = cutOff(polygon, face / 2, face % 2 == 0 ? 1 : -1);
  const int first = static_cast<int>(vertices_.size());
  for (const auto& [inCube, tint] : polygon) {
    const int last = addVertex(projection_.origin + projection_.axes * inCube, tint);
    if (last > first + 1) triangles_.push_back({first, last - 1, last});
  }
}

void Veil::addLine(const Corner& from, const Corner& to, double width) {
  const Vec along = projection_.axes * (to.inCube - from.inCube);
  const double length = along.head<2>().norm();
  if (!isInside(from.inCube) || !isInside(to.inCube) || !(length > 0)) return;
  const Vec across = Vec(-along.y(), along.x(), 0) / length;
  const double core = std::max(width - 0.8, 0.0) / 2;
  const int parts = static_cast<int>(length / linePart) + 1;
  for (int part = 0; part <= parts; ++part) {
    const auto [inCube, tint] = between(from, to, 1.0 * part / parts);
    const Vec placed = projection_.origin + projection_.axes * inCube + linePart * Vec::UnitZ();
    for (const double offset : {core - width, -core, core, width - core}) {
      const int vertex = addVertex(placed + offset * across, std::abs(offset) > core ? Tint::Zero() : tint);
      if (part > 0 && offset >= -core)
        triangles_.insert(triangles_.end(), {{vertex, vertex - 1, vertex - 5}, {vertex, vertex - 4, vertex - 5}});
    }
  }
}

QImage Veil::paint(const QRectF& area, double ratio, bool smooth, const DepthMap& depth) && {
  if (triangles_.empty()) return {};
  QImage image((area.size() * ratio).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(ratio);
  image.fill(0);
  const int side = smooth ? 2 : 1;
  const Eigen::Vector3f corner = Vec(area.left(), area.top(), 0).cast<float>();
  const Eigen::Vector3f scale = Vec(side * ratio, side * ratio, 1).cast<float>();
  for (Vertex& vertex : vertices_) vertex.placed = (vertex.placed - corner).cwiseProduct(scale);

  const QSize samples = image.size() * side;
  auto* pixels = reinterpret_cast<QRgb*>(image.bits());
  std::vector<std::vector<Entry>> bands = dealIntoBands(vertices_, triangles_, samples);
  tbb::parallel_for(tbb::blocked_range<int>(0, static_cast<int>(bands.size()), 2), [&](const auto& range) {
    Band band(samples, depth);
    for (int index = range.begin(); index < range.end(); ++index) {
      band.moveTo(index * bandRows);
      boost::sort::pdqsort_branchless(bands[index].begin(), bands[index].end(),
                                      [](const Entry& a, const Entry& b) { return a.first < b.first; });
      for (const auto& [nearness, triangle] : bands[index]) {
        const auto& [a, b, c] = triangles_[triangle];
        band.blend(&vertices_[a], &vertices_[b], &vertices_[c]);
      }
      band.resolve(pixels, side);
    }
  });
  return image;
}

}  // namespace crease
