// footfall export

#include "cli/OutputFile.h"
#include "cli/ProgressLine.h"
#include "cli/TimelineOptions.h"
#include "export/Chrome.h"
#include "report/Summary.h"
#include "report/Units.h"
#include "trace/Reader.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace footfall::cli {
namespace {

constexpr StringLiteral Chrome = "chrome";

void warn(const Twine &Text) {
  WithColor::warning(errs(), "footfall")
      << report::printable(Text.str()) << '\n';
}

class ExportCommand : public Command {
public:
  StringRef name() const override { return "export"; }
  StringRef summary() const override {
    return "Write a profile in another tool's format";
  }
  StringRef examples() const override {
    return "  footfall export --format chrome -o trace.json\n"
           "  footfall export --format chrome -o slow.json --min-duration 10us";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"--format",
         "chrome: a timeline, for Perfetto and Chrome's DevTools",
         &Format,
         "FORMAT",
         {Chrome.str()}},
        {"-o,--output", "The file to write, or - for standard output", &Path,
         "OUT"}};
    Inputs.declare(Options);
    return Options;
  }

  Error run() override {
    if (Format.empty())
      return createStringError("--format is required; use one of " + Chrome);
    if (Path.empty())
      return createStringError(
          "-o is required; name a file, or - for standard output");
    if (trace::looksLikeProfile(Path))
      return createStringError(Path + " is a profile, and would be lost; name "
                                      "another file after -o");
    profile::Profile P;
    Expected<analysis::Excerpt> Part = Inputs.load(P);
    if (!Part)
      return Part.takeError();
    if (Error E = writeOutput(
            Path, [&](raw_fd_ostream &Out) { write(Out, P, *Part); }))
      return E;
    for (const std::string &Note : report::describeLosses(P))
      warn("incomplete: " + Note);
    return Error::success();
  }

private:
  static void write(raw_fd_ostream &Out, const profile::Profile &P,
                    analysis::Excerpt &Part) {
    ProgressLine Bar("exporting");
    if (!Out.is_displayed())
      Part.Tell = Bar.listener();
    bool IsTooLarge = exports::isTooLargeForBrowser(P, Part);
    Bar.clear();
    if (IsTooLarge)
      warn("this will write over " +
           Twine(exports::MostBytesForBrowser / 1'000'000) +
           " MB, more than a browser can be relied on to open; keep less with "
           "--min-duration, --from and --to, --depth, --function or --thread");
    exports::writeChrome(Out, P, Part);
  }

  std::string Format, Path;
  ExcerptOptions Inputs;
};

} // namespace

std::unique_ptr<Command> makeExportCommand() {
  return std::make_unique<ExportCommand>();
}

} // namespace footfall::cli
