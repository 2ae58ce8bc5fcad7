// One file with no outside parts. Each stop is a picture: a whole one now and then, and otherwise what differs from it.
#include <fmt/format.h>

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <ostream>

#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/shown_run.h"
#include "views/export/reel.h"
#include "views/text/prose.h"

namespace crease {
namespace {

constexpr int mostStops = 201;
constexpr int sliderValues = 7;
constexpr std::string_view player =
#include "player.inc"
    ;

/// Safe inside a script element, whatever the user's text in it.
std::string scriptOf(const QJsonObject& object) {
  return QJsonDocument(object).toJson(QJsonDocument::Compact).replace('<', "\\u003c").toStdString();
}

QString addressOf(const QImage& image) {
  QBuffer buffer;
  image.save(&buffer, "png");
  return "data:image/png;base64," + buffer.data().toBase64();
}

/// Keeps the last whole picture, and gives what a frame adds to it.
class Differ {
 public:
  QJsonObject add(const QImage& frame) {
    QImage patch(frame.size(), QImage::Format_ARGB32);
    QRect changed;
    qsizetype count = 0;
    for (int y = 0; y < base_.height(); ++y) {
      const auto* now = reinterpret_cast<const QRgb*>(frame.constScanLine(y));
      const auto* before = reinterpret_cast<const QRgb*>(base_.constScanLine(y));
      auto* line = reinterpret_cast<QRgb*>(patch.scanLine(y));
      for (int x = 0; x < frame.width(); ++x) {
        line[x] = now[x] == before[x] ? 0 : now[x];
        if (line[x] == 0) continue;
        ++count;
        changed |= QRect(x, y, 1, 1);
      }
    }
    if (base_.isNull() || 8 * count > qsizetype{frame.width()} * frame.height()) {
      base_ = frame.copy();
      return {{"whole", addressOf(base_)}};
    }
    if (count == 0) return {};
    return {{"patch", addressOf(patch.copy(changed))}, {"x", changed.x()}, {"y", changed.y()}};
  }

 private:
  QImage base_;
};

QJsonArray captionsOf(const Results& results, const Shot& shot, double position) {
  QJsonArray captions;
  const auto say = [&](const std::string& text) {
    if (!text.empty()) captions.append(QString::fromStdString(text));
  };
  if (const auto& page = results.page) {
    for (const std::string& text : {page->title, page->text, page->prompt, shot.revealed ? page->answer : ""})
      say(plainOfTex(text));
  }
  const double moment = std::min(position, results.picture.length - phaseInstant);
  for (const Layer& layer : results.picture.overlays) {
    for (const Mark& mark : *layer) {
      if (moment < mark.when.lo || moment >= mark.when.hi) continue;
      if (const auto* caption = std::get_if<Caption>(&mark.shape)) say(plainOfTex(caption->tex) + " " + caption->text);
      if (const auto* listing = std::get_if<Listing>(&mark.shape))
        say(listing->title + ": " + plainOfTex(listing->lines.at(listing->lit) + " :  " + listing->numbers));
    }
  }
  return captions;
}

QJsonArray numbersOf(const Results& results, double position) {
  QJsonArray rows;
  for (const auto& run : results.runs) {
    const size_t at = run->pointAt(position);
    const Trajectory& path = *run->trajectory;
    QJsonArray row;
    for (const std::string& cell :
         {results.picture.legend[run->index].name, run->method->continuous ? "" : std::to_string(at),
          roundedText(path.times[at], 4), pointTex(path.points[at], results.picture.dimension, 6),
          roundedText(path.values[at], 6)})
      row.append(QString::fromStdString(cell));
    rows.append(row);
  }
  return rows;
}

}  // namespace

int writeHtml(const Reel& reel) {
  const std::vector<double> stops = reel.script.stops(mostStops);
  const int values = reel.slider ? sliderValues : 1;
  const int total = values * static_cast<int>(stops.size());
  const Scene scene = reel.script.still().scene;
  const auto shareOf = [](int value) { return value / (sliderValues - 1.0); };
  QJsonArray labels;
  for (int value = 0; reel.slider && value < values; ++value) {
    const std::vector<double> at = reel.slider->at(shareOf(value));
    labels.append(
        QString::fromStdString(reel.slider->name + " = " + pointTex(toVec(at), static_cast<int>(at.size()), 4)));
  }
  const Results& first = reel.studio.study(scene);
  const std::string title = first.page ? first.page->lesson : scene.title.empty() ? scene.problem.formula : scene.title;
  const QJsonObject about{{"title", QString::fromStdString(title)}, {"width", reel.studio.size().width()},
                          {"height", reel.studio.size().height()},  {"dark", scene.theme == "dark"},
                          {"seconds", reel.frames / reel.fps},      {"slider", labels}};
  PendingFile(reel.file).write([&](std::ostream& stream) {
    const size_t middle = player.find("<!-- stops -->");
    stream << player.substr(0, middle) << "<script>const about = " << scriptOf(about) << ", stops = [];</script>\n";
    Differ differ;
    for (int done = 0; done < total; ++done) {
      reel.progress(done, total);
      Shot shot = reel.script.stop(stops[done % stops.size()]);
      if (reel.slider) reel.slider->apply(shot.scene, shareOf(done / static_cast<int>(stops.size())));
      QJsonObject stop = differ.add(reel.studio.image(shot));
      const Results& results = reel.studio.study(shot.scene);
      const double position = shot.scene.position.value_or(results.picture.length);
      stop["captions"] = captionsOf(results, shot, position);
      stop["numbers"] = numbersOf(results, position);
      stream << "<script>stops.push(" << scriptOf(stop) << ");</script>\n";
    }
    stream << player.substr(middle);
    reel.progress(total, total);
  });
  return total;
}

}  // namespace crease
