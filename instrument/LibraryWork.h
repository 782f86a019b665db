// What a call into a library is taken to cost, in cycles.
//
// A call that has a price has a counter, which is an edge from the outside to
// the outside in its function's flow graph. The prices are rough. They need
// only put a call's kind and its size in the right decade, and be the same on
// every machine.

#ifndef FOOTFALL_INSTRUMENT_LIBRARYWORK_H
#define FOOTFALL_INSTRUMENT_LIBRARYWORK_H

#include "footfall/abi/Scans.h"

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
    /// One more than it, so that -1 is nothing.
    Result,
    /// The same, of an int. It may have arguments on the stack, so a tail call
    /// stays one, and goes without.
    Result31,
    /// What the runtime makes of the arguments and the result.
    Scanned,
    /// The nanoseconds in the timespec that an argument points to. The call
    /// may be meant to fail for a bad pointer, so only a variable's are read.
    Duration,
  };

  /// The counter gains Base + (amount >> Shift), each worth this much.
  uint64_t Cycles;
  Source Amount = Nothing;
  /// Of the argument; or for a Scan, of its last.
  uint8_t Number = 0;
  uint8_t Shift = 0;
  int32_t Base = 1;
  /// Of its first parameters: p for a pointer, i for an int, l for a long and .
  /// for any number. A program may have another function of the same name.
  llvm::StringRef Types;
  abi::Scan Scan = abi::Scan::None;

  bool isKnownAfter() const { return undoesTailCall() || Amount == Result31; }
  bool undoesTailCall() const { return Amount == Result || Amount == Scanned; }

  /// Zero for none.
  int32_t mask() const {
    return Amount == Argument31 || Amount == Product || Amount == Result31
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
                      Formatting = 600, Throwing = 5000, InKernel = 1500,
                      WithPath = 3000, Microsecond = 3000, ShortestSleepUs = 50;
    llvm::StringMap<LibraryWork> All;
    auto Add = [&](LibraryWork Price, llvm::StringRef Names,
                   llvm::StringRef Prefix = "") {
      for (llvm::StringRef Each : llvm::split(Names, ' '))
        All.insert({(Prefix + Each).str(), Price});
    };
    using abi::Scan;
    auto Scanning = [](Scan Kind, llvm::StringRef Types, uint8_t Shift,
                       int32_t Base = Brief) {
      return LibraryWork{1,     Scanned, static_cast<uint8_t>(Types.size() - 1),
                         Shift, Base,    Types,
                         Kind};
    };
    constexpr llvm::StringLiteral
        OfString = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
        OfConstString =
            "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";

    Add({1, Argument, 2, 4, Brief, "ppl"},
        "memcpy memmove mempcpy __memcpy_chk __memmove_chk __mempcpy_chk");
    Add({1, Argument, 2, 5, Brief, "pil"}, "memset __memset_chk");
    Add({1, Argument, 2, 5, Brief, "ppl"}, "memcmp bcmp");
    Add({1, Argument, 1, 5, Brief, "pl"}, "bzero explicit_bzero");
    Add({1, Result, 0, 5, Brief, "p"}, "strlen strnlen");
    Add({1, Result, 0, 1, Brief, "pp"}, "strspn strcspn");
    Add({1, Argument, 1, 2, Brief, "pll"}, "_ZSt11_Hash_bytesPKvmm");
    Add({1, Argument, 2, 4, Brief, "ppl"}, "strncpy stpncpy __strncpy_chk");
    Add({1, Argument, 2, 2, Brief, "ppl"}, "wmemcpy wmemmove wmemcmp");
    Add({1, Result, 0, 3, Brief, "p"}, "wcslen");
    Add(Scanning(Scan::Result, "pp", 4),
        "strcpy strcat strncat __strcpy_chk __strcat_chk __strncat_chk");
    Add(Scanning(Scan::Search, "pp", 4), "stpcpy __stpcpy_chk");
    Add(Scanning(Scan::Result, "p", 3, Allocating), "strdup strndup");
    Add(Scanning(Scan::Result, "pp", 1), "strtok strtok_r strsep");
    Add(Scanning(Scan::Prefix, "pp", 4), "strcmp strcoll");
    Add(Scanning(Scan::PrefixUpTo, "ppl", 4), "strncmp");
    Add(Scanning(Scan::PrefixInAnyCase, "pp", 3), "strcasecmp");
    Add(Scanning(Scan::PrefixInAnyCaseUpTo, "ppl", 3), "strncasecmp");
    Add(Scanning(Scan::Search, "pi", 4), "strchr strchrnul rawmemchr");
    Add(Scanning(Scan::First, "pi", 4), "strrchr");
    Add(Scanning(Scan::Search, "pp", 3), "strstr");
    Add(Scanning(Scan::Search, "pp", 1), "strpbrk");
    Add(Scanning(Scan::Search, "pp", 0), "strcasestr");
    Add(Scanning(Scan::SearchBytes, "pil", 5), "memchr");
    Add(Scanning(Scan::SearchBytesBack, "pil", 5), "memrchr");
    Add(Scanning(Scan::SearchBytes, "pl", 1), "memmem");

    Add(Scanning(Scan::StringForward, "ppl", 3),
        "4findEPKcmm 4findEPKcm 4findERKS4_m", OfConstString);
    Add(Scanning(Scan::StringForward, "p.l", 5), "4findEcm 13find_first_ofEcm",
        OfConstString);
    // These go a byte at a time, and those with a set call memchr for each.
    auto AddByteWise = [&](Scan Kind, llvm::StringRef Name) {
      const std::string Start = (OfConstString + Name).str();
      Add(Scanning(Kind, "p.l", 0), "Ecm", Start);
      Add({Brief, Scanned, 2, 0, 1, "ppl", Kind}, "EPKcmm EPKcm ERKS4_m",
          Start);
    };
    AddByteWise(Scan::StringForward, "13find_first_of");
    AddByteWise(Scan::StringForward, "17find_first_not_of");
    AddByteWise(Scan::StringBack, "5rfind");
    AddByteWise(Scan::StringBack, "12find_last_of");
    AddByteWise(Scan::StringBack, "16find_last_not_of");
    Add({1, Length, 1, 5, Brief}, "7compareERKS4_", OfConstString);
    Add({1, Length, 3, 5, Brief}, "7compareEmmRKS4_", OfConstString);
    Add(Scanning(Scan::Second, "pp", 5), "7compareEPKc", OfConstString);
    Add(Scanning(Scan::FirstString, "p", 4, Allocating), "6substrEmm",
        OfConstString);
    Add(Scanning(Scan::FirstString, "p", 4, Allocating),
        "C1EPKcRKS3_ C2EPKcRKS3_ C1EPKcmRKS3_ C2EPKcmRKS3_ C1ERKS4_mm "
        "C2ERKS4_mm aSEPKc 6assignEPKc 6assignEPKcm",
        OfString);
    Add(Scanning(Scan::Replace, "pllpl", 4),
        "10_M_replaceEmmPKcm 7replaceEmmPKcm", OfString);
    Add(Scanning(Scan::Replace, "plll", 4), "14_M_replace_auxEmmmc", OfString);
    Add(Scanning(Scan::StringTail, "pl", 4),
        "6insertEmPKc 6insertEmPKcm 6insertEmRKS4_ 6insertEmmc", OfString);
    Add({1, Length, 0, 4, Allocating}, "9_M_mutateEmmPKcm", OfString);
    Add({1, Length, 1, 4, Allocating},
        "C1ERKS4_ C2ERKS4_ aSERKS4_ 9_M_assignERKS4_ 6appendERKS4_ pLERKS4_",
        OfString);
    Add(Scanning(Scan::StringTail, "pl", 4), "8_M_eraseEmm 5eraseEmm",
        OfString);
    Add({1, Argument, 2, 4, Brief}, "9_M_appendEPKcm 6appendEPKcm", OfString);
    Add({1, Argument, 1, 5, Allocating}, "12_M_constructEmc", OfString);

    // A larger block has more pages to map. No huge one is ever given.
    Add({1, Argument31, 0, 8, Allocating, "l"},
        "malloc _Znwm _Znam __gnat_malloc");
    Add({1, Argument31, 1, 8, Allocating}, "realloc aligned_alloc");
    Add({1, Product, 1, 5, Allocating, "ll"}, "calloc");
    Add({Allocating}, "posix_memalign free _ZdlPv _ZdaPv "
                      "_ZdlPvm _ZdaPvm __gnat_free");
    Add({Allocating}, "9_M_createERmm", OfString);

    Add({1, Result31, 0, 3, Formatting},
        "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf "
        "asprintf __printf_chk __fprintf_chk __sprintf_chk __snprintf_chk "
        "__vfprintf_chk __vsnprintf_chk");
    Add({Formatting},
        "__isoc99_sscanf __isoc99_fscanf regexec mktime localtime localtime_r "
        "_ZNSt9basic_iosIcSt11char_traitsIcEE4initEPSt15basic_streambufIcS1_E "
        "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEC1Ev "
        "_ZNSt7__cxx1118basic_stringstreamIcSt11char_traitsIcESaIcEEC1Ev "
        "_ZNSirsERi _ZNSi10_M_extractIlEERSiRT_ _ZNSi10_M_extractIdEERSiRT_ "
        "__isoc23_sscanf __isoc23_fscanf strtod strftime _ZNSolsEi "
        "_ZNSo9_M_insertIlEERSoT_ _ZNSo9_M_insertImEERSoT_ "
        "_ZNSo9_M_insertIdEERSoT_ _ZNSolsEj _ZNSolsEl _ZNSolsEm _ZNSolsEd");
    Add({1, Argument, 2, 4, Buffering},
        "_ZNSo5writeEPKcl _ZNSi4readEPcl "
        "_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_"
        "ES6_PKS3_l");
    Add({1, Product, 2, 4, Buffering, "pllp"}, "fread fwrite");
    Add(Scanning(Scan::First, "p", 3, Buffering), "puts fputs");
    Add(Scanning(Scan::Result, "pip", 3, Buffering), "fgets");
    Add({1, Result, 0, 3, Buffering, "ppp"}, "getline");
    Add(Scanning(Scan::SecondString, "pp", 3, Buffering), "E ES4_",
        "_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_"
        "RNSt7__cxx1112basic_stringIS4_S5_T1_E");
    Add(Scanning(Scan::SecondString, "pp", 0, Buffering),
        "_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_"
        "RNSt7__cxx1112basic_stringIS4_S5_T1_EE");
    for (llvm::StringRef Stream :
         {"15basic_stringbuf", "18basic_stringstream", "19basic_istringstream",
          "19basic_ostringstream"}) {
      const std::string Name =
          ("St7__cxx11" + Stream + "IcSt11char_traitsIcESaIcEE").str();
      Add({1, Length, 1, 4, Formatting},
          "C1ERKNS_12basic_stringIcS2_S3_EESt13_Ios_Openmode "
          "C2ERKNS_12basic_stringIcS2_S3_EESt13_Ios_Openmode",
          "_ZN" + Name);
      Add(Scanning(Scan::FirstString, "pp", 4, Allocating), "3strEv",
          "_ZNK" + Name);
    }
    Add({Buffering}, "_ZNSo3putEc");
    Add({2 * uint64_t{Buffering}},
        "strtol strtoul strtoll strtoull __isoc23_strtol __isoc23_strtoul "
        "__isoc23_strtoll __isoc23_strtoull atoi atol getenv __dynamic_cast "
        "pow exp log sin cos tan atan2 fmod");
    Add({Throwing}, "__cxa_throw __cxa_rethrow regcomp _ZNSt6localeC1EPKc");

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

/// The price of a rep movs or a rep stos, which is that of memcpy or memset.
/// Its count is where a fourth argument would be.
inline LibraryWork priceOfRepeats(bool Copies, uint8_t ItemSize) {
  const uint8_t OfBytes = findLibraryWork(Copies ? "memcpy" : "memset")->Shift;
  return {1, LibraryWork::Argument, 3,
          static_cast<uint8_t>(OfBytes - llvm::countr_zero(ItemSize)), 0};
}

} // namespace footfall::instrument

#endif
