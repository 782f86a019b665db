// footfall export

#include "analysis/totals/Labels.h"
#include "cli/commands/ExportFormats.h"
#include "cli/commands/OutputFile.h"
#include "cli/options/TimelineOptions.h"
#include "cli/options/Warning.h"
#include "report/format/Summary.h"
#include "trace/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::cli {
namespace {

using Trait = ExportFormat::Trait;
using enum ExportFormat::Trait;

std::vector<std::string> formatsWith(unsigned Traits) {
  std::vector<std::string> Names;
  for (const ExportFormat &F : exportFormats())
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
    Inputs.declareMetric(
        Options,
        "What to show: time, cycles, calls, or any other that the profile has");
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
    const ExportFormat &Chosen =
        *find_if(exportFormats(),
                 [&](const ExportFormat &F) { return F.Name == FormatName; });
    if (Error E = readOptions(Chosen))
      return E;
    if (Error E = load(Chosen))
      return E;
    if (Error E = protectInputs())
      return E;
    Expected<ExportFormat::Writer> Write = Chosen.Prepare(R);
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
  Error readOptions(const ExportFormat &Chosen) {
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
        {Inputs.Metric.empty() ? "" : "--metric", TakesMetric},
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

  Error load(const ExportFormat &Chosen) {
    if (Chosen.Traits & IsTimeline)
      return Timeline.load(Inputs, R.P).moveInto(R.Part);
    if (Chosen.Traits & IsViewer) {
      if (Error E = R.Viewer.open(Inputs).moveInto(R.Page))
        return E;
      // For the checks and the warnings that every format has.
      R.P.Sets = R.Page.Read.New.Sets;
      R.P.Notes = R.Page.Read.New.Notes;
      return Error::success();
    }
    Inputs.Filters.TextHides = true;
    Inputs.ReadsLines =
        (Chosen.Traits & HasLines) || R.Rows == exports::Table::Lines;
    if (Chosen.Traits & HasTimedLines)
      Inputs.Files.TimedLines = input::Lines::Own;
    Inputs.Files.KeepsFlows = Inputs.ReadsLines && !By.empty();
    if (Error E = Inputs.load().moveInto(R.P))
      return E;
    R.ShortensNames =
        Names.empty() ? (Chosen.Traits & TakesTop) != 0 : Names == "short";
    if (R.ShortensNames || Names == "mangled")
      analysis::applyLabels(R.P, {.IsMangled = Names == "mangled"});
    // Cycles are exact, and known on every line.
    R.Metric = Inputs.Metric.empty() && (Chosen.Traits & HasLines) &&
                       R.P.has(profile::metric::Cycles)
                   ? profile::metric::Cycles
                   : R.P.mainMetric();
    return Error::success();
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

  std::string FormatName, Path, By, Table, Names;
  unsigned Top = NotGiven;
  SourceOptions Sources;
  InputOptions Inputs;
  ExcerptOptions Timeline;
  ExportRequest R;
};

} // namespace

std::unique_ptr<Command> makeExportCommand() {
  return std::make_unique<ExportCommand>();
}

} // namespace footfall::cli
