// A file's name wins over a function's. A function's name stands for all that
// match it, and for their inlined copies.

#include "analysis/source/Annotation.h"
#include "analysis/totals/Lookup.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

using namespace llvm;

namespace footfall::analysis {
namespace {

void addListings(std::vector<Listing> &Out, const Profile &P, Listing::Kind Of,
                 LineCosts Lines) {
  bool HasProbes = P.hasProbes();
  bool HasCode =
      any_of(Lines, [](const auto &Each) { return Each.second.HasCode; });
  size_t First = Out.size();
  for (auto &[Where, Line] : Lines) {
    // An imported file may give a line's calls, and no cost of its own.
    // A filter may leave a function no code, but still its callees' cost.
    if (HasCode && !Line.HasCode && Line.Callees.empty() && !Line.Self.any() &&
        !(HasProbes && Line.Started.Total.any()))
      continue;
    if (Out.size() == First || Out.back().File != Where.File)
      Out.push_back({Of, Where.File});
    Line.HasCode = HasCode;
    Out.back().Lines[Where.Line] = std::move(Line);
  }
}

void listFunctions(std::vector<Listing> &Out, const Profile &P,
                   const Flat &Figures, ArrayRef<Arc> Arcs,
                   ArrayRef<Index> Functions, ArrayRef<Index> Inlined) {
  DenseSet<Index> Hosts(Functions.begin(), Functions.end());
  DenseSet<Index> Copies(Inlined.begin(), Inlined.end());
  std::set<Index> Homes;
  for (Index F : Functions)
    if (P.Functions[F].Start.File != None)
      Homes.insert(P.Functions[F].Start.File);
  auto IsOwn = [&](Index Host, Index InlinedFrom, profile::Position Where) {
    if (InlinedFrom == None)
      return Hosts.contains(Host);
    // Another function of that name may have been inlined too.
    return Copies.contains(InlinedFrom) &&
           (Homes.empty() || Homes.contains(Where.File));
  };
  // Inlined copies can be in any function.
  addListings(Out, P, Listing::Kind::Function,
              costLines(P, Figures, Arcs,
                        {None, Inlined.empty() ? Functions : ArrayRef<Index>()},
                        IsOwn));
  if (Functions.empty())
    return;

  LineCosts Others =
      costLines(P, Figures, Arcs, {None, Functions},
                [&](Index Host, Index InlinedFrom, profile::Position Where) {
                  return !IsOwn(Host, InlinedFrom, Where);
                });
  // A library's headers bring in a great many lines that cost nothing.
  std::erase_if(Others, [&](const auto &Each) {
    return !Each.second.Self.any() &&
           P.Files[Each.first.File].Name.starts_with("/");
  });
  addListings(Out, P, Listing::Kind::Inlined, std::move(Others));
}

} // namespace

Expected<std::vector<Listing>>
findListings(const Profile &P, const Flat &Figures, StringRef Query) {
  std::vector<Index> Files = findFiles(P, Query), Functions, Inlined;
  if (Files.empty()) {
    Functions = findFunctions(P, Query, &Figures);
    Inlined = findInlined(P, Query);
    if (Functions.empty() && Inlined.empty())
      return noMatch(P, "function or source file", Query);
    // A library's function has no start, but may have sampled lines.
    DenseSet<Index> WithSpots;
    for (const profile::Spot &S : P.Spots)
      if (S.Site.File != None)
        WithSpots.insert(P.Contexts[S.Context].Function);
    erase_if(Functions, [&](Index F) {
      return P.Functions[F].Start.File == None && !WithSpots.contains(F);
    });
    if (Functions.empty() && Inlined.empty())
      return createStringError("the profile has no source lines for '" + Query +
                               "'; see its callers with 'footfall function'");
  }

  std::vector<Arc> Arcs = buildCallGraph(P, Detail::BySite);
  std::vector<Listing> Result;
  for (Index File : Files) {
    LineCosts Lines = costLines(P, Figures, Arcs, {File});
    if (Lines.empty())
      Result.push_back({Listing::Kind::WholeFile, File});
    addListings(Result, P, Listing::Kind::WholeFile, std::move(Lines));
  }
  if (Files.empty())
    listFunctions(Result, P, Figures, Arcs, Functions, Inlined);
  return Result;
}

} // namespace footfall::analysis
