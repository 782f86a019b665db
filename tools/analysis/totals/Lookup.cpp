// Matching goes from the strictest spelling to the loosest, and stops at the
// first that finds anything.

#include "analysis/totals/Lookup.h"
#include "analysis/totals/Groups.h"
#include "analysis/totals/Labels.h"
#include "names/ShortNames.h"
#include "profile/Parallel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr size_t MostCandidates = 20;
constexpr size_t CandidateWidth = 100;

/// Lower is better.
enum class Match : uint8_t {
  Exact,
  Qualified,
  Unqualified,
  QualifiedInOtherCase,
  UnqualifiedInOtherCase,
  None,
};

/// Before a symbol that is also the name of its copies, such as "f.isra.0".
constexpr StringLiteral SymbolOnly = "symbol:";

bool endsAt(StringRef Text, StringRef Separator, StringRef End) {
  return Text.consume_back(End) && (Text.empty() || Text.ends_with(Separator));
}

/// Whether \p Query is \p Name as a report shortens it.
bool isShortFor(StringRef Query, StringRef Name) {
  // A narrow page drops the outer scopes too.
  if (!Query.consume_front("..."))
    return abbreviates(Query, Name);
  return endsAt(plainName(Name), hasDottedScopes(Name) ? "." : "::", Query);
}

Match matchName(StringRef Name, StringRef Query) {
  if (Name == Query || withoutReturnType(Name) == Query)
    return Match::Exact;
  if (isShortFor(Query, Name))
    return Match::Qualified;
  std::string Plain = plainName(Name);
  if (withoutSignature(Name) == Query || Plain == Query)
    return Match::Qualified;
  return endsAt(Plain, "::", Query) ||
                 endsAt(withoutSignature(Name), "::", Query) ||
                 endsAt(Name, "::", Query) ||
                 (hasDottedScopes(Name) && endsAt(Name, ".", Query))
             ? Match::Unqualified
             : Match::None;
}

/// For Ada and Fortran, which ignore case and whose names are in lower case.
Match matchInAnyCase(StringRef Name, StringRef Query) {
  if (Match AsTyped = matchName(Name, Query); AsTyped != Match::None)
    return AsTyped;
  Match Folded = matchName(Name, Query.lower());
  if (Folded == Match::None)
    return Folded;
  return Folded == Match::Unqualified ? Match::UnqualifiedInOtherCase
                                      : Match::QualifiedInOtherCase;
}

Match matchFunction(const profile::Function &F, StringRef Query) {
  StringRef Symbol = F.Symbol;
  if (Symbol == Query)
    return Match::Exact;
  // Without -g, nothing says that "daxpy_" is Fortran's "daxpy".
  if (StringRef Bare = Symbol; Bare.consume_back("_") && Bare == Query.lower())
    return F.Name == Query ? Match::Exact : Match::QualifiedInOtherCase;
  bool IsCOrCxx = Symbol == F.Name || Symbol.starts_with("_Z");
  return IsCOrCxx ? matchName(F.Name, Query) : matchInAnyCase(F.Name, Query);
}

template <typename Rule>
std::vector<Index> bestMatches(size_t Count, Rule Rate) {
  std::vector<Match> Rated(Count);
  profile::forEachIndex(Count, profile::ManyNames,
                        [&](size_t I) { Rated[I] = Rate(I); });
  std::vector<Index> Found;
  Match Best = Match::UnqualifiedInOtherCase;
  for (auto [I, Quality] : enumerate(Rated)) {
    if (Quality < Best)
      Found.clear();
    Best = std::min(Best, Quality);
    if (Quality == Best)
      Found.push_back(I);
  }
  return Found;
}

bool isAt(const Profile &P, const profile::Function &F, StringRef Place) {
  return Place.empty() ||
         (F.Start.File != None &&
          endsAt(P.Files[F.Start.File].Path, "/", Place)) ||
         (F.Module != None && endsAt(P.Modules[F.Module].Path, "/", Place));
}

std::string placeOf(const Profile &P, const profile::Function &F) {
  return F.Start.File != None ? P.Files[F.Start.File].Name : "";
}

/// A query that finds only \p Wanted among \p Others, if there is one.
std::string selectorFor(const Profile &P, Index Wanted,
                        ArrayRef<Index> Others) {
  const profile::Function &F = P.Functions[Wanted];
  bool SharesSymbol = false, SharesFile = false, SharesName = false,
       SharesModule = false;
  for (Index Other : Others) {
    const profile::Function &Rival = P.Functions[Other];
    if (Rival.Symbol != F.Symbol) {
      SharesName |= Rival.Name == F.Name;
    } else if (Other != Wanted) {
      SharesSymbol = true;
      SharesFile |= Rival.Start.File == F.Start.File;
      SharesModule |= F.Module != None && Rival.Module != None &&
                      P.Modules[Rival.Module].Name == P.Modules[F.Module].Name;
    }
  }
  std::string Name =
      SharesName || F.Name.size() > CandidateWidth ? F.Symbol : F.Name;
  if (SharesName && F.Symbol == F.Name)
    Name.insert(0, SymbolOnly);
  if (!SharesSymbol)
    return Name;
  if (!SharesFile || F.Module == None)
    return Name + "@" + placeOf(P, F);
  return Name + "@" +
         (SharesModule ? P.Modules[F.Module].Path : P.Modules[F.Module].Name);
}

} // namespace

std::vector<Index> findFunctions(const Profile &P, StringRef Query,
                                 const Flat *Ran) {
  if (std::optional<std::vector<Index>> Members = findMembers(P, Query))
    return std::move(*Members);
  // A versioned symbol has an "@" of its own.
  bool IsWhole = any_of(
      P.Functions, [&](const profile::Function &F) { return F.Name == Query; });
  auto [Name, Place] =
      IsWhole ? std::pair(Query, StringRef()) : Query.rsplit('@');
  StringRef Word = longestWord(Name.starts_with(SymbolOnly) ? "" : Name);
  std::string Lower = Word.lower();
  auto Rate = [&](Index I) {
    const profile::Function &F = P.Functions[I];
    if (Name.starts_with(SymbolOnly))
      return F.Symbol == Name.substr(SymbolOnly.size()) && isAt(P, F, Place)
                 ? Match::Exact
                 : Match::None;
    bool MayMatch = StringRef(F.Name).contains(Word) || F.Symbol == Name ||
                    (Lower != Word && StringRef(F.Name).contains(Lower));
    return MayMatch && isAt(P, F, Place) ? matchFunction(F, Name) : Match::None;
  };
  std::vector<Index> Found = bestMatches(P.Functions.size(), Rate);
  if (Ran && none_of(Found, [&](Index I) { return Ran->Rows[I].Ran; }))
    if (std::vector<Index> Looser = bestMatches(
            P.Functions.size(),
            [&](Index I) { return Ran->Rows[I].Ran ? Rate(I) : Match::None; });
        !Looser.empty())
      return Looser;
  if (!Found.empty() || Name.find_first_of("*?") == StringRef::npos)
    return Found;

  std::optional<GlobPattern> Glob =
      expectedToOptional(GlobPattern::create(Name));
  bool IsPlain = Name.find_first_of("<(") == StringRef::npos;
  return bestMatches(Glob ? P.Functions.size() : 0, [&](Index I) {
    const profile::Function &F = P.Functions[I];
    bool MayMatch = Name.starts_with("_Z") || Name.contains('[') ||
                    StringRef(F.Name).contains(Word);
    return MayMatch && isAt(P, F, Place) &&
                   (Name.starts_with("_Z") ? Glob->match(F.Symbol)
                    : IsPlain              ? Glob->match(plainName(F.Name))
                              : Glob->match(withoutReturnType(F.Name)) ||
                                    Glob->match(withoutSignature(F.Name)))
               ? Match::Exact
               : Match::None;
  });
}

std::string selectorOf(const Profile &P, Index Function) {
  const profile::Function &F = P.Functions[Function];
  bool SharesSymbol = false, SharesFile = false;
  for (const profile::Function &Rival : P.Functions)
    if (&Rival != &F && Rival.Symbol == F.Symbol) {
      SharesSymbol = true;
      SharesFile |= Rival.Start.File == F.Start.File;
    }
  std::string Selector = (SymbolOnly + F.Symbol).str();
  if (SharesSymbol && (SharesFile || F.Start.File == None) && F.Module != None)
    return Selector + "@" + P.Modules[F.Module].Path;
  if (SharesSymbol && F.Start.File != None)
    return Selector + "@" + P.Files[F.Start.File].Path;
  return StringRef(Selector).contains('@') ? Selector + "@" : Selector;
}

std::vector<Index> findInlined(const Profile &P, StringRef Query) {
  std::vector<Index> Found = bestMatches(P.InlinedNames.size(), [&](Index I) {
    StringRef Name = P.InlinedNames[I];
    return Name.contains('(') ? matchName(Name, Query)
                              : matchInAnyCase(Name, Query);
  });
  // Without -g, the compiler gives an inlined function's name without scopes.
  StringRef Last = withoutSignature(Query).rsplit("::").second;
  if (Found.empty() && !Last.empty())
    return bestMatches(P.InlinedNames.size(), [&](Index I) {
      return plainName(P.InlinedNames[I]) == Last ? Match::Exact : Match::None;
    });
  return Found;
}

std::vector<Index> findFiles(const Profile &P, StringRef Query) {
  SmallString<256> Absolute(Query);
  if (!sys::fs::make_absolute(Absolute))
    sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return bestMatches(P.Files.size(), [&](Index I) {
    const profile::File &F = P.Files[I];
    if (F.Path == Absolute || F.Name == Query)
      return Match::Exact;
    return !Query.empty() && endsAt(F.Path, "/",
                                    sys::path::remove_leading_dotslash(Query))
               ? Match::Unqualified
               : Match::None;
  });
}

Expected<std::vector<Index>>
findSomeFunctions(const Profile &P, StringRef Query, const Flat *Ran) {
  std::vector<Index> Found = findFunctions(P, Query, Ran);
  if (Found.empty() && !findInlined(P, Query).empty())
    return createStringError(
        "'" + Query +
        "' was inlined everywhere, so it has no calls; "
        "see its lines with 'footfall annotate', or use --inlined");
  if (Found.empty())
    return noMatch(P, "function", Query);
  return Found;
}

Expected<Index> findOneFunction(const Profile &P, const Flat &Figures,
                                StringRef Query) {
  std::vector<Index> Found;
  if (Error E = findSomeFunctions(P, Query, &Figures).moveInto(Found))
    return E;
  auto NeverRan = [&](Index I) { return !Figures.Rows[I].Ran; };
  if (!all_of(Found, NeverRan))
    erase_if(Found, NeverRan);
  // As a pattern, "f<...>" matches "f<int>" too, which is shown in full.
  if (Found.size() > 1 && Query.contains("...")) {
    std::vector<Index> Labelled = findLabelled(P, Query);
    auto IsShownOtherwise = [&](Index I) { return !is_contained(Labelled, I); };
    if (!all_of(Found, IsShownOtherwise))
      erase_if(Found, IsShownOtherwise);
  }
  if (Found.size() == 1)
    return Found.front();

  sortByRank(Found, [&](Index F) {
    return rankOf(Figures.Rows[F], {P.mainMetric(), Extent::Total});
  });
  std::string Message = ("'" + Query + "' matches " + Twine(Found.size()) +
                         " functions; name one of these:")
                            .str();
  for (Index I : ArrayRef(Found).take_front(MostCandidates)) {
    const profile::Function &F = P.Functions[I];
    std::string Selector = selectorFor(P, I, Found);
    Message += "\n  " + Selector;
    if (Selector == F.Name || StringRef(Selector).starts_with(F.Name + "@"))
      continue;
    Message += "\n    which is " + fitName(F.Name, CandidateWidth);
    // Ada's overloads differ in nothing else that the profile knows.
    if (F.Start.File != None)
      Message += " at " + placeOf(P, F) + ":" + utostr(F.Start.Line);
  }
  if (Found.size() > MostCandidates)
    Message += "\n  and " + utostr(Found.size() - MostCandidates) + " more";
  return createStringError(Message);
}

bool couldCount(const Profile &P, StringRef Name) {
  return Name == P.Metrics[metric::Cycles].Name && P.hasProbes();
}

Expected<MetricId> findMetric(const Profile &P, StringRef Name) {
  if (std::optional<MetricId> Id = P.Metrics.find(Name))
    return *Id;
  return createStringError(
      "the profile has no '" + Name + "'; it has only " + P.Metrics.names() +
      (P.hasProbes() && is_contained(profile::HeapNames, Name)
           ? "; for the heap, " + HowToRecordHeap.str()
           : "") +
      (!couldCount(P, Name) ? ""
       : P.IsOfRange        ? "; a range of time has no cycles"
                            : "; for cycles, " + HowToCountCycles.str()));
}

Error noMatch(const Profile &P, StringRef Kind, StringRef Query) {
  unsigned Best = Query.size() / 3 + 1;
  std::string Advice = "list the functions with 'footfall report --all'";
  auto Consider = [&](StringRef Name) {
    unsigned Distance = Query.edit_distance_insensitive(Name, true, Best);
    if (Distance < Best && Name != Query) {
      Best = Distance;
      Advice = ("did you mean '" + Name + "'?").str();
    }
  };
  for (const profile::Function &F : P.Functions) {
    std::string Plain = plainName(F.Name);
    Consider(Plain);
    Consider(
        StringRef(Plain).rsplit(hasDottedScopes(Plain) ? "." : "::").second);
  }
  if (Kind.contains("file"))
    for (const profile::File &F : P.Files)
      Consider(sys::path::filename(F.Path));
  return createStringError("no " + Kind + " matches '" + Query + "'; " +
                           Advice);
}

} // namespace footfall::analysis
