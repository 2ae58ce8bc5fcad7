#include "engine/formula/relations.h"

#include "engine/formula/tokens.h"

namespace crease {

std::vector<Relation> parseRelations(const std::string& text, const std::function<Formula(const std::string&)>& read) {
  std::vector<Formula> sides;
  std::vector<std::string> signs;
  int begin = 0;
  int depth = 0;
  Kind previous = Kind::End;
  for (const Token& token : scan(text)) {
    depth += static_cast<int>(token.kind == Kind::Open) - static_cast<int>(token.kind == Kind::Close);
    const bool doubled = std::exchange(previous, token.kind) == Kind::Equals && token.kind == Kind::Equals;
    const bool isSign = depth == 0 && (token.kind == Kind::Compare || token.kind == Kind::Equals);
    if (!isSign && token.kind != Kind::End) continue;
    if (!isSign && signs.empty()) throw InputError("It needs <=, >= or = between two sides, as in x^2 + y^2 <= 1.");
    if (!doubled) {
      // Spaces before the side keep its places those of the whole text.
      const std::string side = text.substr(begin, (isSign ? token.place.begin : std::ssize(text)) - begin);
      sides.push_back(withoutPlaces(read(std::string(begin, ' ') + side)));
      signs.push_back(token.kind == Kind::Compare ? token.text.substr(0, 1) + "=" : "=");
    }
    begin = token.place.end;
  }
  std::vector<Relation> relations;
  for (size_t at = 0; at + 1 < sides.size(); ++at) relations.push_back({sides[at], signs[at], sides[at + 1]});
  return relations;
}

std::string plainText(const Relation& relation) {
  return plainText(relation.left) + " " + relation.sign + " " + plainText(relation.right);
}

std::string texText(const Relation& relation) {
  return texBody(relation.left) + texSign(relation.sign) + texBody(relation.right);
}

}  // namespace crease
