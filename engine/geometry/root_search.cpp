#include "engine/geometry/root_search.h"

#include <algorithm>
#include <map>

#include "engine/calculus/folding.h"
#include "engine/geometry/judge.h"
#include "engine/geometry/patterns.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

using Finding = Equations::Finding;

constexpr int lastLevel = 42;
/// With more boxes than this on one stratum, those that Newton's method explains are given up.
constexpr size_t crowd = 48;
constexpr size_t mostBoxes = 2'000'000;
constexpr int mostPoints = 20'000;

/// The problem, or a shorter one that is the same within some boxes.
struct Region {
  std::shared_ptr<const Arrangement> arrangement;
  std::map<Pattern, size_t> strata;
  std::optional<Folding> folding;
};

/// A box in which too many seams are open.
struct Lot {
  Box box;
  std::shared_ptr<Region> region;
  size_t seams;  ///< How many there were when folding was last tried.
};

class Search {
 public:
  Search(const Arrangement& arrangement, const Box& box, int levels, Budget& budget)
      : arrangement_(arrangement), box_(box), scale_{box.size()}, levels_(levels), budget_(budget) {
    const std::shared_ptr<const Arrangement> borrowed(std::shared_ptr<void>(), &arrangement);
    mixed_.push_back({box, std::make_shared<Region>(borrowed), arrangement.tape().seams().size()});
  }

  Roots run() {
    for (size_t waiting = 1; waiting > 0 && roots_.complete; ++depth_) {
      for (const Lot& lot : std::exchange(mixed_, {})) {
        if (affordable(*lot.region->arrangement)) sort(lot);
      }
      waiting = mixed_.size();
      for (Stratum& stratum : strata_) {
        refine(stratum);
        waiting += stratum.boxes.size();
      }
      roots_.complete = roots_.complete && waiting < mostBoxes;
    }
    roots_.complete = roots_.complete && !gaveUp_;
    return std::move(roots_);
  }

 private:
  struct Stratum {
    std::shared_ptr<const Equations> equations;
    std::shared_ptr<const Arrangement> local;
    std::vector<Box> boxes;
    std::vector<Root> multiple;  ///< Its isolated roots that are not simple.
  };

  [[nodiscard]] int level() const { return depth_ / arrangement_.dimension(); }
  [[nodiscard]] double width() const { return std::ldexp(1.0, -level()); }

  [[nodiscard]] bool smallest(const Box& box) const {
    const int axis = depth_ % arrangement_.dimension();
    return level() >= lastLevel || box.size()[axis] < 256 * Rounded::unit * std::abs(box.lo[axis]);
  }

  bool affordable(const Arrangement& local) {
    roots_.boxes += local.objective().cost() / arrangement_.objective().cost();
    roots_.complete = roots_.complete && !budget_.spent() && simpleRoots_ < mostPoints;
    return roots_.complete;
  }

  [[nodiscard]] std::array<Box, 2> halves(const Box& box) const {
    const int axis = depth_ % arrangement_.dimension();
    return {box.half(axis, false), box.half(axis, true)};
  }

  Stratum& stratumOf(Region& region, const Pattern& pattern) {
    const Arrangement& local = *region.arrangement;
    const auto [entry, isNew] = region.strata.try_emplace(pattern, strata_.size());
    budget_.spend(local.objective().cost());
    if (isNew) {
      budget_.spend(500 * local.objective().cost() + 8000);
      strata_.push_back(
          {std::make_shared<Equations>(local.freeze(pattern), local.dimension(), box_), region.arrangement});
    }
    return strata_[entry->second];
  }

  void hand(const Lot& lot, const std::vector<Pattern>& patterns) {
    for (const Pattern& pattern : patterns) {
      if (affordable(*lot.region->arrangement)) stratumOf(*lot.region, pattern).boxes.push_back(lot.box);
    }
  }

  /// Gives the lot a region of its own if few of a long sum's kinks are left in it, and says whether it did.
  bool fold(Lot& lot) {
    if (lot.seams < Folding::fewestSeams || 4 * enclosure_.open.size() > lot.seams) return false;
    const Arrangement& outer = *lot.region->arrangement;
    budget_.spend(100 * outer.objective().cost());
    lot.seams = enclosure_.open.size();
    std::optional<Folding>& folding = lot.region->folding;
    if (!folding) folding.emplace(outer.tape(), outer.valueSlot());
    std::optional<Arrangement> inner = outer.folded(*folding, padded(lot.box), enclosure_);
    if (inner) lot.region = std::make_shared<Region>(std::make_shared<const Arrangement>(std::move(*inner)));
    return inner.has_value();
  }

  /// Hands a box to its strata, or halves it if they are too many.
  void sort(Lot lot) {
    const Arrangement& local = *lot.region->arrangement;
    const Objective& objective = local.objective();
    budget_.spend(50 * objective.cost());
    objective.enclose(padded(lot.box), {}, enclosure_);
    if (rulesOut(local, lot.box, enclosure_)) return;
    if (fold(lot)) return sort(lot);
    const int choices = choicesIn(local, enclosure_);
    const bool cheap = objective.cost() < 400;
    const int few = level() >= levels_ && cheap ? 4 : level() >= 3 || cheap ? local.dimension() : 0;
    if (choices <= few) return hand(lot, everyPattern(local, enclosure_));
    if (level() >= levels_ && depth_ % local.dimension() == 0 && resolveJunction(lot, choices)) return;
    if (smallest(lot.box)) {
      gaveUp_ = true;
      return;
    }
    for (const Box& half : halves(lot.box)) mixed_.push_back({half, lot.region, lot.seams});
  }

  /// Halving never parts seams that meet.
  bool resolveJunction(const Lot& lot, int choices) {
    const Arrangement& local = *lot.region->arrangement;
    const bool many = choices > 24;
    if (level() < (many ? 20 : levels_)) return false;
    budget_.spend(200 * local.objective().cost());
    const std::vector<int> functions = local.functionsOf(enclosure_.open);
    const Vec start = lot.box.at(Vec(0.53, 0.41, 0.62));
    const std::optional<Site> junction = project(local.objective(), start, functions);
    if (!junction || scale_.distance(junction->point, start) > 4 * width()) {
      if (choices > 6 || level() < levels_ + 6) return false;
      hand(lot, everyPattern(local, enclosure_));
    } else if (many) {
      hand(lot, {local.patternAt(*junction, functions)});
    } else {
      hand(lot, patternsAround(local, *junction, lot.box, enclosure_, budget_));
    }
    return true;
  }

  void refine(Stratum& stratum) {
    const Equations& equations = *stratum.equations;
    const bool asking =
        level() >= levels_ && depth_ % (2 * arrangement_.dimension()) == levels_ % 2 * arrangement_.dimension();
    std::vector<Box> explained;
    std::vector<Box> open;
    for (const Box& box : std::exchange(stratum.boxes, {})) {
      if (!affordable(*stratum.local)) return;
      const Finding finding = equations.examine(padded(box), budget_);
      if (finding == Finding::None || (finding == Finding::AtMostOne && takeSimple(stratum, box))) continue;
      const Answer answer = asking || smallest(box) || finding == Finding::All ? ask(stratum, box) : Answer::Nothing;
      if (answer == Answer::Settled || smallest(box)) continue;
      (answer == Answer::Elsewhere || (asking && finding == Finding::Singular) ? explained : open).push_back(box);
    }
    if (asking && open.size() > 40 * crowd) explainByTips(equations, open, explained);
    // Boxes that hold many simple roots are crowded for a good reason, as those of sin(1/x) are.
    const auto holdsRoot = [&](const Box& box) { return affordable(*stratum.local) && takeSimple(stratum, box); };
    if (explained.size() <= crowd || std::ranges::count_if(explained, holdsRoot) > 8)
      open.insert(open.end(), explained.begin(), explained.end());
    if (level() >= levels_ && !equations.involve(depth_ % arrangement_.dimension())) {
      stratum.boxes = std::move(open);
      return;
    }
    for (const Box& box : open) std::ranges::copy(halves(box), std::back_inserter(stratum.boxes));
  }

  /// A cone whose terms are flat has a valley that runs into its tip, and is thinner than any box.
  void explainByTips(const Equations& equations, std::vector<Box>& open, std::vector<Box>& explained) {
    if (explained.size() > 4 * crowd) return;
    std::vector<Vec> tips;
    for (const Box& box : explained) {
      if (equations.examine(padded(box), budget_) == Finding::Singular) tips.push_back(box.centre());
    }
    const auto near = std::ranges::partition(open, [&](const Box& box) {
      budget_.spend(10.0 * static_cast<double>(tips.size()));
      return std::ranges::none_of(
          tips, [&](const Vec& tip) { return scale_.distance(tip, box.centre()) < std::ldexp(1.0, -levels_); });
    });
    explained.insert(explained.end(), near.begin(), near.end());
    open.erase(near.begin(), near.end());
  }

  /// Most corners between many kinks are not critical, and a folded sum tells that far sooner than the whole one. A
  /// simple root outside the box is left to its own.
  bool dismisses(const Stratum& stratum, const Box& box, const Site& site) {
    return stratum.local.get() != &arrangement_ && (!padded(box).grown(site.radius).contains(site.point) ||
                                                    Judge{*stratum.local, box_, budget_}(site) == Judge::Verdict::No);
  }

  bool takeSimple(const Stratum& stratum, const Box& box) {
    const std::optional<Site> site = stratum.equations->solve(box.centre(), budget_);
    if (!site || !padded(box).grown(site->radius).contains(site->point)) return false;
    if (!isSimple(*stratum.equations, *site, budget_)) return false;
    if (dismisses(stratum, box, *site)) return true;
    ++simpleRoots_;
    roots_.found.push_back({.equations = stratum.equations, .site = *site, .simple = true, .cell = box});
    return true;
  }

  enum class Answer : std::uint8_t {
    Nothing,
    Elsewhere,  ///< A multiple root or a curve of roots nearby is why the box cannot be decided.
    Settled
  };

  Answer ask(Stratum& stratum, const Box& box) {
    const Equations& equations = *stratum.equations;
    const Vec start = box.at(Vec(0.513, 0.479, 0.526));
    budget_.spend(30.0 * static_cast<double>(stratum.multiple.size()));
    const auto overshadows = [&](const Root& root) {
      const double distance = scale_.distance(root.site.point, start);
      return distance > 4 * width() && distance < std::ldexp(1.0, -levels_);
    };
    if (level() > levels_ + 4 && std::ranges::any_of(stratum.multiple, overshadows)) return Answer::Elsewhere;
    const std::optional<Site> site = equations.nearest(start, budget_);
    if (!site) return Answer::Nothing;
    const double gap = scale_.distance(site->point, start);
    const auto near = [&](const Root& root) {
      if (gap > 2 * width()) return Answer::Elsewhere;
      return width() < std::max(root.extent, 1e-9) ? Answer::Settled : Answer::Nothing;
    };
    for (const Root& root : stratum.multiple) {
      if (scale_.distance(root.site.point, site->point) <= 3 * root.extent + 1e-11) return near(root);
    }
    Root root = surveyRoot(stratum.equations, *site, std::ldexp(1.0, -levels_), budget_);
    root.cell = box;
    if (root.extent > 1e-4 && !equations.trivial() && equations.underflowAt(site->point)) {
      gaveUp_ = true;
      return gap > 2 * width() ? Answer::Nothing : Answer::Settled;
    }
    if (root.dimension == 0) {
      if (!root.simple || !dismisses(stratum, box, root.site)) roots_.found.push_back(root);
      return root.simple ? Answer::Nothing : near(stratum.multiple.emplace_back(root));
    }
    if (gap > 1.5 * width()) return Answer::Elsewhere;
    if (!equations.trivial()) {
      if (width() > 1.5 * root.extent) return Answer::Nothing;
      takeSimple(stratum, box);
    }
    if (const std::optional<Site> inner = enterStratum(root, budget_)) {
      root.site = *inner;
      roots_.found.push_back(std::move(root));
    }
    return Answer::Settled;
  }

  const Arrangement& arrangement_;
  Box box_;
  Scale scale_;
  int levels_;
  Budget& budget_;

  int depth_ = 0;  ///< How often the boxes at hand have been halved.
  std::vector<Lot> mixed_;
  std::vector<Stratum> strata_;
  Enclosure enclosure_;
  int simpleRoots_ = 0;
  bool gaveUp_ = false;
  Roots roots_;
};

}  // namespace

Roots findRoots(const Arrangement& arrangement, const Box& box, int levels, Budget& budget) {
  return Search(arrangement, box, levels, budget).run();
}

}  // namespace crease
