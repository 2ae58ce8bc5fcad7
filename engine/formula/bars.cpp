// Bars open and close with the same sign, so |y - 2|x| + 1| has two pairings. Within each pair of brackets this finds
// the most natural one by dynamic programming over the depth, and refuses a tie.
#include <algorithm>
#include <set>
#include <tuple>

#include "engine/formula/tokens.h"

namespace crease {
namespace {

constexpr size_t mostReadings = 16;
constexpr long long aroundConstant = 1 << 24;  // |2|: outweighs everything else.
constexpr long long unusual = 1;               // |+x|, or x||y|| as a product.

/// A way to read the bars so far.
struct Reading {
  int depth = 0;
  bool opens = false;  ///< The role of the last bar.
  long long cost = 0;
  bool tied = false;
  int previous = -1;
};

class Pairing {
 public:
  Pairing(std::vector<Token>& tokens, const std::vector<std::string>& varying) : tokens_(tokens), varyingBefore_{0} {
    const std::set<std::string> names(varying.begin(), varying.end());
    for (const Token& token : tokens) {
      varyingBefore_.push_back(varyingBefore_.back() +
                               (token.kind == Kind::Name && names.contains(token.text) ? 1 : 0));
    }
  }

  void decide(const std::vector<size_t>& bars) {
    if (bars.empty()) return;
    std::vector<std::vector<Reading>> stages{{Reading{}}};
    for (size_t number = 0; number < bars.size(); ++number) {
      stages.push_back(extend(stages.back(), bars[number], number > 0 ? bars[number - 1] : bars[number]));
      if (stages.back().empty())
        throw InputError("This bar has no partner, or nothing inside it.", tokens_[bars[number]].place);
    }
    const auto whole = std::ranges::find(stages.back(), 0, &Reading::depth);
    const Span place{tokens_[bars.front()].place.begin, tokens_[bars.back()].place.end};
    if (whole == stages.back().end()) throw InputError("A bar '|' is not closed.", place);
    if (whole->tied)
      throw InputError(
          "These bars can be paired in more than one way, so they are ambiguous. Write abs(...) or add '*'.", place);
    const Reading* reading = &*whole;
    for (size_t number = bars.size(); number-- > 0; reading = &stages[number][reading->previous]) {
      tokens_[bars[number]].kind = reading->opens ? Kind::OpenBar : Kind::CloseBar;
    }
  }

 private:
  /// What reading the bar in that role costs, or -1 if it is impossible.
  [[nodiscard]] long long cost(const Reading& before, size_t bar, size_t last, bool opens) const {
    const Kind own = tokens_[bar].kind;
    if (own != Kind::Bar && opens != (own == Kind::OpenBar)) return -1;
    const bool adjacent = last + 1 == bar;
    if (opens) {
      const Kind next = tokens_[bar + 1].kind;
      if (!startsOperand(next) && next != Kind::Bar && next != Kind::Minus && next != Kind::Plus) return -1;
      const bool doubled = adjacent && before.opens && last > 0 && endsOperand(tokens_[last - 1].kind);
      return next == Kind::Plus || doubled ? unusual : 0;
    }
    const Kind previous = bar > 0 ? tokens_[bar - 1].kind : Kind::End;
    const bool afterOperand = adjacent ? !before.opens : endsOperand(previous) || previous == Kind::Bar;
    if (before.depth == 0 || !afterOperand) return -1;
    return before.opens && varyingBefore_[bar] == varyingBefore_[last] ? aroundConstant : 0;
  }

  [[nodiscard]] std::vector<Reading> extend(const std::vector<Reading>& readings, size_t bar, size_t last) const {
    std::vector<Reading> all;
    for (int number = 0; number < std::ssize(readings); ++number) {
      const Reading& before = readings[number];
      for (const bool opens : {true, false}) {
        const long long extra = cost(before, bar, last, opens);
        if (extra >= 0)
          all.push_back({before.depth + (opens ? 1 : -1), opens, before.cost + extra, before.tied, number});
      }
    }
    std::ranges::sort(all, {}, [](const Reading& r) { return std::tuple(r.depth, r.opens, r.cost); });
    std::vector<Reading> best;
    for (const Reading& reading : all) {
      if (!best.empty() && best.back().depth == reading.depth && best.back().opens == reading.opens) {
        best.back().tied = best.back().tied || best.back().cost == reading.cost;
      } else if (best.size() < mostReadings) {
        best.push_back(reading);
      }
    }
    return best;
  }

  std::vector<Token>& tokens_;
  std::vector<int> varyingBefore_;
};

}  // namespace

void pairBars(std::vector<Token>& tokens, const std::vector<std::string>& varying) {
  Pairing pairing(tokens, varying);
  struct Group {
    std::vector<size_t> single;
    std::vector<size_t> doubled;
  };
  std::vector<Group> groups(1);
  const auto finish = [&] {
    pairing.decide(groups.back().doubled);
    pairing.decide(groups.back().single);
    groups.pop_back();
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.text == "|") groups.back().single.push_back(at);
    if (token.text == "‖") groups.back().doubled.push_back(at);
    if (token.kind == Kind::Open) groups.emplace_back();
    if (token.kind == Kind::Close && groups.size() > 1) finish();
    if (token.kind == Kind::Semicolon && groups.size() == 1) {
      finish();
      groups.emplace_back();
    }
  }
  while (!groups.empty()) finish();
}

}  // namespace crease
