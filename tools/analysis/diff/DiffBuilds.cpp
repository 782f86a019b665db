// A function may move to a file that has other flags, and an inline one has the
// flags of whichever file came first. Neither is a change of the build.

#include "analysis/diff/DiffBuilds.h"
#include "analysis/totals/UserCode.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace footfall::analysis {

static std::optional<BuildChange> compare(const profile::Build &Old,
                                          const profile::Build &New, Index F) {
  auto Differ = [](StringRef A, StringRef B) {
    return A != B && !A.empty() && !B.empty();
  };
  auto ProbesOf = [](const profile::Build &B) {
    return B.IsRewritten ? "added after linking" : "added by the compiler";
  };
  if (Old.IsRewritten != New.IsRewritten)
    return {{"kinds of probes", {ProbesOf(Old), ProbesOf(New)}, F}};
  if (Differ(Old.Compiler, New.Compiler))
    return {{"compilers", {Old.Compiler, New.Compiler}, F}};
  if (Differ(Old.Flags, New.Flags))
    return {{"flags", {Old.Flags, New.Flags}, F}};
  return std::nullopt;
}

std::optional<BuildChange> findBuildChange(const Diff &D) {
  Sides<std::set<profile::Build>> Used;
  std::vector<Index> Shared;
  for (Index F = 0; F != D.numFunctions(); ++F) {
    unsigned NumSides = 0;
    for (Side S : BothSides)
      if (const profile::Function *Own = D.function(S, F); Own && Own->Built) {
        Used[S].insert(*Own->Built);
        NumSides += D.ran(S, F);
      }
    if (NumSides == 2)
      Shared.push_back(F);
  }
  if (Used.Old == Used.New)
    return std::nullopt;
  sortByRank(Shared, [&](Index F) { return D.Flats.New->Rows[F].Self[D.Of]; });
  for (Index F : Shared) {
    const profile::Build &Old = *D.function(Side::Old, F)->Built,
                         &New = *D.function(Side::New, F)->Built;
    if (!Used.New.contains(Old) || !Used.Old.contains(New))
      if (std::optional<BuildChange> Found = compare(Old, New, F))
        return Found;
  }
  return std::nullopt;
}

std::vector<Index> probedOnlyIn(const Diff &D, Side S, MetricId Of) {
  std::vector<Index> Ids;
  for (Index F = 0; F != D.numFunctions(); ++F) {
    if (!D.ran(Side::Old, F) || !D.ran(Side::New, F))
      continue;
    const profile::Function &Own = *D.function(S, F),
                            &Other = *D.function(otherSide(S), F);
    if (Of == metric::Cycles
            ? Own.HasCycles && !Other.HasCycles && Other.IsInstrumented
            : Own.IsInstrumented && !Other.IsInstrumented)
      Ids.push_back(F);
  }
  return Ids;
}

/// Nothing if a side has no function of the user's but main, or no sources.
static std::optional<bool> shareUsersCode(const Diff &D) {
  Sides<StringSet<>> Files;
  Sides<bool> HasOwn{};
  for (Side S : BothSides) {
    const Profile &P = *D.Both[S];
    UserCode Users(P);
    for (Index F = 0; F != D.numFunctions(); ++F) {
      const profile::Function *Own = D.function(S, F);
      if (!Own || !Own->IsInstrumented || !Users.has(F))
        continue;
      if (Own->Start.File != None)
        Files[S].insert(sys::path::filename(P.Files[Own->Start.File].Path));
      // Start-up code is in every program.
      if (Own->Name == "main" || Own->Start.File == None)
        continue;
      HasOwn[S] = true;
      if (D.function(otherSide(S), F))
        return true;
    }
  }
  if (!HasOwn.Old || !HasOwn.New)
    return std::nullopt;
  return any_of(Files.Old.keys(),
                [&](StringRef Name) { return Files.New.contains(Name); });
}

bool areOfDifferentPrograms(const Diff &D) {
  if (std::optional<bool> Share = shareUsersCode(D))
    return !*Share;
  constexpr size_t Fewest = 5;
  Sides<size_t> NumOwn;
  size_t NumShared = 0;
  for (Index F = 0; F != D.numFunctions(); ++F)
    if (D.ran(Side::Old, F) && D.ran(Side::New, F))
      ++NumShared;
    else
      for (Side S : BothSides)
        NumOwn[S] += D.ran(S, F);
  size_t Unmatched = std::min(NumOwn.Old, NumOwn.New);
  return Unmatched &&
         (!NumShared || Unmatched >= std::max(Fewest, 4 * NumShared));
}

} // namespace footfall::analysis
