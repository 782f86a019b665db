// What a call into a library is taken to cost, in cycles.
//
// A call that has a price has a counter, which is an edge from the outside to
// the outside in its function's flow graph. The prices are rough. They need
// only put a call's kind and its size in the right decade, and be the same on
// every machine.

#ifndef FOOTFALL_INSTRUMENT_LIBRARYWORK_H
#define FOOTFALL_INSTRUMENT_LIBRARYWORK_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace footfall::instrument {

struct LibraryWork {
  enum Source : uint8_t {
    Nothing,
    Argument,
    /// Its low 31 bits, or 16. The largest sleep often stands for no end.
    Argument31,
    Argument16,
    /// It times the argument before it, in 31 bits.
    Product,
    /// That of the std::string which an argument refers to.
    Length,
    /// The same, from the position in the next argument on.
    Tail,
    /// One more than it, so that -1 is nothing. A tail call goes without.
    Result,
    /// The nanoseconds in the timespec that an argument points to. The call
    /// may be meant to fail for a bad pointer, so only a variable's are read.
    Duration,
  };
  static constexpr int32_t LengthOffset = 8;

  /// The counter gains Base + (amount >> Shift), each worth this much.
  uint64_t Cycles;
  Source Amount = Nothing;
  /// Of the argument.
  uint8_t Number = 0;
  uint8_t Shift = 0;
  int32_t Base = 1;
  /// Of its first parameters: p for a pointer, i for an int and l for a long. A
  /// program may have another function of the same name.
  llvm::StringRef Types;

  /// Zero for none.
  int32_t mask() const {
    return Amount == Argument31 || Amount == Product || Amount == Tail
               ? INT32_MAX
           : Amount == Argument16 ? UINT16_MAX
                                  : 0;
  }
};

/// Null if a function of that name has no price.
inline const LibraryWork *findLibraryWork(llvm::StringRef Name) {
  static const llvm::StringMap<LibraryWork> Prices = [] {
    using enum LibraryWork::Source;
    constexpr int32_t Brief = 8, Allocating = 25, Buffering = 30,
                      Formatting = 600, InKernel = 1500, WithPath = 3000,
                      Microsecond = 3000, ShortestSleepUs = 50;
    llvm::StringMap<LibraryWork> All;
    auto Add = [&](LibraryWork Price, llvm::StringRef Names,
                   llvm::StringRef Prefix = "") {
      for (llvm::StringRef Each : llvm::split(Names, ' '))
        All.insert({(Prefix + Each).str(), Price});
    };
    constexpr llvm::StringLiteral OfString =
        "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";

    Add({1, Argument, 2, 4, Brief, "ppl"},
        "memcpy memmove mempcpy __memcpy_chk __memmove_chk __mempcpy_chk");
    Add({1, Argument, 2, 5, Brief, "pil"}, "memset __memset_chk");
    Add({1, Argument, 2, 5, Brief, "ppl"}, "memcmp bcmp");
    Add({1, Argument, 1, 5, Brief, "pl"}, "bzero explicit_bzero");
    Add({1, Result, 0, 5, Brief, "p"}, "strlen strnlen");
    Add({1, Result, 0, 1, Brief, "pp"}, "strspn strcspn");
    Add({2 * uint64_t{Brief}},
        "strcpy stpcpy strncpy strcat strncat strcmp strncmp strcasecmp "
        "strncasecmp strchr strrchr strstr memchr __strcpy_chk __strcat_chk");
    Add({1, Length, 1, 4, Allocating},
        "C1ERKS4_ C2ERKS4_ aSERKS4_ 9_M_assignERKS4_ 6appendERKS4_ pLERKS4_",
        OfString);
    Add({1, Tail, 0, 4, Brief, "pl"}, "8_M_eraseEmm 5eraseEmm", OfString);
    Add({1, Argument, 2, 4, Brief}, "9_M_appendEPKcm 6appendEPKcm", OfString);
    Add({1, Argument, 4, 4, Brief}, "10_M_replaceEmmPKcm", OfString);
    Add({1, Argument, 1, 5, Allocating}, "12_M_constructEmc", OfString);

    // A larger block has more pages to map. No huge one is ever given.
    Add({1, Argument31, 0, 8, Allocating, "l"},
        "malloc _Znwm _Znam __gnat_malloc");
    Add({1, Argument31, 1, 8, Allocating}, "realloc aligned_alloc");
    Add({1, Product, 1, 5, Allocating, "ll"}, "calloc");
    Add({Allocating}, "posix_memalign free strdup strndup _ZdlPv _ZdaPv "
                      "_ZdlPvm _ZdaPvm __gnat_free");
    Add({Allocating}, "9_M_createERmm 9_M_mutateEmmPKcm", OfString);

    Add({Formatting},
        "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf "
        "asprintf __printf_chk __fprintf_chk __sprintf_chk __snprintf_chk "
        "__vfprintf_chk __vsnprintf_chk __isoc99_sscanf __isoc99_fscanf "
        "__isoc23_sscanf __isoc23_fscanf strtod strftime _ZNSolsEi "
        "_ZNSo9_M_insertIlEERSoT_ _ZNSo9_M_insertImEERSoT_ "
        "_ZNSo9_M_insertIdEERSoT_ _ZNSolsEj _ZNSolsEl _ZNSolsEm _ZNSolsEd");
    Add({1, Argument, 2, 4, Buffering},
        "_ZNSo5writeEPKcl "
        "_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_"
        "ES6_PKS3_l");
    Add({1, Product, 2, 4, Buffering, "pllp"}, "fread fwrite");
    Add({Buffering}, "puts fputs fgets _ZNSo3putEc");

    Add({InKernel},
        "close lseek lseek64 fstat fstat64 ioctl fcntl fcntl64 mmap mmap64 "
        "munmap readv writev sendmsg recvmsg fflush fclose _ZNSo5flushEv "
        "_ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_");
    Add({1, Result, 0, 2, InKernel, "ipl"},
        "read pread pread64 recv recvfrom __read_chk");
    Add({1, Argument, 2, 2, InKernel, "ipl"},
        "write pwrite pwrite64 send sendto");
    Add({WithPath},
        "open open64 openat openat64 __open_2 __open64_2 creat stat stat64 "
        "lstat lstat64 access unlink rename mkdir opendir fopen fopen64 socket "
        "connect fsync fdatasync "
        "_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode");

    Add({Microsecond, Argument31, 0, 0, ShortestSleepUs, "i"}, "usleep");
    Add({uint64_t{Microsecond} * 1000000, Argument16, 0, 0, 0, "i"}, "sleep");
    Add({Microsecond / 1000, Duration, 0, 0, ShortestSleepUs * 1000, "pp"},
        "nanosleep");
    Add({uint64_t{Microsecond} * ShortestSleepUs}, "clock_nanosleep");
    return All;
  }();
  auto Found = Prices.find(Name);
  return Found == Prices.end() ? nullptr : &Found->second;
}

} // namespace footfall::instrument

#endif
