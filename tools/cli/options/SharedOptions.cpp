// Works out the page from the options, the terminal and the environment.

#include "cli/options/SharedOptions.h"
#include "analysis/heap/HeapSites.h"
#include "analysis/totals/Labels.h"
#include "cli/options/TimelineOptions.h"
#include "run/Environment.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::cli {
namespace {

/// For a file or a pipe. Some C++ names run to thousands of characters.
constexpr unsigned DefaultWidth = 160;
constexpr unsigned SmallestWidth = 20;
constexpr size_t PipeSize = 65536;

winsize terminalSize(int Fd) {
  winsize Size{};
  ioctl(Fd, TIOCGWINSZ, &Size);
  return Size;
}

} // namespace

unsigned terminalRows() { return terminalSize(STDOUT_FILENO).ws_row; }

void PageOptions::declare(std::vector<Option> &Options) {
  Options.push_back({"--width", "Fit names to this many columns", &Width, "N"});
  Options.push_back({"--names",
                     "short (default), parameters, templates, full or mangled",
                     &Names,
                     "FORM",
                     {"short", "parameters", "templates", "full", "mangled"}});
  Options.push_back({"--full-names", "The same as --names full", &FullNames});
  Options.push_back({"--color",
                     "auto (on a terminal), always or never",
                     &Colour,
                     "WHEN",
                     {"auto", "always", "never"}});
}

void PageOptions::label(profile::Profile &P) const {
  if (!FullNames && Names != "full")
    analysis::applyLabels(P, {.HidesParameters = Names != "parameters",
                              .AbbreviatesTemplates = Names != "templates",
                              .IsMangled = Names == "mangled"});
}

report::Page PageOptions::page() const { return page(outs(), STDOUT_FILENO); }

report::Page PageOptions::page(raw_ostream &Out, int Fd) const {
  unsigned Columns = Width ? Width : terminalSize(Fd).ws_col;
  if (!Columns &&
      (StringRef(run::variable("COLUMNS")).getAsInteger(10, Columns) ||
       !Columns))
    Columns = DefaultWidth;
  bool CanColour = sys::Process::FileDescriptorIsDisplayed(Fd) &&
                   run::variable("NO_COLOR").empty() &&
                   run::variable("TERM") != "dumb";
  bool IsWhole = FullNames || Names == "full" || Names == "mangled";
  return {Out, IsWhole ? SIZE_MAX : std::max(Columns, SmallestWidth),
          Colour == "always" || (Colour == "auto" && CanColour)};
}

std::vector<Option> ProfileCommand::options() {
  std::vector<Option> Options = ownOptions();
  Inputs.declareMetric(
      Options, "What to show and rank by: time, cycles, calls, or any other "
               "that the profile has");
  Inputs.declarePaths(Options);
  Inputs.declareFilters(Options);
  Options.push_back({"--from",
                     "Only the timeline from this time on, such as 1.5s", &From,
                     "TIME"});
  Options.push_back(
      {"--to", "Only the timeline before this time", &To, "TIME"});
  Output.declare(Options);
  return Options;
}

Error ProfileCommand::run() {
  Inputs.ReadsLines = readsLines();
  if (readsSystemLines())
    Inputs.Files.TimedLines = input::Lines::All;
  if (!From.empty() || !To.empty()) {
    if (Inputs.SplitsInlined)
      return createStringError("--inlined cannot go with --from or --to, since "
                               "a timeline has no inlined calls");
    if (Error E = readRange(From, To).moveInto(Inputs.Filters.Range))
      return E;
  }
  Expected<profile::Profile> Loaded = Inputs.load();
  if (!Loaded)
    return Loaded.takeError();
  if (!Loaded->Chosen)
    Loaded->Chosen = chooseMetric(*Loaded);
  if (ranksForPeople())
    analysis::liftHeapToUsers(*Loaded, Loaded->mainMetric());
  if (showsLabels())
    Output.label(*Loaded);
  if (!outs().is_displayed())
    outs().SetBufferSize(PipeSize);
  Error Result = show(Output.page(), *Loaded);
  // Freeing a large profile piece by piece takes longer than most views do.
  BuryPointer(std::make_unique<profile::Profile>(std::move(*Loaded)));
  return Result;
}

} // namespace footfall::cli
