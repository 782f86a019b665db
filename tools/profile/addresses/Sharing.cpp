// The cursor has more samples than the addresses have, and is never refused or
// lost. So it says how much running time each context has, and addresses only
// divide that up. A context with enough samples is divided by its own. A
// function's other contexts pool theirs, by caller if that makes enough.
//
// Most users may not sample the kernel. Then only each thread's whole time
// there is known. It goes where the cursor saw more time than the addresses
// did, in code that can enter the kernel: a library's, or any that has page
// faults.

#include "profile/addresses/Sharing.h"
#include "profile/Graph.h"

#include "llvm/ADT/MapVector.h"

#include <cmath>
#include <numbers>

using namespace llvm;

namespace footfall::profile {
namespace {

/// For a context to be divided by its own samples.
constexpr uint64_t EnoughSamples = 8;
/// An amount that could be of several contexts is cut into at most this many.
constexpr uint64_t MostPieces = 64;
/// More than a fault takes, unless it brings in a huge page.
constexpr uint64_t LongestFaultNs = 200000;

using Group = Matcher::Group;

class Sharer {
public:
  Sharer(const Profile &P, const ValueTable &Own, const SampledStacks &All,
         ArrayRef<Matcher::Match> Matches, uint64_t PeriodNs)
      : P(P), Own(Own), All(All), Matches(Matches), PeriodNs(PeriodNs) {
    Out.Unplaced.resize(All.Events.size());
  }

  Shares run() {
    for (Index I = 0; I != P.Contexts.size(); ++I)
      if (running(I) && P.Contexts[I].Function != None &&
          P.setOf(P.Contexts[I]).Run.Addresses.hasSamples())
        Timed[P.Contexts[I].Function].push_back(I);
    dealStacks();
    addUnseen();
    std::ranges::sort(Dealt, {}, [&](const Share &S) {
      return std::tuple(P.Contexts[S.Context].Function, S.Context, S.Stack,
                        S.IsInKernel, S.Amount);
    });
    ArrayRef<Share> Rest = Dealt;
    for (const auto &[Function, Contexts] : Timed) {
      ArrayRef<Share> Its = Rest.take_while([&, F = Function](const Share &S) {
        return P.Contexts[S.Context].Function == F;
      });
      Rest = Rest.drop_front(Its.size());
      fitFunction(Contexts, Its);
    }
    Out.UnsampledNs = findUnsampled();
    return std::move(Out);
  }

private:
  uint64_t running(Index Context) const {
    return Own.raw(Context, metric::Running);
  }

  uint64_t findUnsampled() const {
    double RunningNs = 0, SampledNs = 0, KernelNs = 0, PlacedNs = 0;
    for (ArrayRef<Index> Contexts : make_second_range(Timed))
      for (Index C : Contexts)
        RunningNs += static_cast<double>(running(C));
    for (auto [S, Found] : zip_equal(All.Stacks, Matches))
      if (S.Event == SampledStacks::Time && !Found.IsLeftOut) {
        auto Ns = static_cast<double>(S.Amount);
        SampledNs += Found.In || S.IsInKernel ? Ns : 0;
        KernelNs += S.IsInKernel ? Ns : 0;
      }
    for (const Share &S : Out.Time)
      PlacedNs += S.IsInKernel ? static_cast<double>(S.Amount) : 0;
    double Chance = 2 * std::sqrt(KernelNs * static_cast<double>(PeriodNs)),
           Lacking = (KernelNs - PlacedNs - Chance) / std::max(KernelNs, 1.0);
    return std::min(Out.Unplaced[SampledStacks::Time],
                    static_cast<uint64_t>(std::max(
                        {RunningNs - SampledNs, Lacking * RunningNs, 0.0})));
  }

  /// The narrowest in which the cursor has seen any time.
  const Group *timedGroup(const Group *G) {
    for (; G && G->IsOfOneFunction; G = G->Wider) {
      auto [It, IsNew] = HasTime.try_emplace(G);
      if (IsNew)
        It->second = any_of(G->Contexts, [&](Index C) { return running(C); });
      if (It->second)
        return G;
    }
    return nullptr;
  }

  /// The surest first, so that the others can make up what is missing.
  void dealStacks() {
    MapVector<std::pair<const Group *, Index>, std::vector<Index>> ByGroup;
    for (auto [I, S, Found] : enumerate(All.Stacks, Matches)) {
      if (Found.IsLeftOut)
        continue;
      bool IsTime = S.Event == SampledStacks::Time;
      if (const Group *G = IsTime ? timedGroup(Found.In) : Found.In)
        ByGroup[{G, S.Event}].push_back(I);
      else if (!IsTime)
        Out.Unplaced[S.Event] += S.Amount;
      else if (!Found.In)
        (S.IsInKernel ? Unseen[S.Thread].KernelNs : Unseen[S.Thread].UserNs) +=
            S.Amount;
    }
    auto Groups = ByGroup.takeVector();
    std::ranges::sort(Groups, {}, [](const auto &Each) {
      return std::pair(Each.first.first->Contexts.size(), Each.second.front());
    });
    for (const auto &[Key, Stacks] : Groups)
      deal(Key.first->Contexts, Stacks, Key.second == SampledStacks::Time);
  }

  double weightOf(Index Context, bool IsTime) const {
    constexpr double Little = 0.01;
    auto Ns = static_cast<double>(running(Context));
    if (!IsTime)
      return Ns + Little * std::log2(1 + Little * Little +
                                     static_cast<double>(
                                         Own.raw(Context, metric::Calls)));
    return std::max(Ns - static_cast<double>(SeenNs.lookup(Context)),
                    Little * Ns);
  }

  void deal(ArrayRef<Index> Contexts, ArrayRef<Index> Stacks, bool IsTime) {
    std::vector<double> UpTo;
    UpTo.reserve(Contexts.size());
    for (Index C : Contexts)
      UpTo.push_back((UpTo.empty() ? 0 : UpTo.back()) + weightOf(C, IsTime));
    for (Index I : Stacks) {
      const SampledStack &S = All.Stacks[I];
      uint64_t NumPieces = Contexts.size() == 1
                               ? 1
                               : std::clamp<uint64_t>(S.Count, 1, MostPieces);
      for (uint64_t Left = S.Amount; NumPieces; --NumPieces) {
        // Steps of the golden ratio spread any run of pieces evenly.
        Turn = std::fmod(Turn + std::numbers::phi, 1);
        Index To = Contexts[std::min<size_t>(
            upper_bound(UpTo, Turn * UpTo.back()) - UpTo.begin(),
            lower_bound(UpTo, UpTo.back()) - UpTo.begin())];
        uint64_t Piece = Left / NumPieces;
        Left -= Piece;
        (IsTime ? Dealt : Out.Others).push_back({To, I, Piece, S.IsInKernel});
        if (IsTime)
          SeenNs[To] += Piece;
      }
    }
  }

  struct Excess {
    std::vector<Index> Contexts;
    double RunningNs = 0, SeenNs = 0, Faults = 0;
    bool HasProbes = false;
    /// Beyond what chance explains.
    double Ns = 0;
  };

  void addUnseen() {
    Index Faults = find(All.Events, PageFaults) - All.Events.begin();
    for (const Share &S : Out.Others)
      if (All.Stacks[S.Stack].Event == Faults)
        FaultsIn[S.Context].push_back(S);
    // By thread and function.
    std::map<Index, std::map<Index, Excess>> Threads;
    for (const auto &[Function, Contexts] : Timed)
      for (Index C : Contexts) {
        if (!Unseen.contains(P.Contexts[C].Thread))
          continue;
        Excess &E = Threads[P.Contexts[C].Thread][Function];
        E.Contexts.push_back(C);
        E.RunningNs += static_cast<double>(running(C));
        E.SeenNs += static_cast<double>(SeenNs.lookup(C));
        E.Faults += static_cast<double>(faultsIn(C));
        E.HasProbes = P.Functions[Function].IsInstrumented;
      }
    for (auto &[Thread, Functions] : Threads)
      addUnseen(Unseen[Thread], Functions);
  }

  uint64_t faultsIn(Index Context) const {
    uint64_t Sum = 0;
    if (auto It = FaultsIn.find(Context); It != FaultsIn.end())
      for (const Share &S : It->second)
        Sum += S.Amount;
    return Sum;
  }

  struct UnseenTime {
    uint64_t KernelNs = 0, UserNs = 0;
  };

  void addUnseen(UnseenTime Missing, std::map<Index, Excess> &Functions) {
    double Sum = 0;
    for (Excess &E : make_second_range(Functions)) {
      E.Ns = std::max(0.0,
                      E.RunningNs - E.SeenNs -
                          std::sqrt(E.SeenNs * static_cast<double>(PeriodNs)));
      if (E.HasProbes)
        E.Ns = Missing.KernelNs ? std::min(E.Ns, E.Faults * LongestFaultNs) : 0;
      Sum += E.Ns;
    }
    auto Whole = static_cast<double>(Missing.KernelNs + Missing.UserNs);
    // Chance was taken off each, and may be given back.
    constexpr double MostStretch = 1.5;
    double Scale = std::min(Whole / std::max(Sum, 1.0), MostStretch);
    for (const Excess &E : make_second_range(Functions)) {
      std::vector<double> Weights;
      Weights.reserve(E.Contexts.size());
      for (Index C : E.Contexts)
        Weights.push_back(E.HasProbes ? static_cast<double>(faultsIn(C))
                                      : weightOf(C, /*IsTime=*/true));
      for (auto [C, Ns] :
           zip_equal(E.Contexts,
                     apportion(static_cast<uint64_t>(E.Ns * Scale), Weights))) {
        auto InKernel = static_cast<uint64_t>(
            static_cast<double>(Ns) * static_cast<double>(Missing.KernelNs) /
            Whole);
        addKernelTime(C, InKernel);
        if (Ns > InKernel && !E.HasProbes)
          Dealt.push_back({C, None, Ns - InKernel});
      }
    }
  }

  /// It is at the context's page faults, if there are enough of those.
  void addKernelTime(Index Context, uint64_t Ns) {
    constexpr uint64_t UsualFaultNs = 20000;
    uint64_t Faults = faultsIn(Context);
    if (!Ns)
      return;
    if (!Faults || (Ns > Faults * UsualFaultNs &&
                    !P.Functions[P.Contexts[Context].Function].IsInstrumented))
      return Dealt.push_back({Context, None, Ns, true});
    ArrayRef<Share> Places = FaultsIn[Context];
    for (auto [S, Part] : zip_equal(Places, apportion(Ns, amountsOf(Places))))
      Dealt.push_back({Context, S.Stack, Part, true});
  }

  static std::vector<double> amountsOf(ArrayRef<Share> Some) {
    std::vector<double> Amounts;
    Amounts.reserve(Some.size());
    for (const Share &S : Some)
      Amounts.push_back(static_cast<double>(S.Amount));
    return Amounts;
  }

  struct Pool {
    std::vector<Index> Contexts;
    std::vector<Share> Shares;
    uint64_t RunningNs = 0, SeenNs = 0;

    void add(const Pool &More) {
      append_range(Contexts, More.Contexts);
      append_range(Shares, More.Shares);
      RunningNs += More.RunningNs;
      SeenNs += More.SeenNs;
    }
  };

  /// Both are in the order of the contexts.
  void fitFunction(ArrayRef<Index> Contexts, ArrayRef<Share> Whole) {
    const uint64_t EnoughNs = EnoughSamples * PeriodNs;
    std::map<Index, Pool> ByCaller;
    ArrayRef<Share> Rest = Whole;
    for (Index C : Contexts) {
      Pool Its{{C},
               Rest.take_while([&](const Share &S) { return S.Context == C; }),
               running(C)};
      Rest = Rest.drop_front(Its.Shares.size());
      for (const Share &S : Its.Shares)
        Its.SeenNs += S.Amount;
      if (Its.SeenNs >= EnoughNs)
        fit(C, Its.Shares);
      else if (!Its.SeenNs && Its.RunningNs >= EnoughNs)
        // It was not being sampled, and may be unlike the others.
        Out.Unplaced[SampledStacks::Time] += Its.RunningNs;
      else
        ByCaller[P.Contexts[P.Contexts[C].Parent].Function].add(Its);
    }
    Pool Others;
    for (const Pool &Each : make_second_range(ByCaller))
      Each.SeenNs >= EnoughNs ? fit(Each.Contexts, Each.Shares)
                              : Others.add(Each);
    if (Whole.empty())
      Out.Unplaced[SampledStacks::Time] += Others.RunningNs;
    else
      fit(Others.Contexts, Others.SeenNs ? ArrayRef(Others.Shares) : Whole);
  }

  /// Stretches the shares to the contexts' time. Each takes the next of them.
  void fit(ArrayRef<Index> Contexts, ArrayRef<Share> From) {
    uint64_t WholeNs = 0, Room = 0;
    for (Index C : Contexts)
      WholeNs += running(C);
    const Index *Next = Contexts.begin();
    for (auto [S, Ns] : zip_equal(From, apportion(WholeNs, amountsOf(From))))
      for (uint64_t Left = Ns; Left;) {
        Room = Room ? Room : running(*Next++);
        uint64_t Part = std::min(Left, Room);
        Out.Time.push_back({Next[-1], S.Stack, Part, S.IsInKernel});
        Left -= Part;
        Room -= Part;
      }
  }

  const Profile &P;
  const ValueTable &Own;
  const SampledStacks &All;
  ArrayRef<Matcher::Match> Matches;
  const uint64_t PeriodNs;
  Shares Out;
  /// By function: its contexts that have running time, in order.
  std::map<Index, std::vector<Index>> Timed;
  DenseMap<const Group *, bool> HasTime;
  /// The time as it was sampled, and its sum for each context.
  std::vector<Share> Dealt;
  DenseMap<Index, uint64_t> SeenNs;
  DenseMap<Index, std::vector<Share>> FaultsIn;
  /// By thread.
  std::map<Index, UnseenTime> Unseen;
  double Turn = 0;
};

} // namespace

Shares shareOut(const Profile &P, const ValueTable &Own,
                const SampledStacks &All, ArrayRef<Matcher::Match> Matches,
                uint64_t PeriodNs) {
  return Sharer(P, Own, All, Matches, PeriodNs).run();
}

} // namespace footfall::profile
