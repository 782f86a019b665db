// Advice on what the user's lines ask of libraries: copies, allocations, and
// system calls. Each such context goes to the line of the user's that led to
// it, with all that is below it. A line then gets the one entry that explains
// its mix of them.

#include "analysis/advice/Advice.h"
#include "analysis/heap/HeapSites.h"
#include "analysis/source/Bodies.h"
#include "analysis/source/Sites.h"
#include "analysis/totals/UserCode.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::Position;

constexpr uint64_t FewestCalls = 100;
/// A system call that takes longer, or moves more, is worth its while.
constexpr uint64_t TinyNs = 5000, TinyBytes = 512;
/// A call of memcpy in so many words, or of malloc, may well be meant. It needs
/// this many times as much at stake.
constexpr uint64_t ForWhatIsMeant = 5;

enum Work : uint8_t {
  Copy,
  Shift,
  Allocate,
  Free,
  Grow,
  SystemCall,
  Open,
  Print,
  NumWorks
};

bool hasAny(StringRef Name, std::initializer_list<StringRef> Parts) {
  return any_of(Parts, [&](StringRef Part) { return Name.contains(Part); });
}

/// For a symbol or a name of the C++ library's. NumWorks for none.
Work workOfContainer(StringRef Name) {
  if (hasAny(Name, {"_M_realloc_", "_M_rehash", "_M_mutate", "_slow_path"}))
    return Grow;
  return hasAny(Name, {"_M_copy", "_M_assign", "__uninitialized_copy_a"})
             ? Copy
             : NumWorks;
}

Work workOf(const profile::Function &F, bool IsUsers) {
  const StringRef Symbol = F.Symbol;
  static const Regex CopiesItsLike("^_ZN.*(C[12]|aS)ERKS[0-9A-Z]*_$");
  if (Symbol.contains("ERKS") && CopiesItsLike.match(Symbol))
    return Copy;
  if (IsUsers)
    return NumWorks;
  if (Work Is = workOfContainer(Symbol); Is != NumWorks)
    return Is;
  if (isAllocator(F))
    return Symbol.starts_with("realloc")     ? Grow
           : hasAny(Symbol, {"free", "_Zd"}) ? Free
                                             : Allocate;
  return StringSwitch<Work>(Symbol)
      .EndsWith("9_M_createERmm", Allocate)
      .EndsWith("8_M_eraseEmm", Shift)
      .Cases("memcpy", "mempcpy", "__memcpy_chk", Copy)
      .Cases("memmove", "__memmove_chk", Shift)
      .StartsWith("_ZSt4endl", SystemCall)
      .Cases("_ZNSo5flushEv", "fflush", "read", "write", "__read_chk",
             SystemCall)
      .Cases("pread", "pwrite", "pread64", "pwrite64", SystemCall)
      .Cases("send", "recv", SystemCall)
      .Cases("open", "open64", "openat", "openat64", "fopen", "fopen64", Open)
      .Cases("__open_2", "__open64_2", Open)
      .Cases("fprintf", "__fprintf_chk", "vfprintf", "__vfprintf_chk", Print)
      .Cases("fputs", "fputc", "putc", "fwrite", Print)
      .Default(NumWorks);
}

struct Line {
  struct Sum {
    uint64_t Calls = 0, Ns = 0, KernelNs = 0;
    /// One of those that were called.
    Index Callee = None;
    /// Of the calls whose amounts were counted.
    uint64_t Bytes = 0, CallsWithBytes = 0;

    std::optional<uint64_t> bytesEach() const {
      return CallsWithBytes ? std::optional(Bytes / CallsWithBytes)
                            : std::nullopt;
    }
  };
  std::array<Sum, NumWorks> Of;
  /// The calls were made by a container, or by a copy constructor.
  bool IsImplicit = false;
  /// From the heap's record.
  uint64_t Blocks = 0, Temporary = 0, Regrown = 0;
};

class LibraryAdviser {
public:
  explicit LibraryAdviser(const AdviceInput &In)
      : In(In), P(In.P), Users(In.P) {}

  void run(std::vector<Advice> &Out) {
    for (auto [I, F] : enumerate(P.Functions))
      Works.push_back(workOf(F, Users.has(I)));
    append_range(InlinedWorks, map_range(P.InlinedNames, workOfContainer));
    readContexts();
    readAmounts();
    readHeap();
    for (const auto &[Key, Each] : Lines) {
      Advice Here{{}, Key.first, Key.second, 0};
      auto Add = [&](std::optional<Advice> Found) {
        if (Found)
          Out.push_back(*Found);
      };
      Add(onMemory(Here, Each));
      Add(ofManyTinyCalls(Here, Advice::TinyCalls, Each.Of[SystemCall]));
      if (isUnbuffered(Each.Of[Print]))
        Add(ofManyTinyCalls(Here, Advice::Unbuffered, Each.Of[Print]));
      if (Each.Of[Open].Ns >= ForWhatIsMeant * In.LeastNs)
        Add(ofManyTinyCalls(Here, Advice::Opens, Each.Of[Open]));
    }
  }

private:
  using Key = std::pair<Index, Position>;

  Key keyOf(UserCode::Caller By) const {
    return {P.Contexts[By.Context].Function,
            userLineOf(P, {By.Site, By.InlinedSite})};
  }

  /// What the container was doing, if inlined code of its made the call.
  Work workAt(const profile::Context &C) const {
    Work Is = Works[C.Function];
    for (Index At = C.InlinedSite; At != None; At = P.InlinedSites[At].Outer) {
      const Work Outer = InlinedWorks[P.InlinedSites[At].InlinedFrom];
      if (Outer == Grow || (Outer == Copy && Is == Shift))
        Is = Outer;
    }
    return Is;
  }

  void readContexts() {
    const std::optional<MetricId> Kernel = P.Metrics.find(profile::KernelTime);
    for (Index I = 0; I != P.Contexts.size();) {
      const profile::Context &C = P.Contexts[I];
      // What samples found inside a library has no calls, and no line.
      if (C.Function == None || Works[C.Function] == NumWorks ||
          !P.self(I)[metric::Calls] || P.Contexts[C.Parent].Function == None) {
        ++I;
        continue;
      }
      UserCode::Caller By = Users.callerOf({C.Parent, C.Site, C.InlinedSite});
      const Work Own = Works[C.Function], Is = workAt(C);
      Line &To = Lines[keyOf(By)];
      for (Line::Sum *Sum : {&To.Of[Is], &All[Is]}) {
        Sum->Ns += P.total(I)[In.Time];
        // A container grows once for each block that it allocates.
        if (Is == Grow && Own != Grow && Own != Allocate)
          continue;
        Sum->Calls += P.self(I)[metric::Calls];
        Sum->Callee = C.Function;
      }
      if (Kernel)
        To.Of[Is].KernelNs += P.total(I)[*Kernel];
      if (Is == Copy || Is == Shift)
        To.IsImplicit |=
            By.Context != C.Parent ||
            StringRef(P.Functions[C.Function].Symbol).starts_with("_Z") ||
            (C.InlinedSite != None &&
             P.InlinedSites[C.InlinedSite].Where != keyOf(By).second);
      I = C.End;
    }
  }

  void readAmounts() {
    std::vector<Index> Wanted;
    for (const auto &[Where, Each] : Lines)
      if (Each.Of[Copy].Ns + Each.Of[Shift].Ns + Each.Of[SystemCall].Ns +
          Each.Of[Print].Ns)
        Wanted.push_back(Where.first);
    if (Wanted.empty())
      return;
    forEachBody(P, {.Functions = Wanted}, [&](const SolvedBody &B) {
      for (auto [Call, Site, G] :
           zip_first(B.calls(), B.Info.Sites, B.Of.Gauges)) {
        auto It = Lines.find({B.Function, userLineOf(P, G.At)});
        Work Is = Call.Bytes && It != Lines.end()
                      ? workOf({Site.Name.str()}, /*IsUsers=*/false)
                      : NumWorks;
        if (Is == NumWorks)
          continue;
        if (Is == Shift && !It->second.Of[Shift].Calls)
          Is = Copy;
        It->second.Of[Is].Bytes += Call.Bytes.value_or(0);
        It->second.Of[Is].CallsWithBytes += Call.Count;
      }
    });
  }

  void readHeap() {
    const std::pair<std::optional<MetricId>, uint64_t Line::*> Fields[] = {
        {P.Metrics.findOfHeap(profile::Allocations), &Line::Blocks},
        {P.Metrics.findOfHeap(profile::Temporary), &Line::Temporary},
        {P.Metrics.findOfHeap(profile::Regrowths), &Line::Regrown}};
    for (const profile::Spot &S : P.Spots)
      for (auto [Of, Field] : Fields)
        if (S.Of == Of && P.Contexts[S.Context].Function != None)
          Lines[keyOf(Users.callerOf({S.Context, S.Site, S.InlinedSite}))].*
              Field += S.Value;
  }

  std::optional<Advice> onMemory(Advice Here, const Line &L) const {
    const Line::Sum &Copies = L.Of[Copy], &Shifts = L.Of[Shift],
                    &Made = L.Of[Allocate], &Grown = L.Of[Grow];
    // Blocks are freed on other lines.
    const uint64_t Blocks = Made.Calls + Grown.Calls,
                   AllBlocks = All[Allocate].Calls + All[Grow].Calls;
    Here.StakeNs =
        Copies.Ns + Shifts.Ns + Made.Ns + Grown.Ns +
        (Blocks ? __uint128_t{All[Free].Ns} * Blocks / AllBlocks : 0);
    const Line::Sum &Moved = Copies.Ns >= Shifts.Ns ? Copies : Shifts;
    // A vector copies with memmove, too.
    const bool IsCopy = &Moved == &Copies || 2 * Made.Calls >= Shifts.Calls;
    bool IsMeant = false;
    auto Set = [&](Advice::Kind Is, uint64_t Count, uint64_t OutOf = 0) {
      Here.Is = Is;
      Here.Count = Count;
      Here.OutOf = OutOf;
    };
    const bool IsMoving = 4 * Moved.Ns > Here.StakeNs,
               IsTemporary = 2 * L.Temporary > L.Blocks;
    if (L.Blocks ? 3 * L.Regrown > L.Blocks : 2 * Grown.Ns > Here.StakeNs) {
      Set(Advice::Regrowths, L.Blocks ? L.Regrown : Grown.Calls);
      // Some programs get all of their blocks from realloc.
      IsMeant = !L.Blocks && Grown.Callee != None &&
                P.Functions[Grown.Callee].Symbol == "realloc";
    } else if (Moved.Calls >= FewestCalls &&
               (IsMoving || 2 * Moved.Calls >= Made.Calls)) {
      Set(IsCopy ? Advice::Copies : Advice::Shifts, Moved.Calls);
      Here.Other = Moved.Callee;
      Here.Bytes = Moved.bytesEach();
      // A new element of a container looks the same as a small copy.
      IsMeant = !L.IsImplicit || (!IsMoving && !IsTemporary);
    } else if (IsTemporary) {
      Set(Advice::Temporaries, L.Temporary, L.Blocks);
    } else {
      Set(Advice::Allocations, Made.Calls);
      IsMeant = true;
    }
    if (Here.Count < FewestCalls ||
        (IsMeant && Here.StakeNs < ForWhatIsMeant * In.LeastNs))
      return std::nullopt;
    return Here;
  }

  /// With a buffer, the kernel's time would follow the bytes and not the calls.
  static bool isUnbuffered(const Line::Sum &Prints) {
    constexpr uint64_t QuickestCallNs = 25, MostNsForByte = 2;
    return Prints.KernelNs >=
           Prints.Calls *
               (QuickestCallNs +
                MostNsForByte * Prints.bytesEach().value_or(TinyBytes));
  }

  static std::optional<Advice> ofManyTinyCalls(Advice Here, Advice::Kind Is,
                                               const Line::Sum &Calls) {
    Here.Bytes = Calls.bytesEach();
    if (Calls.Calls < 10 * FewestCalls ||
        (Here.Bytes ? *Here.Bytes > TinyBytes
                    : Calls.Ns > Calls.Calls * TinyNs))
      return std::nullopt;
    Here.Is = Is;
    Here.StakeNs = Calls.Ns;
    Here.Count = Calls.Calls;
    Here.Other = Calls.Callee;
    return Here;
  }

  const AdviceInput &In;
  const Profile &P;
  UserCode Users;
  /// By function, and by inlined name.
  std::vector<Work> Works, InlinedWorks;
  std::map<Key, Line> Lines;
  std::array<Line::Sum, NumWorks> All;
};

} // namespace

void adviseOnLibraries(const AdviceInput &In, std::vector<Advice> &Out) {
  LibraryAdviser(In).run(Out);
}

} // namespace footfall::analysis
