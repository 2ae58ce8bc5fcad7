#include "views/style.h"

#include <algorithm>
#include <cmath>

namespace crease {
namespace {

int gammaEncoded(double linear) {
  const double level = std::clamp(linear, 0.0, 1.0);
  return qRound(255 * (level <= 0.0031308 ? 12.92 * level : 1.055 * std::pow(level, 1 / 2.4) - 0.055));
}

QRgb fromOklab(const Vec& colour) {
  const Mat toCones{
      {1, 0.3963377774, 0.2158037573}, {1, -0.1055613458, -0.0638541728}, {1, -0.0894841775, -1.291485548}};
  const Mat toRgb{{4.0767416621, -3.3077115913, 0.2309699292},
                  {-1.2684380046, 2.6097574011, -0.3413193965},
                  {-0.0041960863, -0.7034186147, 1.707614701}};
  const Vec rgb = toRgb * (toCones * colour).array().cube().matrix();
  return qRgb(gammaEncoded(rgb[0]), gammaEncoded(rgb[1]), gammaEncoded(rgb[2]));
}

/// A Bézier curve in Oklab. Lightness is linear along it when the middle one is the mean of the others.
std::array<QRgb, 256> ramp(const Vec& low, const Vec& middle, const Vec& high) {
  std::array<QRgb, 256> colours{};
  for (int index = 0; index < 256; ++index) {
    const double t = index / 255.0;
    colours[index] = fromOklab((1 - t) * (1 - t) * low + 2 * t * (1 - t) * middle + t * t * high);
  }
  return colours;
}

// The marks' hues follow the palettes of Okabe and Ito and of Paul Tol, which were made for colour-blind readers.
Theme lightTheme() {
  return {.paper = 0xffffff,
          .panel = 0xf5f6f8,
          .ink = 0x1b2330,
          .muted = 0x5d6878,
          .grid = 0xdde1e7,
          .accent = 0x1763b5,
          .warning = 0xb3261e,
          .clarke = 0xaa3377,
          .frechet = 0x332288,
          .chainRule = 0x997700,
          .goldstein = 0x0088aa,
          .envelope = 0x8a3ffc,
          .minNorm = 0x00795c,
          .runs = {0xd55e00, 0x0b4fa8, 0xe6a100, 0x5b3a1a, 0x2aa5dd, 0x7d8000, 0x7a5fd0},
          .heights = ramp({0.77, -0.028, -0.062}, {0.87, -0.056, -0.006}, {0.97, -0.002, 0.032})};
}

Theme darkTheme() {
  return {.paper = 0x14181f,
          .panel = 0x1d232c,
          .ink = 0xe9edf3,
          .muted = 0x9ba6b6,
          .grid = 0x333c4a,
          .accent = 0x5aa7f5,
          .warning = 0xff8f85,
          .clarke = 0xf08cc4,
          .frechet = 0xa9b4ff,
          .chainRule = 0xe3c75f,
          .goldstein = 0x66ccee,
          .envelope = 0xd4a8ff,
          .minNorm = 0x3fd9ac,
          .runs = {0xff8a3d, 0x7cc4ff, 0xf0e442, 0xd9b99b, 0x5ce6f0, 0xbbcc33, 0xb9a4ff},
          .heights = ramp({0.34, -0.012, -0.068}, {0.50, -0.066, -0.022}, {0.66, -0.018, 0.034})};
}

}  // namespace

QColor Theme::run(int index) const { return runs[std::max(index, 0) % runs.size()]; }

QRgb Theme::height(double fraction) const { return heights[qRound(255 * std::clamp(fraction, 0.0, 1.0))]; }

const Theme& themeNamed(std::string_view name) {
  static const Theme light = lightTheme();
  static const Theme dark = darkTheme();
  return name == "dark" ? dark : light;
}

QColor translucent(QColor colour, double opacity) {
  colour.setAlphaF(static_cast<float>(colour.alphaF() * opacity));
  return colour;
}

Look Style::look(const Mark& mark) const {
  const auto sized = [this](const QColor& colour, double width, double radius, double hiddenOpacity) {
    return Look{colour, width * unit, radius * unit, hiddenOpacity};
  };
  switch (mark.role) {
    case Role::Contour: return sized(translucent(theme->ink, 0.27), 0.9, 1.5, 0);
    case Role::Kink: return sized(theme->ink, 1.7, 3, 0.22);
    case Role::Probe: return sized(theme->clarke, 2, 4, 0.5);
    case Role::Clarke: return sized(theme->clarke, 3, 4.5, 0.4);
    // It often coincides with the Clarke set, which is drawn over it, so it is wider.
    case Role::Frechet: return sized(theme->frechet, 6, 6.5, 0.4);
    case Role::ChainRule: return sized(theme->chainRule, 2.2, 5.5, 0.4);
    case Role::Goldstein: return sized(theme->goldstein, 2.2, 4.5, 0.4);
    case Role::Envelope: return sized(theme->envelope, 1.8, 5, 0.45);
    case Role::MinNorm: return sized(theme->minNorm, 2.2, 4.5, 0.35);
    case Role::Origin: {
      Look origin = sized(theme->ink, 1.6, 9, 0.3);
      origin.cross = true;
      return origin;
    }
    case Role::Run: return sized(theme->run(mark.index), 3.3, 3, 0.4);
    default: return sized(theme->muted, 1.2, 3, 0.3);
  }
}

QFont interfaceFont(double pixels, QFont::Weight weight) {
  QFont font(QStringList{"Inter", "DejaVu Sans"});
  font.setPixelSize(std::max(qRound(pixels), 1));
  font.setWeight(weight);
  // Coloured fringes would survive into exported files.
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  font.setHintingPreference(QFont::PreferVerticalHinting);
  return font;
}

}  // namespace crease
