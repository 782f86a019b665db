// The replay for scripts: one document, with each call on a line of its own, so
// that it can also be read a line at a time. docs/json.md lists the fields.

#include "report/json/JsonFields.h"
#include "report/views/TimelineViews.h"

using namespace llvm;
using footfall::analysis::TimedCall;
using footfall::profile::Track;

namespace footfall::report {
namespace {

void writeNames(JsonObject &Out, const Profile &P, Index Function,
                bool IsStall = false) {
  Out.text("name", IsStall ? "[stalled]" : P.nameOf(Function));
  if (Function == None)
    Out.null("symbol");
  else
    Out.text("symbol", P.Functions[Function].Symbol);
}

void writeCall(raw_ostream &Stream, const Profile &P, const Track &In,
               const TimedCall &Call) {
  JsonObject Out(Stream);
  writeNames(Out, P, Call.Function, Call.IsStall);
  Out.number("pid", P.setOf(In).Run.pid());
  Out.number("tid", In.Tid);
  Out.number("depth", Call.Depth);
  Out.number("start_ns", Call.StartNs);
  Out.number("end_ns", Call.EndNs);
  Out.number("duration_ns", Call.DurationNs);
  Out.number("count", Call.Count);
  Out.flag("stall", Call.IsStall);
  Out.flag("began_earlier", Call.BeganEarlier);
  Out.flag("unfinished", Call.IsUnfinished);
}

/// The losses come last, because damage to events shows only as they are read.
void printDocument(raw_ostream &Stream, const Profile &P,
                   function_ref<void(JsonObject &)> WriteBody) {
  {
    JsonObject Out(Stream);
    Out.number("schema", JsonSchema);
    WriteBody(Out);
    writeLosses(Out, P);
  }
  Stream << '\n';
}

} // namespace

void printReplayJson(raw_ostream &Stream, const Profile &P,
                     const analysis::Excerpt &Part,
                     const ReplayOptions &Options) {
  printDocument(Stream, P, [&](JsonObject &Out) {
    Out.key("calls") << '[';
    StringRef Separator = "\n";
    analysis::replay(Part, Options.FoldsRepeats,
                     [&](const Track &In, const TimedCall &Call) {
                       if (!Options.MayPrint())
                         return false;
                       Stream << std::exchange(Separator, ",\n");
                       writeCall(Stream, P, In, Call);
                       return true;
                     });
    Stream << "\n]";
  });
}

void printCountsJson(raw_ostream &Stream, const Profile &P,
                     const analysis::CallCounts &Counts) {
  printDocument(Stream, P, [&](JsonObject &Out) {
    Out.list("functions", Counts, [&](JsonObject &Row, auto Count) {
      writeNames(Row, P, Count.first);
      Row.number("calls", Count.second);
    });
  });
}

} // namespace footfall::report
