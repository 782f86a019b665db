// A thread of std::thread's begins in a template of the library's, into which a
// lambda is usually inlined. That template's arguments then name the lambda.

#include "analysis/totals/UserCode.h"
#include "names/ShortNames.h"

using namespace llvm;

namespace footfall::analysis {

/// Empty unless \p Name is of a template that runs a lambda.
static StringRef lambdaIn(StringRef Name) {
  StringRef Rest = Name.split("tuple<").second;
  size_t Mark = std::min(
      {Rest.find("::$_"), Rest.find("::{lambda"), Rest.find("::'lambda")});
  if (Mark == StringRef::npos)
    return {};
  size_t End = Rest.substr(Mark).starts_with("::{")
                   ? Rest.find('}', Mark) + 1
                   : Rest.find_first_of(",>", Mark);
  // libc++ puts a pointer of its own first.
  StringRef Type = Rest.take_front(End);
  return Type.starts_with("std::") ? Type.split(">>, ").second : Type;
}

bool UserCode::has(Index Function) {
  std::optional<bool> &Answer = Known[Function];
  if (!Answer) {
    const profile::Function &F = P.Functions[Function];
    StringRef Name = withoutReturnType(F.Name);
    Answer = (F.IsInstrumented || F.IsInlined || !P.hasProbes()) &&
             !Name.starts_with("std::") && !Name.starts_with("__gnu_cxx::") &&
             !Name.starts_with("__gthread_") && !Name.starts_with("__libcpp_");
  }
  return *Answer;
}

SmallVector<UserCode::Frame> UserCode::stackOf(Index Context) {
  SmallVector<Frame> Stack;
  profile::Position Site;
  for (Index At = Context; P.Contexts[At].Function != None;
       At = P.Contexts[At].Parent) {
    const profile::Context &C = P.Contexts[At];
    bool IsOutermost = P.Contexts[C.Parent].Function == None,
         HasUsers = !Stack.empty() && has(Stack.back().Function);
    if (has(C.Function) ||
        (IsOutermost && !HasUsers && P.Functions[C.Function].IsInstrumented))
      Stack.push_back({C.Function, Site});
    else if (!HasUsers && !P.Functions[C.Function].IsInstrumented)
      Stack = {{C.Function, {}}};
    Site = C.Site;
  }
  std::reverse(Stack.begin(), Stack.end());
  return Stack;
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
