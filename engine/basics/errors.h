#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace crease {

/// A stretch of the user's text, in bytes.
struct Span {
  int begin = 0;
  int end = 0;
};

/// The user asked for something that cannot be done. The message names the cause and, where it can, the mend.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message, std::optional<Span> place = {})
      : std::runtime_error(message), place_(place && place->end > 0 ? place : std::nullopt) {}
  [[nodiscard]] std::optional<Span> place() const { return place_; }

 private:
  std::optional<Span> place_;
};

/// The function is undefined, jumps or is not Lipschitz at the point that was asked about.
class DomainError : public InputError {
 public:
  using InputError::InputError;
};

/// " Did you mean 'x'?" for the known name nearest to `word`, or nothing when none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// "Unknown `what` 'word'.", a suggestion, and the known names.
std::string unknownName(std::string_view what, std::string_view word, const std::vector<std::string>& known);

/// The entry of a table that has that name. Throws InputError if none has.
template <class Table>
const auto& findNamed(const Table& table, std::string_view what, std::string_view name) {
  std::vector<std::string> names;
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  throw InputError(unknownName(what, name, names));
}

/// The error's message, followed by the part of `text` that it is about with a marker underneath.
std::string pointedMessage(const InputError& error, std::string_view text);

}  // namespace crease
