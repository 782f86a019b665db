// footfall merge

#include "cli/commands/OutputFile.h"
#include "cli/options/InputOptions.h"
#include "cli/options/ProgressLine.h"
#include "cli/options/Warning.h"
#include "import/Import.h"
#include "input/Inputs.h"
#include "input/Merge.h"
#include "trace/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::cli {
namespace {

std::string listOf(const input::Mishaps &Some) {
  size_t More = Some.Count - Some.First.size();
  return join(Some.First, ", ") +
         (More ? " and " + utostr(More) + " more" : "");
}

void warnOfSources(const input::Mishaps &Some, StringRef Why) {
  if (Some.Count)
    warn("did not embed " + report::formatCount(Some.Count, "source") + " " +
         Why + ": " + listOf(Some));
}

class MergeCommand : public Command {
public:
  StringRef name() const override { return "merge"; }
  StringRef summary() const override { return "Make one file from many"; }
  StringRef examples() const override {
    return "  footfall merge -o job.footfall profiles/\n"
           "  footfall merge -o share.footfall --embed-sources";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"-o,--output", "The file to write, or - for standard output", &Path,
         "OUT"},
        {"--embed-sources", "Store the source files too, unless they changed",
         &EmbedsSources}};
    Sources.declare(Options);
    Inputs.declarePaths(Options);
    // A merged file keeps every event.
    erase_if(Options, [](const Option &O) { return O.Name == "--event"; });
    return Options;
  }

  Error run() override {
    input::MergeOptions How{Path, EmbedsSources};
    if (Error E = Sources.map().moveInto(How.SourceMap))
      return E;
    if (!EmbedsSources && !How.SourceMap.empty())
      return createStringError("--source-map needs --embed-sources");
    if (Error E = checkOutput())
      return E;

    input::MergeOutcome Outcome;
    if (Error E = tryToWriteOutput(Path, [&](raw_fd_ostream &Out) {
          ProgressLine Bar("merging");
          Inputs.Files.Tell = Bar.listener();
          return input::merge(Inputs.Files, How, Out).moveInto(Outcome);
        }))
      return E;
    warnOf(Outcome);
    return Error::success();
  }

private:
  /// With "-o *.footfall", the first profile is taken for the output.
  Error checkOutput() const {
    if (Path.empty())
      return createStringError(
          "-o is required; name a file, or - for standard output");
    if (Path == "-" && outs().is_displayed())
      return createStringError("standard output is a terminal; name a file "
                               "after -o, or use a pipe");
    trace::FileKind Kind = trace::kindOf(Path);
    std::string Start = input::startOf(Path);
    if (StringRef(Start).starts_with(ELF::ElfMagic))
      return wouldBeLost("a program");
    if (Kind == trace::FileKind::Merged ||
        (Kind == trace::FileKind::Other &&
         imports::recognise(Start) == imports::Likeness::None))
      return Error::success();
    Expected<std::vector<input::InputFile>> Files =
        input::findInputs(Inputs.Files.Paths);
    if (!Files)
      return Files.takeError();
    if (none_of(*Files, [&](const input::InputFile &F) {
          return sys::fs::equivalent(F.Path, Path);
        }))
      return wouldBeLost("a profile that is not being merged");
    std::optional<trace::Process> Run =
        expectedToStdOptional(trace::readProcess(Path));
    return Run && Run->IsRunning ? wouldBeLost("still being written")
                                 : Error::success();
  }

  Error wouldBeLost(StringRef What) const {
    return createStringError(Path + " is " + What +
                             ", and would be lost; name another file after -o");
  }

  void warnOf(const input::MergeOutcome &Outcome) const {
    for (const std::string &Note : Outcome.Incomplete.First)
      warn("incomplete: " + Note);
    if (size_t More =
            Outcome.Incomplete.Count - Outcome.Incomplete.First.size())
      warn("incomplete: " + Twine(More) + " more");
    warnOfSources(Outcome.Changed, "that changed since the build, or may have");
    warnOfSources(Outcome.Missing,
                  "that could not be found; try --source-map OLD=NEW");
    warnOfSources(Outcome.TooLarge, "over the limit on size");
    if (EmbedsSources && !Outcome.NumSources)
      warn("the profiles name no source files, so none was embedded");
  }

  std::string Path;
  bool EmbedsSources = false;
  InputOptions Inputs;
  SourceOptions Sources;
};

} // namespace

std::unique_ptr<Command> makeMergeCommand() {
  return std::make_unique<MergeCommand>();
}

} // namespace footfall::cli
