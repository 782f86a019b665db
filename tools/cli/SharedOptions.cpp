// Works out the page from the options, the terminal and the environment.

#include "cli/SharedOptions.h"

#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::cli {
namespace {

/// For a file or a pipe. Some C++ names run to thousands of characters.
constexpr unsigned DefaultWidth = 160;
constexpr unsigned SmallestWidth = 20;

winsize terminalSize(int Fd) {
  winsize Size{};
  ioctl(Fd, TIOCGWINSZ, &Size);
  return Size;
}

std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

} // namespace

unsigned terminalRows() { return terminalSize(STDOUT_FILENO).ws_row; }

void PageOptions::declare(std::vector<Option> &Options) {
  Options.push_back({"--width", "Fit names to this many columns", &Width, "N"});
  Options.push_back({"--full-names", "Never shorten a name", &FullNames});
  Options.push_back({"--color",
                     "auto (on a terminal), always or never",
                     &Colour,
                     "WHEN",
                     {"auto", "always", "never"}});
}

report::Page PageOptions::page() const { return page(outs(), STDOUT_FILENO); }

report::Page PageOptions::page(raw_ostream &Out, int Fd) const {
  unsigned Columns = Width ? Width : terminalSize(Fd).ws_col;
  if (!Columns &&
      (StringRef(variable("COLUMNS")).getAsInteger(10, Columns) || !Columns))
    Columns = DefaultWidth;
  bool CanColour = sys::Process::FileDescriptorIsDisplayed(Fd) &&
                   variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return {Out, FullNames ? SIZE_MAX : std::max(Columns, SmallestWidth),
          Colour == "always" || (Colour == "auto" && CanColour)};
}

std::vector<Option> ProfileCommand::options() {
  std::vector<Option> Options = ownOptions();
  Inputs.declarePaths(Options);
  Inputs.declareFilters(Options);
  Output.declare(Options);
  return Options;
}

Error ProfileCommand::run() {
  Expected<profile::Profile> Loaded = Inputs.load();
  if (!Loaded)
    return Loaded.takeError();
  return show(Output.page(), *Loaded);
}

} // namespace footfall::cli
