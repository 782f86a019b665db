// A stack is read from the outside in. Each function with probes is a coarse
// context, and so is a node of the graph. A run of frames without probes is
// shown as the one function that was called, as it is at other granularities.
//
// The stack lacks the functions that left by a tail call. The graph has them,
// and the name that their caller called leads through them. Where several ways
// fit, or a stack was cut, its time is shared among the ways by their counts.

#include "profile/light/StackPaths.h"

using namespace llvm;
using footfall::file::NodeKind;

namespace footfall::profile {
namespace {

/// The parts into which a guessed path's time is cut.
constexpr unsigned NumGuesses = 16;
/// Of arcs, in one search.
constexpr unsigned MostVisits = 4096;

/// A call from one context to another.
struct Link {
  Index From, To;
  CallSite Site;

  auto key() const {
    return std::tuple(From, To, Site.Where.File, Site.Where.Line, Site.Inlined);
  }
};
using Chain = SmallVector<Link, 2>;

/// One way that a stack may have taken.
struct Choice {
  Chain Links;
  uint64_t Count;
};
using Choices = SmallVector<Choice, 1>;

/// Makes a series of choices, each in proportion to its counts, from one number
/// between 0 and 1.
class Chooser {
public:
  explicit Chooser(double Phase) : Phase(Phase) {}

  template <typename Item> const Item &among(ArrayRef<Item> All) {
    HasGuessed |= All.size() > 1;
    double Left = 0;
    for (const Item &Each : All)
      Left += static_cast<double>(Each.Count);
    Left *= Phase;
    for (; All.size() > 1 && Left >= static_cast<double>(All[0].Count);
         All = All.drop_front())
      Left -= static_cast<double>(All[0].Count);
    Phase = Left / static_cast<double>(std::max<uint64_t>(All[0].Count, 1));
    return All[0];
  }

  bool HasGuessed = false;

private:
  double Phase;
};

struct Arc : Link {
  uint64_t Count;
  bool IsTail;
  /// Its callee has no node, and so is not known by its address.
  bool IsToLeaf;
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
  Chain follow(ArrayRef<Index> Frames, Index Root, Index Called,
               Chooser &Pick) {
    Chain Path;
    const SampledFrame *Caller = nullptr;
    const Unit *Near = nullptr;
    Index At = Root;
    for (auto [Depth, Number] : enumerate(reverse(Frames))) {
      const SampledFrame &F = All.Frames[Number];
      Body *Code = bodyOf(F, Near);
      if (Code) {
        append_range(Path,
                     Pick.among<Choice>(enterProbed(At, Caller, *Code)).Links);
      } else if (Caller) {
        bool IsLast = none_of(Frames.drop_back(Depth),
                              [&](Index Inner) { return hasProbes(Inner); });
        append_range(Path,
                     Pick.among<Choice>(
                             enterOther(At, *Caller, F, IsLast ? Called : None))
                         .Links);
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

  /// From its thread's root. Whole stacks are no guide, since they are those of
  /// the shallow callers.
  Chain guessWayTo(Index Context, Chooser &Pick) {
    Index Root = Nodes.rootOf(Out.Contexts[Context].Thread);
    // Depth first, since a caller may lead round a cycle.
    DenseSet<Index> Visited{Context};
    Chain Up;
    for (Index At = Context; At != Root;) {
      SmallVector<Arc> Open;
      copy_if(Entering[At], std::back_inserter(Open),
              [&](const Arc &A) { return !Visited.contains(A.From); });
      if (Open.empty() && !Entering[At].empty() && !Up.empty()) {
        At = Up.pop_back_val().To;
        continue;
      }
      Up.push_back(Open.empty() ? Link{Root, At} : Link(Pick.among<Arc>(Open)));
      Visited.insert(At = Up.back().From);
    }
    return {Up.rbegin(), Up.rend()};
  }

private:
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
      const Body *Private = Nodes.privateCallee(N, S.Number);
      const Arc New{L, S.Count, Site->IsTail, Private && !Private->NumSites,
                    Site->IsNamed ? Nodes.nameAt(N, S.Number) : ""};
      Leaving[L.From].push_back(New);
      Entering[L.To].push_back(New);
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

  /// Those that start with one of \p First, go on by tail calls, and end in an
  /// arc that \p Fits. Of two through the same contexts, one is kept.
  Choices search(ArrayRef<const Arc *> First,
                 function_ref<bool(const Arc &)> Fits) {
    Choices Found;
    Chain Path;
    unsigned Visits = 0;
    auto Extend = [&](auto &Self, const Arc &A, uint64_t Count) -> void {
      auto Repeats = [&](const Link &L) { return L.To == A.To; };
      if (++Visits > MostVisits || any_of(Path, Repeats))
        return;
      Path.push_back(A);
      Count = std::min(Count, A.Count);
      if (Fits(A)) {
        Chain Way = withSureSite(Path, First);
        Choice *Same = find_if(Found, [&](const Choice &C) {
          return std::ranges::equal(C.Links, Way, {}, &Link::To, &Link::To);
        });
        (Same == Found.end() ? Found.emplace_back(Choice{Way, 0}) : *Same)
            .Count += Count;
      } else if (auto It = Leaving.find(A.To);
                 It != Leaving.end() && Path.size() <= MostTailCalls) {
        for (const Arc &Next : It->second)
          if (Next.IsTail)
            Self(Self, Next, Count);
      }
      Path.pop_back();
    };
    for (const Arc *A : First)
      Extend(Extend, *A, UINT64_MAX);
    return Found;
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

  static Choices only(Link Sure) { return {{{Sure}, 1}}; }

  Choices enterProbed(Index From, const SampledFrame *Caller, Body &Code) {
    Index To = Nodes.coarseContext(Out.Contexts[From].Thread, Code);
    if (!Caller)
      return only({From, To});
    auto [Known, IsNew] = Chains.try_emplace({From, Caller, To});
    if (!IsNew)
      return Known->second;
    bool IsSure = false;
    SmallVector<const Arc *> First = arcsAt(From, *Caller, IsSure);
    Choices Found = search(First, [&](const Arc &A) { return A.To == To; });
    // Several units may have a leaf of that name.
    if (Found.empty())
      Found = search(First, [&](const Arc &A) {
        return A.IsToLeaf && functionOf(A.To).Symbol == functionOf(To).Symbol;
      });
    // Or the call was counted in an earlier set, or has come through code
    // without probes.
    return Known->second =
               Found.empty() ? only({From, To, Caller->At.Site}) : Found;
  }

  Choices enterOther(Index From, const SampledFrame &Caller,
                     const SampledFrame &Entered, Index Called) {
    if (Called != None && functionOf(Called).IsInstrumented)
      Called = None;
    if (Called != None && Out.Contexts[Called].Parent == From)
      return only(
          {From,
           Called,
           {Out.Contexts[Called].Site, Out.Contexts[Called].InlinedSite}});
    bool IsSure = false;
    SmallVector<const Arc *> First = arcsAt(From, Caller, IsSure);
    Choices Found = search(First, [&](const Arc &A) { return A.To == Called; });
    SmallVector<Index> Targets = All.targetsFor(Entered, Out, Program);
    if (Found.empty())
      Found = search(First, [&](const Arc &A) {
        return is_contained(Targets, Out.Contexts[A.To].Function);
      });
    // A stripped file's private leaves have no names. Nor need the code that a
    // library's function jumps to.
    bool MayBeLeaf = Entered.Symbol.empty() && Entered.Binary == Caller.Binary;
    if (Found.empty() && MayBeLeaf)
      Found = search(First, std::mem_fn(&Arc::IsToLeaf));
    else if (Found.empty() && IsSure)
      Found = search(First, [&](const Arc &A) {
        return !functionOf(A.To).IsInstrumented;
      });
    if (!Found.empty())
      return Found;

    std::string Name = !Caller.Callee.empty() && !Nodes.lightBodies().named(
                                                     functionOf(From).Module,
                                                     Caller.Callee, nullptr)
                           ? Caller.Callee.str()
                       : !Entered.Symbol.empty() ? Entered.Symbol.str()
                       : Entered.Binary == None  ? UnknownCode.str()
                                                 : addressNameOf(Entered, Out);
    Index Function = Program.addTarget(Name, None);
    Out.Functions[Function].HasUncountedCalls = true;
    return only({From, Nodes.leafBelow(From, Function, Caller.At.Site),
                 Caller.At.Site});
  }

  Placement &Nodes;
  Catalog &Program;
  Profile &Out;
  const SampledStacks &All;
  /// By context. The arcs that leave are the most often taken first.
  DenseMap<Index, std::vector<Arc>> Leaving, Entering;
  std::map<std::tuple<Index, const SampledFrame *, Index>, Choices> Chains;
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

PathsOfSamples addStackPaths(Placement &Nodes, Catalog &Program, Profile &Out,
                             const SampledStacks &All,
                             const SampledStacks::Paths &Stacks,
                             std::vector<SampledStep> &Steps) {
  PathFinder Finder(Nodes, Program, Out, All);
  StepMaker Maker(Out, Steps);
  PathsOfSamples Result;
  for (const trace::Sample &S : Nodes.file().Samples) {
    auto It = Stacks.find(S.Self);
    const trace::Node *N = Nodes.findNode(S.Node);
    if (It == Stacks.end() || It->second.empty() || !Nodes.isPlaced(N))
      continue;
    Index Called = Nodes.calleeAt(*N, S.Slot),
          Root = Nodes.rootOf(Out.Contexts[Called].Thread);
    SmallVector<Index, 1> &Ends = Result[S.Self];
    for (bool IsGuess = true; IsGuess && Ends.size() != NumGuesses;) {
      Chooser Pick((static_cast<double>(Ends.size()) + 0.5) / NumGuesses);
      Chain Path =
          Finder.follow(It->second, Root, Called == Root ? None : Called, Pick);
      if (Path.empty())
        break;
      bool IsCut = S.Has == file::StackKind::Cut;
      if (IsCut && Finder.hasProbes(It->second.back())) {
        const Chain Way = Finder.guessWayTo(Path.front().To, Pick);
        IsCut = Way.size() > 1;
        Path.insert(Path.erase(Path.begin()), Way.begin(), Way.end());
      }
      IsGuess = Pick.HasGuessed;
      Ends.push_back(Maker.add(Path, IsCut || IsGuess));
    }
  }
  return Result;
}

} // namespace footfall::profile
