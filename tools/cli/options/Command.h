// A subcommand, as a table of its options and a function to run.

#ifndef FOOTFALL_CLI_OPTIONS_COMMAND_H
#define FOOTFALL_CLI_OPTIONS_COMMAND_H

#include "llvm/Support/Error.h"

#include <memory>
#include <variant>
#include <vector>

namespace footfall::cli {

struct Option {
  /// With two dashes, perhaps after a short form as in "-o,--output"; or in
  /// capitals for a positional argument. A positional argument is required
  /// unless it is a list.
  std::string Name;
  std::string Help;
  std::variant<bool *, unsigned *, std::string *, std::vector<std::string> *>
      Value;
  /// How the help names its value.
  std::string Placeholder;
  /// The values that a string may have; empty for any.
  std::vector<std::string> Choices;
  /// For a positional list: it gets its first word and every later one as they
  /// are, whatever they look like.
  bool TakesTheRest = false;
  /// Its choices are only those to suggest.
  bool TakesOthers = false;
};

class Command {
public:
  virtual ~Command() = default;
  virtual llvm::StringRef name() const = 0;
  virtual llvm::StringRef summary() const = 0;
  virtual llvm::StringRef examples() const = 0;
  virtual std::vector<Option> options() = 0;
  virtual llvm::Error run() = 0;
  /// How footfall is to end after a successful run, in the form of waitpid.
  virtual int waitStatus() const { return 0; }
};

std::unique_ptr<Command> makeReportCommand();
std::unique_ptr<Command> makeFunctionCommand();
std::unique_ptr<Command> makeAnnotateCommand();
std::unique_ptr<Command> makeDiffCommand();
std::unique_ptr<Command> makeGrowthCommand();
std::unique_ptr<Command> makeAdviseCommand();
std::unique_ptr<Command> makeReplayCommand();
std::unique_ptr<Command> makeExportCommand();
std::unique_ptr<Command> makeMergeCommand();
std::unique_ptr<Command> makeViewCommand();
std::unique_ptr<Command> makeTopCommand();
std::unique_ptr<Command> makeInstrumentCommand();
std::unique_ptr<Command> makeRunCommand();

/// Fills in the chosen command's options. Null if it printed help instead.
llvm::Expected<Command *>
parseCommandLine(llvm::ArrayRef<std::unique_ptr<Command>> Commands,
                 llvm::ArrayRef<const char *> Words);

} // namespace footfall::cli

#endif
