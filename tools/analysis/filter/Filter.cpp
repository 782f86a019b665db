// Taking contexts out of a preorder leaves a preorder, so one pass decides each
// context's fate, and one copies those that stay.
//
// Folding recursion never changes which functions are on a stack, so focus and
// ignore are exact. The callers of a focused function stay as a path to it:
// they keep their calls, and lose their own cost.

#include "analysis/filter/Filter.h"
#include "analysis/filter/Choice.h"
#include "analysis/totals/Levels.h"
#include "profile/Code.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::ValueTable;

class Pruner {
public:
  Pruner(const Profile &P, const Filters &Wanted, const Choice &Chosen)
      : P(P), Wanted(Wanted), Chosen(Chosen), Fates(P.Contexts.size()),
        NewIndex(P.Contexts.size(), None) {}

  Profile run() {
    decideFates();
    renumber();
    static_cast<profile::Description &>(Out) = P;
    for (auto [F, Marks] : zip_equal(Out.Functions, Chosen.Marks))
      F.IsListed &= !(Marks & Choice::Unlisted);
    copyContexts();
    copyCalls();
    copyOwnParts(P.Flows, Out.Flows);
    copyOwnParts(P.Spots, Out.Spots);
    absorbHeap();
    copyLockUses();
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

  bool isHidden(const profile::Context &C) const {
    uint8_t Marks = Chosen.Marks[C.Function];
    Index Caller =
        Marks & Choice::Collapsed ? P.Contexts[C.Parent].Function : None;
    return (Marks & Choice::Hidden) ||
           (Caller != None &&
            P.Functions[Caller].Module == P.Functions[C.Function].Module);
  }

  void decideFates() {
    // The open contexts' ends, and what each one's stack has of the focus.
    SmallVector<std::pair<Index, Focus::Seen>> Open{{None, 0}};
    for (Index I = 0; I != P.Contexts.size();) {
      const profile::Context &C = P.Contexts[I];
      if (C.Function == None ? !Chosen.Threads[C.Thread]
                             : Chosen.Marks[C.Function] & Choice::Ignored) {
        I = C.End;
        continue;
      }
      while (I >= Open.back().first)
        Open.pop_back();
      Focus::Seen Seen = Chosen.InFocus.after(Open.back().second, C.Function);
      Open.emplace_back(C.End, Seen);
      bool IsInFocus = Chosen.InFocus.holds(Seen);
      for (Index Up = C.Parent; IsInFocus && Up != None && !(Fates[Up] & Kept);
           Up = P.Contexts[Up].Parent)
        Fates[Up] |= Kept;
      Fates[I] = (IsInFocus ? Kept | Counted : 0) |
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

  void absorb(Index I, ValueTable &Own) {
    Index Into = NewIndex[I], Function = Out.Contexts[Into].Function;
    if (!(Fates[I] & Counted) || Function == None)
      return;
    Values Cost = P.self(I);
    Cost.at(metric::Calls) = 0;
    Own.add(Into, Cost);
    // The line of the call takes the cost, so that the lines still add up.
    profile::Position Site = P.Contexts[TopHidden[I]].Site;
    for (auto [Of, M] : enumerate(P.Metrics))
      if (M.HasLines && !M.IsOfHeap && Cost[Of] && Site.File != None &&
          (Of != metric::Cycles || P.Functions[Function].HasCycles))
        Out.Spots.push_back(
            {Into, Site, None, static_cast<MetricId>(Of), Cost[Of]});
  }

  void copyContexts() {
    ValueTable Own;
    Own.reserve(NumKept, P.Metrics.size());
    Out.Contexts.reserve(NumKept);
    for (auto [I, Old] : enumerate(P.Contexts)) {
      if (!(Fates[I] & Kept))
        continue;
      if (Fates[I] & Hidden) {
        absorb(I, Own);
        continue;
      }
      profile::Context &C = Out.Contexts.emplace_back(Old);
      C.End = Out.Contexts.size();
      if (Fates[I] & Counted)
        Own.add(NewIndex[I], P.self(I));
      else
        Own.at(NewIndex[I], metric::Calls) = P.self(I)[metric::Calls];
      if (Old.Parent == None)
        continue;
      C.Parent = NewIndex[Old.Parent];
      moveSite(C, Old.Parent);
    }
    for (const profile::Context &C : reverse(Out.Contexts))
      if (C.Parent != None)
        Out.Contexts[C.Parent].End =
            std::max(Out.Contexts[C.Parent].End, C.End);
    Out.Sums = profile::RunningSums(std::move(Own), NumKept);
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

  /// For things that are part of one context's own cost.
  template <typename Part>
  void copyOwnParts(const std::vector<Part> &From, std::vector<Part> &To) {
    auto Stays = [&](const Part &Each) {
      return Fates[Each.Context] == (Kept | Counted);
    };
    To.reserve(To.size() + count_if(From, Stays));
    for (const Part &Each : From)
      if (Stays(Each))
        To.emplace_back(Each).Context = NewIndex[Each.Context];
  }

  /// One by one, so that they keep their sizes.
  void absorbHeap() {
    for (const profile::Spot &S : P.Spots)
      if (P.Metrics[S.Of].IsOfHeap &&
          Fates[S.Context] == (Kept | Counted | Hidden) &&
          Out.Contexts[NewIndex[S.Context]].Function != None)
        Out.Spots.push_back({NewIndex[S.Context],
                             P.Contexts[TopHidden[S.Context]].Site, None, S.Of,
                             S.Value, None, S.SizeClass});
  }

  void copyLockUses() {
    for (const profile::LockUse &U : P.LockUses)
      if ((Fates[U.Context] & Counted) &&
          Out.Contexts[NewIndex[U.Context]].Function != None)
        Out.LockUses.emplace_back(U).Context = NewIndex[U.Context];
  }

  void noteOmission() {
    Values &Left = Out.LeftOut ? *Out.LeftOut : Out.LeftOut.emplace();
    for (MetricId Of : P.Metrics.present())
      Left.at(Of) += P.whole().raw(Of) - Out.whole().raw(Of);
  }

  /// Brings what is not per context into line with the contexts.
  void describe() {
    for (auto [I, S] : enumerate(Out.Sets))
      S.IsSelected &= Chosen.Sets[I];
    for (auto [I, T] : enumerate(Out.Threads)) {
      if (!Chosen.Threads[I] || !Chosen.InFocus.holds(0))
        T.OutsideNs = T.ExcludedNs = 0;
      if (!Chosen.Threads[I] || Wanted.cutsStacks())
        T.ProbeNs = T.BookkeepingNs = 0;
    }
    auto IsLeftOut = [&](const auto &Part) {
      return !Chosen.Threads[Part.Thread];
    };
    erase_if(Out.Tracks, IsLeftOut);
    erase_if(Out.Stated, IsLeftOut);
    if (Wanted.cutsStacks() && !Out.Stated.empty()) {
      Out.Stated.clear();
      Out.HasEstimatedTotals = true;
    }
    if (Wanted.cutsStacks() && P.HasEstimatedPaths && P.hasProbes() &&
        !std::exchange(Out.HasEstimatedSelves, true))
      Out.Notes.emplace_back("The filters cut through coarse contexts, so all "
                             "counts are estimates.");

    if (!Wanted.cutsStacks() && !Wanted.cutsThreads())
      return;
    noteOmission();
    // An inlined function's edges are counted in its host's context.
    if (P.Graphs &&
        (!P.Graphs->HasFlows ||
         (Wanted.cutsStacks() &&
          any_of(P.Functions, std::mem_fn(&profile::Function::IsInlined))))) {
      Out.Graphs = nullptr;
      Out.Metrics[metric::Cycles].HasLines = false;
    }
    if (!P.Lines.empty() && !P.LeftOut)
      Out.Notes.emplace_back("The figures of an imported file's source lines "
                             "do not follow the filters.");
  }

  const Profile &P;
  const Filters &Wanted;
  const Choice &Chosen;
  Profile Out;
  /// By context. A hidden one's new index is that of the one that absorbs it,
  /// and its top is the first of the hidden contexts that lead to it.
  std::vector<uint8_t> Fates;
  std::vector<Index> NewIndex, TopHidden;
  size_t NumKept = 0;
};

constexpr FilterFlag Flags[] = {
    {"focus", &Filters::Focus, "NAME",
     "Only stacks that have this function; a name or a glob"},
    {"narrow", &Filters::Narrow, "NAME",
     "Only stacks that have this function as well"},
    {"ignore", &Filters::Ignore, "NAME",
     "Only stacks that do not have this function"},
    {"hide", &Filters::Hide, "NAME",
     "Charge this function's own cost to its callers"},
    {"module", &Filters::Modules, "NAME",
     "Hide the functions of all other modules"},
    {"hide-module", &Filters::HiddenModules, "NAME",
     "Hide this module's functions"},
    {"collapse-module", &Filters::CollapsedModules, "NAME",
     "Show only this module's entry points"},
    {"thread", &Filters::Threads, "NAME",
     "Only threads with this id or name; a glob"},
    {"process", &Filters::Processes, "NAME",
     "Only processes with this id or program; a glob"},
    {"host", &Filters::Hosts, "NAME", "Only processes on this host; a glob"},
    {"rank", &Filters::Ranks, "RANKS", "Only these MPI ranks, such as 0,4-7"}};

} // namespace

ArrayRef<FilterFlag> filterFlags() { return Flags; }

bool Filters::cutsStacks() const {
  return !Focus.empty() || !Narrow.empty() || !Ignore.empty() ||
         !Hide.empty() || !Modules.empty() || !HiddenModules.empty() ||
         !CollapsedModules.empty() || (TextHides && !Text.empty());
}

bool Filters::cutsThreads() const {
  return !Threads.empty() || !Processes.empty() || !Hosts.empty() ||
         !Ranks.empty();
}

bool wouldChange(const Profile &P, const Filters &Wanted) {
  return !Wanted.isEmpty() || hasLevelsToSettle(P);
}

Expected<Sides<Profile>> applyFilters(Profiles From, const Filters &Wanted,
                                      bool AreUnified) {
  Expected<Sides<Choice>> Chosen = choose(From, Wanted, AreUnified);
  if (!Chosen)
    return Chosen.takeError();
  Sides<Profile> Left;
  for (Side S : sidesOf(From)) {
    if (Wanted.Range && !From[S]->hasTimeline())
      return createStringError(
          "the profile has no timeline to take a range of; build with "
          "--footfall-mode=timeline, or use 'footfall run --mode timeline'");
    Left[S] =
        Wanted.Range
            ? Pruner(profileOfRange(*From[S], *Wanted.Range, Wanted.MostEvents),
                     Wanted, (*Chosen)[S])
                  .run()
            : Pruner(*From[S], Wanted, (*Chosen)[S]).run();
    settleLevels(Left[S]);
    Overwritten Lost = Wanted.Range ? findOverwritten(Left[S], *Wanted.Range)
                                    : Overwritten::Nothing;
    if (Lost == Overwritten::All)
      return createStringError(
          "a flight recorder has overwritten the events in this range; choose "
          "a later one, or record with a larger keep-last");
    if (Lost == Overwritten::Part)
      Left[S].Notes.emplace_back(PartIsOverwritten);
  }
  return Left;
}

Expected<Profile> applyFilters(const Profile &P, const Filters &Wanted) {
  Expected<Sides<Profile>> Left = applyFilters({nullptr, &P}, Wanted);
  if (!Left)
    return Left.takeError();
  return std::move(Left->New);
}

} // namespace footfall::analysis
