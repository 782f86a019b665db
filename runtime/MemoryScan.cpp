// As in a conservative garbage collector, any aligned word may be a pointer. So
// it does not matter where a program keeps its stacks, or whether it copies
// them about.
//
// Only pages that the process has written can hold one, and /proc/self/pagemap
// tells which those are. They are read through /proc/self/mem, which ignores
// their protection and cannot fault. proc(5) describes both files.

#include "MemoryScan.h"
#include "Buffer.h"
#include "ProcFs.h"

namespace footfall::rt {
namespace {

/// What takes about as long as reading one page.
constexpr uint64_t EntriesPerPage = 256, MapsBytesPerPage = 64;

struct Workspace {
  uint64_t Entries[4096];
  uint64_t Words[8 * PageSize / sizeof(uint64_t)];
};

/// \p Entry is from pagemap, for a private mapping.
bool wasWritten(uint64_t Entry) {
  constexpr uint64_t Present = 1ULL << 63, Swapped = 1ULL << 62,
                     OfFile = 1ULL << 61, Guard = 1ULL << 58;
  return (Entry & (Present | Swapped)) && !(Entry & (OfFile | Guard));
}

uint64_t parseHex(Slice Digits) {
  uint64_t Value = 0;
  for (char C : Digits)
    Value = Value * 16 + (C <= '9' ? C - '0' : C - 'a' + 10);
  return Value;
}

bool readAt(const Descriptor &File, void *To, uint64_t Size, uint64_t Offset) {
  return systemCall(SYS_pread64, File.get(), To, Size, Offset) ==
         static_cast<long>(Size);
}

class Scan {
public:
  Scan(uint64_t Begin, uint64_t Size, uint64_t MostPages, PointerSink &Out)
      : WantedBegin(Begin), WantedSize(Size), PagesLeft(MostPages), Out(Out) {}
  Scan(const Scan &) = delete;
  Scan &operator=(const Scan &) = delete;
  ~Scan() {
    Maps.release();
    Room.release();
  }

  bool run() {
    Work = Room.reserve<Workspace>(1);
    if (!Work || !Pagemap || !Memory)
      return false;
    for (Slice Rest = readMaps(), Line; !(Line = Rest.takeWord("\n")).empty();)
      if (!scanMapping(Line))
        return false;
    // An emulator's /proc may describe some other memory, or none.
    return SawItself;
  }

private:
  bool spend(uint64_t Pages) {
    return !__builtin_sub_overflow(PagesLeft, Pages, &PagesLeft);
  }

  /// Empty on failure.
  Slice readMaps() {
    Descriptor File("/proc/self/maps", O_RDONLY);
    for (uint64_t Size = 0; Maps.reserve(Size + PageSize);) {
      long More =
          systemCall(SYS_read, File.get(), Maps.data() + Size, PageSize);
      if (More == 0)
        return {Maps.data(), Size};
      if (More < 0 || !spend(More / MapsBytesPerPage))
        break;
      Size += More;
    }
    return {};
  }

  bool scanMapping(Slice Line) {
    uint64_t Begin = parseHex(Line.takeWord("-"));
    uint64_t End = parseHex(Line.takeWord("- "));
    Slice Mode = Line.takeWord();
    bool IsWritable = Mode.contains("w");
    if (Begin >= WantedBegin && End <= WantedBegin + WantedSize)
      return true;
    if (Mode.endsWith("p"))
      return (Mode.contains("x") && !IsWritable) || scanPrivate(Begin, End);
    // A child's page tables say nothing of shared memory. To read a file or a
    // device might disturb it, so only the anonymous kind will do.
    return !IsWritable ||
           (Line.endsWith(" /dev/zero (deleted)") && scanPages(Begin, End));
  }

  bool scanPrivate(uint64_t Begin, uint64_t End) {
    if (!spend((End - Begin) / PageSize / EntriesPerPage))
      return false;
    constexpr uint64_t Step = sizeof(Work->Entries) / sizeof(uint64_t);
    for (uint64_t At = Begin; At < End; At += Step * PageSize) {
      uint64_t Count = smaller(Step, (End - At) / PageSize);
      if (!readAt(Pagemap, Work->Entries, Count * sizeof(uint64_t),
                  At / PageSize * sizeof(uint64_t)))
        return false;
      for (uint64_t First = 0, I = 0; I <= Count; ++I) {
        if (I != Count && wasWritten(Work->Entries[I]))
          continue;
        if (First != I && !scanPages(At + First * PageSize, At + I * PageSize))
          return false;
        First = I + 1;
      }
    }
    return true;
  }

  bool scanPages(uint64_t Begin, uint64_t End) {
    if (!spend((End - Begin) / PageSize))
      return false;
    for (uint64_t At = Begin; At < End; At += sizeof(Work->Words)) {
      uint64_t Size = smaller<uint64_t>(sizeof(Work->Words), End - At);
      if (!readAt(Memory, Work->Words, Size, At))
        return false;
      if (uint64_t Offset = addressOf(&Work) - At; Offset < Size)
        SawItself = Work->Words[Offset / sizeof(uint64_t)] == addressOf(Work);
      scanWords(Size / sizeof(uint64_t));
    }
    return true;
  }

  void scanWords(uint64_t Count) {
    // glibc's setjmp hides %rbp, which may hold a pointer like any register: it
    // XORs it with this secret, and rotates it left.
    constexpr int Rotation = 17;
    uint64_t Secret = 0;
    asm("mov %%fs:0x30, %0" : "=r"(Secret));
    const uint64_t Begin = WantedBegin, Size = WantedSize, *Words = Work->Words;
    for (uint64_t I = 0; I != Count; ++I) {
      uint64_t Word = Words[I];
      uint64_t Hidden = (Word >> Rotation | Word << (64 - Rotation)) ^ Secret;
      if (Word - Begin < Size) [[unlikely]]
        Out.putPointer(Word);
      if (Hidden - Begin < Size) [[unlikely]]
        Out.putPointer(Hidden);
    }
  }

  const uint64_t WantedBegin, WantedSize;
  uint64_t PagesLeft;
  PointerSink &Out;
  const Descriptor Pagemap{"/proc/self/pagemap", O_RDONLY};
  const Descriptor Memory{"/proc/self/mem", O_RDONLY};
  Buffer Maps, Room;
  Workspace *Work = nullptr;
  bool SawItself = false;
};

} // namespace

bool findPointers(uint64_t Begin, uint64_t Size, uint64_t MostPages,
                  PointerSink &Out) {
  // Another thread's registers would be out of sight.
  if (TaskStatus Status = ownStatus();
      Status.NumThreads != 1 || Status.ResidentPages > MostPages)
    return false;
  // Puts the callers' registers on the stack.
  __builtin_unwind_init();
  return Scan(Begin, Size, MostPages, Out).run();
}

} // namespace footfall::rt
