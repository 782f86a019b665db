// A thread of std::thread's begins in a template of the library's, into which a
// lambda is usually inlined. That template's arguments then name the lambda.

#include "analysis/totals/UserCode.h"
#include "instrument/Demangle.h"
#include "names/Rust.h"
#include "names/ShortNames.h"

using namespace llvm;

namespace footfall::analysis {

/// Empty unless \p Name is of a template that runs a lambda.
static StringRef lambdaIn(StringRef Name) {
  size_t Mark = instrument::findLambda(Name);
  constexpr StringLiteral Opening = "tuple<";
  size_t Start = Name.take_front(Mark).rfind(Opening);
  if (Mark == StringRef::npos || Start == StringRef::npos)
    return {};
  StringRef Rest = Name.drop_front(Start + Opening.size());
  Mark -= Start + Opening.size();
  size_t End = Rest.substr(Mark).starts_with("{")
                   ? Rest.find('}', Mark) + 1
                   : Rest.find_first_of(",>", Mark);
  // libc++ puts a pointer of its own first.
  StringRef Type = Rest.take_front(End);
  return Type.starts_with("std::") ? Type.split(">>, ").second : Type;
}

static bool isOfStandardLibrary(const profile::Function &F) {
  static constexpr StringLiteral Anywhere[] = {
      "std::",   "__gnu_cxx::", "__gthread_", "__libcpp_", "operator new",
      "__rust_", "__rdl_",      "__rustc",    "__gnat_"};
  static constexpr StringLiteral InRust[] = {
      "alloc::", "core::", "std::", "hashbrown::"};
  StringRef Name = withoutReturnType(F.Name);
  auto StartsWithAny = [](StringRef Text, ArrayRef<StringLiteral> Starts) {
    return any_of(Starts,
                  [&](StringRef Start) { return Text.starts_with(Start); });
  };
  // A method of a trait starts with its type, in a bracket.
  return StartsWithAny(Name, Anywhere) ||
         (names::isRustSymbol(F.Symbol) &&
          StartsWithAny(StringRef(F.Name).ltrim('<'), InRust));
}

bool UserCode::has(Index Function) {
  std::optional<bool> &Answer = Known[Function];
  if (!Answer) {
    const profile::Function &F = P.Functions[Function];
    Answer = (F.IsInstrumented || F.IsInlined || !P.hasProbes()) &&
             !isOfStandardLibrary(F);
  }
  return *Answer;
}

SmallVector<UserCode::Frame> UserCode::stackOf(Index Context) {
  SmallVector<Frame> Stack;
  profile::Position Site;
  bool HasMetProbes = false;
  for (Index At = Context; P.Contexts[At].Function != None;
       At = P.Contexts[At].Parent) {
    const profile::Context &C = P.Contexts[At];
    bool IsOutermost = P.Contexts[C.Parent].Function == None,
         HasUsers = !Stack.empty() && has(Stack.back().Function);
    if (has(C.Function) ||
        (IsOutermost && !HasUsers && P.Functions[C.Function].IsInstrumented))
      Stack.push_back({C.Function, Site});
    else if (!HasMetProbes && !P.Functions[C.Function].IsInstrumented)
      Stack = {{C.Function, {}}};
    HasMetProbes |= P.Functions[C.Function].IsInstrumented || has(C.Function);
    Site = C.Site;
  }
  std::reverse(Stack.begin(), Stack.end());
  return Stack;
}

UserCode::Caller UserCode::callerOf(Caller Inner) {
  for (;;) {
    const profile::Context &C = P.Contexts[Inner.Context];
    if (C.Function == None || has(C.Function) ||
        P.Contexts[C.Parent].Function == None)
      return Inner;
    Inner = {C.Parent, C.Site, C.InlinedSite};
  }
}

std::string UserCode::startOf(Index Root) {
  Index First = None;
  for (Index At = Root;;) {
    // Constructors and signal handlers hang from the top too.
    auto RankOf = [&](Index C) {
      return std::tuple(P.nameOf(P.Contexts[C].Function) == "main",
                        P.total(C)[metric::Time], P.total(C)[metric::Calls]);
    };
    Index Best = None;
    for (Index C = At + 1; C != P.Contexts[At].End; C = P.Contexts[C].End)
      Best = Best == None || RankOf(C) > RankOf(Best) ? C : Best;
    if (Best == None)
      return First == None ? "" : P.labelOf(First).str();
    Index Function = P.Contexts[At = Best].Function;
    if (has(Function))
      return P.labelOf(Function).str();
    if (StringRef Lambda = lambdaIn(P.nameOf(Function)); !Lambda.empty())
      return Lambda.str();
    First = First == None ? Function : First;
  }
}

} // namespace footfall::analysis
