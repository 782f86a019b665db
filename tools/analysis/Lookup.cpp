// Matching goes from the strictest spelling to the loosest, and stops at the
// first that finds anything.

#include "analysis/Lookup.h"
#include "analysis/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr size_t MostCandidates = 20;
constexpr size_t CandidateWidth = 100;

/// Lower is better.
enum class Match : uint8_t { Exact, Qualified, Unqualified, None };

bool endsAt(StringRef Text, StringRef Separator, StringRef End) {
  return Text.consume_back(End) && (Text.empty() || Text.ends_with(Separator));
}

Match matchName(StringRef Name, StringRef Query) {
  if (Name == Query || withoutReturnType(Name) == Query)
    return Match::Exact;
  std::string Plain = plainName(Name);
  if (withoutSignature(Name) == Query || Plain == Query)
    return Match::Qualified;
  return endsAt(Plain, "::", Query) ||
                 endsAt(withoutSignature(Name), "::", Query) ||
                 endsAt(Name, "::", Query)
             ? Match::Unqualified
             : Match::None;
}

template <typename Rule>
std::vector<Index> bestMatches(size_t Count, Rule Rate) {
  std::vector<Index> Found;
  Match Best = Match::Unqualified;
  for (Index I = 0; I != Count; ++I) {
    Match Quality = Rate(I);
    if (Quality < Best)
      Found.clear();
    Best = std::min(Best, Quality);
    if (Quality == Best)
      Found.push_back(I);
  }
  return Found;
}

std::string placeOf(const Profile &P, const profile::Function &F) {
  return F.Start.File != None ? P.Files[F.Start.File].Name : "";
}

/// A query that finds only \p Wanted among \p Others, if there is one.
std::string selectorFor(const Profile &P, Index Wanted,
                        ArrayRef<Index> Others) {
  const profile::Function &F = P.Functions[Wanted];
  bool SharesSymbol = false, SharesFile = false;
  for (Index Other : Others)
    if (Other != Wanted && P.Functions[Other].Symbol == F.Symbol) {
      SharesSymbol = true;
      SharesFile |= P.Functions[Other].Start.File == F.Start.File;
    }
  std::string Name = F.Name.size() <= CandidateWidth ? F.Name : F.Symbol;
  if (!SharesSymbol)
    return Name;
  return Name + "@" +
         (SharesFile && F.Module != None ? P.Modules[F.Module].Name
                                         : placeOf(P, F));
}

} // namespace

std::vector<Index> findFunctions(const Profile &P, StringRef Query) {
  auto [Name, Place] = Query.rsplit('@');
  return bestMatches(P.Functions.size(), [&](Index I) {
    const profile::Function &F = P.Functions[I];
    if (!Place.empty() &&
        !(F.Start.File != None &&
          endsAt(P.Files[F.Start.File].Path, "/", Place)) &&
        !(F.Module != None && endsAt(P.Modules[F.Module].Path, "/", Place)))
      return Match::None;
    return F.Symbol == Name ? Match::Exact : matchName(F.Name, Name);
  });
}

std::vector<Index> findInlined(const Profile &P, StringRef Query) {
  std::vector<Index> Found = bestMatches(P.InlinedNames.size(), [&](Index I) {
    return matchName(P.InlinedNames[I], Query);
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

Expected<Index> findOneFunction(const Profile &P, const Flat &Figures,
                                StringRef Query) {
  std::vector<Index> Found = findFunctions(P, Query);
  if (Found.empty() && !findInlined(P, Query).empty())
    return createStringError("'" + Query +
                             "' was inlined everywhere, so it has no calls; "
                             "see its lines with 'footfall annotate'");
  if (Found.empty())
    return noMatch(P, "function", Query);
  auto NeverRan = [&](Index I) { return !Figures.Rows[I].Ran; };
  if (!all_of(Found, NeverRan))
    erase_if(Found, NeverRan);
  if (Found.size() == 1)
    return Found.front();

  sort(Found, [&](Index A, Index B) {
    return ranksAbove(Figures.Rows[A], Figures.Rows[B], Order::Total);
  });
  std::string Message = ("'" + Query + "' matches " + Twine(Found.size()) +
                         " functions; name one of these:")
                            .str();
  for (Index I : ArrayRef(Found).take_front(MostCandidates)) {
    Message += "\n  " + selectorFor(P, I, Found);
    if (P.Functions[I].Name.size() > CandidateWidth)
      Message +=
          "\n    which is " + fitName(P.Functions[I].Name, CandidateWidth);
  }
  if (Found.size() > MostCandidates)
    Message += "\n  and " + utostr(Found.size() - MostCandidates) + " more";
  return createStringError(Message);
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
    Consider(StringRef(Plain).rsplit("::").second);
  }
  if (Kind.contains("file"))
    for (const profile::File &F : P.Files)
      Consider(sys::path::filename(F.Path));
  return createStringError("no " + Kind + " matches '" + Query + "'; " +
                           Advice);
}

} // namespace footfall::analysis
