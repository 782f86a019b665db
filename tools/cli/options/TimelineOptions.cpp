// A filter that can match nothing in the profile is an error that quotes it.

#include "cli/options/TimelineOptions.h"
#include "analysis/filter/Choice.h"
#include "analysis/totals/Lookup.h"
#include "cli/options/ProgressLine.h"
#include "report/format/Units.h"

using namespace llvm;
using footfall::profile::Profile;
using footfall::profile::Track;

namespace footfall::cli {
namespace {

Error readTime(StringRef Flag, StringRef Text, uint64_t &Ns) {
  std::optional<uint64_t> Value = Text.empty() ? Ns : report::parseTime(Text);
  if (!Value)
    return createStringError(Flag + " '" + Text +
                             "' is not a time; give a number and ns, us, ms or "
                             "s, such as 1.5ms");
  Ns = *Value;
  return Error::success();
}

/// A profile's threads have one id for all that took turns with a tree, but a
/// track has its own.
Error chooseTracks(const Profile &P, ArrayRef<std::string> Threads,
                   analysis::Excerpt &Part) {
  std::vector<std::string> Unmatched = Threads;
  for (const Track &T : P.Tracks) {
    auto Matches = [&](StringRef Pattern) {
      return analysis::matchesThread(Pattern, P.Threads[T.Thread].Name, T.Tid);
    };
    erase_if(Unmatched, Matches);
    if (P.setOf(T).IsSelected && (Threads.empty() || any_of(Threads, Matches)))
      Part.Tracks.push_back(&T);
  }
  // A thread with no events is no mistake.
  for (const profile::Thread &T : P.Threads)
    erase_if(Unmatched, [&](StringRef Pattern) {
      return analysis::matchesThread(Pattern, T.Name, T.Tid);
    });
  return Unmatched.empty() ? Error::success()
                           : analysis::noSuchThread(Unmatched.front());
}

/// Follows all of the shared filters but that on threads.
Error applyChoice(Profile &P, analysis::Filters Wanted,
                  analysis::CallFilter &Filter) {
  using analysis::Choice;
  Wanted.Threads.clear();
  Wanted.TextHides = true;
  if (Wanted.isEmpty())
    return Error::success();
  Expected<analysis::Sides<Choice>> Chosen =
      analysis::choose({nullptr, &P}, Wanted);
  if (!Chosen)
    return Chosen.takeError();
  for (auto [I, S] : enumerate(P.Sets))
    S.IsSelected = Chosen->New.Sets[I];
  Filter.InFocus = Chosen->New.InFocus;
  for (auto [F, Marks] : zip_equal(P.Functions, Chosen->New.Marks)) {
    Filter.Rules.push_back(
        {(Marks & Choice::Ignored) != 0, (Marks & Choice::Hidden) != 0,
         (Marks & Choice::Collapsed) ? F.Module : profile::None});
  }
  return Error::success();
}

Error requireTimeline(const Profile &P) {
  if (P.hasTimeline())
    return Error::success();
  return createStringError(
      (P.Sets.size() == 1 ? P.Sets[0].Path + " has no timeline"
                          : "none of the profiles has a timeline") +
      "; build with --footfall-mode=timeline, or use 'footfall run --mode "
      "timeline'");
}

} // namespace

Expected<analysis::TimeRange> readRange(StringRef From, StringRef To) {
  analysis::TimeRange Range{0, UINT64_MAX};
  if (Error E = readTime("--from", From, Range.FromNs))
    return E;
  if (Error E = readTime("--to", To, Range.ToNs))
    return E;
  if (Range.FromNs > Range.ToNs)
    return createStringError("--from " + From + " is later than --to " + To +
                             "; both count from the start of the run");
  return Range;
}

Expected<std::optional<analysis::Durations>> findDurations(const Profile &P,
                                                           bool IsAskedFor) {
  if (IsAskedFor && P.IsOfRange)
    return createStringError("durations are of the whole timeline; leave out "
                             "--from and --to, or use 'footfall replay'");
  if (!IsAskedFor && (!P.hasTimeline() || P.IsOfRange ||
                      analysis::countStoredEvents(P) > analysis::FewEvents))
    return std::nullopt;
  if (Error E = requireTimeline(P))
    return E;
  ProgressLine Bar("timing calls");
  return analysis::measureDurations(P, Bar.listener());
}

void ExcerptOptions::declare(std::vector<Option> &Options) {
  const Option Own[] = {
      {"--function",
       "Only calls of this function, and what they call; repeatable",
       &Functions, "NAME"},
      {"--depth", "Only this many levels of calls", &Depth, "N"},
      {"--from", "Only calls that last until this time, such as 1.5s", &From,
       "TIME"},
      {"--to", "Only calls that begin by this time", &To, "TIME"},
      {"--min-duration", "Only calls that take this long, such as 10us",
       &MinDuration, "TIME"}};
  append_range(Options, Own);
}

StringRef ExcerptOptions::firstGiven() const {
  return !Functions.empty()     ? "--function"
         : Depth != UINT32_MAX  ? "--depth"
         : !From.empty()        ? "--from"
         : !To.empty()          ? "--to"
         : !MinDuration.empty() ? "--min-duration"
                                : "";
}

Error ExcerptOptions::readLimits(analysis::CallFilter &Filter) const {
  Expected<analysis::TimeRange> Range = readRange(From, To);
  if (!Range)
    return Range.takeError();
  Filter.FromNs = Range->FromNs;
  Filter.ToNs = Range->ToNs;
  if (Error E = readTime("--min-duration", MinDuration, Filter.LeastNs))
    return E;
  if (!Depth)
    return createStringError("--depth 0 would show nothing; use 1 or more");
  Filter.MostLevels = Depth;
  return Error::success();
}

Error ExcerptOptions::chooseFunctions(const Profile &P,
                                      analysis::CallFilter &Filter) const {
  for (const std::string &Query : Functions) {
    Expected<std::vector<profile::Index>> Found =
        analysis::findSomeFunctions(P, Query);
    if (!Found)
      return Found.takeError();
    for (profile::Index Function : *Found)
      Filter.InFocus.add(0, Function);
  }
  return Error::success();
}

Expected<analysis::Excerpt> ExcerptOptions::load(const InputOptions &Inputs,
                                                 Profile &P) const {
  analysis::Excerpt Part;
  if (Error E = readLimits(Part.Filter))
    return E;
  if (Inputs.GroupsTemplates || Inputs.SplitsInlined)
    return createStringError(
        Twine(Inputs.SplitsInlined ? "--inlined" : "--group-templates") +
        " does not apply to a timeline, which has each call as it was made");
  InputOptions Whole = Inputs;
  Whole.Filters = {};
  if (Error E = Whole.load().moveInto(P))
    return E;
  if (Error E = requireTimeline(P))
    return E;
  if (Error E = applyChoice(P, Inputs.Filters, Part.Filter))
    return E;
  if (Error E = chooseFunctions(P, Part.Filter))
    return E;
  if (Error E = chooseTracks(P, Inputs.Filters.Threads, Part))
    return E;
  uint64_t EndNs = 0;
  for (const Track &T : P.Tracks)
    EndNs = std::max(EndNs, T.Of->timeNs(T.End));
  if (Part.Filter.FromNs > EndNs)
    return createStringError("--from " + From +
                             " is past the end of the timeline, which is at " +
                             report::formatInstant(EndNs));
  return Part;
}

} // namespace footfall::cli
