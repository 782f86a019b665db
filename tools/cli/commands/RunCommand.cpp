// footfall run. Standard output is the program's, so the report goes to
// standard error. Nothing that goes wrong after the program has started changes
// the exit status, which is the program's too.

#include "analysis/threads/Waiting.h"
#include "analysis/totals/Labels.h"
#include "analysis/totals/Levels.h"
#include "cli/options/Rewriting.h"
#include "cli/options/SharedOptions.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"
#include "report/views/Views.h"
#include "run/Run.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using footfall::report::formatCount;
using footfall::report::Ink;

namespace footfall::cli {
namespace {

constexpr size_t MostRows = 30;
constexpr size_t MostLeftAlone = 10;

std::string shorten(StringRef Path) {
  SmallString<256> Here;
  if (!sys::fs::real_path(".", Here))
    Path.consume_front((Here + "/").str());
  return Path.str();
}

/// A program's own profile cannot know of the signal.
void noteSignal(profile::Profile &P, const run::Outcome &Done) {
  for (profile::Set &S : P.Sets)
    if (S.Run.pid() == Done.Pid && S.Run.Ending == file::Ending::Unknown) {
      S.Run.Ending = file::Ending::Signal;
      S.Run.EndingDetail = WTERMSIG(Done.WaitStatus);
    }
}

void printProfile(const report::Page &To, const run::Outcome &Done,
                  bool ShowsHeap) {
  const std::vector<std::string> &Paths = Done.Profiles;
  if (Paths.empty())
    return To.line("The program wrote no profile.", Ink::Warm);
  Expected<profile::Profile> P = input::load({Paths});
  if (!P)
    return To.line("No report: " + toString(P.takeError()), Ink::Warm);
  if (WIFSIGNALED(Done.WaitStatus))
    noteSignal(*P, Done);
  analysis::applyLabels(*P, {});
  P->Chosen = analysis::findWorkMetric(*P);
  analysis::settleLevels(*P);
  constexpr size_t MostHeapRows = 4;
  if (ShowsHeap && P->Metrics.findOfHeap(profile::Allocations)) {
    P->Chosen.reset();
    report::printHeap(To, *P, {{P->mainMetric()}, MostHeapRows});
  } else {
    report::printFlat(To, *P, {{P->mainMetric()}, MostRows});
  }
  To.line("Saved in " + shorten(Paths.front()) +
              (Paths.size() == 1
                   ? ""
                   : " and " + formatCount(Paths.size() - 1, "other file")) +
              ".",
          Ink::Faint);
}

void printSkipped(const report::Page &To, const run::Outcome &Done) {
  size_t Count = 0;
  for (const run::Outcome::PartlyCovered &File : Done.Skipped)
    for (const rewrite::LeftAlone &Function : File.Functions)
      if (++Count <= MostLeftAlone)
        To.line(sys::path::filename(File.Path) + ": " + describe(Function),
                Ink::Faint);
  if (Count > MostLeftAlone)
    To.line("... and " + formatCount(Count - MostLeftAlone) +
                " more; 'footfall instrument' lists all of a file's.",
            Ink::Faint);
}

class RunCommand : public Command {
public:
  StringRef name() const override { return "run"; }
  StringRef summary() const override {
    return "Run a program with probes added, and show where its time went";
  }
  StringRef examples() const override {
    return "  footfall run -- ./prog input.txt\n"
           "  footfall run --granularity block --all --quiet -- gzip -k big";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {.Name = "PROGRAM",
         .Help = "The program, and its arguments",
         .Value = &Wanted.Words,
         .TakesTheRest = true},

        {"--all", "Add probes to the system's libraries too",
         &Wanted.CoversSystem},
        {"--heap", "Also record allocations, the peak and leaks",
         &Wanted.RecordsHeap},
        {"--quiet", "Print no report", &Quiet}};
    Probes.declare(Options);
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    if (Wanted.Words.empty())
      return createStringError(
          "name a program, as in 'footfall run -- ./prog'");
    if (Error E = Probes.applyTo(Wanted.Probes))
      return E;

    Wanted.FindsProfiles = !Quiet;
    Expected<run::Outcome> Done = run::runProgram(Wanted);
    if (!Done)
      return Done.takeError();
    Status = Done->WaitStatus;
    print(*Done);
    return Error::success();
  }

  int waitStatus() const override { return Status; }

private:
  void print(const run::Outcome &Done) const {
    // In one piece, because the program's children may still be writing.
    std::string Text;
    raw_string_ostream Stream(Text);
    report::Page To = Output.page(Stream, STDERR_FILENO);
    if (!Quiet) {
      To.line();
      printProfile(To, Done, Wanted.RecordsHeap);
      printSkipped(To, Done);
      if (WIFSIGNALED(Done.WaitStatus))
        To.line("footfall: " + Wanted.Words.front() + " was killed by " +
                    report::describeSignal(WTERMSIG(Done.WaitStatus)),
                Ink::Warm);
    }
    for (const run::Outcome::Uncovered &File : Done.Failures)
      if (!Quiet || File.IsProgram)
        To.line("footfall: " + shorten(File.Path) +
                    " ran without probes: " + File.Reason,
                Ink::Warm);
    errs() << Text;
    errs().clear_error();
  }

  run::Request Wanted;
  ProbeOptions Probes;
  bool Quiet = false;
  PageOptions Output;
  int Status = 0;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() {
  return std::make_unique<RunCommand>();
}

} // namespace footfall::cli
