// Flattens one rank's trees at a time, touching only the functions that it ran.

#include "analysis/totals/Ranks.h"
#include "analysis/totals/Recursion.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {
namespace {

using RankKey = std::tuple<uint32_t, StringRef, trace::ProcessId>;

std::map<RankKey, std::vector<Index>> findRoots(const Profile &P) {
  bool HasRanks = any_of(
      P.Sets, [](const profile::Set &S) { return S.IsSelected && S.Run.Rank; });
  std::map<RankKey, std::vector<Index>> Roots;
  for (Index I = 0; I != P.Contexts.size(); I = P.Contexts[I].End) {
    const trace::Process &Run = P.setOf(P.Contexts[I]).Run;
    if (Run.Rank)
      Roots[{*Run.Rank, "", {}}].push_back(I);
    else if (!HasRanks)
      Roots[{0, Run.Host, Run.Lineage.front()}].push_back(I);
  }
  return Roots;
}

} // namespace

RankSpreads spreadOverRanks(const Profile &P, Column Of) {
  RankSpreads Result;
  struct Tally {
    Figures Own;
    Index Latest = None, NumRanks = 0, FirstIdle = None;
    Spread Over{None, UINT64_MAX};
  };
  std::vector<Tally> Tallies(P.Functions.size());
  Outermost Outer(P.Functions.size());
  for (const auto &[Key, Roots] : findRoots(P)) {
    Index Number = Result.Ranks.size();
    const trace::Process &Run = P.setOf(P.Contexts[Roots.front()]).Run;
    RankRow Sum{{}, Run.Rank, Run.Host, Run.pid()};
    std::vector<Index> Ran;
    for (Index Root : Roots)
      for (Index I = Root + 1; I != P.Contexts[Root].End; ++I) {
        const profile::Context &C = P.Contexts[I];
        Tally &T = Tallies[C.Function];
        if (std::exchange(T.Latest, Number) != Number) {
          Ran.push_back(C.Function);
          T.Own = {};
          Outer.restart(C.Function);
        }
        T.Own.Self += P.self(I);
        Sum.Self += P.self(I);
        if (Outer.visit(C.Function, I, C))
          T.Own.Total += P.total(I);
      }
    Sum.Total = Sum.Self;
    Result.Ranks.push_back(std::move(Sum));

    for (Index F : Ran) {
      Tally &T = Tallies[F];
      uint64_t Value = T.Own[Of];
      if (T.NumRanks != Number && T.FirstIdle == None)
        T.FirstIdle = T.NumRanks;
      if (Value < T.Over.Min)
        std::tie(T.Over.Min, T.Over.MinAt) = std::pair(Value, Number);
      if (Value > T.Over.Max || !T.NumRanks)
        std::tie(T.Over.Max, T.Over.MaxAt) = std::pair(Value, Number);
      T.Over.Mean += static_cast<double>(Value);
      ++T.NumRanks;
    }
  }

  for (auto [F, T] : enumerate(Tallies)) {
    if (!T.NumRanks || !P.Functions[F].IsListed)
      continue;
    T.Over.Function = F;
    T.Over.Mean /= static_cast<double>(Result.Ranks.size());
    if (T.NumRanks != Result.Ranks.size()) {
      T.Over.Min = 0;
      T.Over.MinAt = std::min(T.FirstIdle, T.NumRanks);
    }
    Result.Functions.push_back(T.Over);
  }
  sortByRank(Result.Functions, [](const Spread &S) { return S.Max; });
  return Result;
}

} // namespace footfall::analysis
