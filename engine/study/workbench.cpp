#include "engine/study/workbench.h"

#include <future>

#include "engine/calculus/reading.h"
#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"
#include "engine/layers/layers.h"
#include "engine/lesson/page_text.h"
#include "engine/study/adversary.h"
#include "engine/study/layer_bench.h"
#include "engine/study/run_bench.h"

namespace crease {
namespace {

constexpr double quickLandscape = 5e6;
constexpr double quickSlice = 1.2e6;
constexpr double quickPage = 2e7;
constexpr double fullLandscape = 2e9;

using SharedProblem = std::shared_ptr<const Problem>;
/// What a problem is compiled from.
using Source = std::pair<std::shared_ptr<const Reading>, ParameterValues>;

struct Survey {
  Ground ground;
  bool provisional;
};

/// So many rows of a large table stand for it in a quick pass.
constexpr int previewRows = 300;

bool settingsMention(const Scene& scene, const std::string& name) {
  const auto mentions = [&](const auto& setting) {
    const auto isIt = [&](const Parameter& parameter) { return parameter.name == name; };
    try {
      return std::ranges::any_of(parseSchedule(setting.second).parameters, isIt);
    } catch (const InputError&) {
      return setting.second.find(name) != std::string::npos;  // An update rule, say.
    }
  };
  return std::ranges::any_of(scene.runs, [&](const Run& run) { return std::ranges::any_of(run.settings, mentions); });
}

}  // namespace

class Workbench::Parts {
 public:
  void fill(Results& results, const Detail& detail, Effort effort, const std::stop_token& stop) {
    const Scene& scene = results.scene;
    const Statement statement = statementOf(scene);
    const auto reading = reading_.get(statement, [&] { return Reading(statement); });
    results.parameters = reading->parameters();
    results.remarks = reading->remarks();
    ParameterValues values = scene.parameterValues();
    for (const std::string& name : results.parameters) values.try_emplace(name, Slider().value);
    for (const auto& [name, slider] : scene.parameters) {
      if (std::ranges::count(results.parameters, name) == 0 && settingsMention(scene, name))
        results.parameters.push_back(name);
    }
    checkBox(scene.box, reading->dimension());
    const Source source{reading, values};
    const auto compiled = [&] { return problem_.get(source, [&] { return reading->compile(values); }); };
    const auto preview = preview_.get(source, [&] { return reading->preview(values, previewRows); });
    const bool previews = effort == Effort::Quick && preview->has_value();
    const SharedProblem drawn = previews ? SharedProblem(preview, &**preview) : compiled();
    // Even compiling all the rows is left to the full pass.
    const SharedProblem problem = results.problem = previews && !problem_.holds(source) ? drawn : compiled();

    Budget budget;
    const LayerQuery at = queryOf(scene, *problem, budget);
    const auto probe = [&](bool explains) {
      return probe_.get({problem, at.point, explains},
                        [&] { return probeMarks(*problem->whole, at.point, !explains); });
    };
    // These need no ground, and much of surveying it leaves a core free.
    std::future<void> meanwhile = std::async(std::launch::async, [&] {
      runs_.compute(scene, {preview, drawn, previews}, effort, stop);
      if (!scene.layers.contains("steps")) probe(false);
    });
    const auto look = [&](auto& memo, const Box& box, const auto& groundOf) {
      const auto make = [&] {
        const bool quick = effort == Effort::Quick;
        budget = Budget(quick ? (&memo == &slice_ ? quickSlice : quickLandscape) : fullLandscape, stop);
        Ground ground = groundOf(GroundQuery{drawn->whole.objective, box, detail.across, detail.up, budget, quick});
        const bool provisional = previews || (quick && !ground.complete);
        return Survey{std::move(ground), provisional};
      };
      const auto survey = memo.refined({source, box, detail}, make, effort == Effort::Full);
      results.complete = results.complete && !survey->provisional;
      return std::shared_ptr<const Ground>(survey, &survey->ground);
    };
    results.ground = look(ground_, at.frame.box, std::array{lineGround, planeGround, spaceGround}.at(at.dimension - 1));
    const Frame& frame = results.ground->frame;
    Picture& picture = results.picture;
    picture = {scene.title, (isResisting(scene.problem) ? Reading(scene.problem) : *reading).texText(values),
               frame.box,   frame.heights,
               frame.slope, {results.ground, &results.ground->marks}};
    picture.dimension = at.dimension;
    picture.probe = at.point;
    picture.sliceAxis = scene.sliceAxis;
    if (at.dimension == 3) {
      const auto slice = look(slice_, at.slice, [&](const auto& query) { return sliceGround(query, frame.heights); });
      picture.slice = {slice, &slice->marks};
    }

    const bool groundIsFinal = results.complete;
    std::vector<Layer> above;
    meanwhile.get();
    results.runs = runs_.fill(results, effort, above);
    const bool previewed = layers_.fill(results, *drawn, picture.overlays, above, effort, stop);
    if (previews && (previewed || !groundIsFinal || hasRunOn(results, *drawn))) {
      const std::string words = "A preview from " + std::to_string(previewRows) + " of the rows";
      above.push_back(std::make_shared<const std::vector<Mark>>(1, caption("preview", Role::Remark, "", words)));
    }
    picture.overlays.insert(picture.overlays.end(), above.begin(), above.end());
    picture.overlays.push_back(probe(explainsSteps(results)));
  }

  static void addPage(Results& results, Effort effort, const std::stop_token& stop) {
    Budget budget(effort == Effort::Quick ? quickPage : probeOperations, stop);
    LayerQuery query = queryOf(results.scene, *results.problem, budget);
    query.runs = results.runs;
    const double position = results.scene.position.value_or(results.picture.length);
    results.page = std::make_shared<const PageText>(pageTextOf(results.scene, query, position));
    results.followsStep = results.followsStep || followsTimeline(results.scene);
    results.complete = results.complete && (effort == Effort::Full || !budget.spent());
  }

  /// The same scene with the other formula.
  void addRival(Results& results, const Detail& detail, Effort effort, const std::stop_token& stop) {
    if (!rival_) rival_ = std::make_unique<Parts>();
    Results other{.scene = results.scene};
    other.scene.problem.formula = results.scene.beside;
    other.scene.problem.variables = results.picture.dimension;
    try {
      rival_->fill(other, detail, effort, stop);
    } catch (const InputError& error) {
      throw InputError("In the formula beside: " + pointedMessage(error, results.scene.beside));
    }
    if (other.picture.dimension > results.picture.dimension)
      throw InputError("The formula beside has more variables than the main one.");
    for (const std::string& name : other.parameters) {
      if (std::ranges::count(results.parameters, name) == 0) results.parameters.push_back(name);
    }
    results.complete = results.complete && other.complete;
    other.picture.length = results.picture.length = std::max(results.picture.length, other.picture.length);
    results.picture.beside = std::make_shared<const Picture>(std::move(other.picture));
  }

 private:
  Memo<Statement, Reading> reading_;
  Memo<Source, Problem> problem_;
  Memo<Source, std::optional<Problem>> preview_;
  Memo<std::tuple<Source, Box, Detail>, Survey> ground_;
  Memo<std::tuple<Source, Box, Detail>, Survey> slice_;
  Memo<std::tuple<SharedProblem, Vec, bool>, std::vector<Mark>> probe_;
  RunBench runs_;
  LayerBench layers_;
  std::unique_ptr<Parts> rival_;
};

Workbench::Workbench() : parts_(std::make_unique<Parts>()) {}
Workbench::~Workbench() = default;

Results Workbench::study(const Scene& scene, const Detail& detail, Effort effort, const std::stop_token& stop) {
  Results results{.scene = scene};
  try {
    parts_->fill(results, detail, effort, stop);
    if (!scene.beside.empty()) parts_->addRival(results, detail, effort, stop);
    if (scene.lesson) Parts::addPage(results, effort, stop);
  } catch (const InputError& error) {
    results = {.scene = scene, .error = error, .parameters = results.parameters};
  }
  return results;
}

}  // namespace crease
