// The replay for scripts: one document, with each call on a line of its own, so
// that it can also be read a line at a time. docs/json.md lists the fields.

#include "report/Json.h"
#include "report/TimelineViews.h"

using namespace llvm;
using footfall::analysis::TimedCall;
using footfall::profile::Track;

namespace footfall::report {
namespace {

void writeNames(json::OStream &Out, const Profile &P, Index Function) {
  Out.attribute("name", jsonText(P.nameOf(Function)));
  Out.attribute("symbol", Function == None
                              ? nullptr
                              : jsonText(P.Functions[Function].Symbol));
}

/// Last, because damage to events shows only as they are read.
void writeLosses(json::OStream &Out, const Profile &P) {
  Out.attribute("complete", P.isComplete());
  Out.attributeArray("warnings", [&] {
    for (const std::string &Note : describeLosses(P))
      Out.value(jsonText(Note));
  });
}

void writeCall(raw_ostream &Stream, const Profile &P, const Track &In,
               const TimedCall &Call) {
  json::OStream Out(Stream);
  Out.object([&] {
    if (Call.IsStall) {
      Out.attribute("name", "[stalled]");
      Out.attribute("symbol", nullptr);
    } else {
      writeNames(Out, P, Call.Function);
    }
    Out.attribute("pid", P.setOf(In).Run.pid());
    Out.attribute("tid", In.Tid);
    Out.attribute("depth", Call.Depth);
    Out.attribute("start_ns", Call.StartNs);
    Out.attribute("end_ns", Call.EndNs);
    Out.attribute("duration_ns", Call.DurationNs);
    Out.attribute("count", Call.Count);
    Out.attribute("stall", Call.IsStall);
    Out.attribute("began_earlier", Call.BeganEarlier);
    Out.attribute("unfinished", Call.IsUnfinished);
  });
}

} // namespace

void printReplayJson(raw_ostream &Stream, const Profile &P,
                     const analysis::Excerpt &Part,
                     const ReplayOptions &Options) {
  json::OStream Out(Stream);
  Out.object([&] {
    Out.attribute("schema", JsonSchema);
    Out.attributeBegin("calls");
    Out.rawValue([&](raw_ostream &Raw) {
      Raw << '[';
      StringRef Separator = "\n";
      analysis::replay(Part, Options.FoldsRepeats,
                       [&](const Track &In, const TimedCall &Call) {
                         if (!Options.MayPrint())
                           return false;
                         Raw << std::exchange(Separator, ",\n");
                         writeCall(Raw, P, In, Call);
                         return true;
                       });
      Raw << "\n]";
    });
    Out.attributeEnd();
    writeLosses(Out, P);
  });
  Stream << '\n';
}

void printCountsJson(raw_ostream &Stream, const Profile &P,
                     const analysis::CallCounts &Counts) {
  json::OStream Out(Stream);
  Out.object([&] {
    Out.attribute("schema", JsonSchema);
    Out.attributeArray("functions", [&] {
      for (std::pair<Index, uint64_t> Row : Counts)
        Out.object([&] {
          writeNames(Out, P, Row.first);
          Out.attribute("calls", Row.second);
        });
    });
    writeLosses(Out, P);
  });
  Stream << '\n';
}

} // namespace footfall::report
