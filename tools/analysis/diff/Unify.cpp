// Renumbers both profiles by the ids that matching gave their functions. A
// piece of a function, such as "f.part.0", is first folded into the call that
// it continues, so that it is neither a call nor a step in a path.

#include "analysis/diff/Unify.h"
#include "profile/Preorder.h"
#include "profile/Renumber.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

/// Folds each context into its parent, if \p Continues says so of the two.
void fold(Profile &P, function_ref<bool(Index, Index)> Continues) {
  profile::ValueTable Own = std::move(P.Sums).release();
  std::vector<Index> Into(P.Contexts.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    Into[I] = I;
    if (C.Parent == None)
      continue;
    C.Parent = Into[C.Parent];
    if (!Continues(C.Parent, I))
      continue;
    Into[I] = C.Parent;
    Own.at(I, metric::Calls) = 0;
    for (auto [Part, Sum] : zip_equal(Own.row(I), Own.row(C.Parent)))
      Sum += std::exchange(Part, 0);
  }
  erase_if(P.Calls, [&](const profile::Call &C) { return Into[C.To] != C.To; });
  P.forEachContextReference([&](Index &Context) { Context = Into[Context]; });
  profile::putInPreorder(P, std::move(Own));
}

void foldPieces(Profile &P, ArrayRef<Index> Ids,
                const std::vector<bool> &IsPiece) {
  auto Continues = [&](Index Caller, Index Callee) {
    return Caller != None && Callee != None && IsPiece[Callee] &&
           Ids[Caller] == Ids[Callee];
  };
  fold(P, [&](Index Parent, Index Child) {
    return Continues(P.Contexts[Parent].Function, P.Contexts[Child].Function);
  });

  // A piece's stated total is within its function's.
  std::vector<bool> HasWhole(Ids.empty() ? 0 : *max_element(Ids) + 1);
  for (const profile::StatedTotal &S : P.Stated)
    if (S.Caller == None && !IsPiece[S.Callee])
      HasWhole[Ids[S.Callee]] = true;
  erase_if(P.Stated, [&](const profile::StatedTotal &S) {
    return S.Caller == None ? IsPiece[S.Callee] && HasWhole[Ids[S.Callee]]
                            : Continues(S.Caller, S.Callee);
  });
}

/// Gives each call into a library its time back, as a profile with no sampled
/// addresses has it.
void foldLibraries(Profile &P) {
  auto IsInLibrary = [&](Index Context) {
    Index F = P.Contexts[Context].Function;
    return F != None && P.Functions[F].isSampledInside();
  };
  fold(P, [&](Index Parent, Index Child) {
    return IsInLibrary(Parent) && IsInLibrary(Child);
  });
  for (profile::Function &F : P.Functions)
    if (F.isSampledInside())
      F.IsSplitByAddress = F.HasUncountedCalls = false;
}

/// One for each id. Those that the side lacks are left empty.
std::vector<profile::Function> joinCopies(std::vector<profile::Function> Own,
                                          const CommonIds &Common, Side S) {
  std::vector<profile::Function> Joined(Common.size(), {.IsAbsent = true});
  for (auto [F, Members] : zip_equal(Joined, Common.Members))
    if (Members[S] != None)
      F = std::move(Own[Members[S]]);
  for (auto [Copy, Id] : zip_equal(Own, Common.Ids[S]))
    Joined[Id].standFor(Copy);
  return Joined;
}

/// A library function's module is known only where a sample found it.
void borrowModules(Profile &P, const Profile &Other) {
  for (auto [F, Partner] : zip_equal(P.Functions, Other.Functions)) {
    if (F.IsAbsent || F.IsInstrumented || F.Module != None ||
        Partner.Module == None || !P.hasProbes() || !Other.hasProbes())
      continue;
    const profile::Module &Its = Other.Modules[Partner.Module];
    F.Module = std::ranges::find(P.Modules, Its.Path, &profile::Module::Path) -
               P.Modules.begin();
    if (F.Module == P.Modules.size())
      P.Modules.push_back(Its);
  }
}

} // namespace

/// Of its running time.
static double shareWithoutProbes(const Profile &P) {
  std::vector<bool> LacksProbes(P.Sets.size());
  for (const profile::Thread &T : P.Threads)
    if (T.ProbeNs)
      LacksProbes[T.Set] = true;
  uint64_t PartNs = 0, WholeNs = 1;
  for (Index I = 0; I != P.Contexts.size(); I = P.Contexts[I].End) {
    uint64_t Ns = P.total(I)[metric::Running];
    PartNs += LacksProbes[P.Threads[P.Contexts[I].Thread].Set] ? Ns : 0;
    WholeNs += Ns;
  }
  return static_cast<double>(PartNs) / static_cast<double>(WholeNs);
}

bool treatProbesAlike(const Profile &Old, const Profile &New) {
  constexpr double Little = 0.1;
  return !Old.hasProbes() || !New.hasProbes() ||
         std::abs(shareWithoutProbes(Old) - shareWithoutProbes(New)) < Little;
}

CommonIds unify(Profile &Old, Profile &New) {
  Sides<Profile *> Both{&Old, &New};
  for (Side S : BothSides)
    if (const Profile &Other = *Both[otherSide(S)];
        Both[S]->AddressPeriodNs && Other.hasProbes() &&
        (Old.HasUnevenAddresses || New.HasUnevenAddresses ||
         none_of(Other.Sets,
                 [](auto &Set) { return Set.Run.Addresses.hasSamples(); })))
      foldLibraries(*Both[S]);
  Matching Match = matchProfiles({&Old, &New});
  profile::shareMetrics(New, Old);
  for (Side S : BothSides) {
    Profile &P = *Both[S];
    if (is_contained(Match.IsPiece[S], true))
      foldPieces(P, Match.Functions.Ids[S], Match.IsPiece[S]);
    profile::renumberFunctions(P, Match.Functions.Ids[S]);
    P.Functions = joinCopies(std::move(P.Functions), Match.Functions, S);
  }
  borrowModules(Old, New);
  borrowModules(New, Old);
  for (Side S : BothSides)
    for (auto [F, Other] :
         zip_equal(Both[S]->Functions, Both[otherSide(S)]->Functions))
      if (F.IsAbsent) {
        F = Other;
        F.Module = None;
        F.Start = {};
        F.HasUnevenCycles = F.IsSplitByCycles = false;
        F.HasCalls = F.IsAbsent = true;
      }
  return std::move(Match.Files);
}

} // namespace footfall::analysis
