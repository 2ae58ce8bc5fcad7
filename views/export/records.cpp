// A scene's runs, their events and the monitors' curves, as CSV and as JSON.
#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <ostream>

#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/layers/shown_run.h"
#include "views/export/reel.h"

namespace crease {
namespace {

struct Series {
  std::string plot;
  std::string name;
  int run;
  const std::vector<Vec>* points;  ///< (position, value)
};

std::vector<Series> monitorsOf(const Picture& picture) {
  std::map<std::string, std::string> titles;
  std::vector<Series> all;
  for (const Layer& layer : picture.overlays) {
    for (const Mark& mark : *layer) {
      if (const auto* plot = std::get_if<Plot>(&mark.shape); plot != nullptr && plot->timed)
        titles[mark.plot] = plot->title;
      if (!titles.contains(mark.plot)) continue;
      const int run = mark.index + 1;
      if (const auto* track = std::get_if<Track>(&mark.shape))
        all.push_back({titles[mark.plot], mark.id, run, &track->points});
      if (const auto* curves = std::get_if<Curves>(&mark.shape)) {
        for (const std::vector<Vec>& line : curves->lines) all.push_back({titles[mark.plot], mark.id, run, &line});
      }
    }
  }
  return all;
}

/// Quoted, and kept from being taken for a spreadsheet's formula.
std::string cellOf(const std::string& text) {
  const bool risky = text.find_first_of("=+-@\t\r") == 0;
  return '"' + std::string(risky ? "'" : "") + QByteArray::fromStdString(text).replace('"', "\"\"").toStdString() + '"';
}

std::string jsonOf(const std::string& text) {
  const QByteArray list = QJsonDocument(QJsonArray{QString::fromStdString(text)}).toJson(QJsonDocument::Compact);
  return list.sliced(1, list.size() - 2).toStdString();
}

std::string jsonOf(double number) { return std::isfinite(number) ? exactText(number) : "null"; }

template <class Items, class Text>
void writeList(std::ostream& stream, const Items& items, const Text& write) {
  stream << '[';
  for (const auto& item : items) {
    if (&item != &*items.begin()) stream << ',';
    write(item);
  }
  stream << ']';
}

}  // namespace

int writeRunsCsv(const Reel& reel) {
  const Results& results = reel.studio.study(reel.script.still().scene);
  const int dimension = results.picture.dimension;
  const auto cells = [&](const Vec& point) {
    return fmt::format("{}", fmt::join(coordinatesOf(point, dimension), ","));
  };
  PendingFile(reel.file).write([&](std::ostream& stream) {
    stream << "kind,run,name,position,time," << std::string_view("x,y,z,").substr(0, 2 * dimension) << "value\n";
    for (const auto& run : results.runs) {
      const Trajectory& path = *run->trajectory;
      const std::string name = cellOf(results.picture.legend[run->index].name);
      for (size_t at = 0; at < path.points.size(); ++at) {
        if (at % 65536 == 0) reel.progress(0, 1);
        stream << fmt::format("point,{},{},{},{},{},{}\n", run->index + 1, name, run->positions[at], path.times[at],
                              cells(path.points[at]), path.values[at]);
      }
      for (const Event& event : path.events)
        stream << fmt::format("event,{},{},,{},{},\n", run->index + 1, nameOf(event.kind), event.time,
                              cells(event.point));
    }
    for (const Series& series : monitorsOf(results.picture)) {
      const std::string head = fmt::format("monitor,{},{}", series.run > 0 ? std::to_string(series.run) : "",
                                           cellOf(series.plot + ": " + series.name));
      for (const Vec& point : *series.points)
        stream << fmt::format("{},{},{},{}\n", head, point.x(), std::string(dimension, ','), point.y());
    }
    reel.progress(1, 1);
  });
  return 1;
}

int writeRunsJson(const Reel& reel) {
  const Results& results = reel.studio.study(reel.script.still().scene);
  PendingFile(reel.file).write([&](std::ostream& stream) {
    const auto number = [&](double value) { stream << jsonOf(value); };
    const auto point = [&](const Vec& at) { writeList(stream, coordinatesOf(at, results.picture.dimension), number); };
    const auto event = [&](const Event& e) {
      stream << fmt::format(R"({{"kind":"{}","time":{},"point":)", nameOf(e.kind), jsonOf(e.time));
      point(e.point);
      stream << '}';
    };
    stream << fmt::format(R"({{"title":{},"formula":{},"runs":)", jsonOf(results.scene.title),
                          jsonOf(results.scene.problem.formula));
    writeList(stream, results.runs, [&](const auto& run) {
      const Trajectory& path = *run->trajectory;
      reel.progress(0, 1);
      stream << fmt::format(R"({{"run":{},"name":{},"status":"{}")", run->index + 1,
                            jsonOf(results.picture.legend[run->index].name), nameOf(path.status));
      writeList(stream << R"(,"points":)", path.points, point);
      writeList(stream << R"(,"values":)", path.values, number);
      writeList(stream << R"(,"times":)", path.times, number);
      writeList(stream << R"(,"positions":)", run->positions, number);
      writeList(stream << R"(,"events":)", path.events, event);
      stream << '}';
    });
    writeList(stream << R"(,"monitors":)", monitorsOf(results.picture), [&](const Series& series) {
      stream << fmt::format(R"({{"plot":{},"name":{},"run":{})", jsonOf(series.plot), jsonOf(series.name),
                            series.run > 0 ? std::to_string(series.run) : "null");
      writeList(stream << R"(,"positions":)", *series.points, [&](const Vec& at) { number(at.x()); });
      writeList(stream << R"(,"values":)", *series.points, [&](const Vec& at) { number(at.y()); });
      stream << '}';
    });
    stream << "}\n";
    reel.progress(1, 1);
  });
  return 1;
}

}  // namespace crease
