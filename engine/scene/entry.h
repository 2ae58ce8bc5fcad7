#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <map>

#include "engine/basics/errors.h"
#include "engine/basics/geometry.h"
#include "engine/basics/text.h"

namespace crease::scene_file {

/// A value of the document with its key, so that every complaint can name both and the line.
class Entry {
 public:
  Entry(const toml::node& node, std::string key) : node_(node), key_(std::move(key)) {}

  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(fmt::format("Line {}: {}", node_.source().begin.line, message));
  }
  void require(bool holds, std::string_view what) const {
    if (!holds) refuse(fmt::format("'{}' must be {}.", key_, what));
  }

  /// Gives an InputError from `check` this entry's line.
  template <class Check>
  void verify(const Check& check) const {
    try {
      check();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool isFalse() const { return node_.is_boolean() && !node_.as_boolean()->get(); }
  [[nodiscard]] bool isText() const { return node_.is_string(); }
  [[nodiscard]] bool isNumber() const { return node_.is_number(); }

  [[nodiscard]] double number(double lo = -1e300, double hi = 1e300) const {
    const double value =
        node_.is_integer() ? static_cast<double>(node_.as_integer()->get()) : node_.value_or(std::nan(""));
    require(isNumber() && std::isfinite(value), "a finite number");
    require(lo <= value && value <= hi, fmt::format("between the limits {} and {}", lo, hi));
    return value;
  }

  [[nodiscard]] int count(int most) const {
    const double value = number(0, most);
    require(value == std::floor(value), "a whole number");
    return static_cast<int>(value);
  }

  [[nodiscard]] std::string text() const {
    require(node_.is_string(), "text in quotes");
    return node_.as_string()->get();
  }

  /// Text, or a number that stands for its own digits.
  [[nodiscard]] std::string formula() const {
    std::string typed = isNumber() ? exactText(number()) : text();
    require(typed.find_first_of("\f\b") == std::string::npos, "in 'single quotes' if it has backslashes");
    return typed;
  }

  [[nodiscard]] std::string choice(const std::vector<std::string>& names) const {
    if (std::ranges::count(names, text()) == 0) refuse(unknownName(key_, text(), names));
    return text();
  }

  [[nodiscard]] std::vector<Entry> items() const {
    require(node_.is_array(), "a list");
    std::vector<Entry> entries;
    for (const toml::node& item : *node_.as_array()) entries.emplace_back(item, key_);
    return entries;
  }

  [[nodiscard]] std::vector<double> point() const {
    std::vector<double> coordinates;
    for (const Entry& item : items()) coordinates.push_back(item.number());
    require(!coordinates.empty() && coordinates.size() <= maxDimension, "a list of one to three coordinates");
    return coordinates;
  }

  [[nodiscard]] std::vector<Entry> members() const {
    require(node_.is_table(), "a table");
    std::vector<Entry> entries;
    for (const auto& [key, value] : *node_.as_table()) entries.emplace_back(value, std::string(key.str()));
    return entries;
  }

  using Readers = std::map<std::string, std::function<void(const Entry&)>>;

  /// Hands each member to the reader of its key.
  void read(const Readers& readers, const std::vector<std::string>& required = {}) const {
    std::vector<std::string> known;
    for (const auto& [key, reader] : readers) known.push_back(key);
    for (const Entry& member : members()) {
      if (!readers.contains(member.key_)) member.refuse(unknownName("key", member.key_, known));
      readers.at(member.key_)(member);
    }
    for (const std::string& key : required) {
      if (!node_.as_table()->contains(key)) refuse(fmt::format("'{}' is missing from {}.", key, key_));
    }
  }

 private:
  const toml::node& node_;
  std::string key_;
};

}  // namespace crease::scene_file
