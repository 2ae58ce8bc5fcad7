#include <fmt/format.h>

#include <QIODevice>
#include <QImageWriter>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <list>
#include <ostream>

#include "engine/basics/pending_file.h"
#include "views/export/reel.h"

namespace crease {
namespace {

constexpr int mostPages = 1000;
/// A pixel of the picture is a CSS pixel on paper.
constexpr int pixelsAnInch = 96;

/// Qt's writers do not all notice a full disk, so they write through a stream that does.
class StreamDevice final : public QIODevice {
 public:
  explicit StreamDevice(std::ostream& stream) : stream_(stream) { QIODevice::open(WriteOnly); }

  [[nodiscard]] bool isSequential() const override { return true; }

 private:
  qint64 readData(char* /*data*/, qint64 /*size*/) override { return -1; }
  qint64 writeData(const char* data, qint64 size) override {
    stream_.write(data, size);
    return size;
  }

  std::ostream& stream_;
};

void fill(const PendingFile& pending, const std::function<bool(QIODevice&)>& content) {
  pending.fill([&](std::ostream& stream) {
    if (StreamDevice device(stream); !content(device)) throw std::runtime_error("The picture could not be encoded.");
  });
}

void fillPng(const PendingFile& pending, const QImage& image) {
  fill(pending, [&](QIODevice& file) { return QImageWriter(&file, "png").write(image); });
}

}  // namespace

int writePng(const Reel& reel) {
  PendingFile file(reel.file);
  reel.progress(0, 1);
  fillPng(file, reel.studio.image(reel.script.still()));
  reel.progress(1, 1);
  file.commit();
  return 1;
}

int writeNumberedPngs(const Reel& reel) {
  std::list<PendingFile> files;
  for (int frame = 0; frame < reel.frames; ++frame) {
    reel.progress(frame, reel.frames);
    const std::string name = fmt::format("{}-{:0{}}{}", reel.file.stem().string(), frame + 1,
                                         reel.frames > 9999 ? 6 : 4, reel.file.extension().string());
    fillPng(files.emplace_back(reel.file.parent_path() / name),
            reel.studio.image(reel.script.frame(frame, reel.frames)));
  }
  reel.progress(reel.frames, reel.frames);
  for (PendingFile& file : files) file.commit();
  return reel.frames;
}

int writeSvg(const Reel& reel) {
  PendingFile pending(reel.file);
  fill(pending, [&](QIODevice& file) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setResolution(pixelsAnInch);
    svg.setSize(reel.studio.size());
    svg.setViewBox(QRect({}, reel.studio.size()));
    svg.setTitle("Crease");
    svg.setDescription("");
    QPainter painter(&svg);
    reel.studio.paint(painter, reel.script.still(), true);
    return painter.end();
  });
  reel.progress(1, 1);
  pending.commit();
  return 1;
}

int writePdf(const Reel& reel) {
  PendingFile pending(reel.file);
  const bool paged = reel.format.series || reel.script.still().scene.lesson;
  const std::vector<double> stops = paged ? reel.script.stops(mostPages) : std::vector<double>{0};
  const int pages = static_cast<int>(stops.size());
  fill(pending, [&](QIODevice& file) {
    QPdfWriter pdf(&file);
    pdf.setCreator("Crease");
    pdf.setResolution(pixelsAnInch);
    pdf.setPageSize(QPageSize(QSizeF(reel.studio.size()) / pixelsAnInch, QPageSize::Inch, "", QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    for (int page = 0; page < pages; ++page) {
      reel.progress(page, pages);
      if (page > 0 && !pdf.newPage()) return false;
      reel.studio.paint(painter, paged ? reel.script.stop(stops[page]) : reel.script.still(), true);
    }
    return painter.end();
  });
  reel.progress(pages, pages);
  pending.commit();
  return pages;
}

}  // namespace crease
