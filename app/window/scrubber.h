#pragma once

#include <QSlider>
#include <string>
#include <vector>

namespace crease {

/// The timeline's slider, with a tick for each event. Pointing at a tick names it.
class Scrubber final : public QSlider {
 public:
  struct Tick {
    double share;  ///< Of the whole timeline.
    QColor colour;
    std::string name;
    bool operator==(const Tick&) const = default;
  };

  Scrubber();
  void setTicks(std::vector<Tick> ticks);
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;
  [[nodiscard]] double placeOf(const Tick& tick) const;

  std::vector<Tick> ticks_;
};

}  // namespace crease
