// A stack is read from the outside in. Each function with probes is a coarse
// context, and so is a node of the graph. A run of frames without probes is
// shown as the one function that was called, as it is at other granularities.
//
// The stack lacks the functions that left by a tail call. The graph has them,
// and the name that their caller called leads through them. Where a stack was
// cut, its outer part is guessed: from the other stacks, or else from the
// counts.

#include "profile/light/StackPaths.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using footfall::file::NodeKind;

namespace footfall::profile {
namespace {

constexpr size_t MostTailCalls = 6;

/// A call from one context to another.
struct Link {
  Index From, To;
  CallSite Site;

  auto key() const {
    return std::tuple(From, To, Site.Where.File, Site.Where.Line, Site.Inlined);
  }
};
using Chain = SmallVector<Link, 2>;

struct Arc : Link {
  uint64_t Count;
  bool IsTail;
  /// Empty for an indirect call.
  StringRef Name;
};

class PathFinder {
public:
  PathFinder(Placement &Nodes, Catalog &Program, Profile &Out,
             const SampledStacks &All)
      : Nodes(Nodes), Program(Program), Out(Out), All(All) {
    Nodes.forEachPlaced([&](const trace::Node &N) { addArcs(N); });
    for (auto &[From, Arcs] : Leaving)
      sort(Arcs, [](const Arc &A, const Arc &B) {
        return std::pair(B.Count, A.key()) < std::pair(A.Count, B.key());
      });
  }

  /// The first link is from the thread's root. \p Called is the context of the
  /// call that the innermost frames are known to be in, or None.
  Chain follow(ArrayRef<Index> Frames, Index Root, Index Called) {
    Chain Path;
    const SampledFrame *Caller = nullptr;
    const Unit *Near = nullptr;
    Index At = Root;
    for (auto [Depth, Number] : enumerate(reverse(Frames))) {
      const SampledFrame &F = All.Frames[Number];
      Body *Code = bodyOf(F, Near);
      if (Code) {
        append_range(Path, enterProbed(At, Caller, F, *Code));
      } else if (Caller) {
        bool IsLast = none_of(Frames.drop_back(Depth), [&](Index Inner) {
          return bodyOf(All.Frames[Inner], nullptr);
        });
        append_range(Path, enterOther(At, *Caller, F, IsLast ? Called : None));
      }
      At = Path.empty() ? Root : Path.back().To;
      Caller = Code ? &F : nullptr;
      Near = Code ? Code->InUnit : nullptr;
    }
    return Path;
  }

  bool hasProbes(Index Frame) const {
    return bodyOf(All.Frames[Frame], nullptr);
  }

  void noteSeen(ArrayRef<Link> Path, uint64_t Ns) {
    for (const Link &L : Path)
      waysInto(L).Ns += Ns;
  }

  /// The likeliest way from its thread's root to \p Context.
  const Chain &guessWayTo(Index Context) {
    auto [Known, IsNew] = Guesses.try_emplace(Context);
    if (!IsNew)
      return Known->second;
    Index Root = Nodes.rootOf(Out.Contexts[Context].Thread);
    // Depth first, since the likeliest caller may lead round a cycle.
    DenseSet<Index> Visited{Context};
    Chain Up;
    for (Index At = Context; At != Root;) {
      const Way *Best = nullptr;
      for (const Way &W : make_second_range(Entering[At]))
        if (!Visited.contains(W.From) &&
            (!Best ||
             std::tie(W.Ns, W.Count) > std::tie(Best->Ns, Best->Count)))
          Best = &W;
      if (!Best && !Entering[At].empty() && !Up.empty()) {
        At = Up.pop_back_val().To;
        continue;
      }
      Up.push_back(Best ? Link(*Best) : Link{Root, At});
      Visited.insert(At = Up.back().From);
    }
    return Known->second = Chain(Up.rbegin(), Up.rend());
  }

private:
  struct Way : Link {
    uint64_t Ns = 0, Count = 0;
  };

  Way &waysInto(const Link &L) {
    return Entering[L.To].insert({L.key(), {L}}).first->second;
  }

  void addArcs(const trace::Node &N) {
    if (N.Kind != NodeKind::Function && N.Kind != NodeKind::Target)
      return;
    for (const trace::Slot &S : Nodes.file().slotsOf(N)) {
      const Gauge *Site =
          N.Kind == NodeKind::Target
              ? Nodes.findSite(*Nodes.findNode(N.Parent), N.ParentSlot)
              : Nodes.findSite(N, S.Number);
      if (!Site || !S.Count || Nodes.functionAt(N, S.Number) == None)
        continue;
      Link L{Nodes.stateOf(N).Context, Nodes.calleeAt(N, S.Number), Site->At};
      Leaving[L.From].push_back(
          {L, S.Count, Site->IsTail,
           Site->IsNamed ? Nodes.nameAt(N, S.Number) : ""});
      waysInto(L).Count += S.Count;
    }
  }

  const Function &functionOf(Index Context) const {
    return Out.Functions[Out.Contexts[Context].Function];
  }

  Body *bodyOf(const SampledFrame &F, const Unit *Near) const {
    Index Module = F.Binary == None ? None : Out.Binaries[F.Binary].Module;
    if (Module == None)
      return nullptr;
    // The linker may have inlined another function there.
    Body *Host = Nodes.lightBodies().startingAt(Module, F.Start);
    if (Host && Program.isNameOf(*Host, F.Symbol))
      return Host;
    Body *Named = Nodes.lightBodies().named(Module, F.Symbol, Near);
    return Named ? Named : Host;
  }

  Position innermostOf(CallSite Site) const {
    return Site.Inlined == None ? Site.Where
                                : Out.InlinedSites[Site.Inlined].Where;
  }

  /// Those of \p From that the call in \p Caller can be. \p IsSure says whether
  /// anything has narrowed them.
  SmallVector<const Arc *> arcsAt(Index From, const SampledFrame &Caller,
                                  bool &IsSure) {
    SmallVector<const Arc *> Some;
    if (auto It = Leaving.find(From); It != Leaving.end())
      append_range(Some, make_pointer_range(It->second));
    auto Narrow = [&](auto Fits) {
      if (none_of(Some, Fits))
        return false;
      erase_if(Some, std::not_fn(Fits));
      return true;
    };
    const CallSite &Site = Caller.At.Site;
    IsSure = !Caller.Callee.empty() && Narrow([&](const Arc *A) {
      return A->Name == Caller.Callee ||
             functionOf(A->To).Symbol == Caller.Callee;
    });
    if (Site.Where.File != None &&
        Narrow([&](const Arc *A) { return A->Site.Where == Site.Where; })) {
      Narrow([&](const Arc *A) {
        return innermostOf(A->Site) == innermostOf(Site);
      });
      IsSure |= Caller.Callee.empty();
    }
    return Some;
  }

  /// The shortest that starts with one of \p First, goes on by tail calls, and
  /// ends in a context that \p Fits. Of those it is the most often taken.
  Chain search(ArrayRef<const Arc *> First, function_ref<bool(Index)> Fits) {
    std::vector<Chain> Open;
    for (const Arc *A : First)
      Open.push_back({*A});
    DenseSet<Index> Visited;
    for (size_t Next = 0; Next != Open.size(); ++Next) {
      Index At = Open[Next].back().To;
      if (Fits(At))
        return Open[Next];
      auto It = Leaving.find(At);
      if (It == Leaving.end() || Open[Next].size() > MostTailCalls ||
          !Visited.insert(At).second)
        continue;
      for (const Arc &A : It->second)
        if (A.IsTail)
          Open.emplace_back(Chain(Open[Next])).push_back(A);
    }
    return {};
  }

  /// Without the caller's line, time goes to none of the sites that it could
  /// be.
  Chain withSureSite(Chain Found, ArrayRef<const Arc *> First) const {
    Link &Call = Found.front();
    Index Callee = Out.Contexts[Call.To].Function;
    if (none_of(First, [&](const Arc *A) {
          return Out.Contexts[A->To].Function == Callee &&
                 A->Site.Where != Call.Site.Where;
        }))
      return Found;
    Call.Site = {};
    if (!Out.Contexts[Call.To].IsCoarse)
      Call.To = Nodes.leafBelow(Call.From, Callee, {});
    return Found;
  }

  Chain enterProbed(Index From, const SampledFrame *Caller,
                    const SampledFrame &Entered, Body &Code) {
    Index To = Nodes.coarseContext(Out.Contexts[From].Thread, Code);
    if (!Caller)
      return {{From, To}};
    auto [Known, IsNew] = Chains.try_emplace({From, Caller, To});
    if (!IsNew)
      return Known->second;
    bool IsSure = false;
    SmallVector<const Arc *> First = arcsAt(From, *Caller, IsSure);
    Chain Found = search(First, [&](Index At) { return At == To; });
    // It may be a private leaf, of a name that several units have.
    if (Found.empty())
      Found = search(First, [&](Index At) {
        return functionOf(At).IsInstrumented &&
               functionOf(At).Symbol == Entered.Symbol;
      });
    // The call was counted in an earlier set, or has come through code without
    // probes.
    if (Found.empty())
      return Known->second = {{From, To, Caller->At.Site}};
    return Known->second = withSureSite(Found, First);
  }

  Chain enterOther(Index From, const SampledFrame &Caller,
                   const SampledFrame &Entered, Index Called) {
    if (Called != None && functionOf(Called).IsInstrumented)
      Called = None;
    bool IsSure = false;
    SmallVector<const Arc *> First = arcsAt(From, Caller, IsSure);
    if (Called != None) {
      if (Out.Contexts[Called].Parent == From)
        return {
            {From,
             Called,
             {Out.Contexts[Called].Site, Out.Contexts[Called].InlinedSite}}};
      if (Chain Found = search(First, [&](Index At) { return At == Called; });
          !Found.empty())
        return Found;
    }
    SmallVector<Index> Targets = All.targetsFor(Entered, Out, Program);
    Chain Found = search(First, [&](Index At) {
      return is_contained(Targets, Out.Contexts[At].Function);
    });
    // A stripped file's private leaves have no names. Nor need the code that a
    // library's function jumps to.
    bool MayBeLeaf = Entered.Symbol.empty() && Entered.Binary == Caller.Binary;
    if (Found.empty() && IsSure)
      Found = search(First, [&](Index At) {
        return !functionOf(At).IsInstrumented && !MayBeLeaf;
      });
    if (!Found.empty())
      return withSureSite(Found, First);

    std::string Name = !Caller.Callee.empty() && !Nodes.lightBodies().named(
                                                     functionOf(From).Module,
                                                     Caller.Callee, nullptr)
                           ? Caller.Callee.str()
                       : !Entered.Symbol.empty() ? Entered.Symbol.str()
                       : Entered.Binary == None  ? UnknownCode.str()
                                                 : addressNameOf(Entered, Out);
    Index Function = Program.addTarget(Name, None);
    Out.Functions[Function].HasUncountedCalls = true;
    return {{From, Nodes.leafBelow(From, Function, Caller.At.Site),
             Caller.At.Site}};
  }

  Placement &Nodes;
  Catalog &Program;
  Profile &Out;
  const SampledStacks &All;
  /// By context. The arcs are the most often taken first.
  DenseMap<Index, std::vector<Arc>> Leaving;
  std::map<Index, MapVector<decltype(Link().key()), Way>> Entering;
  std::map<Index, Chain> Guesses;
  std::map<std::tuple<Index, const SampledFrame *, Index>, Chain> Chains;
};

/// Makes each step once. Recursion folds back as it does in the runtime's tree:
/// unless some function first appears on the way.
class StepMaker {
public:
  StepMaker(const Profile &P, std::vector<SampledStep> &Steps)
      : P(P), Steps(Steps) {}

  Index add(ArrayRef<Link> Path, bool IsGuess) {
    struct Level {
      Index Context, Step, Above;
      bool IsFirst;
    };
    SmallVector<Level, 32> Stack;
    for (const Link &L : Path) {
      auto Same = find_if(reverse(Stack), [&](const Level &Each) {
        return Each.Context == L.To;
      });
      if (Same != Stack.rend() &&
          std::none_of(Stack.rbegin(), Same, std::mem_fn(&Level::IsFirst))) {
        Stack.erase(Same.base(), Stack.end());
        continue;
      }
      Index Above = Stack.empty() ? None : Stack.back().Above;
      auto [It, IsNew] =
          Known.try_emplace({Above, L.key(), IsGuess}, Steps.size());
      if (IsNew)
        Steps.push_back({.Above = Above,
                         .Caller = L.From,
                         .Callee = L.To,
                         .Site = L.Site,
                         .IsGuess = IsGuess});
      bool IsFirst = Same == Stack.rend();
      Stack.push_back({L.To, It->second,
                       P.Contexts[L.To].IsCoarse ? It->second : Above,
                       IsFirst});
    }
    return Stack.empty() ? None : Stack.back().Step;
  }

private:
  const Profile &P;
  std::vector<SampledStep> &Steps;
  std::map<std::tuple<Index, decltype(Link().key()), bool>, Index> Known;
};

} // namespace

DenseMap<trace::Id, Index> addStackPaths(Placement &Nodes, Catalog &Program,
                                         Profile &Out, const SampledStacks &All,
                                         const SampledStacks::Paths &Stacks,
                                         std::vector<SampledStep> &Steps) {
  PathFinder Finder(Nodes, Program, Out, All);
  struct Found {
    trace::Id Sample;
    Chain Path;
    bool IsCut, LacksCallers;
  };
  std::vector<Found> Paths;
  for (const trace::Sample &S : Nodes.file().Samples) {
    auto It = Stacks.find(S.Self);
    const trace::Node *N = Nodes.findNode(S.Node);
    if (It == Stacks.end() || It->second.empty() || !Nodes.isPlaced(N))
      continue;
    Index Called = Nodes.calleeAt(*N, S.Slot),
          Root = Nodes.rootOf(Out.Contexts[Called].Thread);
    bool IsCut = S.Has == file::StackKind::Cut;
    Paths.push_back(
        {S.Self,
         Finder.follow(It->second, Root, Called == Root ? None : Called), IsCut,
         IsCut && Finder.hasProbes(It->second.back())});
    ArrayRef<Link> Path = Paths.back().Path;
    Finder.noteSeen(Path.drop_front(IsCut && !Path.empty()),
                    S.RunningNs + S.WaitingNs);
  }

  StepMaker Maker(Out, Steps);
  DenseMap<trace::Id, Index> Result;
  for (auto &[Sample, Path, IsCut, LacksCallers] : Paths) {
    if (LacksCallers) {
      const Chain &Way = Finder.guessWayTo(Path.front().To);
      IsCut = Way.size() > 1;
      Path.insert(Path.erase(Path.begin()), Way.begin(), Way.end());
    }
    Result[Sample] = Maker.add(Path, IsCut);
  }
  return Result;
}

} // namespace footfall::profile
