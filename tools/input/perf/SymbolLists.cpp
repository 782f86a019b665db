// A kernel moves as a whole at each boot. Its modules do not move with it, so
// they are named only if it is where it was.

#include "input/perf/SymbolLists.h"
#include "import/Text.h"
#include "instrument/metadata/Digest.h"
#include "object/DebugFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <sys/utsname.h>

using namespace llvm;
using footfall::imports::takeWord;

namespace footfall::input::perf {
namespace {

/// Empty if it cannot be read. The kernel's files have no size.
std::string contentsOf(const Twine &Path) {
  if (!sys::fs::is_regular_file(Path))
    return "";
  auto Buffer = MemoryBuffer::getFileAsStream(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

std::optional<uint64_t> takeHex(StringRef &Rest) {
  StringRef Word = takeWord(Rest);
  Word.consume_front("0x");
  uint64_t Value = 0;
  return Word.getAsInteger(16, Value) ? std::nullopt : std::optional(Value);
}

} // namespace

bool isRunning(const Kernel &Recorded) {
  utsname Own{};
  return Recorded.BuildId.empty()
             ? uname(&Own) == 0 && Recorded.Release == Own.release
             : Recorded.BuildId ==
                   objects::buildIdInNotes(contentsOf("/sys/kernel/notes"));
}

SymbolList listKernel(const Kernel &Recorded) {
  struct Entry {
    uint64_t At;
    StringRef Name;
    bool IsCode, IsInModule;
  };
  std::string Text = isRunning(Recorded) ? contentsOf("/proc/kallsyms") : "";
  std::vector<Entry> Entries;
  std::optional<uint64_t> Shift;
  for (StringRef Rest : split(Text, '\n')) {
    // All are zero for a user who may not know.
    uint64_t At = takeHex(Rest).value_or(0);
    StringRef Kind = takeWord(Rest), Name = takeWord(Rest);
    if (At)
      Entries.push_back(
          {At, Name, StringRef("tTwW").contains(Kind), !Rest.empty()});
    if (At && Recorded.AnchorAt && Name == Recorded.Anchor)
      Shift = Recorded.AnchorAt - At;
  }
  if (!Shift)
    return {};
  // Of several names for one address, the last is the one with least prefix.
  sort(Entries, [](const Entry &A, const Entry &B) {
    return std::tuple(A.At, B.Name.find_first_not_of('_'), B.Name) <
           std::tuple(B.At, A.Name.find_first_not_of('_'), A.Name);
  });
  SymbolList List;
  for (auto [Own, Next] : zip(Entries, drop_begin(Entries, !Entries.empty())))
    if (Own.IsCode && Own.At != Next.At && Own.IsInModule == Next.IsInModule &&
        !(Own.IsInModule && *Shift))
      List[Own.At + *Shift] = {Next.At + *Shift, Own.Name.str()};
  return List;
}

SymbolList listGeneratedCode(uint32_t Pid, sys::TimePoint<> Started) {
  // A file's times come from a coarser clock.
  constexpr std::chrono::seconds Slack(2);
  std::string Path = "/tmp/perf-" + utostr(Pid) + ".map";
  std::string Text = metadata::modificationTime(Path) <
                             std::max(Started, sys::TimePoint<>()) - Slack
                         ? ""
                         : contentsOf(Path);
  SymbolList List;
  for (StringRef Rest : split(Text, '\n')) {
    std::optional<uint64_t> At = takeHex(Rest), Size = takeHex(Rest);
    if (At && Size && !Rest.trim().empty())
      List[*At] = {*At + *Size, Rest.trim().str()};
  }
  return List;
}

} // namespace footfall::input::perf
