// Taking contexts out of a preorder leaves a preorder, so one pass decides each
// context's fate, and one copies those that stay.
//
// Folding recursion never changes which functions are on a stack, so focus and
// ignore are exact. The callers of a focused function stay as a path to it:
// they keep their calls, and lose their own cost.

#include "analysis/filter/Filter.h"
#include "analysis/filter/Choice.h"
#include "analysis/filter/Inlined.h"
#include "analysis/totals/Figure.h"
#include "names/ShortNames.h"
#include "profile/Code.h"

#include "llvm/ADT/StringMap.h"

#include <future>
#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

bool cutsStacks(const Filters &F) {
  return !F.Focus.empty() || !F.Ignore.empty() || !F.Hide.empty() ||
         !F.Modules.empty() || !F.HiddenModules.empty() ||
         !F.CollapsedModules.empty() || (F.TextHides && !F.Text.empty());
}

bool cutsThreads(const Filters &F) {
  return !F.Threads.empty() || !F.Processes.empty() || !F.Hosts.empty() ||
         !F.Ranks.empty();
}

/// Renames the instantiations of each template, and returns for each function
/// the one that stands for it. Overloads start on different lines, and stay
/// apart.
std::vector<Index> groupTemplates(std::vector<profile::Function> &Functions) {
  std::vector<Index> Leaders(Functions.size());
  std::iota(Leaders.begin(), Leaders.end(), 0);
  StringMap<Index> Known;
  for (auto [I, F] : enumerate(Functions)) {
    if (!StringRef(F.Name).contains('<'))
      continue;
    std::string Name = templateName(F.Name);
    if (!StringRef(Name).contains("<...>"))
      continue;
    Index Line = F.IsInlined ? 0 : F.Start.Line;
    Leaders[I] =
        Known
            .try_emplace((Twine(F.Start.File) + ":" + Twine(Line) + Name).str(),
                         I)
            .first->second;
    profile::Function &Leader = Functions[Leaders[I]];
    if (Leaders[I] == I)
      continue;
    F.Name = Leader.Name = Name;
    Leader.IsListed |= F.IsListed;
  }
  return Leaders;
}

class Pruner {
public:
  Pruner(const Profile &P, const Filters &Wanted, const Choice &Chosen)
      : P(P), Wanted(Wanted), Chosen(Chosen), Fates(P.Contexts.size()),
        NewIndex(P.Contexts.size(), None) {}

  Profile run() {
    constexpr auto Policy = std::launch::async | std::launch::deferred;
    std::future<void> Decided = std::async(Policy, [&] {
      decideFates();
      renumber();
    });
    static_cast<profile::Description &>(Out) = P;
    for (auto [F, Marks] : zip_equal(Out.Functions, Chosen.Marks))
      F.IsListed &= !(Marks & Choice::Unlisted);
    if (Wanted.GroupsTemplates)
      Leaders = groupTemplates(Out.Functions);
    Decided.get();
    std::future<void> Rest = std::async(Policy, [&] {
      copyCalls();
      copyFlows();
    });
    copyContexts();
    Rest.get();
    describe();
    return std::move(Out);
  }

private:
  enum Fate : uint8_t {
    /// It is in the result, or is hidden in a context that is.
    Kept = 1,
    /// So is its own cost.
    Counted = 2,
    Hidden = 4,
  };

  Index leaderOf(Index Function) const {
    return Leaders.empty() || Function == None ? Function : Leaders[Function];
  }

  bool isHidden(const profile::Context &C) const {
    uint8_t Marks = Chosen.Marks[C.Function];
    Index Caller =
        Marks & Choice::Collapsed ? P.Contexts[C.Parent].Function : None;
    return (Marks & Choice::Hidden) ||
           (Caller != None &&
            P.Functions[Caller].Module == P.Functions[C.Function].Module);
  }

  void decideFates() {
    Index FocusedUntil = 0;
    for (Index I = 0; I != P.Contexts.size();) {
      const profile::Context &C = P.Contexts[I];
      if (C.Function == None ? !Chosen.Threads[C.Thread]
                             : Chosen.Marks[C.Function] & Choice::Ignored) {
        I = C.End;
        continue;
      }
      if (I >= FocusedUntil &&
          (C.Function == None ? Wanted.Focus.empty()
                              : Chosen.Marks[C.Function] & Choice::Focused)) {
        FocusedUntil = C.End;
        for (Index Up = C.Parent; Up != None && !(Fates[Up] & Kept);
             Up = P.Contexts[Up].Parent)
          Fates[Up] |= Kept;
      }
      Fates[I] = (I < FocusedUntil ? Kept | Counted : 0) |
                 (C.Function != None && isHidden(C) ? Hidden : 0);
      ++I;
    }
  }

  void renumber() {
    Index Next = 0;
    for (Index I = 0; I != Fates.size(); ++I) {
      if (!(Fates[I] & Kept))
        continue;
      if (!(Fates[I] & Hidden)) {
        NewIndex[I] = Next++;
        continue;
      }
      Index Parent = P.Contexts[I].Parent;
      TopHidden.resize(Fates.size());
      TopHidden[I] = Fates[Parent] & Hidden ? TopHidden[Parent] : I;
      NewIndex[I] = NewIndex[Parent];
    }
    NumKept = Next;
  }

  /// What a hidden context calls is called from where the visible one called
  /// it.
  template <typename Made> void moveSite(Made &Call, Index From) const {
    if (!(Fates[From] & Hidden))
      return;
    const profile::Context &Top = P.Contexts[TopHidden[From]];
    Call.Site = Top.Site;
    Call.InlinedSite = Top.InlinedSite;
  }

  void absorb(Index I) {
    const profile::Context &C = P.Contexts[I];
    profile::Context &Into = Out.Contexts[NewIndex[I]];
    if (!(Fates[I] & Counted) || Into.Function == None)
      return;
    Into.Self += C.Self;
    // The line of the call takes the cost, so that the lines still add up.
    profile::Position Site = P.Contexts[TopHidden[I]].Site;
    if (Site.File == None || !Out.Functions[Into.Function].HasCycles)
      return;
    if (Out.Lines.size() == P.Lines.size() || Out.Lines.back().Where != Site ||
        Out.Lines.back().Function != Into.Function)
      Out.Lines.push_back({Into.Function, Site, None, 0, 0, false});
    Out.Lines.back().Cycles += C.Self.cycles();
  }

  static void addTo(profile::Omission &Sum, const profile::Context &C) {
    Sum.Calls += C.Calls;
    Sum.Sum += C.Self;
  }

  /// Finishes the last context that was copied, and its callers below
  /// \p Ancestor, while they are still in the cache.
  void closeUpTo(Index Ancestor) {
    for (Index I = Out.Contexts.empty() ? None : Out.Contexts.size() - 1;
         I != Ancestor; I = Out.Contexts[I].Parent) {
      profile::Context &C = Out.Contexts[I];
      C.End = Out.Contexts.size();
      C.Total += C.Self;
      addTo(After, C);
      if (C.Parent != None)
        Out.Contexts[C.Parent].Total += C.Total;
    }
  }

  void copyContexts() {
    Out.Contexts.reserve(NumKept);
    for (auto [I, Old] : enumerate(P.Contexts)) {
      addTo(Before, Old);
      if (!(Fates[I] & Kept))
        continue;
      if (Fates[I] & Hidden) {
        absorb(I);
        continue;
      }
      Index Parent = Old.Parent == None ? None : NewIndex[Old.Parent];
      closeUpTo(Parent);
      profile::Context &C = Out.Contexts.emplace_back(Old);
      C.Function = leaderOf(C.Function);
      C.Parent = Parent;
      C.Total = {};
      if (!(Fates[I] & Counted))
        C.Self = {};
      if (Parent != None)
        moveSite(C, Old.Parent);
    }
    closeUpTo(None);
  }

  void copyCalls() {
    Out.Calls.reserve(NumKept + P.Calls.size() -
                      std::min(P.Calls.size(), P.Contexts.size()));
    for (profile::Call C : P.Calls) {
      if (!(Fates[C.From] & Fates[C.To] & Kept) || (Fates[C.To] & Hidden))
        continue;
      moveSite(C, C.From);
      C.From = NewIndex[C.From];
      C.To = NewIndex[C.To];
      Out.Calls.push_back(C);
    }
  }

  void copyFlows() {
    auto Stays = [&](const profile::Flow &F) {
      return Fates[F.Context] == (Kept | Counted);
    };
    Out.Flows.reserve(count_if(P.Flows, Stays));
    for (const profile::Flow &F : P.Flows)
      if (Stays(F))
        Out.Flows.push_back({NewIndex[F.Context], F.Gauge, F.Count});
  }

  void noteOmission() {
    profile::Omission Left = P.LeftOut.value_or(profile::Omission());
    Left.Calls += Before.Calls - After.Calls;
    Left.Sum += {Before.Sum.RunningNs - After.Sum.RunningNs,
                 Before.Sum.WaitingNs - After.Sum.WaitingNs,
                 Before.Sum.Samples - After.Sum.Samples,
                 Before.Sum.RawCycles - After.Sum.RawCycles};
    Out.LeftOut = Left;
  }

  /// Brings what is not per context into line with the contexts.
  void describe() {
    for (auto [I, S] : enumerate(Out.Sets))
      S.IsSelected &= Chosen.Sets[I];
    for (auto [I, T] : enumerate(Out.Threads))
      if (!Chosen.Threads[I] || !Wanted.Focus.empty())
        T.OutsideNs = T.ExcludedNs = 0;
    auto IsLeftOut = [&](const auto &Part) {
      return !Chosen.Threads[Part.Thread];
    };
    erase_if(Out.Tracks, IsLeftOut);
    erase_if(Out.Stated, IsLeftOut);
    for (profile::Line &L : Out.Lines)
      L.Function = leaderOf(L.Function);
    if ((cutsStacks(Wanted) || Wanted.GroupsTemplates) && !Out.Stated.empty()) {
      Out.Stated.clear();
      Out.HasEstimatedTotals = true;
    }

    if (!cutsStacks(Wanted) && !cutsThreads(Wanted))
      return;
    noteOmission();
    if (P.Graphs && !P.Graphs->HasFlows)
      Out.Graphs = nullptr;
    if (!P.Lines.empty() && !P.LeftOut)
      Out.Notes.emplace_back("The figures of an imported file's source lines "
                             "do not follow the filters.");
  }

  const Profile &P;
  const Filters &Wanted;
  const Choice &Chosen;
  Profile Out;
  /// By function; empty unless templates are grouped.
  std::vector<Index> Leaders;
  /// By context. A hidden one's new index is that of the one that absorbs it,
  /// and its top is the first of the hidden contexts that lead to it.
  std::vector<uint8_t> Fates;
  std::vector<Index> NewIndex, TopHidden;
  size_t NumKept = 0;
  /// The sums of the contexts.
  profile::Omission Before, After;
};

} // namespace

Expected<Profile> applyFilters(const Profile &P, const Filters &Wanted) {
  if (Wanted.SplitsInlined) {
    if (!P.Graphs || !P.Graphs->HasFlows || P.Graphs->Bodies.empty())
      return createStringError("--inlined needs counted cycles; " +
                               HowToCountCycles);
    Filters Rest = Wanted;
    Rest.SplitsInlined = false;
    Expected<Profile> Result = applyFilters(splitInlined(P), Rest);
    // An inlined function's edges are counted in its host's context.
    if (Result && cutsStacks(Wanted))
      Result->Graphs = nullptr;
    return Result;
  }
  Expected<Choice> Chosen = choose(P, Wanted);
  if (!Chosen)
    return Chosen.takeError();
  return Pruner(P, Wanted, *Chosen).run();
}

} // namespace footfall::analysis
