// A stack is read from the inside out. Its first function with probes, or the
// one without that this called, gives all the contexts that it could be. Each
// caller then narrows them, for as long as any is left.
//
// The tree is not quite the stack. It has functions that left by a tail call,
// and the name that their caller called leads through those. It lacks the loops
// of recursion, so those are cut out of the stack too.

#include "profile/addresses/Matcher.h"

#include <numeric>

using namespace llvm;

namespace footfall::profile {

Matcher::Matcher(const Profile &P, const Catalog &Program,
                 const SampledStacks &All)
    : P(P), Program(Program), All(All),
      FirstOfFunction(P.Functions.size() + 2) {
  for (const SampledFrame &F : All.Frames) {
    Callees.try_emplace(F.Symbol);
    Callees.try_emplace(F.Callee);
  }
  Program.forEachName([&](Index Function, StringRef Name) {
    auto It = Callees.find(Name);
    if (It == Callees.end() || is_contained(It->second, Function))
      return;
    It->second.push_back(Function);
    Probed[{P.Functions[Function].Module, It->first()}].push_back(Function);
  });
  for (const SampledFrame &F : All.Frames) {
    auto It = F.Binary == None
                  ? Probed.end()
                  : Probed.find({P.Binaries[F.Binary].Module, F.Symbol});
    ProbedAt.push_back(It == Probed.end() ? nullptr : &It->second);
  }

  for (const SampledStack &S : All.Stacks)
    if (size_t NumInner = S.Cursor == None ? 0 : countInner(S);
        NumInner && NumInner != S.Frames.size()) {
      const SampledFrame &Entered = All.Frames[S.Frames[NumInner - 1]];
      if (Index F = P.Contexts[S.Cursor].Function;
          F != None && !P.Functions[F].IsInstrumented)
        JumpedFrom.try_emplace({Entered.Binary, Entered.Start}, F);
    }

  for (const Context &C : P.Contexts)
    if (C.Function != None)
      ++FirstOfFunction[C.Function + 2];
  std::partial_sum(FirstOfFunction.begin(), FirstOfFunction.end(),
                   FirstOfFunction.begin());
  ByFunction.resize(FirstOfFunction.back());
  for (auto [I, C] : enumerate(P.Contexts))
    if (C.Function != None)
      ByFunction[FirstOfFunction[C.Function + 1]++] = I;
}

size_t Matcher::countInner(const SampledStack &S) const {
  return find_if(S.Frames, [&](Index F) { return ProbedAt[F]; }) -
         S.Frames.begin();
}

const Matcher::Functions *Matcher::probed(const SampledFrame &F) const {
  return ProbedAt[&F - All.Frames.data()];
}

bool Matcher::isIn(const SampledFrame &F, Index Function) const {
  return is_contained(All.targetsFor(F, P, Program), Function);
}

Matcher::Group *Matcher::keep(Group New) {
  if (New.Contexts.empty())
    return nullptr;
  New.IsOfOneFunction = all_of(New.Contexts, [&](Index C) {
    return P.Contexts[C].Function == P.Contexts[New.Contexts[0]].Function;
  });
  return &Groups.emplace_back(std::move(New));
}

/// The first of \p Functions stands for them all.
Matcher::Group *Matcher::groupOf(Index Thread, ArrayRef<Index> Functions) {
  if (Functions.front() >= FirstOfFunction.size() - 2)
    return nullptr;
  if (Whole.try_emplace({None, Functions.front()}).second) {
    std::map<Index, Group> ByThread;
    for (Index F : Functions)
      for (Index I = FirstOfFunction[F]; I != FirstOfFunction[F + 1]; ++I)
        ByThread[P.Contexts[ByFunction[I]].Thread].Contexts.push_back(
            ByFunction[I]);
    for (auto &[Each, New] : ByThread) {
      New.Reached = New.Contexts;
      Whole[{Each, Functions.front()}] = keep(std::move(New));
    }
  }
  auto It = Whole.find({Thread, Functions.front()});
  return It == Whole.end() ? nullptr : It->second;
}

/// The context below that one on the path, or None if there is none.
Index Matcher::probedAbove(Index Context) const {
  for (;; Context = P.Contexts[Context].Parent) {
    Index Caller = P.Contexts[P.Contexts[Context].Parent].Function;
    if (Caller == None)
      return None;
    if (P.Functions[Caller].IsInstrumented)
      return Context;
  }
}

/// \p Callee is the function that \p Caller seems to have called.
Matcher::Group *Matcher::narrow(Group &From, const SampledFrame &Caller,
                                StringRef Callee) {
  const Functions &Callers = *probed(Caller);
  const Functions &Called = Callees.find(Caller.Callee)->second;
  bool HasLeft = !Called.empty() && Caller.Callee != Callee;
  Position Site = Caller.IsTelling ? Caller.At.Site.Where : Position();
  auto [Known, IsNew] = From.Narrower.try_emplace(
      {&Callers,
       HasLeft || Caller.Callee.empty() ? Caller.Callee.data() : nullptr,
       Site});
  if (!IsNew)
    return Known->second;

  auto CallerOf = [&](Index Call) {
    return P.Contexts[P.Contexts[Call].Parent].Function;
  };
  if (From.ByCaller.empty())
    for (auto [I, Reached] : enumerate(From.Reached))
      if (Index Call = probedAbove(Reached); Call != None)
        From.ByCaller[CallerOf(Call)].push_back(I);
  // Each is a context's place in the group, and the call on its path.
  std::vector<std::pair<Index, Index>> Found;
  auto FindDirect = [&] {
    for (Index F : Callers)
      for (Index I : From.ByCaller.lookup(F))
        Found.emplace_back(I, probedAbove(From.Reached[I]));
  };
  auto FindPastTailCalls = [&] {
    for (auto [I, Reached] : enumerate(From.Reached)) {
      Index Call = probedAbove(Reached);
      for (unsigned Left = MostTailCalls; Left && Call != None;
           --Left, Call = probedAbove(P.Contexts[Call].Parent))
        if (is_contained(Callers, CallerOf(Call)) &&
            (!HasLeft || is_contained(Called, P.Contexts[Call].Function))) {
          Found.emplace_back(I, Call);
          break;
        }
    }
  };
  if (!HasLeft)
    FindDirect();
  if (Found.empty() && (HasLeft || Caller.Callee.empty()))
    FindPastTailCalls();

  auto IsElsewhere = [&](std::pair<Index, Index> Each) {
    return P.Contexts[Each.second].Site != Site;
  };
  if (Site.File != None && !all_of(Found, IsElsewhere))
    erase_if(Found, IsElsewhere);
  Group New;
  New.Wider = &From;
  for (auto [I, Call] : Found) {
    New.Contexts.push_back(From.Contexts[I]);
    New.Reached.push_back(P.Contexts[Call].Parent);
  }
  return Known->second = keep(std::move(New));
}

/// \p From has been matched as far as the first of \p Frames.
Matcher::Group *Matcher::narrowByCallers(Group *From, ArrayRef<Index> Frames) {
  while (From && From->Contexts.size() > 1) {
    auto IsSame = [&](Index F) { return ProbedAt[F] == ProbedAt[Frames[0]]; };
    StringRef Callee = All.Frames[Frames[0]].Symbol;
    Frames =
        Frames.take_back(find_if(reverse(Frames), IsSame) - Frames.rbegin())
            .drop_until([&](Index F) { return ProbedAt[F]; });
    Group *Next =
        Frames.empty() ? nullptr : narrow(*From, All.Frames[Frames[0]], Callee);
    if (!Next)
      break;
    From = Next;
  }
  return From;
}

Matcher::Match Matcher::matchCall(const SampledStack &S, size_t NumInner) {
  ArrayRef<Index> Inner = ArrayRef(S.Frames).take_front(NumInner),
                  Outer = ArrayRef(S.Frames).drop_front(NumInner);
  const SampledFrame &Caller = All.Frames[Outer.front()],
                     &Entered = All.Frames[Inner.back()];
  SmallVector<Index> Targets{Program.findTarget(Caller.Callee)};
  append_range(Targets, All.targetsFor(Entered, P, Program));
  if (auto It = JumpedFrom.find({Entered.Binary, Entered.Start});
      It != JumpedFrom.end())
    Targets.push_back(It->second);
  for (Index Target : Targets)
    if (Group *Calls = groupOf(S.Thread, Target))
      if (Group *Made = narrow(*Calls, Caller, P.Functions[Target].Symbol))
        return {narrowByCallers(Made, Outer), Inner, Inner.front()};

  // The code generator has added the call, so the cursor stayed in the caller.
  bool IsAdded =
      !Caller.Callee.empty() && Callees.find(Caller.Callee)->second.empty() &&
      (Entered.Binary != Caller.Binary || Caller.Callee.starts_with("__") ||
       Caller.Callee.starts_with("mem"));
  if (!IsAdded)
    return {};
  return {narrowByCallers(groupOf(S.Thread, *probed(Caller)), Outer),
          {},
          Outer.front()};
}

/// For a stack that does not reach a function with probes.
Matcher::Match Matcher::matchCursor(const SampledStack &S) {
  ArrayRef<Index> Inner = ArrayRef(S.Frames).take_front(countInner(S));
  if (S.Cursor == None || P.Contexts[S.Cursor].Function == None) {
    if (Inner.empty() || All.Frames[Inner.back()].Binary != None)
      return {};
    return {groupOf(S.Thread, Program.findTarget(UnknownCode)), Inner,
            Inner.front()};
  }
  const Context &At = P.Contexts[S.Cursor];
  auto [It, IsNew] = Single.try_emplace({S.Thread, S.Cursor});
  if (IsNew) {
    Group New;
    New.Wider = groupOf(S.Thread, At.Function);
    New.Contexts = {S.Cursor};
    It->second = keep(std::move(New));
  }
  if (P.Functions[At.Function].IsInstrumented)
    return {It->second};
  // Without symbols, the program's own frames look like any others.
  Index Home = P.Contexts[At.Parent].Function == None
                   ? None
                   : P.Functions[P.Contexts[At.Parent].Function].Module;
  Inner = Inner.take_until([&](Index F) {
    const SampledFrame &Each = All.Frames[F];
    return Each.Symbol.empty() && Each.Binary != None &&
           P.Binaries[Each.Binary].Module == Home;
  });
  return {It->second, Inner, Inner.empty() ? None : Inner.front()};
}

Matcher::Match Matcher::match(const SampledStack &S) {
  if (S.Frames.empty() || S.Thread == None)
    return {};
  size_t NumInner = countInner(S);
  Match Found;
  if (!NumInner)
    Found = {
        narrowByCallers(groupOf(S.Thread, *ProbedAt[S.Frames[0]]), S.Frames),
        {},
        S.Frames[0]};
  else if (NumInner != S.Frames.size())
    Found = matchCall(S, NumInner);
  if (NumInner && !Found.In)
    Found = matchCursor(S);
  // The cursor is exact, where it agrees.
  if (Found.In && Found.In->Contexts.size() > 1 && S.Cursor != None &&
      is_contained(Found.In->Contexts, S.Cursor))
    Found.In = matchCursor(S).In;
  return Found.In && Found.In->IsOfOneFunction ? Found : Match();
}

} // namespace footfall::profile
