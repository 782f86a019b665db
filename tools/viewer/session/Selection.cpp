// The page's first focus is --focus. Each later one narrows it, as --narrow
// does.

#include "viewer/session/Selection.h"
#include "analysis/totals/Lookup.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::FilterFlag;
using footfall::analysis::Filters;

namespace footfall::viewer {
namespace {

/// They are read in about a tenth of a second.
constexpr uint64_t MostEventsInRange = 4'000'000;

Selection keepGiven(const Opening &From, ArrayRef<StringRef> Steps) {
  bool AreFixed = !From.Read.Applied.isEmpty();
  Selection Out;
  size_t Number = 0;
  auto Keeps = [&](StringRef Flag, const std::string &Pattern) {
    bool IsKept = AreFixed || !is_contained(Steps, "drop:" + utostr(Number));
    if (IsKept)
      Out.Given.push_back({Number, Flag, Pattern});
    ++Number;
    return IsKept;
  };
  for (const FilterFlag &Flag : analysis::filterFlags())
    for (const std::string &Pattern : From.Given.*Flag.Patterns)
      if (Keeps(Flag.Name, Pattern))
        (Out.All.*Flag.Patterns).push_back(Pattern);
  if (!From.Given.Text.empty() && Keeps("filter", From.Given.Text))
    Out.All.Text = From.Given.Text;
  if (!AreFixed)
    Out.ToApply = Out.All;
  return Out;
}

Error chooseThread(Scene &Whole, StringRef Target, Filters &To) {
  for (Side S : Whole.sides())
    for (const analysis::ThreadRow &T : Whole.Slices[S]->threads()) {
      if (keyOf(T, Whole.compares()) != parseKey(Target))
        continue;
      // It was chosen among the threads that were left, so it takes their
      // place.
      bool HasId = T.Tid && !Whole.compares();
      To.Threads = {HasId ? utostr(T.Tid) : T.Name};
      if (HasId)
        To.Processes = {utostr(T.Pid)};
      return Error::success();
    }
  return createStringError("The thread in this link is not in the profile.");
}

Error takeStep(const Roster &Functions, Scene &Whole, StringRef Step,
               Filters &To) {
  auto [Verb, Target] = Step.split(':');
  if (Verb == "drop")
    return Error::success();
  if (Verb == "thread")
    return chooseThread(Whole, Target, To);
  if (Verb != "focus" && Verb != "ignore" && Verb != "hide")
    return createStringError("'" + Step + "' is not a filter.");
  std::string Pattern = Target.str();
  if (parseKey(Target)) {
    Expected<Index> F = Functions.find(Target);
    if (!F)
      return F.takeError();
    Pattern = analysis::selectorOf(Whole.profile(Functions.sideOf(*F)), *F);
  }
  (Verb == "ignore"   ? To.Ignore
   : Verb == "hide"   ? To.Hide
   : To.Focus.empty() ? To.Focus
                      : To.Narrow)
      .push_back(std::move(Pattern));
  return Error::success();
}

} // namespace

Expected<analysis::TimeRange> parseRange(StringRef Text) {
  analysis::TimeRange Range;
  if (Text.split('-').first.getAsInteger(10, Range.FromNs) ||
      Text.split('-').second.getAsInteger(10, Range.ToNs) ||
      Range.FromNs >= Range.ToNs || Range.ToNs > INT64_MAX)
    return createStringError("'" + Text + "' is not a range of nanoseconds.");
  return Range;
}

Key keyOf(const analysis::ThreadRow &T, bool IsCompared) {
  return IsCompared ? keyFor(T.Name)
                    : keyFor(Twine(T.Pid) + " " + Twine(T.Tid) + " " + T.Name);
}

Expected<Selection> select(const Opening &From, const Roster &Functions,
                           Scene &Whole, const Query &Q) {
  std::vector<StringRef> Steps = Q.list("filter");
  Selection Out = keepGiven(From, Steps);
  for (Filters *To : {&Out.All, &Out.ToApply}) {
    for (StringRef Step : Steps)
      if (Error E = takeStep(Functions, Whole, Step, *To))
        return E;
    if (Q.text("range").empty())
      continue;
    if (Error E = parseRange(Q.text("range")).moveInto(To->Range))
      return E;
    if (Q.text("exact").empty())
      To->MostEvents = MostEventsInRange;
  }
  return Out;
}

std::vector<std::string> spellCommand(const Opening &From,
                                      const Filters &Wanted, StringRef Metric) {
  bool Compares = !From.Paths.Old.empty() && !Wanted.Range;
  std::vector<std::string> Words{"footfall", Compares ? "diff" : "report"};
  // diff takes one path for each side, so several have to be merged first.
  auto AddSide = [&](ArrayRef<std::string> Paths, const char *Merged) {
    Words.push_back(Paths.size() == 1 ? Paths.front() : Merged);
  };
  if (Compares) {
    AddSide(From.Paths.Old, "OLD");
    AddSide(From.Paths.New, "NEW");
  } else {
    append_range(Words, From.Paths.New);
  }
  append_range(Words, From.Words);
  auto Add = [&](StringRef Flag, StringRef Value) {
    Words.insert(Words.end(), {"--" + Flag.str(), Value.str()});
  };
  for (const FilterFlag &Flag : analysis::filterFlags())
    for (const std::string &Pattern : Wanted.*Flag.Patterns)
      Add(Flag.Name, Pattern);
  if (!Wanted.Text.empty())
    Add("filter", Wanted.Text);
  if (Wanted.Range) {
    Add("from", report::formatInstant(Wanted.Range->FromNs));
    Add("to", report::formatInstant(Wanted.Range->ToNs));
  }
  Add("metric", Metric);
  return Words;
}

} // namespace footfall::viewer
