// The footfall command. Only this file decides the exit status.

#include "cli/Command.h"
#include "report/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace footfall::cli;

static constexpr int BadUsageOrInput = 2;

static Error run(ArrayRef<const char *> Words) {
  const std::unique_ptr<Command> Commands[] = {
      makeReportCommand(), makeFunctionCommand(), makeAnnotateCommand(),
      makeTopCommand(), makeInstrumentCommand()};
  Expected<Command *> Chosen = parseCommandLine(Commands, Words);
  if (!Chosen || !*Chosen)
    return Chosen.takeError();
  Error Result = (*Chosen)->run();

  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  // The reader has seen all that it wanted, as with "| head".
  if (Result || !Failure || Failure == std::errc::broken_pipe)
    return Result;
  return createStringError("cannot write to standard output: " +
                           Failure.message());
}

int main(int Count, char **Words) {
  Error Failure = run(ArrayRef<const char *>(Words, Words + Count));
  if (!Failure)
    return 0;
  std::string Message = toString(std::move(Failure));
  WithColor::error(errs(), "footfall");
  for (StringRef Line : split(Message, '\n'))
    errs() << footfall::report::printable(Line) << '\n';
  return BadUsageOrInput;
}
