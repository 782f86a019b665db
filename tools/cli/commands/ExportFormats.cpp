// Each format is a row of a table. Its function checks that the profile has
// what the format needs, and warns of what the reader will miss.

#include "cli/commands/ExportFormats.h"
#include "analysis/source/Lines.h"
#include "cli/options/ProgressLine.h"
#include "cli/options/Warning.h"
#include "export/Callgrind.h"
#include "export/Chrome.h"
#include "export/Dot.h"
#include "export/Folded.h"
#include "export/Gprof.h"
#include "export/Lcov.h"
#include "export/LlvmSample.h"
#include "export/Pprof.h"
#include "export/Speedscope.h"
#include "export/Vcg.h"
#include "viewer/server/Offline.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace metric = footfall::profile::metric;
using footfall::profile::Profile;

namespace footfall::cli {
namespace {

using Writer = ExportFormat::Writer;
using enum ExportFormat::Trait;

Error requireCost(const ExportRequest &R, StringRef Format) {
  if (R.Metric != metric::Calls)
    return Error::success();
  return createStringError(Format + " has calls only beside a cost; it needs a "
                                    "--metric of time, cycles or samples");
}

Error requireLines(const Profile &P, bool WithCounts) {
  if (WithCounts && !P.hasProbes())
    return createStringError("the profile does not say how often lines ran");
  if (P.Metrics[metric::Cycles].HasLines ||
      (!WithCounts &&
       any_of(P.Metrics, std::mem_fn(&profile::Metric::HasLines))))
    return Error::success();
  return createStringError("the profile has no lines; " +
                           analysis::HowToCountCycles);
}

void warnIfWeightless(const ExportRequest &R) {
  if (!R.P.whole()[R.Metric])
    warn("no stack has any " + R.P.Metrics[R.Metric].Name +
         "; try another --metric");
}

/// The reader will put figures beside the text at each path. Returns the paths
/// at which there is none.
std::vector<StringRef> locateSources(ExportRequest &R) {
  std::vector<StringRef> Missing;
  for (auto [I, F] : enumerate(R.P.Files)) {
    analysis::Source Found = analysis::findSource(R.P, I, R.Sources);
    if (Found.Is == analysis::Source::State::Changed)
      warn(F.Name + ": " + Found.Warning);
    if (Found.Path.empty())
      Missing.push_back(F.Path);
    if (SmallString<256> Path(Found.Path);
        !Path.empty() && Path != F.Path && !sys::fs::make_absolute(Path))
      F.Path = Path.str();
  }
  return Missing;
}

Expected<Writer> preparePprof(ExportRequest &R) {
  return [&](raw_ostream &Out) { exports::writePprof(Out, R.P, R.Metric); };
}

Expected<Writer> prepareCallgrind(ExportRequest &R) {
  if (Error E = requireCost(R, "callgrind"))
    return E;
  if (!analysis::hasCallsTo(R.P, profile::None))
    warn("the profile does not count calls, so each is given as 1");
  locateSources(R);
  return [&](raw_ostream &Out) { exports::writeCallgrind(Out, R.P, R.Metric); };
}

Expected<Writer> prepareGprof(ExportRequest &R) {
  if (Error E = requireCost(R, "gprof"))
    return E;
  if (R.Executable.empty())
    R.Executable = exports::leadingSet(R.P).Run.Program;
  Expected<exports::Addresses> Where =
      R.Executable.empty() ? createStringError("the profile names no program")
                           : exports::findAddresses(R.P, R.Executable);
  if (!Where)
    return createStringError(toString(Where.takeError()) +
                             "; name the profiled file with --executable");
  Expected<exports::Gmon> Data = exports::buildGmon(R.P, *Where, R.Metric);
  if (!Data)
    return Data.takeError();
  uint64_t Whole = Data->Lost;
  for (auto [At, Cost] : Data->Costs)
    Whole += Cost;
  auto Tell = [&](uint64_t Part, StringRef Fate) {
    if (Part)
      warn(report::formatShare(Part, Whole) + " of the " +
           R.P.Metrics[R.Metric].Name +
           " is in functions that gprof cannot see in " + R.Executable +
           ", and is " + Fate);
  };
  Tell(Data->Moved, "charged to their callers");
  Tell(Data->Lost, "left out");
  if (Data->Arcs.empty())
    warn("there are no counts of calls, so only 'gprof -p' will read this");
  return [Data = std::move(*Data)](raw_ostream &Out) {
    exports::writeGmon(Out, Data);
  };
}

template <auto Write> Expected<Writer> prepareStacks(ExportRequest &R) {
  warnIfWeightless(R);
  return [&](raw_ostream &Out) { Write(Out, R.P, R.Metric, R.By); };
}

Expected<Writer> prepareChrome(ExportRequest &R) {
  return [&](raw_fd_ostream &Out) {
    ProgressLine Bar("exporting");
    if (!Out.is_displayed())
      R.Part.Tell = Bar.listener();
    bool IsTooLarge = exports::isTooLargeForBrowser(R.P, R.Part);
    Bar.clear();
    if (IsTooLarge)
      warn("this will write over " +
           Twine(exports::MostBytesForBrowser / 1'000'000) +
           " MB, more than a browser can be relied on to open; keep less with "
           "--min-duration, --from and --to, --depth, --function or --thread");
    exports::writeChrome(Out, R.P, R.Part);
  };
}

template <auto Write> Expected<Writer> prepareGraph(ExportRequest &R) {
  return [&](raw_ostream &Out) {
    Write(Out, exports::draw(R.P, R.Metric, R.NumCostliest, R.ShortensNames));
  };
}

Expected<Writer> prepareLcov(ExportRequest &R) {
  if (Error E = requireLines(R.P, /*WithCounts=*/true))
    return E;
  std::vector<profile::Line> Lines = analysis::listLines(R.P);
  if (none_of(Lines, [](const profile::Line &L) { return L.Count; }))
    return createStringError("no code with source lines is in the profile; a "
                             "program that is rewritten needs -g");
  if (std::vector<StringRef> Missing = locateSources(R); !Missing.empty())
    warn("cannot find " + report::formatCount(Missing.size(), "source file") +
         ", such as " + Missing.front() +
         "; use --source-map, or genhtml's --ignore-errors source");
  return [&R, Lines = std::move(Lines)](raw_ostream &Out) {
    exports::writeLcov(Out, R.P, Lines);
  };
}

Expected<Writer> prepareLlvmSample(ExportRequest &R) {
  std::string Text = exports::makeLlvmSample(R.P);
  if (Text.empty())
    return createStringError(
        "no function that ran has its blocks counted in clang's terms; build "
        "with footfall-cc or footfall-c++, and --footfall-granularity=block");
  if (R.P.LeftOut)
    warn("the compiler will take what the filters left out for cold");
  return [Text = std::move(Text)](raw_ostream &Out) { Out << Text; };
}

Expected<Writer> prepareSymbolOrder(ExportRequest &R) {
  if (!R.P.hasProbes())
    return createStringError("an imported profile does not say which symbols "
                             "are the program's own");
  return
      [&](raw_ostream &Out) { exports::writeSymbolOrder(Out, R.P, R.Metric); };
}

Expected<Writer> prepareCsv(ExportRequest &R) {
  if (R.Rows == exports::Table::Lines) {
    if (Error E = requireLines(R.P, /*WithCounts=*/false))
      return E;
    if (!R.P.Lines.empty() && exports::divide(R.P, R.By).Parts.size() > 1)
      return createStringError(
          "--by cannot split the lines of this imported file");
  }
  return [&](raw_ostream &Out) { exports::writeCsv(Out, R.P, R.Rows, R.By); };
}

Expected<Writer> prepareHtml(ExportRequest &R) {
  Expected<viewer::SourceRoots> Roots =
      viewer::SourceRoots::make(R.Viewer.Roots, R.Sources);
  if (!Roots)
    return Roots.takeError();
  Expected<viewer::OfflinePage> Made =
      makeOfflinePage(std::move(R.Page), std::move(*Roots));
  if (!Made)
    return Made.takeError();
  viewer::OfflinePage Page = std::move(*Made);
  if (Page.NumSources)
    errs() << "footfall: the page has the text of "
           << report::formatCount(Page.NumSources, "source file") << '\n';
  if (Page.NumMissing)
    warn("the page lacks the text of " +
         report::formatCount(Page.NumMissing, "source file") +
         "; see --source-root and --source-map");
  if (!Page.NoGraph.empty())
    warn(Page.NoGraph);
  return [Html = std::move(Page.Html)](raw_ostream &Out) { Out << Html; };
}

constexpr ExportFormat Formats[] = {
    {"pprof", TakesNames | TakesMetric | IsBinary | HasTimedLines,
     preparePprof},
    {"callgrind", TakesNames | TakesMetric | TakesSourceMap | HasLines,
     prepareCallgrind},
    {"gprof", TakesMetric | IsBinary, prepareGprof},
    {"folded", TakesNames | TakesMetric | TakesBy,
     prepareStacks<exports::writeFolded>},
    {"speedscope", TakesNames | TakesMetric | TakesBy,
     prepareStacks<exports::writeSpeedscope>},
    {"chrome", IsTimeline, prepareChrome},
    {"dot", TakesNames | TakesMetric | TakesTop,
     prepareGraph<exports::writeDot>},
    {"vcg", TakesNames | TakesMetric | TakesTop,
     prepareGraph<exports::writeVcg>},
    {"lcov", TakesSourceMap | HasLines, prepareLcov},
    {"csv", TakesMetric | TakesNames | TakesTable | TakesBy, prepareCsv},
    {"llvm-sample", HasLines, prepareLlvmSample},
    {"symbol-order", TakesMetric, prepareSymbolOrder},
    {"html", TakesMetric | IsViewer | TakesSourceMap, prepareHtml},
};

} // namespace

ArrayRef<ExportFormat> exportFormats() { return Formats; }

} // namespace footfall::cli
