// The stacks are laid end to end as an "evented" profile. That takes two events
// for each, where a "sampled" one would repeat all of its frames.

#include "export/Speedscope.h"
#include "export/Stacks.h"
#include "report/format/Summary.h"
#include "report/json/JsonObject.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::report::jsonText;

namespace footfall::exports {
namespace {

class SpeedscopeWriter {
public:
  SpeedscopeWriter(raw_ostream &Stream, const Profile &P, MetricId Of)
      : Out(Stream), P(P), Of(Of), Ids(P.Functions.size(), None),
        Title((report::programName(leadingSet(P)) + " (" + P.Metrics[Of].Name +
               ")")
                  .str()) {}

  void run(Split By) {
    Out.object([&] {
      Out.attribute("$schema",
                    "https://www.speedscope.app/file-format-schema.json");
      Out.attribute("exporter", "footfall@" FOOTFALL_VERSION);
      Out.attribute("name", jsonText(Title));
      Out.attributeArray("profiles", [&] { writeProfiles(divide(P, By)); });
      Out.attributeObject("shared", [&] {
        Out.attributeArray("frames", [&] {
          for (Index F : Used)
            Out.object([&] { writeFrame(P.Functions[F]); });
        });
      });
    });
  }

private:
  void writeProfiles(const Partition &Threads) {
    for (const auto &[Part, Frames] :
         zip_equal(Threads.Parts, listStacks(P, Threads, Of)))
      if (!Frames.empty())
        writeProfile(Part.Name.empty() ? Title : Part.Name, Frames);
    // speedscope cannot show a file that has none.
    if (Used.empty())
      writeProfile(Title, {});
  }

  void writeProfile(StringRef Name, ArrayRef<Frame> Frames) {
    Out.object([&] {
      Out.attribute("type", "evented");
      Out.attribute("name", jsonText(Name));
      Out.attribute("unit", P.Metrics[Of].isTime()              ? "nanoseconds"
                            : P.Metrics[Of].Unit == unit::Bytes ? "bytes"
                                                                : "none");
      uint64_t End = 0;
      Out.attributeBegin("events");
      Out.rawValue([&](raw_ostream &Raw) { End = writeEvents(Raw, Frames); });
      Out.attributeEnd();
      Out.attribute("startValue", 0);
      Out.attribute("endValue", End);
    });
  }

  /// Returns the sum of the weights.
  uint64_t writeEvents(raw_ostream &Raw, ArrayRef<Frame> Frames) {
    uint64_t At = 0;
    ListSeparator Comma(",\n");
    std::vector<Index> Open;
    auto Write = [&](char Type) {
      Raw << StringRef(Comma) << R"({"type":")" << Type << R"(","frame":)"
          << Open.back() << R"(,"at":)" << At << '}';
    };
    auto CloseDownTo = [&](size_t Depth) {
      for (; Open.size() > Depth; Open.pop_back())
        Write('C');
    };
    Raw << '[';
    for (const Frame &F : Frames) {
      CloseDownTo(F.Depth);
      if (Ids[F.Function] == None) {
        Ids[F.Function] = Used.size();
        Used.push_back(F.Function);
      }
      Open.push_back(Ids[F.Function]);
      Write('O');
      At += F.Self;
    }
    CloseDownTo(0);
    Raw << ']';
    return At;
  }

  void writeFrame(const Function &F) {
    Out.attribute("name", jsonText(F.label()));
    if (F.Start.File != None)
      Out.attribute("file", jsonText(P.Files[F.Start.File].Path));
    if (F.Start.Line)
      Out.attribute("line", F.Start.Line);
  }

  json::OStream Out;
  const Profile &P;
  MetricId Of;
  /// From functions to frames, and back.
  std::vector<Index> Ids, Used;
  std::string Title;
};

} // namespace

void writeSpeedscope(raw_ostream &Out, const Profile &P, MetricId Of,
                     Split By) {
  SpeedscopeWriter(Out, P, Of).run(By);
  Out << '\n';
}

} // namespace footfall::exports
