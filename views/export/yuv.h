#pragma once

#include <QByteArray>
#include <QImage>

namespace crease {

/// Turns frames into planar YUV 4:2:0, in BT.709 and video range. Little moves in a film, so it converts only what has
/// changed since the frame before, which is much less work than leaving it to ffmpeg.
class YuvConverter {
 public:
  /// Frames are in `QImage::Format_RGB32`, all of one size, with even sides.
  const QByteArray& convert(const QImage& frame);

 private:
  void convertBlock(int column, int row);

  QImage last_;
  QByteArray planes_;
};

}  // namespace crease
