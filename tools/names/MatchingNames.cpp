// The numbers in a compiler's suffixes change with any edit, and whether there
// is a suffix at all changes with the optimiser's choices. An OpenMP region,
// "f._omp_fn.0", is code of its own, and keeps its number.

#include "names/MatchingNames.h"
#include "names/ShortNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

bool isNumber(StringRef Word) { return !Word.empty() && all_of(Word, isDigit); }

/// Takes one dotted suffix off \p Of, if it has one.
bool dropSuffix(Stem &Of) {
  auto [Rest, Kind] = Of.Text.rsplit('.');
  if (Rest.empty() || Kind.empty())
    return false;
  bool IsNumbered = isNumber(Kind);
  StringRef Unnumbered = Rest;
  if (IsNumbered)
    std::tie(Rest, Kind) = Rest.rsplit('.');
  auto IsOneOf = [Kind = Kind](ArrayRef<StringLiteral> Kinds) {
    return is_contained(Kinds, Kind);
  };
  // Ada's "ledger.part" is a subprogram.
  bool IsPiece = Kind == "cold" || (IsNumbered && Kind == "part");
  bool IsCopy = IsNumbered ? IsOneOf({"isra", "constprop", "lto_priv", "llvm",
                                      "__uniq", "specialized", "clone"})
                           : IsOneOf({"localalias", "argprom", "argelim"});
  if (!Rest.empty() && (IsPiece || IsCopy)) {
    Of = {Rest, Of.IsPiece || IsPiece};
    return true;
  }
  // A bare number keeps two statics apart when their files are linked as one.
  if (!IsNumbered || Kind.starts_with("_") || Kind == "so")
    return false;
  Of.Text = Unnumbered;
  return true;
}

/// Takes off a suffix that a demangler has put in brackets.
bool dropNote(Stem &Of) {
  if (!Of.Text.ends_with(")") && !Of.Text.ends_with("]"))
    return false;
  for (StringRef Opening : {" [clone .", " (.", " [part.", " [cold"}) {
    size_t At = Of.Text.rfind(Opening);
    if (At == StringRef::npos || At == 0)
      continue;
    StringRef Note = Of.Text.drop_back().substr(At + 2);
    if (Note.find_first_of("[]()") != StringRef::npos ||
        Note.starts_with("clone ._omp") || Note.starts_with("._omp") ||
        Note.starts_with("..."))
      continue;
    Of = {Of.Text.take_front(At),
          Of.IsPiece || Note.contains("part.") || Note.contains("cold")};
    return true;
  }
  return false;
}

} // namespace

Stem stemOf(StringRef NameOrSymbol) {
  Stem Result{NameOrSymbol};
  // "@plt", and a symbol's version.
  if (size_t At = NameOrSymbol.find('@', 1);
      At != StringRef::npos &&
      NameOrSymbol.find_first_of(" ()<>", At) == StringRef::npos &&
      !NameOrSymbol.substr(At).starts_with("@0x"))
    Result.Text = NameOrSymbol.take_front(At);
  while (dropNote(Result) || dropSuffix(Result)) {
  }
  return Result;
}

std::string neutralName(StringRef Name, Spelling Kept) {
  Name = stemOf(Name).Text;
  // Footfall writes a piece's suffix before the parameters.
  StringRef Head = withoutSignature(Name);
  std::string Whole =
      (Name.take_front(Head.begin() - Name.begin()) + stemOf(Head).Text +
       Name.substr(Head.end() - Name.begin()))
          .str();
  std::string Result = Kept == Spelling::Whole ? withoutReturnType(Whole).str()
                       : Kept == Spelling::NoSignature
                           ? withoutSignature(Whole).str()
                           : plainName(Whole);
  for (size_t At; (At = Result.find("[abi:")) != std::string::npos;)
    Result.erase(At, std::min(Result.find(']', At), Result.size()) + 1 - At);
  erase(Result, ' ');
  return Result;
}

std::string withoutVersion(StringRef ModuleName) {
  auto [Base, Version] = ModuleName.split(".so");
  if (Base == ModuleName || !(Version.empty() || Version.starts_with(".")))
    return ModuleName.str();
  auto [Name, Number] = Base.rsplit('-');
  bool IsVersion = !Number.empty() && isDigit(Number[0]);
  return ((IsVersion ? Name : Base) + ".so").str();
}

} // namespace footfall::analysis
