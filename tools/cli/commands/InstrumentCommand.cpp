// footfall instrument

#include "cli/options/Rewriting.h"
#include "instrument/metadata/RetiredFiles.h"
#include "report/format/Units.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::cli {
namespace {

class InstrumentCommand : public Command {
public:
  StringRef name() const override { return "instrument"; }
  StringRef summary() const override {
    return "Add probes to a copy of a linked executable or library";
  }
  StringRef examples() const override {
    return "  footfall instrument prog -o prog.profiled --granularity block\n"
           "  footfall instrument libgrid.so -o probed/libgrid.so --exclude "
           "'std::*'";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"PROGRAM", "An executable or a shared library", &Input},
        {"-o,--output", "Where to write the copy", &Output, "OUT"},
        {"--debug-file", "Take names and lines from this file",
         &Wanted.DebugFile, "FILE"},
        {"--quiet", "Print only the functions left alone", &Quiet}};
    Probes.declare(Options);
    return Options;
  }

  Error run() override {
    if (Output.empty())
      return createStringError("name the copy with -o OUT; see 'footfall "
                               "instrument --help'");
    if (sys::fs::equivalent(Input, Output))
      return createStringError(Output + ": this is the original, which is "
                                        "never changed; give -o another name");
    if (Error E = Probes.applyTo(Wanted))
      return E;
    if (Error E = metadata::checkNotRetired(Input))
      return E;

    Expected<rewrite::Outcome> Done =
        rewrite::instrument(Input, Output, Wanted);
    if (!Done)
      return Done.takeError();
    print(*Done);
    return Error::success();
  }

private:
  void print(const rewrite::Outcome &Done) const {
    std::string Text;
    for (const rewrite::LeftAlone &Function : Done.Skipped)
      Text += "footfall: " + report::printable(describe(Function)) + '\n';
    if (!Quiet)
      Text += "footfall: wrote " + report::printable(Output) +
              ", with probes in " +
              report::formatCount(Done.NumInstrumented, "function") +
              (Done.Skipped.empty()
                   ? ""
                   : " and " + report::formatCount(Done.Skipped.size()) +
                         " left alone") +
              '\n';
    errs() << Text;
  }

  std::string Input, Output;
  ProbeOptions Probes;
  rewrite::Options Wanted;
  bool Quiet = false;
};

} // namespace

std::unique_ptr<Command> makeInstrumentCommand() {
  return std::make_unique<InstrumentCommand>();
}

} // namespace footfall::cli
