// What is visible of the timeline, and the durations of a function's calls.

#include "viewer/answers/Lanes.h"
#include "viewer/answers/Reply.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr uint64_t UsualColumns = 800, MostColumns = 2000;
constexpr size_t MostLanesAtOnce = 64;
/// They are read in well under a tenth of a second.
constexpr uint64_t MostEventsForPicture = 3'000'000;
constexpr std::chrono::milliseconds Patience{100};

void writeSlowCall(Reply &R, ArrayRef<Lane> Lanes,
                   const analysis::SlowCall &Call) {
  const Lane *Own = find_if(Lanes, [&](const Lane &L) {
    return any_of(L.Tracks, [&](const profile::Track *T) {
      return T->Chunks.front() == Call.In->Chunks.front();
    });
  });
  R.Out.attribute("duration", Call.DurationNs);
  R.Out.attribute("start", Call.StartNs);
  R.Out.attribute("lane", Own - Lanes.begin());
  R.Out.attributeArray("callers", [&] {
    for (Index Caller : Call.Callers)
      if (Caller != None)
        R.Out.value(R.mention(Caller));
  });
}

} // namespace

std::vector<Lane> findLanes(const Profile &P) {
  std::map<std::tuple<std::string, trace::ProcessId, uint32_t>, Lane> Known;
  for (const profile::Track &T : P.Tracks) {
    const trace::Process &Run = P.setOf(T).Run;
    Lane &Own = Known[{Run.Host, Run.Lineage.front(), T.Tid}];
    Own.Name = P.Threads[T.Thread].Name;
    if (Run.Rank)
      Own.Name.insert(0, "rank " + std::to_string(*Run.Rank) + ": ");
    Own.Tid = T.Tid;
    Own.Tracks.push_back(&T);
  }
  std::vector<Lane> Lanes;
  append_range(Lanes, make_second_range(Known));
  return Lanes;
}

Error answerTimeline(Reply &R) {
  Expected<analysis::TimeRange> Window = parseRange(R.Q.text("window"));
  if (!Window)
    return Window.takeError();
  std::vector<Lane> Lanes = findLanes(R.Shown.profile());
  std::vector<const profile::Track *> Tracks;
  std::vector<size_t> Ends;
  for (StringRef Word : R.Q.list("lane")) {
    if (size_t Number; !Word.getAsInteger(10, Number) &&
                       Number < Lanes.size() && Ends.size() < MostLanesAtOnce)
      append_range(Tracks, Lanes[Number].Tracks);
    Ends.push_back(Tracks.size());
  }

  analysis::VisibleCalls::Picture Seen = R.Shown.timeline().look(
      Tracks, *Window,
      std::max<uint64_t>(1, R.Q.number("columns", UsualColumns, MostColumns)),
      MostEventsForPicture);
  auto Write = [&](const analysis::VisibleCall &Call) {
    R.Out.value(Call.Function == None ? "" : R.mention(Call.Function));
    for (uint64_t Value : {uint64_t{Call.Depth}, Call.StartNs, Call.EndNs})
      R.Out.value(Value);
    R.Out.value(Call.IsCrowd ? json::Value(-1) : Call.DurationNs);
    if (Call.BeganEarlier || Call.IsUnfinished)
      for (bool Mark : {Call.BeganEarlier, Call.IsUnfinished})
        R.Out.value(Mark);
  };
  R.Out.attribute("partial", Seen.IsCoarse);
  R.Out.attributeArray("lanes", [&] {
    size_t Next = 0;
    for (size_t End : Ends)
      R.Out.array([&] {
        for (; Next != End; ++Next)
          for (const analysis::VisibleCall &Call : Seen.Tracks[Next])
            R.Out.array([&] { Write(Call); });
      });
  });
  return Error::success();
}

Error answerDurations(Reply &R) {
  Expected<Index> Id = R.function();
  if (!Id)
    return Id.takeError();
  if (R.Of.Functions.sideOf(*Id) == Side::Old)
    return Error::success();
  DurationsJob &Job = R.Of.durations(R.Shown);
  const analysis::Durations *All = Job.wait(Patience);
  if (!All) {
    R.Out.attribute("progress", Job.progress());
    return Error::success();
  }
  const analysis::Histogram &Lengths = (*All)[*Id].Lengths;
  if (!Lengths.count())
    return Error::success();
  R.Out.attributeObject("lengths", [&] {
    R.Out.attribute("count", Lengths.count());
    R.Out.attribute("min", Lengths.min());
    R.Out.attribute("median", Lengths.percentile(50));
    R.Out.attribute("mean", Lengths.mean());
    R.Out.attribute("p99", Lengths.percentile(99));
    R.Out.attribute("max", Lengths.max());
    R.Out.attributeArray("histogram", [&] {
      for (auto [From, To, Count] : Lengths.octaves())
        R.Out.value(json::Array{From, To, Count});
    });
    std::vector<Lane> Lanes = findLanes(R.Shown.profile());
    R.objects("slowest", (*All)[*Id].Slowest,
              [&](const auto &Call) { writeSlowCall(R, Lanes, Call); });
  });
  return Error::success();
}

} // namespace footfall::viewer
