// A name is tried whole, tidied, and without its template arguments. Taking it
// apart is slow, so that is done only if it has the text's longest word.

#include "analysis/totals/Search.h"
#include "names/ShortNames.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::analysis {

Search::Search(StringRef Text) : Text(Text), Word(longestWord(Text).lower()) {
  // The viewer shortens with one character.
  for (StringRef Stretch : split(Text, "\u2026"))
    for (StringRef Piece : split(Stretch, "..."))
      Pieces.push_back(Piece.lower());
}

bool Search::matches(StringRef Name) const {
  std::string Lower = Name.lower();
  size_t At = 0;
  return all_of(Pieces, [&](const std::string &Piece) {
    size_t Found = Lower.find(Piece, At);
    At = Found + Piece.size();
    return Found != std::string::npos;
  });
}

bool Search::matches(const profile::Function &F) const {
  if (F.Symbol == Text)
    return true;
  if (StringRef(F.Name).lower().find(Word) == std::string::npos)
    return false;
  return matches(F.Name) || matches(tidyName(F.Name)) ||
         matches(plainName(F.Name));
}

std::vector<bool> Search::matchAll(const Profile &P) const {
  std::vector<bool> Found;
  Found.reserve(P.Functions.size());
  for (const profile::Function &F : P.Functions)
    Found.push_back(Text.empty() || matches(F));
  return Found;
}

} // namespace footfall::analysis
