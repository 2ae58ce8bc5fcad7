#include "app/window/timeline.h"

#include <QToolButton>

#include "app/window/layer_list.h"
#include "engine/basics/text.h"
#include "views/export/script.h"

namespace crease {
namespace {

constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0};

}  // namespace

Timeline::Timeline(Document& document) : document_(document) {
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.callOnTimeout([this] { advance(); });

  play_ = addCommand("Play", {Qt::Key_Space}, [this] { togglePlay(); });
  addButton(play_, Symbol::Play);
  layout_->addSpacing(6);
  addButton(addCommand("Go to start", {Qt::Key_Home}, [this] { jump(0); }), Symbol::Start);
  addButton(addCommand("Step back", {Qt::Key_Left}, [this] { step(-1); }), Symbol::Back);
  addButton(addCommand("Step", {Qt::Key_Right}, [this] { step(1); }), Symbol::Forward);
  addButton(addCommand("Go to end", {Qt::Key_End}, [this] { jump(length_); }), Symbol::End);
  const auto leap = [this](double direction) { jump(std::round(position()) + direction * std::ceil(length_ / 10)); };
  addCommand("Leap back", {Qt::SHIFT | Qt::Key_Left}, [leap] { leap(-1); });
  addCommand("Leap", {Qt::SHIFT | Qt::Key_Right}, [leap] { leap(1); });
  addCommand("Slower", {Qt::Key_Minus}, [this] { changeSpeed(-1); });
  addCommand("Faster", {Qt::Key_Plus, Qt::Key_Equal}, [this] { changeSpeed(1); });

  QAction* explain = addCommand("Explain each step", {Qt::Key_E}, [this] {
    switchLayer(document_, "steps", !document_.scene().layers.contains("steps"));
  });
  explain_->setObjectName("explain");
  explain_->setToolTip("Unfold each step in phases, beside the method's pseudo-code (E)");
  explain_->setFocusPolicy(Qt::NoFocus);
  connect(explain_, &QCheckBox::clicked, explain, &QAction::trigger);

  connect(scrubber_, &QSlider::valueChanged, this, [this](int step) { jump(step); });
  readout_->setObjectName("position");
  speed_ = new Choice("speed", [this](const std::string& speed) { setSpeed(parseNumber(speed, "speed")); });
  speed_->setToolTip("Speed of playback (− and +)");
  speed_->setFixedWidth(72);
  for (const double speed : speeds) speed_->offer(qText(exactText(speed)) + "×", exactText(speed));

  layout_->addSpacing(8);
  layout_->addWidget(scrubber_, 1);
  layout_->addSpacing(8);
  layout_->addWidget(readout_);
  layout_->addWidget(speed_);
  layout_->addSpacing(8);
  layout_->addWidget(explain_);
}

QAction* Timeline::addCommand(const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run) {
  QAction* action = addAction(title, this, run);
  action->setShortcuts(keys);
  action->setIconVisibleInMenu(false);
  action->setToolTip(title + " (" + keys.front().toString(QKeySequence::NativeText) + ")");
  return action;
}

void Timeline::addButton(QAction* action, Symbol symbol) {
  auto* button = new QToolButton;
  button->setObjectName(action->text());
  button->setDefaultAction(action);
  button->setFocusPolicy(Qt::NoFocus);
  button->setIconSize({18, 18});
  if (symbol == Symbol::Play) {
    button->setProperty("kind", "primary");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setFixedWidth(84);
  }
  layout_->addWidget(button);
  symbols_.emplace_back(action, symbol);
}

void Timeline::present(const Picture& picture) {
  const bool resized = std::exchange(length_, picture.length) != picture.length;
  timePerStep_ = picture.timePerStep;
  countsCalls_ = picture.pace != Picture().pace;
  phases_ = phasesOf(picture);
  std::vector<Scrubber::Tick> ticks;
  const Style style{&themeNamed(document_.scene().theme)};
  for (const Layer& layer : picture.overlays) {
    for (const Mark& mark : *layer) {
      const auto* label = std::get_if<Label>(&mark.shape);
      if (label != nullptr && (mark.spaces & onTimeline) != 0)
        ticks.push_back({label->at.x() / length_, style.look(mark).colour, label->tex});
    }
  }
  scrubber_->setTicks(std::move(ticks));
  if (length_ == 0) ticker_.stop();
  resized ? display() : displayPosition();
}

void Timeline::display() {
  const Theme& theme = themeNamed(document_.scene().theme);
  const bool changed = std::exchange(drawn_, {&theme, isPlaying()}) != std::pair(&theme, isPlaying());
  for (const auto& [action, symbol] : symbols_) {
    if (changed)
      action->setIcon(action == play_ ? symbolIcon(isPlaying() ? Symbol::Pause : symbol, theme.paper)
                                      : symbolIcon(symbol, theme.ink));
  }
  play_->setText(isPlaying() ? "Pause" : "Play");
  for (QAction* action : actions()) action->setEnabled(length_ > 0);
  scrubber_->setEnabled(length_ > 0);
  explain_->setEnabled(length_ > 0);
  explain_->setChecked(document_.scene().layers.contains("steps"));
  const std::string speed = exactText(document_.scene().speed);
  speed_->setPlaceholderText(qText(speed) + "×");  // A scene may hold a speed that is not on offer.
  speed_->display(speed);
  displayPosition();
}

void Timeline::displayPosition() {
  const QSignalBlocker blocker(scrubber_);
  scrubber_->setRange(0, static_cast<int>(length_));
  scrubber_->setValue(static_cast<int>(position()));
  const auto readout = [this](double at) {
    if (timePerStep_ == 0) return QString("step %1 of %2").arg(static_cast<int>(at)).arg(static_cast<int>(length_));
    if (countsCalls_) return QString("call %1 of %2").arg(std::floor(at * timePerStep_)).arg(length_ * timePerStep_);
    return qText("t = " + roundedText(at * timePerStep_, 3) + " of " + roundedText(length_ * timePerStep_, 3));
  };
  readout_->setText(length_ > 0 ? readout(position()) : "no runs");
  // A width that followed the digits would shake the scrubber.
  readout_->setFixedWidth(readout_->fontMetrics().horizontalAdvance(readout(length_)) + (timePerStep_ > 0 ? 48 : 16));
}

double Timeline::position() const { return std::clamp(document_.scene().position.value_or(length_), 0.0, length_); }

void Timeline::seek(double position) {
  document_.cue(position < length_ ? std::optional(std::max(position, 0.0)) : std::nullopt, document_.scene().speed);
  displayPosition();
  moved();
}

void Timeline::jump(double position) {
  seek(position);
  pause();
}

void Timeline::step(int direction) {
  const double now = std::min(position(), length_ - phaseInstant);
  const auto phase = std::ranges::find_if(phases_, [now](const Range& r) { return r.lo <= now && now < r.hi; });
  if (phase == phases_.end()) {
    jump(direction > 0 ? std::floor(position()) + 1 : std::ceil(position()) - 1);
  } else if (direction < 0) {
    jump(phase->lo - phaseInstant);
  } else {
    jump(phase + 1 == phases_.end() ? phase->hi : phase[1].hi - phaseInstant);
  }
}

bool Timeline::click(int direction) {
  if (direction > 0 ? position() >= length_
                    : phases_.empty() || (phases_.front().lo == 0 && position() < phases_.front().hi))
    return false;
  if (!phases_.empty()) {
    step(direction);
  } else {
    isPlaying() ? jump(length_) : togglePlay();
  }
  return true;
}

void Timeline::pause() {
  ticker_.stop();
  display();
}

void Timeline::togglePlay() {
  if (isPlaying()) {
    jump(phases_.empty() ? std::round(position()) : position());  // Between two steps a method is nowhere.
    return;
  }
  if (position() >= length_) seek(0);
  clock_.start();
  ticker_.start(16);
  display();
}

void Timeline::advance() {
  const double seconds = static_cast<double>(clock_.restart()) / 1000;
  const double speed = document_.scene().speed;
  double rate = length_ / playSeconds(length_, speed);
  if (!phases_.empty())
    rate = speed * (phases_.back().hi - phases_.front().lo) / (phaseSeconds * static_cast<double>(phases_.size()));
  seek(position() + rate * seconds);
  if (position() >= length_) pause();
}

void Timeline::changeSpeed(int notches) {
  const ptrdiff_t now = std::ranges::lower_bound(speeds, document_.scene().speed) - speeds.begin();
  setSpeed(speeds[std::clamp<ptrdiff_t>(now + notches, 0, std::ssize(speeds) - 1)]);
}

void Timeline::setSpeed(double speed) {
  document_.cue(document_.scene().position, speed);
  display();
}

}  // namespace crease
