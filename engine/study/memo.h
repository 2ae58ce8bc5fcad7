#pragma once

#include <memory>
#include <optional>

namespace crease {

/// The last value that was made, and what it was made from.
template <class Key, class Value>
class Memo {
 public:
  /// The value for `key`, made anew if the key differs or the one at hand is `stale`.
  template <class Make>
  const std::shared_ptr<const Value>& get(const Key& key, const Make& make, bool stale = false) {
    if (stale || !holds(key)) {
      value_ = std::make_shared<const Value>(make());
      key_ = key;
    }
    return value_;
  }

  /// For values that may be `provisional`: such a one is made anew when there is time to be `thorough`.
  template <class Make>
  const std::shared_ptr<const Value>& refined(const Key& key, const Make& make, bool thorough) {
    return get(key, make, thorough && value_ && value_->provisional);
  }

  [[nodiscard]] bool holds(const Key& key) const { return key_ && *key_ == key; }
  [[nodiscard]] const std::shared_ptr<const Value>& last() const { return value_; }

 private:
  std::optional<Key> key_;
  std::shared_ptr<const Value> value_;
};

}  // namespace crease
