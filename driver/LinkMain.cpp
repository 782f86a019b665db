// footfall-link: links, instruments the result, and strips it if the line asked
// for that. Once the linker has succeeded, the output is either finished or
// removed: a build tool would take a file without probes for up to date.

#include "Become.h"
#include "LinkPlan.h"
#include "ResponseFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace footfall::driver;

namespace {

using Words = std::vector<std::string>;

constexpr StringLiteral Wrapper = FOOTFALL_WRAPPER;

/// Removes a file at the end of a scope or on a signal, unless told to keep it.
class Unfinished {
public:
  explicit Unfinished(StringRef Path) : Path(Path) {
    sys::RemoveFileOnSignal(Path);
  }
  Unfinished(const Unfinished &) = delete;
  Unfinished &operator=(const Unfinished &) = delete;
  ~Unfinished() {
    if (std::error_code Problem =
            IsKept ? std::error_code() : sys::fs::remove(Path))
      WithColor::warning(errs(), Wrapper)
          << "cannot remove " << Path << ": " << Problem.message() << '\n';
    sys::DontRemoveFileOnSignal(Path);
  }

  void keep() { IsKept = true; }

private:
  std::string Path;
  bool IsKept = false;
};

/// Returns the exit status.
Expected<int> run(const Words &Command) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  if (!Path)
    return createStringError("cannot run '" + Command.front() +
                             "': it is not on PATH");
  std::string Problem;
  int Status = sys::ExecuteAndWait(*Path, to_vector_of<StringRef>(Command),
                                   std::nullopt, {}, 0, 0, &Problem);
  if (Status < 0)
    return createStringError("'" + Command.front() + "' failed: " + Problem);
  return Status;
}

Expected<int> runLinker(const LinkPlan &Plan) {
  Words Command = Plan.Program;
  if (!Plan.NeedsResponseFile) {
    append_range(Command, Plan.Arguments);
    return run(Command);
  }

  SmallString<128> Path;
  if (std::error_code Problem =
          sys::fs::createTemporaryFile(Wrapper, "rsp", Path))
    return createStringError("cannot make a response file in TMPDIR: " +
                             Problem.message());
  Unfinished ResponseFile(Path);
  if (std::error_code Problem =
          sys::writeFileWithEncoding(Path, responseFileText(Plan.Arguments)))
    return createFileError(Path, Problem);
  Command.push_back(("@" + Path).str());
  return run(Command);
}

Expected<int> instrument(const LinkPlan &Plan, const Installation &Home) {
  // So that no program takes it for an option.
  std::string Output = (Plan.Output[0] == '-' ? "./" : "") + Plan.Output;
  Unfinished Linked(Output);
  // Beside the output, because a rename cannot cross file systems.
  SmallString<128> Name, Path(sys::path::parent_path(Output));
  sys::fs::createUniquePath("instrumented-%%%%%%%%", Name, false);
  sys::path::append(Path, Name);
  std::string Copy(Path);
  Unfinished Instrumented(Copy);

  Words Rewrite{Home.footfall(),
                "instrument",
                "--quiet",
                Output,
                "-o",
                Copy,
                "--granularity",
                Plan.Wanted.Level == Granularity::Block ? "block" : "function"};
  if (Plan.Wanted.Timeline)
    append_range(Rewrite, Words{"--mode=timeline",
                                "--untimed-below=" +
                                    std::to_string(Plan.Wanted.UntimedBelow)});
  for (const std::string &Pattern : Plan.Wanted.Include)
    Rewrite.push_back("--include=" + Pattern);
  for (const std::string &Pattern : Plan.Wanted.Exclude)
    Rewrite.push_back("--exclude=" + Pattern);
  if (Expected<int> Status = run(Rewrite); !Status || *Status)
    return Status;

  if (!Plan.StripOptions.empty()) {
    Words Strip{"strip", Copy};
    append_range(Strip, Plan.StripOptions);
    if (Expected<int> Status = run(Strip); !Status || *Status)
      return Status;
  }
  if (std::error_code Problem = sys::fs::rename(Copy, Output))
    return createFileError(Output, Problem);
  Linked.keep();
  return 0;
}

/// Changes whenever a linker writes the file. Empty unless it is a regular one.
std::optional<std::pair<sys::fs::UniqueID, sys::TimePoint<>>>
versionOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return std::nullopt;
  return std::pair(Status.getUniqueID(), Status.getLastModificationTime());
}

Expected<int> link(ArrayRef<const char *> Given, const Installation &Home) {
  Expected<LinkPlan> Plan = planLink(Given, Home);
  if (!Plan)
    return Plan.takeError();
  if (Plan->Wanted.Asks != Question::None) {
    outs() << Plan->Wanted.answer();
    return 0;
  }
  if (!Plan->Warning.empty())
    WithColor::warning(errs(), Wrapper) << Plan->Warning << '\n';

  auto Before = versionOf(Plan->Output);
  if (Expected<int> Status = runLinker(*Plan); !Status || *Status)
    return Status;
  // The output was /dev/null, or some option made the driver stop early.
  if (auto After = versionOf(Plan->Output); !After || After == Before)
    return 0;
  return instrument(*Plan, Home);
}

} // namespace

int main(int Count, char **Given) {
  Expected<int> Status = link(ArrayRef<const char *>(Given + 1, Given + Count),
                              Installation(Given[0]));
  if (Status)
    return *Status;
  return fail(Wrapper, toString(Status.takeError()));
}
