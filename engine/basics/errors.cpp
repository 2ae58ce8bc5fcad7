#include "engine/basics/errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"

namespace crease {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours.
size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

size_t characterCount(std::string_view text) { return text.size() - std::ranges::count_if(text, continuesCharacter); }

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::string typed = lowerCase(word.substr(0, 64));
  size_t best = typed.size() <= 4 ? 2 : 3;
  std::string result;
  for (const std::string& name : known) {
    if (const size_t distance = editDistance(typed, lowerCase(name)); distance < best) {
      best = distance;
      result = fmt::format(" Did you mean '{}'?", name);
    }
  }
  return result;
}

std::string unknownName(std::string_view what, std::string_view word, const std::vector<std::string>& known) {
  return fmt::format("Unknown {} '{}'.{} {}", what, word, suggestion(word, known),
                     known.empty() ? "There are none." : fmt::format("Known: {}.", fmt::join(known, ", ")));
}

std::string pointedMessage(const InputError& error, std::string_view text) {
  const std::optional<Span> place = error.place();
  if (!place) return error.what();
  constexpr size_t context = 50;
  const size_t begin = std::min<size_t>(place->begin, text.size());
  size_t from = begin > context ? begin - context : 0;
  size_t to = std::min(text.size(), begin + context);
  while (from > 0 && continuesCharacter(text[from])) --from;
  while (to < text.size() && continuesCharacter(text[to])) ++to;
  std::string shown(text.substr(from, to - from));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  const size_t width = characterCount(text.substr(begin, std::clamp<size_t>(place->end, begin, to) - begin));
  return fmt::format("{}\n  {}\n  {}{}", error.what(), shown,
                     std::string(characterCount(text.substr(from, begin - from)), ' '),
                     std::string(std::max<size_t>(width, 1), '^'));
}

}  // namespace crease
