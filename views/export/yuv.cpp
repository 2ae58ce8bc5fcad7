#include "views/export/yuv.h"

#include <algorithm>

namespace crease {
namespace {

const QRgb* rowOf(const QImage& image, int row) { return reinterpret_cast<const QRgb*>(image.constScanLine(row)); }

float lumaOf(QRgb pixel) { return 0.2126F * qRed(pixel) + 0.7152F * qGreen(pixel) + 0.0722F * qBlue(pixel); }

char level(float zero, float span, float value) { return static_cast<char>(qRound(zero + span / 255 * value)); }

}  // namespace

const QByteArray& YuvConverter::convert(const QImage& frame) {
  constexpr int stride = 64;
  const bool first = last_.isNull();
  if (first) {
    last_ = frame.copy();
    planes_.resize(frame.width() * frame.height() * 3 / 2);
  }
  for (int row = 0; row < frame.height(); row += 2) {
    for (int begin = 0; begin < frame.width(); begin += stride) {
      const int end = std::min(begin + stride, frame.width());
      bool changed = first;
      for (const int line : {row, row + 1}) {
        const QRgb* pixels = rowOf(frame, line);
        if (std::equal(pixels + begin, pixels + end, rowOf(last_, line) + begin)) continue;
        std::copy(pixels + begin, pixels + end, reinterpret_cast<QRgb*>(last_.scanLine(line)) + begin);
        changed = true;
      }
      for (int column = begin; changed && column < end; column += 2) convertBlock(column, row);
    }
  }
  return planes_;
}

/// The square of four pixels that shares one colour.
void YuvConverter::convertBlock(int column, int row) {
  const int width = last_.width();
  const int area = width * last_.height();
  char* planes = planes_.data();
  float blue = 0;
  float red = 0;
  for (const int y : {row, row + 1}) {
    for (const int x : {column, column + 1}) {
      const QRgb pixel = rowOf(last_, y)[x];
      const float luma = lumaOf(pixel);
      planes[y * width + x] = level(16, 219, luma);
      blue += (qBlue(pixel) - luma) / 4;
      red += (qRed(pixel) - luma) / 4;
    }
  }
  const int block = (row / 2) * (width / 2) + column / 2;
  planes[area + block] = level(128, 224, blue / 1.8556F);
  planes[area + area / 4 + block] = level(128, 224, red / 1.5748F);
}

}  // namespace crease
