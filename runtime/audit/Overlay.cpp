// The kernel executed the original, so all that it says about the process is
// right: /proc/self/exe, AT_EXECFN, the name in ps. The agent is the first code
// to run after the loader's own, when no library has been loaded and nothing of
// the executable has been relocated. It then does the rest of an exec by hand:
//
//  1. The copy has the original's segments at the same addresses, and more
//     above them. Claim the room for those, which may be the heap's.
//  2. Map the copy over the original, and the loader's file over the loader,
//     which makes it forget all that it has seen.
//  3. Describe the copy in the auxiliary vector, and enter the loader on the
//     initial stack. It loads a second agent, which finds the mark.

#include "Overlay.h"
#include "ElfFile.h"

#include <sys/rseq.h>

using namespace footfall::rt;

namespace footfall::audit {
namespace {

/// In AT_FLAGS, where the kernel uses only the lowest bit.
constexpr uint64_t Mark = uint64_t{1} << 62;

bool reserve(uint64_t From, uint64_t To) {
  return From >= To ||
         systemCall(SYS_mmap, From, To - From, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                    0) == static_cast<long>(From);
}

/// The heap is still empty, and starts at or some way after \p From.
bool claim(uint64_t From, uint64_t To) {
  uint64_t Break = roundUp(systemCall(SYS_brk, 0), PageSize);
  if (Break < From || Break >= To)
    return reserve(From, To);
  return reserve(From, Break) &&
         systemCall(SYS_brk, To) == static_cast<long>(To);
}

/// An upgrade may have replaced the file since the kernel mapped it.
bool isMappedAt(const ElfFile &Loader, uint64_t Base) {
  const Elf64_Ehdr &Header = Loader.header();
  uint64_t Size = Header.e_phoff + Header.e_phnum * sizeof(Elf64_Phdr);
  return Size <= PageSize &&
         Slice(pointerTo<char>(Base), Size) ==
             Slice(reinterpret_cast<const char *>(&Header), Size);
}

/// The loader moves GLIBC_TUNABLES into its own memory.
bool rescueEnvironment(char **Environment, uint64_t From, uint64_t To) {
  for (char **Entry = Environment; *Entry; ++Entry) {
    if (addressOf(*Entry) < From || addressOf(*Entry) >= To)
      continue;
    Slice Text = *Entry;
    char *Moved = mapMemory(Text.size() + 1);
    if (!Moved)
      return false;
    __builtin_memcpy(Moved, Text.begin(), Text.size());
    *Entry = Moved;
  }
  return true;
}

/// The kernel would go on writing to the first loader's area, and would refuse
/// the second loader's.
bool unregisterRestartableSequences(const ElfFile &Loader, uint64_t Base) {
  // Before glibc 2.35 it may have none, so they are looked up by name.
  const Elf64_Phdr *Dynamic = Loader.segments().find(PT_DYNAMIC);
  if (!Dynamic)
    return false;
  const link_map Map{.l_addr = Base,
                     .l_ld = pointerTo<Elf64_Dyn>(Base + Dynamic->p_vaddr)};
  const auto *Published =
      static_cast<uint32_t *>(findDefinition(Map, "__rseq_size"));
  const auto *Offset =
      static_cast<int64_t *>(findDefinition(Map, "__rseq_offset"));
  if (!Published || !*Published || !Offset)
    return true;
  // The size that is published can be less than the one that was registered.
  constexpr uint64_t SmallestSize = 32;
  uint64_t Area = addressOf(__builtin_thread_pointer()) + *Offset;
  auto Unregister = [&](uint64_t Size) {
    return systemCall(SYS_rseq, Area, Size, RSEQ_FLAG_UNREGISTER, RSEQ_SIG) ==
           0;
  };
  return Unregister(SmallestSize) || Unregister(*Published) ||
         Unregister(roundUp(*Published, SmallestSize));
}

[[noreturn]] void giveUp() {
  constexpr Slice Message = "footfall: error: no memory to map the "
                            "instrumented copy of the program\n";
  // As the loader does when it cannot map a library.
  constexpr int CannotLoad = 127;
  systemCall(SYS_write, 2, Message.begin(), Message.size());
  systemCall(SYS_exit_group, CannotLoad);
  __builtin_unreachable();
}

/// Returns null and sets \p Entry, or returns the reason. It is a function of
/// its own so that the files are closed before the jump.
const char *replaceImages(const InitialStack &Stack, const char *CopyPath,
                          uint64_t &Entry) {
  Segments Original = Stack.programHeaders();
  const Elf64_Phdr *Table = Original.find(PT_PHDR);
  const Elf64_Phdr *Interpreter = Original.find(PT_INTERP);
  uint64_t Bias = Table ? addressOf(Original.First) - Table->p_vaddr : 0;
  uint64_t Base = Stack.auxiliary(AT_BASE);
  if (!Interpreter || !Base)
    return "the kernel did not load it";

  ElfFile Copy(CopyPath), Loader(pointerTo<char>(Bias + Interpreter->p_vaddr));
  const Elf64_Phdr *NewTable = Copy.segments().find(PT_PHDR);
  if (!NewTable || !Copy.canExecute())
    return "the process cannot map its instrumented copy";
  if (!Loader || !isMappedAt(Loader, Base))
    return "the loader's file cannot be read, or has changed";
  if (!claim(Bias + Original.limit(), Bias + Copy.segments().limit()) ||
      !rescueEnvironment(Stack.Environment, Base,
                         Base + Loader.segments().limit()))
    return "there is no room for the probes in its address space";
  if (!unregisterRestartableSequences(Loader, Base))
    return "the loader cannot be started again";

  if (!Copy.mapAt(Bias) || !Loader.mapAt(Base))
    giveUp();
  Stack.auxiliary(AT_PHDR) = Bias + NewTable->p_vaddr;
  Stack.auxiliary(AT_PHNUM) = Copy.segments().Count;
  Stack.auxiliary(AT_ENTRY) = Bias + Copy.header().e_entry;
  Stack.auxiliary(AT_FLAGS) |= Mark;
  Entry = Base + Loader.header().e_entry;
  return nullptr;
}

} // namespace

const char *overlayProgram(const InitialStack &Stack, const char *Copy) {
  uint64_t Entry = 0;
  if (const char *Reason = replaceImages(Stack, Copy, Entry))
    return Reason;
  // %rdx is a function to call at exit, and %rbp ends the chain of frames.
  asm volatile("mov %0, %%rsp\n"
               "xor %%ebp, %%ebp\n"
               "jmp *%1"
               :
               : "c"(Stack.top()), "a"(Entry), "d"(0)
               : "memory");
  __builtin_unreachable();
}

bool takeOverlayMark(const InitialStack &Stack) {
  uint64_t &Flags = Stack.auxiliary(AT_FLAGS);
  bool IsMarked = Flags & Mark;
  Flags &= ~Mark;
  return IsMarked;
}

} // namespace footfall::audit
