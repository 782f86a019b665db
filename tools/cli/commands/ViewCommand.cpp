// footfall view
//
// A path that leads nowhere is bad usage. Any other trouble with a file is
// shown in the page, which can have it read again.

#include "cli/commands/RunningProfile.h"
#include "cli/options/Rewriting.h"
#include "cli/options/ViewerOptions.h"
#include "input/Inputs.h"
#include "run/Environment.h"
#include "viewer/server/Redirector.h"
#include "viewer/server/Remote.h"
#include "viewer/server/Server.h"
#include "viewer/session/Subprocess.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace footfall::cli {
namespace {

constexpr unsigned HighestPort = 65535;

/// Splits as a shell would, but expands nothing.
std::vector<std::string> splitCommand(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::string httpModule() { return privateDirectory() + "/footfall_http.so"; }

void openBrowser(StringRef Url) {
  std::vector<std::string> Words =
      splitCommand(StringRef(run::variable("BROWSER")).split(':').first);
  erase(Words, "%s");
  // Without a display, xdg-open would start a browser for the terminal.
  if (Words.empty() && (!run::variable("DISPLAY").empty() ||
                        !run::variable("WAYLAND_DISPLAY").empty()))
    Words = {"xdg-open"};
  std::optional<std::string> Public =
      Words.empty()
          ? std::nullopt
          : expectedToStdOptional(viewer::redirectOnceTo(httpModule(), Url));
  if (Public)
    Words.push_back(*Public);
  if (!Public || viewer::launch(Words))
    errs() << "footfall: found no browser to start; open that URL yourself\n";
}

std::vector<std::string> filesIn(ArrayRef<std::string> Paths) {
  std::vector<std::string> Files;
  if (auto Found = expectedToStdOptional(input::findInputs(Paths)))
    for (const input::InputFile &File : *Found)
      Files.push_back(File.Path);
  return Files;
}

/// The words that would give an option its present value.
void spellOut(const Option &O, std::vector<std::string> &Words) {
  std::string Name = O.Name.substr(O.Name.find("--"));
  auto Add = [&](const std::string &Value) {
    if (!Value.empty())
      Words.push_back(Name + "=" + Value);
  };
  if (auto *const *Flag = std::get_if<bool *>(&O.Value); Flag && **Flag)
    Words.push_back(Name);
  else if (auto *const *Number = std::get_if<unsigned *>(&O.Value))
    Add(**Number ? utostr(**Number) : "");
  else if (auto *const *Text = std::get_if<std::string *>(&O.Value))
    Add(**Text);
  else if (auto *const *List =
               std::get_if<std::vector<std::string> *>(&O.Value))
    for_each(**List, Add);
}

class ViewCommand : public Command {
public:
  StringRef name() const override { return "view"; }
  StringRef summary() const override {
    return "Explore or compare profiles in a browser";
  }
  StringRef examples() const override {
    return "  footfall view\n"
           "  footfall view --base old.footfall new.footfall\n"
           "  footfall view --pid $(pidof server)\n"
           "  footfall view build-host:runs/today";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options{
        {"--no-open", "Print the URL, and start no browser", &OpensNothing},
        {"--port", "Listen on this port of 127.0.0.1 (default: any)", &Port,
         "N"},
        {"--ssh", "For HOST:PATH, the ssh command with its options", &Ssh,
         "COMMAND"},
        {"--remote-footfall", "For HOST:PATH, where footfall is on that host",
         &RemoteProgram, "PATH"},
        {"--until-eof", "End when standard input does", &EndsWithInput}};
    append_range(Options, optionsOfServer());
    return Options;
  }

  Error run() override {
    if (Port > HighestPort)
      return createStringError("--port cannot be above " + Twine(HighestPort));
    if (Pid && !Inputs.Files.Paths.empty() &&
        !viewer::parseRemotePath(Inputs.Files.Paths.front()))
      return createStringError("give either --pid or a PATH");
    if (IsOfInterval && (!Pid || !Viewer.Base.empty()))
      return createStringError("--last needs --pid, and cannot go with --base");
    Inputs.Files.Since = IsOfInterval ? &Readings : nullptr;
    Expected<std::string> Host = takeHost();
    if (!Host)
      return Host.takeError();
    return Host->empty() ? serveHere() : serveFrom(*Host);
  }

private:
  /// Those that mean something where the profile is.
  std::vector<Option> optionsOfServer() {
    std::vector<Option> Options{
        {"--pid", "Follow this running program and its workers", &Pid, "PID"},
        {"--last", "Show only what was recorded since the last refresh",
         &IsOfInterval}};
    Viewer.declare(Options);
    Sources.declare(Options);
    Inputs.declareMetric(Options, "The metric that the page opens on");
    Inputs.declarePaths(Options);
    Inputs.declareFilters(Options);
    return Options;
  }

  /// Takes "HOST:" off the paths. Empty if they are all here.
  Expected<std::string> takeHost() {
    std::optional<std::string> Host;
    for (std::vector<std::string> *List : {&Inputs.Files.Paths, &Viewer.Base}) {
      for (std::string &Path : *List) {
        viewer::RemotePath Where = viewer::parseRemotePath(Path).value_or(
            viewer::RemotePath{"", Path});
        if (Host.value_or(Where.Host) != Where.Host)
          return createStringError(
              "all the paths must be on one machine, and '" + Path +
              "' is on another");
        Host = Where.Host;
        Path = Where.Path;
      }
      if (Host && !Host->empty())
        erase(*List, "");
    }
    return Host.value_or("");
  }

  void announce(StringRef Url) const {
    outs() << Url << '\n';
    outs().flush();
    if (!EndsWithInput)
      errs() << "footfall: serving the viewer; Ctrl-C ends it\n";
    if (!OpensNothing)
      openBrowser(Url);
  }

  Error serveFrom(const std::string &Host) {
    viewer::RemoteServer Wanted{splitCommand(Ssh), Host, {}, Port};
    if (Wanted.Ssh.empty())
      return createStringError("--ssh needs a command");
    StringRef Program = RemoteProgram;
    // The command starts in the home directory.
    Wanted.Command = {Program.consume_front("~/") ? "./" + Program.str()
                                                  : RemoteProgram,
                      "view", "--no-open", "--until-eof"};
    for (const Option &O : optionsOfServer())
      if (StringRef(O.Name).starts_with("-"))
        spellOut(O, Wanted.Command);
    // So that none is taken for an option, or for yet another host's.
    for (StringRef Path : Inputs.Files.Paths)
      Wanted.Command.push_back((Path.starts_with("/") ? "" : "./") +
                               Path.str());
    return serveRemotely(Wanted, [&](StringRef Url) { announce(Url); });
  }

  Error checkPaths() {
    if (Pid)
      return findLiveFiles(Pid).moveInto(Inputs.Files.Paths);
    if (Error E = Viewer.supplyPath(Inputs.Files.Paths))
      return E;
    // A later run is not to take the place of the one that is being viewed.
    if (Inputs.Files.Paths.empty()) {
      Expected<std::vector<input::InputFile>> Newest = input::findInputs({});
      if (!Newest)
        return Newest.takeError();
      for (const input::InputFile &File : *Newest)
        Inputs.Files.Paths.push_back(File.Path);
    }
    for (const std::string &Path :
         concat<std::string>(Inputs.Files.Paths, Viewer.Base))
      if (std::error_code Failure =
              sys::fs::access(Path, sys::fs::AccessMode::Exist);
          Failure && Path != "-")
        return createStringError(Path + ": " + Failure.message());
    return Error::success();
  }

  /// A save moves the live file, and puts a finished one in its place. If one
  /// came during the reading, what was read may be short, or look ended.
  Expected<viewer::Opening> load(const FollowedPaths &Followed) {
    constexpr unsigned MostTries = 3;
    for (unsigned Tries = 1;; ++Tries) {
      Inputs.Files.Paths = Followed.list();
      std::vector<std::string> Before = filesIn(Inputs.Files.Paths);
      Expected<viewer::Opening> Read = Viewer.open(Inputs);
      bool HasMoved = filesIn(Followed.list()) != Before;
      if (Read)
        Read->IsBehind = HasMoved;
      if (Read || !HasMoved || Tries == MostTries)
        return Read;
      consumeError(Read.takeError());
    }
  }

  Error serveHere() {
    if (Error E = checkPaths())
      return E;
    FollowedPaths Followed(Inputs.Files.Paths, /*AreLive=*/Pid != 0);
    Expected<analysis::PathMap> Map = Sources.map();
    Expected<viewer::SourceRoots> Roots =
        Map ? viewer::SourceRoots::make(Viewer.Roots, *Map) : Map.takeError();
    if (!Roots)
      return Roots.takeError();
    viewer::Server Site([&] { return load(Followed); }, std::move(*Roots));
    Expected<std::string> Url = Site.listen(httpModule(), Port);
    if (!Url)
      return Url.takeError();
    announce(*Url);
    Site.run(EndsWithInput);
    return Error::success();
  }

  bool OpensNothing = false, EndsWithInput = false, IsOfInterval = false;
  trace::Intervals Readings;
  unsigned Port = 0, Pid = 0;
  std::string Ssh = "ssh", RemoteProgram = "footfall";
  InputOptions Inputs;
  SourceOptions Sources;
  ViewerOptions Viewer;
};

} // namespace

std::unique_ptr<Command> makeViewCommand() {
  return std::make_unique<ViewCommand>();
}

} // namespace footfall::cli
