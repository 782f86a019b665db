// The footfall command. Only this file decides the exit status.

#include "cli/options/Command.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace footfall::cli;

static constexpr int BadUsageOrInput = 2;
/// As a shell reports it.
static constexpr int KilledBySignal = 128;

/// Returns a wait status.
static Expected<int> run(ArrayRef<const char *> Words) {
  const std::unique_ptr<Command> Commands[] = {
      makeReportCommand(), makeFunctionCommand(), makeAnnotateCommand(),
      makeDiffCommand(),   makeGrowthCommand(),   makeAdviseCommand(),
      makeReplayCommand(), makeExportCommand(),   makeMergeCommand(),
      makeViewCommand(),   makeTopCommand(),      makeInstrumentCommand(),
      makeRunCommand()};
  Expected<Command *> Chosen = parseCommandLine(Commands, Words);
  if (!Chosen)
    return Chosen.takeError();
  if (!*Chosen)
    return 0;
  Error Result = (*Chosen)->run();

  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  if (Result)
    return Result;
  // The reader has seen all that it wanted, as with "| head".
  if (!Failure || Failure == std::errc::broken_pipe)
    return (*Chosen)->waitStatus();
  return createStringError("cannot write to standard output: " +
                           Failure.message());
}

/// A shell tells death by SIGINT from status 130: only the first ends a loop.
static void dieOf(int Signal) {
  // A core dump of this process would replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  signal(Signal, SIG_DFL);
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, Signal);
  sigprocmask(SIG_UNBLOCK, &Set, nullptr);
  raise(Signal);
}

int main(int Count, char **Words) {
  Expected<int> Status = run(ArrayRef<const char *>(Words, Words + Count));
  if (Status && WIFEXITED(*Status))
    return WEXITSTATUS(*Status);
  if (Status) {
    dieOf(WTERMSIG(*Status));
    return KilledBySignal + WTERMSIG(*Status);
  }
  std::string Message = toString(Status.takeError());
  WithColor::error(errs(), "footfall");
  for (StringRef Line : split(Message, '\n'))
    errs() << footfall::report::printable(Line) << '\n';
  errs().clear_error();
  return BadUsageOrInput;
}
