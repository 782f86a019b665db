// Each value is small, so it is built whole. docs/json.md lists the fields.

#include "report/json/TimelineJson.h"

using namespace llvm;
using footfall::profile::Index;
using footfall::profile::None;

namespace footfall::report {

json::Value timelineJson(const profile::Set &S,
                         const analysis::SetEvents &Sum) {
  if (!S.Events)
    return nullptr;
  const profile::Timeline &Line = *S.Events;
  const file::TimelineFacts &Facts = Line.Facts;
  auto When = [](bool Applies, uint64_t Value) {
    return Applies ? json::Value(Value) : nullptr;
  };
  return json::Object{
      {"events", Sum.Count},
      {"stalled_ns", Sum.StalledNs},
      {"clock", Facts.Source == file::Clock::Tsc ? "tsc" : "monotonic"},
      {"event_cost_ns", Line.lengthNs(Facts.TimedCost) >> file::OverheadBits},
      {"begin_ns", Line.BeginNs},
      {"end_ns", Line.timeNs(Facts.End)},
      {"keep_last", When(Facts.KeepLast, Facts.KeepLast)},
      {"kept_from_ns", When(Facts.KeepLast && Sum.Count, Sum.FirstBeginNs)},
      {"stopped_at_ns",
       When(S.Run.Losses & file::EventsStopped, Line.stoppedNs())}};
}

json::Value durationsJson(const profile::Profile &P,
                          const analysis::FunctionDurations &Own,
                          ArrayRef<Index> Ids) {
  const analysis::Histogram &H = Own.Lengths;
  json::Array Ranges, Slowest;
  for (analysis::Histogram::Range R : H.octaves())
    Ranges.push_back(
        json::Object{{"from_ns", R.From}, {"to_ns", R.To}, {"calls", R.Count}});
  for (const analysis::SlowCall &Call : Own.Slowest) {
    json::Array Callers;
    for (Index F : Call.Callers)
      Callers.push_back(F == None || Ids[F] == None ? json::Value(nullptr)
                                                    : Ids[F]);
    Slowest.push_back(json::Object{{"duration_ns", Call.DurationNs},
                                   {"start_ns", Call.StartNs},
                                   {"pid", P.setOf(*Call.In).Run.pid()},
                                   {"tid", Call.In->Tid},
                                   {"callers", std::move(Callers)},
                                   {"more_callers", Call.HasMoreCallers}});
  }
  json::Value Nothing = nullptr;
  bool Any = H.count();
  return json::Object{{"calls", H.count()},
                      {"partial_calls", Own.NumPartial},
                      {"sum_ns", Any ? H.sum() : Nothing},
                      {"min_ns", Any ? H.min() : Nothing},
                      {"mean_ns", Any ? H.mean() : Nothing},
                      {"median_ns", Any ? H.percentile(50) : Nothing},
                      {"p99_ns", Any ? H.percentile(99) : Nothing},
                      {"max_ns", Any ? H.max() : Nothing},
                      {"exact", H.isExact()},
                      {"histogram", std::move(Ranges)},
                      {"slowest", std::move(Slowest)}};
}

} // namespace footfall::report
