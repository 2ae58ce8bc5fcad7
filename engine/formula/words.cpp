#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/basics/text.h"
#include "engine/formula/formula.h"
#include "engine/formula/functions.h"
#include "engine/formula/tokens.h"

namespace crease {
namespace {

constexpr size_t longestProduct = 64;
constexpr std::string_view digits = "0123456789";

class Splitter {
 public:
  Splitter(const Vocabulary& vocabulary, const std::vector<std::string>& defined)
      : vocabulary_(vocabulary), variables_(vocabulary.variables), defined_(defined.begin(), defined.end()) {
    defined_.insert(vocabulary.names.begin(), vocabulary.names.end());
  }

  /// The known names whose product `word` is, preferring long ones, or nothing.
  [[nodiscard]] std::vector<Token> knownNames(const std::string& word) const {
    if (word.size() > longestProduct) return {};
    std::vector<std::vector<Token>> tails(word.size() + 1);  // How each suffix reads.
    for (size_t from = word.size(); from-- > 0;) {
      for (size_t to = word.size(); to > from && tails[from].empty(); --to) {
        if (to < word.size() && tails[to].empty()) continue;
        const Token head = classify(word.substr(from, to - from));
        const bool beforeNumber = to < word.size() && tails[to].front().kind == Kind::Number;
        // A number may follow a function, as in sin2x. But log2x could be a logarithm to base 2.
        if (beforeNumber && (head.kind != Kind::Function || head.text.starts_with('l'))) continue;
        if (head.kind == Kind::Word || (head.kind == Kind::Number && to == word.size())) continue;
        tails[from] = tails[to];
        tails[from].insert(tails[from].begin(), head);
      }
    }
    return tails.front();
  }

  /// `ax` or `xa`: one new letter beside variables.
  [[nodiscard]] std::vector<Token> letterAndVariables(const std::string& word) const {
    for (const bool first : {true, false}) {
      const std::string letter = first ? word.substr(0, 1) : word.substr(word.size() - 1);
      std::vector<Token> names = knownNames(word.substr(first ? 1 : 0, word.size() - 1));
      if (names.empty() || letter.find_first_of("0123456789_") == 0) continue;
      if (!std::ranges::all_of(names, [this](const Token& name) { return variables_.contains(name.text); })) continue;
      names.insert(first ? names.begin() : names.end(), {Kind::Name, letter, {}});
      return names;
    }
    return {};
  }

  [[nodiscard]] Token classify(const std::string& text) const {
    if (variables_.contains(text) || defined_.contains(text) || text == "e") return {Kind::Name, text, {}};
    if (lowerCase(text) == "pi") return {Kind::Name, "pi", {}};
    if (const Function* function = vocabulary_.function(text)) return {Kind::Function, std::string(function->name), {}};
    return {text.find_first_not_of(digits) == std::string::npos ? Kind::Number : Kind::Word, text, {}};
  }

  [[nodiscard]] bool isVariable(const Token& token) const { return variables_.contains(token.text); }

 private:
  const Vocabulary& vocabulary_;
  const std::map<std::string, int>& variables_;
  std::set<std::string> defined_;
};

/// Whether the bracket at `open` holds a list or a lone variable, as the arguments of a function would be.
bool holdsArguments(const std::vector<Token>& tokens, size_t open, const Splitter& splitter) {
  if (splitter.isVariable(tokens[open + 1]) && tokens[open + 2].kind == Kind::Close) return true;
  int depth = 1;
  for (size_t at = open + 1; at < std::min(tokens.size(), open + 100) && depth > 0; ++at) {
    if (tokens[at].kind == Kind::Comma && depth == 1) return true;
    depth += static_cast<int>(tokens[at].kind == Kind::Open) - static_cast<int>(tokens[at].kind == Kind::Close);
  }
  return false;
}

[[noreturn]] void refuseFunction(const Token& word) {
  std::string mend = suggestion(word.text, functionNames());
  if (word.text.size() == 1) mend.clear();
  if (word.text == "sign" || word.text == "sgn") mend = " For a jump, write if(x < 0, -1, 1).";

  throw InputError(fmt::format("Unknown function '{0}'.{1} For a product, write {0}*(...).", word.text, mend),
                   word.place);
}

void refuseMisleadingName(const Token& word) {
  const std::string& text = word.text;
  const std::string index = text.substr(text.starts_with("x_") ? 2 : 1);
  if (index.empty() || index[0] == '0' || index.find_first_not_of(digits) != std::string::npos) return;
  if (text[0] == 'x') {
    throw InputError(fmt::format("There are at most three variables, so no '{}'. For a power, write ^.", word.text),
                     word.place);
  }
  if ((text[0] == 'y' || text[0] == 'z') && index.size() == 1 && index != "1") {
    throw InputError(fmt::format("'{}' is not a variable. Did you mean {}^{}?", word.text, word.text[0], word.text[1]),
                     word.place);
  }
}

}  // namespace

std::vector<std::string> definedNames(const std::vector<Token>& tokens) {
  std::vector<std::string> names;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at + 1].kind == Kind::Equals && (at == 0 || tokens[at - 1].kind == Kind::Semicolon)) {
      names.push_back(tokens[at].text);
    }
  }
  return names;
}

std::vector<Token> splitWords(const std::vector<Token>& tokens, const Vocabulary& vocabulary) {
  const Splitter splitter(vocabulary, definedNames(tokens));
  std::vector<Token> result;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& word = tokens[at];
    if (word.kind != Kind::Word) {
      result.push_back(word);
      continue;
    }
    std::vector<Token> parts{splitter.classify(word.text)};
    if (parts.front().kind == Kind::Word) parts = splitter.knownNames(word.text);
    if (parts.empty()) {
      const bool oneLetter =
          word.text.size() == 1 || word.text[1] == '_' || static_cast<unsigned char>(word.text[0]) > 127;
      if (tokens[at + 1].kind == Kind::Open && (!oneLetter || holdsArguments(tokens, at + 1, splitter)))
        refuseFunction(word);
      refuseMisleadingName(word);
      parts = splitter.letterAndVariables(word.text);
    }
    if (parts.empty()) parts = {{Kind::Name, word.text, {}}};
    const bool asTyped = word.place.end - word.place.begin == std::ssize(word.text) && parts.size() > 1;
    int begin = word.place.begin;
    for (Token& part : parts) {
      const int end = std::min(word.place.end, begin + static_cast<int>(part.text.size()));
      part.place = asTyped ? Span{std::exchange(begin, end), end} : word.place;
      result.push_back(std::move(part));
    }
  }
  return result;
}

}  // namespace crease
