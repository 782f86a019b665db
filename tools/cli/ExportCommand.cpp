// footfall export
//
// Each format is a row of a table. Its function does all that can fail before
// the output is opened, and returns what will write it.

#include "analysis/GraphTrim.h"
#include "analysis/Labels.h"
#include "analysis/Lines.h"
#include "cli/OutputFile.h"
#include "cli/ProgressLine.h"
#include "cli/TimelineOptions.h"
#include "cli/ViewerOptions.h"
#include "cli/Warning.h"
#include "export/Callgrind.h"
#include "export/Chrome.h"
#include "export/Csv.h"
#include "export/Dot.h"
#include "export/Folded.h"
#include "export/Gprof.h"
#include "export/Lcov.h"
#include "export/Pprof.h"
#include "export/Speedscope.h"
#include "export/Vcg.h"
#include "report/Summary.h"
#include "report/Units.h"
#include "trace/Reader.h"
#include "viewer/Offline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using footfall::analysis::Figure;
using footfall::profile::Profile;

namespace footfall::cli {
namespace {

/// What was asked for, and the profile after its filters.
struct Request {
  Profile P;
  Figure Metric = Figure::Time;
  exports::Split By = exports::Split::Nothing;
  exports::Table Rows = exports::Table::Functions;
  unsigned NumCostliest = analysis::DefaultCostliest;
  bool ShortensNames = false;
  std::string Executable;
  analysis::PathMap Sources;
  analysis::Excerpt Part;
  ViewerOptions Viewer;
  std::optional<Profile> Base;
};

using Writer = std::function<void(raw_fd_ostream &)>;

Error requireCost(const Request &R, StringRef Format) {
  if (R.Metric != Figure::Calls)
    return Error::success();
  return createStringError(Format + " has calls only beside a cost; it needs a "
                                    "--metric of time, cycles or samples");
}

Error requireLines(const Profile &P, bool WithCounts) {
  if (WithCounts && !P.HasLineCounts)
    return createStringError("the profile does not say how often lines ran");
  if (P.HasCycles || !P.Lines.empty())
    return Error::success();
  return createStringError("the profile has no lines; " +
                           analysis::HowToCountCycles);
}

void warnIfWeightless(const Request &R) {
  if (none_of(R.P.Contexts, [&](const profile::Context &C) {
        return analysis::valueOf(R.Metric, C.Self, C.Calls);
      }))
    warn("no stack has any " + nameOf(R.Metric) + "; try another --metric");
}

/// The reader will put figures beside the text at each path. Returns the paths
/// at which there is none.
std::vector<StringRef> locateSources(Request &R) {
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

Expected<Writer> preparePprof(Request &R) {
  return [&](raw_ostream &Out) { exports::writePprof(Out, R.P, R.Metric); };
}

Expected<Writer> prepareCallgrind(Request &R) {
  if (Error E = requireCost(R, "callgrind"))
    return E;
  if (!R.P.HasCalls || !R.P.HasArcCounts)
    warn("the profile does not count calls, so each is given as 1");
  locateSources(R);
  return [&](raw_ostream &Out) { exports::writeCallgrind(Out, R.P, R.Metric); };
}

Expected<Writer> prepareGprof(Request &R) {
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
      warn(report::formatShare(Part, Whole) + " of the " + nameOf(R.Metric) +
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

template <auto Write> Expected<Writer> prepareStacks(Request &R) {
  warnIfWeightless(R);
  return [&](raw_ostream &Out) { Write(Out, R.P, R.Metric, R.By); };
}

Expected<Writer> prepareChrome(Request &R) {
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

template <auto Write> Expected<Writer> prepareGraph(Request &R) {
  return [&](raw_ostream &Out) {
    Write(Out, exports::draw(R.P, R.Metric, R.NumCostliest, R.ShortensNames));
  };
}

Expected<Writer> prepareLcov(Request &R) {
  if (Error E = requireLines(R.P, /*WithCounts=*/true))
    return E;
  std::vector<profile::Line> Lines = analysis::listLines(R.P);
  if (Lines.empty())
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

Expected<Writer> prepareCsv(Request &R) {
  if (R.Rows == exports::Table::Lines) {
    if (Error E = requireLines(R.P, /*WithCounts=*/false))
      return E;
    if (!R.P.Lines.empty() && exports::divide(R.P, R.By).Parts.size() > 1)
      return createStringError("--by cannot split lines that are imported, or "
                               "that have the cost of hidden functions");
  }
  return [&](raw_ostream &Out) { exports::writeCsv(Out, R.P, R.Rows, R.By); };
}

Expected<Writer> prepareHtml(Request &R) {
  Expected<viewer::SourceRoots> Roots =
      viewer::SourceRoots::make(R.Viewer.Roots, R.Sources);
  if (!Roots)
    return Roots.takeError();
  viewer::OfflinePage Page = makeOfflinePage(R.P, R.Base, std::move(*Roots));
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

enum Trait : uint16_t {
  TakesMetric = 1 << 0,
  TakesBy = 1 << 1,
  TakesTable = 1 << 2,
  TakesTop = 1 << 3,
  TakesSourceMap = 1 << 4,
  /// It takes a replay's flags.
  IsTimeline = 1 << 5,
  IsBinary = 1 << 6,
  HasLines = 1 << 7,
  TakesNames = 1 << 8,
  IsViewer = 1 << 9,
};

struct Format {
  StringLiteral Name;
  unsigned Traits;
  Expected<Writer> (*Prepare)(Request &);
};

const Format Formats[] = {
    {"pprof", TakesNames | TakesMetric | IsBinary, preparePprof},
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
    {"csv", TakesNames | TakesTable | TakesBy, prepareCsv},
    {"html", IsViewer | TakesSourceMap | HasLines, prepareHtml},
};

std::vector<std::string> formatsWith(unsigned Traits) {
  std::vector<std::string> Names;
  for (const Format &F : Formats)
    if ((F.Traits & Traits) == Traits)
      Names.push_back(F.Name.str());
  return Names;
}

class ExportCommand : public Command {
public:
  StringRef name() const override { return "export"; }
  StringRef summary() const override {
    return "Write a profile in another tool's format";
  }
  StringRef examples() const override {
    return "  footfall export --format pprof -o profile.pb.gz\n"
           "  footfall export --format dot -o - --metric cycles | dot -Tsvg\n"
           "  footfall export --format csv -o ranks.csv --by rank out/\n"
           "  footfall export --format chrome -o slow.json --min-duration 10us";
  }

  std::vector<Option> options() override {
    auto For = [](Trait T) { return " (" + join(formatsWith(T), ", ") + ")"; };
    std::vector<Option> Options{
        {"--format", join(formatsWith(0), ", "), &FormatName, "FORMAT",
         formatsWith(0)},
        {"-o,--output", "The file to write, or - for standard output", &Path,
         "OUT"},
        {"--metric",
         "The figure to show: " + join(analysis::figureNames(), ", "), &Metric,
         "FIGURE", analysis::figureNames()},
        {"--by", "Keep apart each " + join(Splits, ", ") + For(TakesBy), &By,
         "WHAT", Splits},
        {"--table",
         "A row for each of the " + join(Tables, ", ") + For(TakesTable),
         &Table, "WHAT", Tables},
        {"--top",
         "Draw the paths to this many functions, or 0 for all" + For(TakesTop),
         &Top, "N"},
        {"--names",
         "full, short or mangled (default: short in a graph, or else full)",
         &Names,
         "FORM",
         {"full", "short", "mangled"}}};
    R.Viewer.declare(Options, For(IsViewer));
    Sources.declare(Options);
    Inputs.declarePaths(Options);
    Inputs.declareFilters(Options);
    Timeline.declare(Options);
    return Options;
  }

  Error run() override {
    if (!Inputs.Files.Executables.empty())
      R.Executable = Inputs.Files.Executables.back();
    if (FormatName.empty())
      return createStringError("--format is required; use one of " +
                               join(formatsWith(0), ", "));
    const Format &Chosen = *find_if(
        Formats, [&](const Format &F) { return F.Name == FormatName; });
    if (Error E = readOptions(Chosen))
      return E;
    if (Error E = load(Chosen))
      return E;
    if (Error E = protectInputs())
      return E;
    Expected<Writer> Write = Chosen.Prepare(R);
    if (!Write)
      return Write.takeError();
    if (Error E = writeOutput(Path, *Write))
      return E;
    for (const std::string &Note : report::describeLosses(R.P))
      warn("incomplete: " + Note);
    for (const std::string &Note : R.P.Notes)
      warn(Note);
    return Error::success();
  }

private:
  Error readOptions(const Format &Chosen) {
    if (Path.empty())
      return createStringError(
          "-o is required; name a file, or - for standard output");
    if (trace::looksLikeProfile(Path))
      return createStringError(Path + " is a profile, and would be lost; name "
                                      "another file after -o");
    if (Path == "-" && (Chosen.Traits & IsBinary) && outs().is_displayed())
      return createStringError(FormatName +
                               " is not text, and would garble "
                               "the terminal; name a file after -o");
    if (Error E = Sources.map().moveInto(R.Sources))
      return E;
    const std::pair<StringRef, Trait> Given[] = {
        {Metric.empty() ? "" : "--metric", TakesMetric},
        {By.empty() ? "" : "--by", TakesBy},
        {Table.empty() ? "" : "--table", TakesTable},
        {Top == NotGiven ? "" : "--top", TakesTop},
        {Names.empty() ? "" : "--names", TakesNames},
        {R.Sources.empty() ? "" : "--source-map", TakesSourceMap},
        {R.Viewer.firstGiven(), IsViewer},
        {Timeline.firstGiven(), IsTimeline}};
    for (auto [Flag, Needed] : Given)
      if (!Flag.empty() && !(Chosen.Traits & Needed))
        return createStringError(Flag + " does not apply to " + FormatName +
                                 "; it is for " +
                                 join(formatsWith(Needed), ", "));
    if (!By.empty())
      R.By = static_cast<exports::Split>(find(Splits, By) - Splits.begin() + 1);
    if (!Table.empty())
      R.Rows =
          static_cast<exports::Table>(find(Tables, Table) - Tables.begin());
    if (Top != NotGiven)
      R.NumCostliest = Top;
    return Error::success();
  }

  Error load(const Format &Chosen) {
    if (Chosen.Traits & IsTimeline)
      return Timeline.load(Inputs, R.P).moveInto(R.Part);
    Inputs.Filters.TextHides = true;
    Inputs.ReadsLines =
        (Chosen.Traits & HasLines) || R.Rows == exports::Table::Lines;
    Inputs.Files.KeepsFlows = Inputs.ReadsLines && !By.empty();
    if (Error E = Inputs.load().moveInto(R.P))
      return E;
    if (Error E = R.Viewer.loadBase(Inputs).moveInto(R.Base))
      return E;
    R.ShortensNames =
        Names.empty() ? (Chosen.Traits & TakesTop) != 0 : Names == "short";
    if (R.ShortensNames || Names == "mangled")
      analysis::applyLabels(R.P, {.IsMangled = Names == "mangled"});
    // Of our costs, only cycles are known line by line.
    Figure Default = (Chosen.Traits & HasLines) && R.P.HasCycles
                         ? Figure::Cycles
                         : analysis::mainFigure(R.P);
    R.Metric = analysis::parseFigure(Metric).value_or(Default);
    if (Metric.empty() || hasFigure(R.P, R.Metric))
      return Error::success();
    return createStringError(
        "--metric " + Metric + ": the profile has only " +
        join(analysis::figureNames(&R.P), ", ") +
        (R.Metric == Figure::Cycles && R.P.Sets.front().Format.empty()
             ? "; cycles need --footfall-granularity=block"
             : ""));
  }

  Error protectInputs() const {
    if (Path == "-" || !sys::fs::is_regular_file(Path))
      return Error::success();
    auto IsOutput = [&](StringRef Input) {
      return sys::fs::equivalent(Input, Path);
    };
    if (IsOutput(R.Executable) || any_of(R.Viewer.Base, IsOutput) ||
        any_of(R.P.Sets, [&](const profile::Set &S) {
          return IsOutput(S.Path) || IsOutput(S.Run.Program);
        }))
      return createStringError(Path + " is an input, and would be lost; name "
                                      "another file after -o");
    return Error::success();
  }

  static constexpr unsigned NotGiven = UINT32_MAX;
  /// In the order of exports::Split and exports::Table.
  const std::vector<std::string> Splits{"host", "rank", "process", "thread"},
      Tables{"functions", "edges", "lines"};

  std::string FormatName, Path, Metric, By, Table, Names;
  unsigned Top = NotGiven;
  SourceOptions Sources;
  InputOptions Inputs;
  ExcerptOptions Timeline;
  Request R;
};

} // namespace

std::unique_ptr<Command> makeExportCommand() {
  return std::make_unique<ExportCommand>();
}

} // namespace footfall::cli
