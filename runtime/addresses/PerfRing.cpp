// The layouts are those of perf_event_open(2).
//
// Each sample has the event's count, from which its weight follows. That stays
// right when a period changes, and shows where samples are missing.

#include "addresses/PerfRing.h"
#include "light/Mode.h"
#include "system/ProcFs.h"

#include <sys/ioctl.h>

namespace footfall::rt {
namespace {

/// Of the stack. It takes printf's frames, and those of the calls to it.
constexpr uint32_t BytesForTime = 4096;
/// Other events come in bursts, and the ring has to hold those.
constexpr uint32_t BytesForOthers = 1024;
/// For time, where contexts come from stacks.
constexpr uint32_t BytesForPaths = 3 * BytesForTime;

uint32_t bytesForTime() {
  return samplesStacks() ? BytesForPaths : BytesForTime;
}
uint64_t largestRecord() { return bytesForTime() + PageSize; }

struct Reading {
  uint64_t Count, EnabledNs, CountingNs;

  /// The processor's counters take turns when there are too few.
  uint64_t scaled() const {
    constexpr uint64_t One = 1024;
    return CountingNs >= One && EnabledNs > CountingNs
               ? Count / One * (EnabledNs / (CountingNs / One))
               : Count;
  }
};

struct SampleRecord {
  perf_event_header Header;
  uint64_t Id, TimeNs, Touched;
  Reading Read;
  /// The rest is there only if this is PERF_SAMPLE_REGS_ABI_64.
  uint64_t Abi;
  uint64_t Registers[Snapshot::NumSampled];
  /// That many bytes follow, and then how many of them were filled.
  uint64_t StackSize;
};

struct MappingRecord {
  perf_event_header Header;
  uint32_t Pid, Tid;
  uint64_t Begin, Size;
};

long openEvent(int Tid, bool SeesKernel, const PerfEvent &What, uint64_t Period,
               bool IsTime) {
  perf_event_attr Wanted{};
  Wanted.size = PERF_ATTR_SIZE_VER5;
  Wanted.type = What.Type;
  Wanted.config = What.Config;
  Wanted.sample_period = Period;
  Wanted.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME |
                       PERF_SAMPLE_ADDR | PERF_SAMPLE_READ |
                       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  Wanted.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  Wanted.sample_regs_user = Snapshot::SampledMask;
  Wanted.sample_stack_user = IsTime ? bytesForTime() : BytesForOthers;
  Wanted.disabled = true;
  Wanted.exclude_kernel = Wanted.exclude_hv = !SeesKernel;
  Wanted.mmap = Wanted.comm = Wanted.comm_exec = IsTime;
  Wanted.sample_id_all = Wanted.use_clockid = true;
  Wanted.clockid = CLOCK_MONOTONIC;
  // Nobody waits for a wake-up, and each would interrupt the thread again.
  Wanted.watermark = true;
  Wanted.wakeup_watermark = UINT32_MAX;
  return keepIfSpare(systemCall(SYS_perf_event_open, &Wanted, Tid, /*cpu=*/-1,
                                /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC));
}

/// Returns its id, or zero.
uint64_t enable(long File) {
  uint64_t Id = 0;
  systemCall(SYS_ioctl, File, PERF_EVENT_IOC_ID, &Id);
  return systemCall(SYS_ioctl, File, PERF_EVENT_IOC_ENABLE, 0) == 0 ? Id : 0;
}

} // namespace

long PerfRing::open(int Thread, bool WithKernel, uint64_t PeriodNs,
                    uint64_t MostBytes) {
  constexpr PerfEvent Clock{{}, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK};
  Descriptor File(openEvent(Thread, WithKernel, Clock, PeriodNs, true));
  if (!File)
    return File.get();
  for (uint64_t Bytes = MostBytes; Bytes >= 4 * largestRecord(); Bytes /= 2) {
    long Start = systemCall(SYS_mmap, nullptr, PageSize + Bytes,
                            PROT_READ | PROT_WRITE, MAP_SHARED, File.get(), 0);
    if (Start < 0)
      continue;
    *this = {};
    Tid = Thread;
    SeesKernel = WithKernel;
    Control = pointerTo<perf_event_mmap_page>(Start);
    Size = Bytes;
    Files[Time] = File.release();
    Ids[Time] = enable(Files[Time]);
    return 0;
  }
  return -ENOBUFS;
}

bool PerfRing::add(uint32_t Event, const PerfEvent &What, uint64_t Period) {
  Descriptor File(What.needsKernel() && !SeesKernel
                      ? -EACCES
                      : openEvent(Tid, SeesKernel, What, Period, false));
  if (File && systemCall(SYS_ioctl, File.get(), PERF_EVENT_IOC_SET_OUTPUT,
                         Files[Time]) == 0)
    Ids[Event] = enable(File.get());
  if (has(Event))
    Files[Event] = File.release();
  return has(Event);
}

void PerfRing::close() {
  systemCall(SYS_munmap, Control, PageSize + Size);
  for (uint32_t Event = MostEvents; Event--;)
    if (Event == Time || has(Event))
      systemCall(SYS_close, Files[Event]);
  *this = {};
}

void PerfRing::setPeriod(uint32_t Event, uint64_t Period) const {
  systemCall(SYS_ioctl, Files[Event], PERF_EVENT_IOC_PERIOD, &Period);
}

uint64_t PerfRing::count(uint32_t Event) const {
  Reading Now{};
  if (!HasMetExec)
    systemCall(SYS_read, Files[Event], &Now, sizeof(Now));
  return Now.scaled();
}

/// A header never wraps round the ring's end, but the rest of a record may.
const perf_event_header &PerfRing::recordAt(uint64_t Position,
                                            bool IsWhole) const {
  alignas(8) static char Joined[UINT16_MAX];
  const char *Data = reinterpret_cast<const char *>(Control) + PageSize;
  uint64_t At = Position % Size, Before = Size - At;
  const auto &Header = *reinterpret_cast<const perf_event_header *>(Data + At);
  if (!IsWhole || Header.size <= Before)
    return Header;
  __builtin_memcpy(Joined, Data + At, Before);
  __builtin_memcpy(Joined + Before, Data, Header.size - Before);
  return *reinterpret_cast<const perf_event_header *>(Joined);
}

void PerfRing::lookAhead(void (*NoteMapping)(Range, uint64_t)) {
  // Acquire: the kernel moves the head once the records are whole.
  uint64_t Head = __atomic_load_n(&Control->data_head, __ATOMIC_ACQUIRE);
  while (Seen != Head && !HasMetExec) {
    const perf_event_header &Header = recordAt(Seen, /*IsWhole=*/false);
    HasMetExec = Header.type == PERF_RECORD_COMM &&
                 (Header.misc & PERF_RECORD_MISC_COMM_EXEC);
    if (Header.type == PERF_RECORD_MMAP) {
      const auto &New =
          reinterpret_cast<const MappingRecord &>(recordAt(Seen, true));
      // It ends with the time and the id.
      NoteMapping({New.Begin, New.Begin + New.Size},
                  pointerTo<uint64_t>(addressOf(&New) + Header.size)[-2]);
    }
    Seen += Header.size;
  }
}

bool PerfRing::isFull() const { return Seen - Next + largestRecord() > Size; }

bool PerfRing::decode(const perf_event_header &Header, uint32_t &Event,
                      PerfSample &Out) const {
  const auto &Record = reinterpret_cast<const SampleRecord &>(Header);
  if (Header.type != PERF_RECORD_SAMPLE || Header.size < sizeof(Record) ||
      Record.Abi != PERF_SAMPLE_REGS_ABI_64)
    return false;
  for (Event = 0; Ids[Event] != Record.Id;)
    if (++Event == MostEvents)
      return false;
  const char *Stack = reinterpret_cast<const char *>(&Record + 1);
  uint64_t Filled =
      Record.StackSize
          ? *reinterpret_cast<const uint64_t *>(Stack + Record.StackSize)
          : 0;
  Out = {Record.TimeNs, Record.Touched, Record.Read.scaled(),
         (Header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER,
         Snapshot(Record.Registers, {Stack, Filled})};
  return true;
}

bool PerfRing::read(uint64_t End, uint32_t &Event, PerfSample &Out) {
  for (;;) {
    // Release: the records before it have been used.
    __atomic_store_n(&Control->data_tail, Next, __ATOMIC_RELEASE);
    if (Next == End)
      return false;
    const perf_event_header &Record = recordAt(Next, /*IsWhole=*/true);
    Next += Record.size;
    HasGap |=
        Record.type == PERF_RECORD_LOST || Record.type == PERF_RECORD_THROTTLE;
    if (decode(Record, Event, Out)) {
      Out.FollowsGap = HasGap;
      HasGap = false;
      return true;
    }
  }
}

} // namespace footfall::rt
