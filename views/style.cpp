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
// The first categories keep away from the blues of the heights, on which they are laid.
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
          .lexicographic = 0x5b4bf0,
          .minorant = 0x4f7a00,
          .model = 0xb07a00,
          .feasible = 0x3d5a73,
          .manifold = 0x009483,
          .tangent = 0x0b47c4,
          .normal = 0xdd2a6b,
          .witness = 0xa85f00,
          .bound = 0x117733,
          .sample = 0x0077bb,
          .memory = 0x882299,
          .runs = {0xd55e00, 0x0b4fa8, 0xe6a100, 0x5b3a1a, 0x2aa5dd, 0x7d8000, 0x7a5fd0},
          .categories = {0x7b3fb8, 0xe08a00, 0x1f9448, 0xcc4466, 0x2450b8, 0x8c8c1e, 0x882255, 0x35a9d1, 0x8a5a2b,
                         0x6b7785},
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
          .lexicographic = 0xc0b0ff,
          .minorant = 0xb5dd5a,
          .model = 0xffdd66,
          .feasible = 0xb4cde2,
          .manifold = 0x3fe8d2,
          .tangent = 0x7fa8ff,
          .normal = 0xff86b0,
          .witness = 0xffc266,
          .bound = 0x7fdc94,
          .sample = 0x8ad8ff,
          .memory = 0xe79cf5,
          .runs = {0xff8a3d, 0x7cc4ff, 0xf0e442, 0xd9b99b, 0x5ce6f0, 0xbbcc33, 0xb9a4ff},
          .categories = {0xc79cff, 0xffb347, 0x55d680, 0xff8fab, 0x77aaff, 0xd6d65a, 0xe070b8, 0x8fe3ff, 0xd9a876,
                         0xb4bfcc},
          .heights = ramp({0.34, -0.012, -0.068}, {0.50, -0.066, -0.022}, {0.66, -0.018, 0.034})};
}

/// In the pixels of a slide.
Look lookOf(Role role, int index, const Theme& theme) {
  switch (role) {
    case Role::Surface: return {theme.ink, 2.6, 4, 0.3};
    case Role::Contour: return {translucent(theme.ink, 0.27), 0.9, 1.5, 0};
    case Role::Kink: return {theme.ink, 1.7, 3, 0.22};
    case Role::Ridge: return {.colour = theme.ink, .width = 3.8, .hiddenOpacity = 0.14, .hollow = true};
    case Role::Seam: return {.colour = translucent(theme.ink, 0.45), .width = 1.2, .radius = 2.5, .dash = 2.5};
    case Role::Probe: return {theme.clarke, 2, 4, 0.5};
    case Role::Clarke: return {theme.clarke, 3, 4.5, 0.4};
    // It often coincides with the Clarke set, which is drawn over it, so it is wider.
    case Role::Frechet: return {theme.frechet, 6, 6.5, 0.4};
    case Role::ChainRule: return {theme.chainRule, 2.2, 5.5, 0.4};
    case Role::Goldstein: return {theme.goldstein, 2.2, 4.5, 0.4};
    case Role::Envelope: return {theme.envelope, 2, 5, 0.45};
    case Role::MinNorm: return {theme.minNorm, 2.2, 4.5, 0.35};
    case Role::Lexicographic: return {theme.lexicographic, 2.2, 5.5, 0.4};
    case Role::Minorant: return {theme.minorant, 2, 4.5, 0.4};
    case Role::Model: return {theme.model, 2, 4.5, 0.4};
    case Role::Feasible: return {theme.feasible, 2.4, 4, 0.35};
    // Runs slide along it, and it should show beside them.
    case Role::Manifold: return {theme.manifold, 4.6, 5, 0.35};
    case Role::Tangent: return {theme.tangent, 2.2, 4, 0.4};
    case Role::Normal: return {theme.normal, 2.2, 4, 0.4};
    case Role::Critical: return {theme.ink, 3.6, 6.5, 0.4};
    case Role::Witness: return {theme.witness, 2.2, 4.5, 0.45};
    case Role::Warning: return {theme.warning, 2.2, 5, 0.45};
    case Role::Bound: return {theme.bound, 2, 4, 0.4};
    case Role::Data: return {translucent(theme.ink, 0.6), 1.6, 3.8, 0.35};
    case Role::Sample: return {theme.sample, 1.7, 3.6, 0.45};
    case Role::Memory: return {theme.memory, 2.2, 4.2, 0.45};
    case Role::Portrait: return {translucent(theme.ink, 0.5), 1.1, 2, 0};
    case Role::Category:
      return {.colour = theme.category(index), .width = 2.2, .radius = 4, .hiddenOpacity = 0.35, .shade = 0.32};
    case Role::Origin: return {.colour = theme.ink, .width = 1.6, .radius = 9, .hiddenOpacity = 0.3, .cross = true};
    case Role::Run: return {theme.run(index), 3.3, 3, 0.4};
    case Role::Remark: break;
  }
  return {theme.muted, 1.2, 3, 0.3};
}

}  // namespace

QColor Theme::category(int index) const { return index < 0 ? muted : categories[index % categories.size()]; }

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
  Look look = lookOf(mark.role, mark.index, *theme);
  switch (mark.stroke) {
    case Stroke::Solid: break;
    case Stroke::Dashed:
      // What the probe picks out in the domain lies on a kink, and has to stand out from it.
      look.width = mark.role == Role::Probe && mark.spaces == inDomain ? 4.5 : std::min(look.width, 2.0);
      look.dash = 6;
      break;
    case Stroke::Faint:
      look.colour = translucent(look.colour, 0.5);
      look.width = std::min(0.75 * look.width, 1.6);
      look.radius *= 0.75;
      break;
    case Stroke::Bold:
      look.width = std::max(1.5 * look.width, look.width + 1.4);
      look.radius *= 1.3;
      look.shade *= 1.7;
      break;
  }
  for (double* length : {&look.width, &look.radius, &look.dash}) *length *= unit;
  return look;
}

QColor Style::lettering(const Mark& mark) const {
  return mark.role == Role::Remark ? theme->ink : QColor(lookOf(mark.role, mark.index, *theme).colour.rgb());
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
