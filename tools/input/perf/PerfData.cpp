// Follows each process's mappings through the records, and so turns a sample's
// addresses into places in files. Each place is named once, at the end, in the
// order of the code.

#include "input/perf/PerfData.h"
#include "input/perf/Binaries.h"
#include "input/perf/Samples.h"
#include "input/perf/SymbolLists.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using footfall::imports::Index;
using footfall::imports::PerfSamples;
using footfall::objects::containing;

namespace footfall::input::perf {
namespace {

constexpr StringLiteral KernelImage = "[kernel.kallsyms]";
/// In a record's flags, and a record's type. Older headers lack them.
constexpr uint16_t MappingHasBuildId = 1 << 14, WasFilteredOut = 1 << 15;
constexpr uint32_t DeferredStack = 22;

bool isFile(StringRef Path) {
  return Path.starts_with("/") &&
         none_of(std::array{"//", "/memfd:", "/dev/zero", "/anon_hugepage",
                            "/SYSV"},
                 [&](StringRef Start) { return Path.starts_with(Start); });
}

/// The kernel has the upper half of the addresses.
bool isInKernel(uint64_t At) { return static_cast<int64_t>(At) < 0; }

/// For a file that perf did not get as far as naming them in.
std::string nameOf(const Event &E) {
  constexpr StringLiteral Hardware[] = {"cycles",           "instructions",
                                        "cache-references", "cache-misses",
                                        "branches",         "branch-misses"};
  constexpr StringLiteral Software[] = {"cpu-clock", "task-clock",
                                        "page-faults", "context-switches"};
  ArrayRef<StringLiteral> Known;
  if (E.How.type == PERF_TYPE_HARDWARE || E.How.type == PERF_TYPE_SOFTWARE)
    Known = E.How.type == PERF_TYPE_HARDWARE ? ArrayRef(Hardware)
                                             : ArrayRef(Software);
  return !E.Name.empty() ? E.Name
         : E.How.config < Known.size()
             ? Known[E.How.config].str()
             : "event-" + utostr(E.How.type) + "-" + utostr(E.How.config);
}

class SampleNamer {
public:
  SampleNamer(const trace::Source &From,
              std::optional<sys::TimePoint<>> Recorded)
      : File(From), Recorded(Recorded) {}

  Expected<PerfSamples> run() {
    if (Error E = File.read([this](const Record &R) { return take(R); }))
      return E;
    nameFrames();
    if (Started || Programs.size() == 1)
      All.Program = Started ? Programs[*Started] : Programs.begin()->second;
    All.Host = File.Host;
    All.Damage = File.Damage.empty() ? All.Damage : File.Damage;
    // Fewer than one in a hundred are usual, as a process starts and ends.
    if (NumCut * 100 > NumUnwound)
      All.Notes.push_back(formatv(
          "{0}% of the stacks could not be followed to their start, so outer "
          "functions' totals are too low. If they are deep, use perf record "
          "--call-graph dwarf,65528.",
          NumCut * 100 / NumUnwound));
    return std::move(All);
  }

private:
  struct Module {
    std::string Path;
    Build Wanted;
    /// Opened when a sample needs it.
    std::unique_ptr<Binary> Code;
    /// Indices of frames, by offset.
    std::map<uint64_t, Index> Frames;
  };

  struct Mapping {
    uint64_t End, Offset;
    /// Null for memory that is no file's.
    Module *Of;
  };
  using Mappings = std::map<uint64_t, Mapping>;

  Error take(const Record &R) {
    Reader In(R.Body, 0);
    switch (R.Header.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      addMapping(R, In);
      break;
    case PERF_RECORD_COMM: {
      uint32_t Pid = In.fixed(4), Tid = In.fixed(4);
      ThreadNames[Tid] = In.string();
      if (R.Header.misc & PERF_RECORD_MISC_COMM_EXEC) {
        NumMappings -= std::min(NumMappings, Processes[Pid].size());
        Processes.erase(Pid);
        Programs.erase(Pid);
        Parents.erase(Pid);
        Started = Started.value_or(Pid);
      }
      break;
    }
    case PERF_RECORD_FORK: {
      uint32_t Pid = In.fixed(4), Parent = In.fixed(4), Tid = In.fixed(4);
      if (Pid != Parent) {
        NumMappings += (Processes[Pid] = Processes[Parent]).size();
        Parents[Pid] = Parent;
      }
      ThreadNames[Tid] = ThreadNames[In.fixed(4)];
      break;
    }
    case PERF_RECORD_LOST:
    case PERF_RECORD_LOST_SAMPLES:
      if (!(R.Header.misc & WasFilteredOut))
        All.Damage = imports::LostSamples;
      break;
    case DeferredStack:
      return createStringError(
          "its stacks were deferred; record it again without 'defer'");
    case PERF_RECORD_SAMPLE:
      addSample(R);
      break;
    default:
      break;
    }
    if (All.bytesInUse() + All.Frames.size() * sizeof(PerfSamples::Frame) +
            NumMappings * sizeof(Mappings::value_type) >
        imports::MostGibibytes << 30)
      return createStringError("its processes and stacks pass the limit of " +
                               Twine(imports::MostGibibytes) +
                               " GiB of memory for an imported file");
    return Error::success();
  }

  void addMapping(const Record &R, Reader &In) {
    constexpr uint64_t IdentitySize = 24, IdAt = 4, ProtectionSize = 8;
    uint32_t Pid = Lo_32(In.fixed(8));
    uint64_t Start = In.fixed(8);
    Mapping New{SaturatingAdd(Start, In.fixed(8)), In.fixed(8), nullptr};
    StringRef Identity, BuildId;
    if (R.Header.type == PERF_RECORD_MMAP2)
      Identity =
          In.bytes(IdentitySize + ProtectionSize).take_front(IdentitySize);
    if ((R.Header.misc & MappingHasBuildId) && !Identity.empty())
      BuildId = Identity.substr(IdAt, Identity.bytes_begin()[0]);
    StringRef Path = In.string();
    if (In.failed() || (R.Header.misc & PERF_RECORD_MISC_MMAP_DATA))
      return;
    if (Path.consume_front(KernelImage))
      Linux = {toHex(BuildId, /*LowerCase=*/true), "", Path.str(), New.Offset};
    if ((R.Header.misc & PERF_RECORD_MISC_CPUMODE_MASK) !=
        PERF_RECORD_MISC_USER)
      return;

    if (Path == objects::Vdso || isFile(Path)) {
      // The numbers of its device come first.
      Reader Numbers(BuildId.empty() ? Identity.substr(8) : "", 0);
      Build Wanted{toHex(BuildId, /*LowerCase=*/true), Numbers.fixed(8),
                   Numbers.fixed(8), Recorded};
      New.Of = &Modules
                    .try_emplace({Path.str(), BuildId.str(), Wanted.Inode},
                                 Module{Path.str(), Wanted})
                    .first->second;
      Programs.try_emplace(Pid, Path);
    }
    replace(Processes[Pid], Start, New);
    ++NumMappings;
  }

  static void replace(Mappings &In, uint64_t Start, Mapping New) {
    if (auto *Old = containing(In, New.End))
      In.try_emplace(New.End,
                     Mapping{Old->second.End,
                             Old->second.Offset + (New.End - Old->first),
                             Old->second.Of});
    if (auto *Old = containing(In, Start))
      Old->second.End = Start;
    In.erase(In.lower_bound(Start), In.lower_bound(New.End));
    In[Start] = New;
  }

  const Kernel &kernel() {
    if (Linux.BuildId.empty())
      Linux.BuildId = File.BuildIds[KernelImage.str()];
    Linux.Release = File.KernelRelease;
    return Linux;
  }

  Binary &open(Module &M) {
    if (M.Code)
      return *M.Code;
    if (M.Wanted.Id.empty())
      M.Wanted.Id = File.BuildIds[M.Path];
    M.Wanted.IsOfRunningKernel = M.Path == objects::Vdso && isRunning(kernel());
    return *(M.Code = std::make_unique<Binary>(M.Path, M.Wanted));
  }

  Index frameIn(std::map<uint64_t, Index> &Known, uint64_t At) {
    auto [It, IsNew] = Known.try_emplace(At, All.Frames.size());
    if (IsNew)
      All.Frames.emplace_back();
    return It->second;
  }

  /// Adds a frame to the path. Returns its module and offset, if it has any.
  std::pair<Module *, uint64_t> addFrame(uint32_t Pid, uint64_t At) {
    bool IsKernel = isInKernel(At);
    auto *Found = IsKernel ? nullptr : containing(Processes[Pid], At);
    if (!Found || !Found->second.Of) {
      Path.push_back(
          frameIn(IsKernel ? KernelFrames : GeneratedFrames[Pid], At));
      return {};
    }
    uint64_t Offset = At - Found->first + Found->second.Offset;
    Path.push_back(frameIn(Found->second.Of->Frames, Offset));
    return {Found->second.Of, Offset};
  }

  void findPath(const Sample &S, const perf_event_attr &How) {
    Path.clear();
    bool Unwinds = S.User.Registers[rewrite::Rip] &&
                   (How.sample_type & PERF_SAMPLE_STACK_USER);
    if (How.exclude_callchain_kernel && isInKernel(S.Address))
      addFrame(S.Pid, S.Address);
    // Each context starts where it was interrupted, and goes on by return
    // addresses. A precise event came before its interrupt.
    uint64_t Back = 0;
    for (uint64_t At : S.Chain) {
      bool IsMark = At >= PERF_CONTEXT_MAX;
      if (IsMark && At != PERF_CONTEXT_KERNEL &&
          (At != PERF_CONTEXT_USER || Unwinds))
        break;
      if (!IsMark && At)
        addFrame(S.Pid, Path.empty() && How.precise_ip &&
                                isInKernel(At) == isInKernel(S.Address)
                            ? S.Address
                            : At - Back);
      Back = !IsMark;
    }
    if (Unwinds) {
      ++NumUnwound;
      NumCut += !unwind(S.User, [&](uint64_t At) {
        auto [Of, Offset] = addFrame(S.Pid, At);
        return Of ? open(*Of).ruleAt(Offset) : Rule();
      });
    }
    if (Path.empty())
      addFrame(S.Pid, S.Address);
    // The processor's own record of calls is not read.
    All.HasCallers |= (How.sample_type & PERF_SAMPLE_CALLCHAIN) &&
                      !(How.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK);
  }

  void addSample(const Record &R) {
    std::optional<uint32_t> Which = File.eventOf(R);
    std::optional<Sample> S =
        Which ? parseSample(R.Body, File.Events[*Which].How) : std::nullopt;
    if (!Which || !S) {
      All.Damage = "some of its samples are damaged";
      return;
    }
    const perf_event_attr &How = File.Events[*Which].How;
    findPath(*S, How);
    All.noteTime(S->TimeNs);
    auto Add = [&](uint32_t Event, uint64_t Amount) {
      if (Index Id = eventId(Event); Id != imports::None)
        All.add(S->Tid, S->Tid ? ThreadNames[S->Tid] : "swapper", Path, Id,
                Amount);
    };
    if (S->Counts.empty())
      Add(*Which, S->Period);
    // A thread that inherits a group counts from zero.
    for (auto [Id, Count] : S->Counts) {
      uint64_t Last =
          std::exchange(Counts[{Id, How.inherit ? S->Tid : 0}], Count);
      if (std::optional<uint32_t> Member = File.eventWithId(Id);
          Member && Count > Last)
        Add(*Member, Count - Last);
    }
  }

  /// All but perf's own are listed, in the order that they were asked for.
  Index eventId(uint32_t Number) {
    for (uint32_t I = EventIds.size(); I < File.Events.size(); ++I) {
      const perf_event_attr &How = File.Events[I].How;
      bool IsOwn =
          How.type == PERF_TYPE_SOFTWARE && How.config == PERF_COUNT_SW_DUMMY;
      EventIds.push_back(IsOwn ? imports::None : All.Events.size());
      if (!IsOwn)
        All.Events.push_back(nameOf(File.Events[I]));
    }
    return EventIds[Number];
  }

  void nameListed(const std::map<uint64_t, Index> &Frames,
                  const SymbolList &List, StringRef In, bool IsKernel) {
    for (auto [At, Number] : Frames) {
      const auto *Found = containing(List, At);
      All.Frames[Number] = {.Symbol = Found ? Found->second.Name
                                            : imports::UnknownFunction.str(),
                            .Module = Found || IsKernel ? In.str() : "",
                            .IsKernel = IsKernel};
    }
  }

  void nameFrames() {
    std::vector<StringRef> Missing;
    for (Module &M : make_second_range(Modules)) {
      if (M.Frames.empty())
        continue;
      Binary &Code = open(M);
      for (auto [Offset, Number] : M.Frames)
        All.Frames[Number] = Code.describe(Offset);
      All.BuildIds[M.Path] = Code.isFound() ? Code.buildId() : M.Wanted.Id;
      if (!Code.isFound())
        Missing.push_back(sys::path::filename(M.Path));
    }
    if (!Missing.empty())
      All.Notes.push_back("There are no names for " + Missing[0].str() +
                          (Missing.size() > 1
                               ? " and " + utostr(Missing.size() - 1) + " more"
                               : "") +
                          ": the file is gone, or is of another build.");
    for (const auto &[Pid, Frames] : GeneratedFrames) {
      SymbolList List = listGeneratedCode(Pid);
      if (auto It = Parents.find(Pid); It != Parents.end())
        List.merge(listGeneratedCode(It->second));
      nameListed(Frames, List, "[generated]", false);
    }
    if (!KernelFrames.empty())
      nameListed(KernelFrames, listKernel(kernel()), imports::KernelModule,
                 true);
  }

  PerfFile File;
  std::optional<sys::TimePoint<>> Recorded;
  PerfSamples All;

  /// By path, and by the build id or the inode in its mapping.
  std::map<std::tuple<std::string, std::string, uint64_t>, Module> Modules;
  std::map<uint32_t, Mappings> Processes;
  /// Of those that still run their parents' code.
  std::map<uint32_t, uint32_t> Parents;
  std::map<uint32_t, std::string> ThreadNames, Programs;
  /// The first process to call exec, which is the command that perf was given.
  std::optional<uint32_t> Started;
  Kernel Linux;
  /// Indices of frames, by address. The second is by process first.
  std::map<uint64_t, Index> KernelFrames;
  std::map<uint32_t, std::map<uint64_t, Index>> GeneratedFrames;
  /// By the file's events.
  std::vector<Index> EventIds;
  /// The last of each, by id and thread.
  std::map<std::pair<uint64_t, uint32_t>, uint64_t> Counts;
  std::vector<Index> Path;
  uint64_t NumMappings = 0, NumUnwound = 0, NumCut = 0;
};

} // namespace

Expected<PerfSamples> readSamples(const trace::Source &File,
                                  std::optional<sys::TimePoint<>> Recorded) {
  return SampleNamer(File, Recorded).run();
}

} // namespace footfall::input::perf
