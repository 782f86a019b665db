// A lock is known by its variable, or else by the call that initialised it, or
// else by the call that waits for it longest. So an array of locks, or one in
// each of many objects, is one row.

#include "analysis/threads/Locks.h"
#include "names/ShortNames.h"

#include "footfall/abi/Locks.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

using namespace llvm;
using footfall::file::LockKind;
using footfall::profile::LockUse;

namespace footfall::analysis {
namespace {

void addTo(LockTime &Sum, const LockUse &U) {
  (U.IsSpinning ? Sum.SpinNs : Sum.WaitNs) += U.Ns;
}

class PathTree {
public:
  void add(ArrayRef<UserCode::Frame> Stack, const LockUse &U) {
    size_t At = 0;
    addTo(Nodes[0], U);
    profile::Position Site;
    for (const UserCode::Frame &F : Stack) {
      auto [It, IsNew] =
          Nodes[At].Children.try_emplace(F.Function, Nodes.size());
      At = It->second;
      if (IsNew)
        Nodes.push_back({{}, F.Function});
      addTo(Nodes[At], U);
      Nodes[At].Sites[std::exchange(Site, F.Site)] += U.Ns;
    }
  }

  LockTime whole() const { return Nodes[0]; }

  std::vector<LockPath> rows() const {
    constexpr uint64_t AllOverLittle = 20, AllOverRest = 10;
    std::vector<LockPath> Rows;
    SmallVector<std::pair<size_t, unsigned>> Pending;
    auto PushChildren = [&](size_t Of, unsigned Depth) {
      for (size_t Child : childrenOf(Of))
        if (Nodes[Child].all() > Nodes[0].all() / AllOverLittle)
          Pending.emplace_back(Child, Depth);
    };
    for (PushChildren(0, 0); !Pending.empty();) {
      auto [At, Depth] = Pending.pop_back_val();
      LockPath Row{Nodes[At], Depth, {Nodes[At].Function}};
      for (std::vector<size_t> Below;
           !(Below = childrenOf(At)).empty() &&
           Nodes[Below.back()].all() >= Row.all() - Row.all() / AllOverRest;
           At = Below.back())
        Row.Functions.push_back(Nodes[Below.back()].Function);
      Row.Site = max_element(Nodes[At].Sites, less_second())->first;
      Rows.push_back(std::move(Row));
      PushChildren(At, Depth + 1);
    }
    return Rows;
  }

private:
  struct Node : LockTime {
    Index Function = None;
    std::map<Index, size_t> Children;
    /// Those at which it was called.
    std::map<profile::Position, uint64_t> Sites;
  };

  /// Longest last.
  std::vector<size_t> childrenOf(size_t At) const {
    std::vector<size_t> Children;
    append_range(Children, make_second_range(Nodes[At].Children));
    std::ranges::sort(Children, {}, [&](size_t Each) {
      return std::pair(Nodes[Each].all(), Each);
    });
    return Children;
  }

  std::vector<Node> Nodes{1};
};

class LockSummer {
public:
  explicit LockSummer(const Profile &P)
      : P(P), Users(P), Longest(P.Locks.size()), RowOf(P.Locks.size()) {}

  LockTable run() {
    for (const LockUse &U : P.LockUses)
      if (const LockUse *&Best = Longest[U.Lock];
          !Best || std::pair(U.As != LockUse::Holder, U.Ns) >
                       std::pair(Best->As != LockUse::Holder, Best->Ns))
        Best = &U;
    for (const profile::Lock &L : P.Locks)
      Offsets[L.Name].insert(L.Offset);
    for (Index I = 0; I != P.Locks.size(); ++I)
      if (Longest[I])
        addLock(I);
    for (const LockUse &U : P.LockUses)
      if (U.As != LockUse::Stuck) {
        Sum &Its = Sums[RowOf[U.Lock]];
        (U.As == LockUse::Waiter ? Its.Waiters : Its.Holders)
            .add(Users.stackOf(U.Context), U);
      }
    // A filter can leave only one side.
    for (Sum &Each : Sums) {
      LockTime Waited = Each.Waiters.whole(), Held = Each.Holders.whole();
      static_cast<LockTime &>(Each.Row) =
          Held.all() > Waited.all() ? Held : Waited;
    }
    sortByRank(Sums, [](const Sum &Each) { return Each.Row.all(); });
    LockTable Table;
    for (Sum &Each : Sums) {
      for (Index Lock : Each.Members)
        RowOf[Lock] = Table.Rows.size();
      Each.Row.NumLocks = countLocks(Each.Members);
      Each.Row.Waiters = Each.Waiters.rows();
      Each.Row.Holders = Each.Holders.rows();
      Table.Rows.push_back(std::move(Each.Row));
    }
    Table.Deadlocks = findDeadlocks();
    return Table;
  }

private:
  struct Sum {
    LockRow Row;
    std::vector<Index> Members;
    PathTree Waiters, Holders;
  };

  /// The innermost of the user's.
  UserCode::Frame frameOf(const LockUse &U) {
    UserCode::Caller Found = Users.callerOf({U.Context});
    return {P.Contexts[Found.Context].Function, Found.Site};
  }

  std::string variableOf(const profile::Lock &L) {
    constexpr size_t MostFields = 4;
    StringRef Name = L.Name;
    // Both compilers name a critical section's lock after the section.
    if (L.Kind == LockKind::Critical) {
      Name.consume_front(".gomp_critical_user_");
      Name.consume_back(".var");
      return Name.empty() ? "(unnamed)" : Name.str();
    }
    size_t NumFields = Offsets[L.Name].size();
    if (NumFields > MostFields)
      return tidyName(Name) + "[]";
    bool IsWhole =
        !L.Offset || (L.Kind == LockKind::Protected && NumFields == 1);
    return tidyName(Name) + (IsWhole ? "" : "+" + utostr(L.Offset));
  }

  void addLock(Index Which) {
    const profile::Lock &L = P.Locks[Which];
    LockRow Row{{}, L.Kind, LockRow::Variable};
    if (!L.Name.empty() ||
        (L.Kind == LockKind::Critical && L.Address == abi::UnnamedLock)) {
      Row.Name = variableOf(L);
    } else if (!L.MadeIn.empty()) {
      Row = {{}, L.Kind, LockRow::MadeIn, plainName(L.MadeIn), L.MadeAt};
    } else {
      auto [Function, Site] = frameOf(*Longest[Which]);
      Row = {{}, L.Kind, LockRow::TakenIn, plainName(P.nameOf(Function)), Site};
    }
    auto [It, IsNew] =
        Known.try_emplace({Row.Is, Row.Name, Row.Where}, Sums.size());
    if (IsNew)
      Sums.push_back({Row});
    Sum &Its = Sums[RowOf[Which] = It->second];
    Its.Row.Kind = std::max(Its.Row.Kind, L.Kind);
    Its.Members.push_back(Which);
  }

  /// The sets of a process have the same locks.
  uint64_t countLocks(ArrayRef<Index> Members) const {
    std::set<std::pair<trace::ProcessId, uint64_t>> Distinct;
    for (Index Each : Members) {
      const profile::Lock &L = P.Locks[Each];
      if (!L.Address)
        return 0;
      Distinct.emplace(P.Sets[L.Set].Run.Lineage.front(), L.Address);
    }
    return Distinct.size();
  }

  std::vector<std::vector<StuckThread>> findDeadlocks() {
    std::map<Index, const LockUse *> Left;
    for (const LockUse &U : P.LockUses)
      if (U.As == LockUse::Stuck)
        Left[P.Contexts[U.Context].Thread] = &U;
    std::vector<std::vector<StuckThread>> Cycles;
    // Each later set of the process has the same one again.
    std::set<std::pair<trace::ProcessId, uint32_t>> Seen;
    while (!Left.empty()) {
      std::vector<StuckThread> Cycle;
      bool IsNew = false;
      for (auto It = Left.begin(); It != Left.end();) {
        auto [Thread, U] = *It;
        Left.erase(It);
        const profile::Thread &T = P.Threads[Thread];
        IsNew |= Seen.emplace(P.Sets[T.Set].Run.Lineage.front(), T.Tid).second;
        Cycle.push_back({Thread, U->HeldBy, RowOf[U->Lock],
                         P.Locks[U->Lock].Address, frameOf(*U)});
        It = Left.find(U->HeldBy);
      }
      if (IsNew)
        Cycles.push_back(std::move(Cycle));
    }
    return Cycles;
  }

  const Profile &P;
  UserCode Users;
  /// By lock.
  std::vector<const LockUse *> Longest;
  std::vector<size_t> RowOf;
  /// By variable.
  std::map<StringRef, std::set<uint32_t>> Offsets;
  std::map<std::tuple<LockRow::Naming, std::string, profile::Position>, size_t>
      Known;
  std::vector<Sum> Sums;
};

} // namespace

LockTable sumLocks(const Profile &P) {
  return P.LockUses.empty() ? LockTable() : LockSummer(P).run();
}

StringRef nameOf(LockKind Kind) {
  constexpr StringLiteral Names[] = {"lock",        "lock",
                                     "mutex",       "reader-writer lock",
                                     "once flag",   "critical section",
                                     "OpenMP lock", "protected object",
                                     "task",        "file lock"};
  static_assert(std::size(Names) == static_cast<size_t>(LockKind::Last) + 1);
  return Names[static_cast<size_t>(Kind)];
}

} // namespace footfall::analysis
