#include "views/text/commands.h"

#include <map>

namespace crease {
namespace {

// Each entry is a name, its character, and a space.
constexpr std::u32string_view symbols =
    U"alphaα betaβ gammaγ deltaδ epsilonε varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ nuν xiξ piπ "
    U"rhoρ varrhoϱ sigmaσ tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ PhiΦ "
    U"PsiΨ OmegaΩ ellℓ nabla∇ partial∂ infty∞ emptyset∅ varnothing∅ forall∀ exists∃ neg¬ top⊤ bot⊥ prime′ star⋆ ast∗ "
    U"dagger† dots… ldots… cdots⋯ checkmark✓ sum∑ prod∏ int∫ times× cdot⋅ pm± mp∓ div÷ circ∘ cup∪ cap∩ bigcup⋃ bigcap⋂ "
    U"setminus∖ oplus⊕ otimes⊗ odot⊙ oslash⊘ wedge∧ land∧ vee∨ lor∨ le≤ leq≤ leqslant≤ ge≥ geq≥ geqslant≥ lt< gt> ne≠ "
    U"neq≠ approx≈ equiv≡ sim∼ simeq≃ propto∝ ll≪ gg≫ lesssim≲ gtrsim≳ prec≺ succ≻ preceq⪯ succeq⪰ in∈ notin∉ ni∋ "
    U"subset⊂ subseteq⊆ subsetneq⊊ nsubseteq⊈ supset⊃ supseteq⊇ perp⊥ parallel∥ mid∣ coloneqq≔ colon: to→ rightarrow→ "
    U"longrightarrow→ gets← leftarrow← longleftarrow← leftrightarrow↔ mapsto↦ Rightarrow⇒ implies⇒ Leftarrow⇐ "
    U"Leftrightarrow⇔ iff⇔ rightrightarrows⇉ uparrow↑ downarrow↓ searrow↘ nearrow↗ langle⟨ rangle⟩ lfloor⌊ rfloor⌋ "
    U"lceil⌈ rceil⌉ vert| lvert| rvert| Vert‖ lVert‖ rVert‖ |‖ ";
constexpr std::u32string_view accents =
    U"hat\u0302 widehat\u0302 tilde\u0303 widetilde\u0303 bar\u0304 overline\u0304 dot\u0307 ddot\u0308 vec\u20D7 ";
constexpr std::u32string_view faces =
    U"mathrmr mathsfr mathttr mathiti mathcali mathbfb boldsymbolB bmB operatornameo mathopo textt textrmt textitt "
    U"mboxt textbfT ";

using Commands = std::map<std::u32string_view, Command>;

void addEach(Commands& commands, std::u32string_view list, Command::Action action) {
  for (size_t end = 0; (end = list.find(U' ')) != std::u32string_view::npos; list.remove_prefix(end + 1))
    commands[list.substr(0, end - 1)] = {action, list[end - 1]};
}

Commands allCommands() {
  Commands commands{{U"left", {Command::Left}},
                    {U"sqrt", {Command::Root}},
                    {U"frac", {Command::Fraction, 0, 0.86}},
                    {U"dfrac", {Command::Fraction, 0, 1}},
                    {U"tfrac", {Command::Fraction, 0, 0.7}},
                    {U"mathbb", {Command::Blackboard}},
                    {U"qquad", {Command::Gap, 0, 1.8}},
                    {U"quad", {Command::Gap, 0, 0.9}},
                    {U"\\", {Command::Gap, 0, 0.9}},
                    {U";", {Command::Gap, 0, 0.28}},
                    {U" ", {Command::Gap, 0, 0.25}},
                    {U":", {Command::Gap, 0, 0.22}},
                    {U",", {Command::Gap, 0, 0.14}},
                    {U"!", {Command::Gap}}};
  addEach(commands, symbols, Command::Symbol);
  addEach(commands, accents, Command::Accent);
  addEach(commands, faces, Command::Face);
  for (const auto* name : {U"big", U"bigl", U"bigr", U"Big", U"Bigl", U"Bigr", U"middle", U"limits", U"nolimits",
                           U"displaystyle", U"textstyle"})
    commands[name] = {Command::Nothing};
  return commands;
}

}  // namespace

Command commandNamed(std::u32string_view name) {
  static const Commands commands = allCommands();
  const auto found = commands.find(name);
  return found == commands.end() ? Command{} : found->second;
}

char32_t doubleStruck(char32_t letter) {
  // These were in Unicode before the rest of the alphabet.
  constexpr std::u32string_view early = U"CℂHℍNℕPℙQℚRℝZℤ";
  if (letter < U'A' || letter > U'Z') return letter;
  const size_t at = early.find(letter);
  return at == std::u32string_view::npos ? U'𝔸' + (letter - U'A') : early[at + 1];
}

}  // namespace crease
