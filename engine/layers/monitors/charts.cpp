#include "engine/layers/monitors/charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/layers/geometry/common.h"
#include "engine/layers/shown_run.h"

namespace crease::monitors {
namespace {

/// A longer curve keeps only the lowest and the highest point of each of about so many stretches.
constexpr size_t mostStretches = 3000;
constexpr size_t mostDots = 80;
constexpr double mostCrosses = 40;

/// The points of a curve that can be drawn. No peak is lost, and the early points all stay.
std::vector<Vec> curveOf(const ShownRun& run, const std::vector<int>& at, const std::vector<double>& values) {
  std::vector<Vec> points;
  for (size_t from = 0, to = 0; from < values.size(); from = to) {
    to = from + 1 + std::min(values.size() / mostStretches, from / 100);
    if (to >= values.size()) to = std::max(from + 1, values.size() - 1);
    size_t low = from;
    size_t high = from;
    for (size_t place = from; place < to; ++place) {
      if (values[place] < values[low] || std::isnan(values[low])) low = place;
      if (values[place] > values[high] || std::isnan(values[high])) high = place;
    }
    for (const size_t place : {std::min(low, high), std::max(low, high)}) {
      if (std::isfinite(values[place])) points.emplace_back(run.positions[at[place]], values[place], 0);
      if (low == high) break;
    }
  }
  return points;
}

Track trackOf(const ShownRun& run, std::vector<Vec> points) {
  Track track{.points = std::move(points), .stepped = !run.method->continuous};
  for (const Vec& point : track.points) {
    if (track.stepped && track.points.size() <= mostDots) track.stops.push_back(static_cast<int>(track.times.size()));
    track.times.push_back(point.x());
  }
  return track;
}

struct Span {
  double least = infinity;  ///< Of the positive values.
  double most = 0;
  bool negative = false;

  void add(const std::vector<double>& values) {
    for (const double value : values) {
      if (value > 0) least = std::min(least, value);
      most = std::fmax(most, value);
      negative = negative || value < 0;
    }
  }
};

/// The axis is logarithmic where that shows more.
Plot plotOf(const std::vector<Watched>& all) {
  const Report& first = all.front().report;
  Span span;
  double length = 0;
  for (const auto& [run, report] : all) {
    span.add(report.measured.values);
    span.add(report.bound);
    for (const Aside& aside : report.asides) span.add(aside.series.values);
    length = std::max(length, run->positions.back());
  }
  // A value need not be a size, but one that falls through many decades is read as one.
  const bool decades = first.statement.empty() && span.most > 1e3 * span.least;
  const bool size = (first.logarithmic || decades) && !span.negative && span.most > 0;
  const bool rate = size && first.powerLaw && length >= 200;
  Plot plot{.title = first.title,
            .up = first.up,
            .logAcross = rate,
            .logUp = rate || (size && span.most > 30 * span.least),
            .timed = true};
  // Whether a size tends to zero shows only if zero does.
  if (size && !plot.logUp) plot.bounds = Box{Vec(0, -0.05 * span.most, 0), Vec(length, 1.15 * span.most, 0)};
  // Room above the bound, so that its label does not fall on the measured curve.
  if (plot.logUp && !first.bound.empty() && span.most > span.least) {
    const double share = std::pow(span.most, 0.05) / std::pow(span.least, 0.05);
    plot.bounds = Box{Vec(1, span.least / share, 0), Vec(length, span.most * std::pow(share, 6), 0)};
  }
  return plot;
}

std::string whenText(const ShownRun& run, int k) {
  return run.method->continuous ? "t = " + roundedText(run.trajectory->times[k], 3) : fmt::format("step {}", k);
}

/// What a logarithmic axis cannot show.
std::string zerosText(const Watched& watched) {
  const Series& series = watched.report.measured;
  size_t from = series.values.size();
  while (from > 0 && (series.values[from - 1] == 0 || std::isnan(series.values[from - 1]))) --from;
  while (from < series.values.size() && std::isnan(series.values[from])) ++from;
  if (from < series.values.size()) return "0 from " + whenText(*watched.run, series.at[from]);
  const auto zeros = series.values.empty() ? 0 : std::count(series.values.begin() + 1, series.values.end(), 0.0);
  return zeros == 0 ? "" : fmt::format("0 at {} point{}, off the scale", zeros, zeros == 1 ? "" : "s");
}

std::string verdictText(const Watched& watched) {
  const Report& report = watched.report;
  if (report.pending) return "Computing…";
  if (!report.unmet.empty()) return "Does not apply: " + report.unmet;
  if (report.bound.empty()) return {};
  const std::vector<int> excesses = report.excesses();
  const std::string count = fmt::format("{} of {} points", excesses.size(), report.bound.size());
  if (report.force == Force::InExpectation)
    return "It bounds an expectation; this run " + (excesses.empty() ? "stays within it" : "is beyond it at " + count);
  if (excesses.empty())
    return report.force == Force::WithProbability ? "It holds, as it must with probability 1 − γ" : "It holds";
  if (report.force == Force::Subsampled) return "Undecided, since steps were left out";
  return fmt::format("Violated at {}, first at {}", count,
                     whenText(*watched.run, report.measured.at[excesses.front()]));
}

std::string sourcesText(const Report& report) {
  std::vector<std::string> parts;
  for (const auto& [source, word] : {std::pair(Source::Proved, "proved"), std::pair(Source::Estimated, "estimated")}) {
    std::vector<std::string> symbols;
    for (const Constant& constant : report.constants) {
      if (constant.source == source) symbols.push_back(constant.symbol.substr(0, constant.symbol.find('_')));
    }
    if (!symbols.empty()) parts.push_back(fmt::format("{} {}", fmt::join(symbols, ", "), word));
  }
  return parts.empty() ? "" : fmt::format("({}).", fmt::join(parts, "; "));
}

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

void addCurves(const std::string& name, const Watched& watched, const Plot& plot, bool alone,
               std::vector<Mark>& marks) {
  const ShownRun& run = *watched.run;
  const Report& report = watched.report;
  const auto add = [&](const std::string& id, Role role, Shape shape, Stroke stroke = Stroke::Solid) {
    marks.push_back({id, onPlot, role, std::move(shape), run.index, stroke, name});
  };
  for (const Aside& aside : report.asides) {
    const std::vector<Vec> points = curveOf(run, aside.series.at, aside.series.values);
    add(aside.name, Role::Run, Curves{{points}}, Stroke::Faint);
    if (alone && !points.empty()) add("label", Role::Run, Label{points.back(), aside.tex});
  }
  if (std::vector<Vec> points = curveOf(run, report.measured.at, report.measured.values); !points.empty())
    add(name, Role::Run, trackOf(run, std::move(points)));
  if (const std::vector<Vec> points = curveOf(run, report.measured.at, report.bound); !points.empty()) {
    add("bound", Role::Bound, Curves{{points}}, Stroke::Dashed);
    const std::string word = report.sense == Sense::Equal ? "right side" : "bound";
    add("label", Role::Bound,
        Label{points[points.size() / (plot.logAcross ? 8 : 2)],
              fmt::format(R"(\text{{{}}})", alone ? word : fmt::format("{} {}", word, run.index + 1))});
  }
  const std::vector<int> excesses = report.decisive() ? report.excesses() : std::vector<int>();
  if (excesses.empty()) return;
  Dots crosses{.glyph = Glyph::Cross};
  for (const int at : excesses) {
    const double position = run.positions[report.measured.at[at]];
    if (crosses.points.empty() || position >= crosses.points.back().x() + run.positions.back() / mostCrosses)
      crosses.points.emplace_back(position, report.measured.values[at], 0);
  }
  marks.push_back({"violated", onTimeline, Role::Warning, Label{Vec(crosses.points.front().x(), 0, 0), "violated"}});
  add("violations", Role::Warning, std::move(crosses));
}

}  // namespace

void withSubject(const LayerQuery& query, const ShownRun& run, const std::function<void(Subject&)>& use) {
  Surroundings around{query.frame.box, query.scales.at("delta"), query.scales.at("lambda"), query.quick};
  around.geometry = [&] {
    LocalGeometry geometry = chosenGeometry(query);
    if (query.quick && query.budget.spent()) throw Postponed{};
    return geometry;
  };
  around.keep = [&](const std::string& name, const std::function<std::any()>& make) {
    return *query.shared(name, make);
  };
  Subject subject(query.problem, *run.method, run.request, *run.trajectory, std::move(around), query.budget);
  use(subject);
  if (subject.coarse) askForMore(query);
}

std::vector<Watched> watchAll(const LayerQuery& query, const std::function<Report(Subject&)>& watch) {
  if (query.runs.empty()) throw InputError("add a run to watch.");
  // A preview that asks for more must not leave the next run with nothing.
  const Budget whole = query.budget;
  bool coarse = false;
  std::vector<Watched> all;
  for (const auto& run : query.runs) {
    withSubject(query, *run, [&](Subject& subject) { all.push_back({run.get(), watch(subject)}); });
    Report& report = all.back().report;
    // A preview's searches may have been cut short, so it accuses no theorem.
    if (query.quick && query.budget.spent() && !report.excesses().empty()) {
      report.pending = true;
      report.bound.clear();
    }
    coarse = coarse || report.pending || query.budget.spent();
    query.budget = whole;
  }
  if (coarse) askForMore(query);
  return all;
}

std::vector<Mark> chartMarks(const std::string& name, const std::vector<Watched>& all) {
  const Plot plot = plotOf(all);
  std::vector<Mark> marks{{.id = name, .spaces = onPlot, .shape = plot, .plot = name}};
  for (const Watched& watched : all) {
    addCurves(name, watched, plot, all.size() == 1, marks);
    const Report& report = watched.report;
    const std::string fault = report.pending ? "computing…" : report.unmet;
    const std::string text =
        joined({report.statement.empty() ? fault : "", plot.logUp ? zerosText(watched) : "", report.note}, "; ");
    if (text.empty()) continue;
    const auto same = std::ranges::find_if(marks, [&](const Mark& mark) {
      const auto* said = std::get_if<Caption>(&mark.shape);
      return said != nullptr && said->text == text;
    });
    if (same != marks.end()) {
      same->role = Role::Remark;
    } else {
      marks.push_back({"note", onPlot, Role::Run, Caption{"", text}, watched.run->index, Stroke::Solid, name});
    }
  }
  return marks;
}

std::vector<Mark> verdictMarks(const std::string& name, const std::vector<Watched>& all) {
  std::vector<Mark> marks;
  std::string stated;
  for (const Watched& watched : all) {
    const Report& report = watched.report;
    if (std::exchange(stated, report.statement) != report.statement)
      marks.push_back(caption(name, Role::Bound, stated, ""));
    std::vector<std::string> constants;
    constants.reserve(report.constants.size());
    for (const Constant& constant : report.constants)
      constants.push_back(constant.symbol + " = " + roundedText(constant.value, 3));
    const std::string text = joined({sourcesText(report), verdictText(watched)}, " ");
    if (text.empty()) continue;
    if (!constants.empty() && sourcesText(report).empty()) constants.back() += ".";
    const bool violated = report.decisive() && !report.excesses().empty();
    marks.push_back(
        caption(name + " verdict", violated ? Role::Warning : Role::Run, joined(constants, R"(,\; )"), text));
    marks.back().index = watched.run->index;
  }
  return marks;
}

Facts factsOf(const std::vector<Watched>& all) {
  std::vector<Facts> each(all.back().run->index + 1);
  for (const auto& [run, report] : all) each[run->index] = factsOf(report);
  Facts facts = each[all.front().run->index];
  if (all.size() > 1) facts.push_back({"run", std::move(each)});
  return facts;
}

}  // namespace crease::monitors
