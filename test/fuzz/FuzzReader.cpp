// Feeds the reader, the model and every view with arbitrary bytes.
//
// Checksums would stop nearly every mutation at the door. So an input that does
// not start like a file is taken for the contents of chunks instead: a series
// of one byte of kind, two of length, and that many bytes. A live file
// needs no such help: its rings have no checksums. And every input is also
// taken for the uncompressed contents of a chunk of events.

#include "analysis/filter/Filter.h"
#include "analysis/filter/Inlined.h"
#include "analysis/filter/Templates.h"
#include "analysis/source/Lines.h"
#include "analysis/totals/Labels.h"
#include "export/Callgrind.h"
#include "export/Chrome.h"
#include "export/Csv.h"
#include "export/Dot.h"
#include "export/Folded.h"
#include "export/Lcov.h"
#include "export/Pprof.h"
#include "export/Speedscope.h"
#include "profile/Builder.h"
#include "report/json/Json.h"
#include "report/views/TimelineViews.h"
#include "report/views/Views.h"
#include "trace/Reader.h"
#include "trace/Records.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace footfall;

static std::optional<trace::Trace> decode(StringRef Bytes) {
  if (Bytes.starts_with("FOOT"))
    return expectedToStdOptional(trace::parseTrace(Bytes));
  trace::Trace File;
  trace::ChunkDecoder Decoder(File);
  while (Bytes.size() > 3) {
    size_t Size = support::endian::read16le(Bytes.data() + 1);
    if (!Decoder.decode(static_cast<file::Chunk>(Bytes[0] & 3),
                        Bytes.substr(3, Size)))
      break;
    Bytes = Bytes.substr(3 + Size);
  }
  return Decoder.hasProcess() ? std::optional(std::move(File)) : std::nullopt;
}

/// Five bytes of header, and then the calls and the times.
static void playAsEvents(StringRef Bytes) {
  constexpr size_t HeaderSize = 5;
  if (Bytes.size() < HeaderSize)
    return;
  const uint8_t *Fields = Bytes.bytes_begin();
  trace::EventIndex Index{.Memory = Bytes.drop_front(HeaderSize).str()};
  file::EventsHeader Head{.NumEntries = Fields[0],
                          .NumExits = 0U + Fields[0] + Fields[1] - Fields[2],
                          .FirstDepth = Fields[1],
                          .LastDepth = Fields[2],
                          .LeastDepth = Fields[3],
                          .CallsSize = Fields[4]};
  Head.Check = Head.computeCheck();
  if (!Index.add(Head, 0, sizeof(Head) + Index.Memory.size()))
    return;
  Index.Chunks[0].At = 0;
  Index.Chunks[0].IsInMemory = true;
  struct : trace::Events::Ignorer {
    std::vector<uint64_t> Open;
    void enter(uint32_t, trace::Instant Now) { Open.push_back(Now.Time); }
    void leave(trace::Instant) { Open.resize(Open.size() - 1); }
  } Stack{{}, std::vector<uint64_t>(Head.FirstDepth)};
  trace::EventReader Reader;
  if (const trace::Events *Contents = Reader.read(Index, Index.Chunks[0])) {
    Contents->play({}, Stack);
    if (Stack.Open.size() != Contents->lastStack().size())
      abort();
  }
}

static void showTimeline(const report::Page &To, const profile::Profile &P) {
  analysis::Durations Lengths = analysis::measureDurations(P);
  report::printDurations(To, P, {.Lengths = &Lengths});
  report::printJson(To.Out, P, {.Lengths = &Lengths});
  consumeError(report::printFunction(To, P, "main", &Lengths));

  analysis::Excerpt Part;
  for (const profile::Track &T : P.Tracks)
    Part.Tracks.push_back(&T);
  report::printReplay(To, P, Part, {});
  report::printCounts(To, P, analysis::countCalls(P, Part));
  std::error_code Code;
  static raw_fd_ostream Nowhere("/dev/null", Code);
  exports::writeChrome(Nowhere, P, Part);
  Part.Filter = {.MostLevels = 3, .FromNs = 20000, .LeastNs = 10};
  report::printReplayJson(To.Out, P, Part, {.FoldsRepeats = false});
}

static void exportProfile(const profile::Profile &P) {
  using exports::Split;
  profile::MetricId Of = P.mainMetric();
  exports::writePprof(nulls(), P, Of);
  exports::writeCallgrind(nulls(), P, Of);
  exports::writeFolded(nulls(), P, profile::metric::Cycles, Split::Process);
  exports::writeSpeedscope(nulls(), P, profile::metric::Calls, Split::Thread);
  exports::writeDot(nulls(), exports::draw(P, Of, 2));
  exports::writeLcov(nulls(), P, analysis::listLines(P));
  exports::writeCsv(nulls(), P, exports::Table::Functions, Split::Thread);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  playAsEvents(Bytes);
  std::optional<trace::Trace> File = decode(Bytes);
  if (!File)
    return 0;
  profile::Builder Sum(/*KeepsFlows=*/true);
  Sum.add(*File, "input");
  profile::Profile P = Sum.finish();
  analysis::applyLabels(P, {});

  report::Page Nowhere{nulls(), 80};
  report::printFlat(Nowhere, P, {});
  report::printTree(Nowhere, P, {});
  report::printThreads(Nowhere, P, {});
  report::printBottomUp(Nowhere, P, {.Limit = 1000});
  report::printGraph(Nowhere, P, {});
  report::printGroups(Nowhere, P, {}, analysis::GroupBy::Class);
  report::printRanks(Nowhere, P, {});
  for (Expected<profile::Profile> &Made : std::array{
           analysis::applyFilters(P, {.Focus = {"*a*"}, .Hide = {"*e*"}}),
           analysis::splitInlined(P)})
    if (std::optional<profile::Profile> Part =
            expectedToOptional(std::move(Made))) {
      analysis::groupTemplates(*Part);
      report::printJson(nulls(), *Part, {.With = report::JsonExtra::Tree});
    }
  report::printJson(nulls(), P, {.With = report::JsonExtra::Tree});
  consumeError(report::printFunction(Nowhere, P, "main"));
  consumeError(report::printAnnotated(Nowhere, P, "main"));
  exportProfile(P);
  if (P.hasTimeline())
    showTimeline(Nowhere, P);
  return 0;
}
