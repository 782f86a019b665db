// The keeper has named most functions, so most views of a small program open no
// DWARF.
//
// A timer's sample has the address of the instruction after the one that was
// running. That hardly matters for ordinary code, where it shifts the time by
// an instruction. But a load that misses the cache would seem to cost nothing,
// and whatever follows it everything. So such a peak is moved back.

#include "input/CodeReader.h"
#include "input/perf/SymbolLists.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::trace::Address;
using footfall::trace::findRecord;
using footfall::trace::Id;

namespace footfall::input {

class CodeReader::SetReader {
public:
  SetReader(CodeReader &All, const trace::Trace &Set)
      : All(All), Set(Set), Sampled(Set.Sampled) {}

  trace::CodeFacts run() {
    std::set<Id> Modules;
    for (const trace::Unit &U : Set.Units)
      Modules.insert(U.Module);
    for (const trace::Binary &B : Sampled.Binaries)
      if (B.Module && Modules.contains(B.Module))
        Probed.insert(B.Self);
    nameRoutines();
    nameGeneratedCode();
    findTelling();
    std::vector<const Address *> Telling;
    Telling.reserve(Out.Telling.size());
    for (Id Each : Out.Telling)
      Telling.push_back(findRecord(Sampled.Addresses, Each));
    describeInOrder(Telling);
    findProbes();
    Out.HasInstructions = All.Wanted != Lines::None;
    if (Out.HasInstructions) {
      chooseBinaries();
      describeSampled();
      findStalls();
    }
    return std::move(Out);
  }

private:
  code::Binary *open(Id Record) {
    const trace::Binary *B = findRecord(Sampled.Binaries, Record);
    if (!B)
      return nullptr;
    auto [It, IsNew] =
        All.Opened.try_emplace({B->Path, B->BuildId, B->Fingerprint});
    if (IsNew)
      It->second = code::Binary::open(
          {B->Path, toHex(B->BuildId, true), B->Fingerprint, Set.Run.StartNs});
    return It->second.get();
  }

  const trace::Routine *routineOf(const Address &A) const {
    return findRecord(Sampled.Routines, A.Routine);
  }

  bool isInProbedBinary(const Address *A) const {
    const trace::Routine *R = routineOf(*A);
    return R && Probed.contains(R->Binary);
  }

  /// Null unless it is of time outside the kernel.
  const Address *userTimeIn(const trace::Hit &H) const {
    return H.Event || H.IsInKernel ? nullptr
                                   : findRecord(Sampled.Addresses, H.Address);
  }

  /// In the instruction that took the time, which may be the one before.
  static uint64_t runningAt(const Address &A, const trace::Routine &R) {
    return R.Offset + A.Offset - (A.Offset != 0);
  }

  /// The DWARF is read a unit at a time.
  template <typename Visitor>
  void forEachInOrder(ArrayRef<const Address *> Wanted, Visitor Visit) const {
    std::map<std::tuple<Id, uint64_t, Id>, const Address *> InOrder;
    for (const Address *A : Wanted)
      if (const trace::Routine *R = routineOf(*A))
        InOrder[{R->Binary, R->Offset, A->Self}] = A;
    for (const Address *A : make_second_range(InOrder))
      Visit(*A, *routineOf(*A));
  }

  void nameRoutines() {
    for (const trace::Routine &R : Sampled.Routines)
      if (code::Binary *In = R.Name.empty() ? open(R.Binary) : nullptr)
        if (std::string Name = In->symbolAt(R.Offset); !Name.empty())
          Out.Names[R.Self] = std::move(Name);
  }

  void nameGeneratedCode() {
    if (all_of(Sampled.Addresses, std::mem_fn(&Address::Routine)))
      return;
    perf::SymbolList List = perf::listGeneratedCode(
        Set.Run.pid(),
        sys::TimePoint<>(std::chrono::nanoseconds(Set.Run.StartNs)));
    for (const Address &A : Sampled.Addresses)
      if (const auto *Found =
              A.Routine ? nullptr : objects::containing(List, A.Offset))
        Out.Names[A.Self] = Found->second.Name;
  }

  /// Running time is known for each call site without them. So they are the
  /// calls on the way to much of anything else.
  void findTelling() {
    constexpr uint64_t WholeOverMuch = 50;
    constexpr size_t MostCalls = 6;
    std::map<Id, uint64_t> Wholes;
    std::map<std::pair<Id, Id>, uint64_t> Parts;
    for (const trace::Hit &H : Sampled.Hits) {
      Wholes[H.Event] += H.Amount;
      if (!H.Caller || (!H.Event && !H.IsInKernel))
        continue;
      size_t NumCalls = 0;
      for (std::vector Stack = Sampled.stackOf(H);
           const Address *A : drop_begin(Stack, !Stack.empty()))
        if (isInProbedBinary(A) && NumCalls++ < MostCalls)
          Parts[{H.Event, A->Self}] += H.Amount;
    }
    for (auto [Key, Amount] : Parts)
      if (Amount >= Wholes[Key.first] / WholeOverMuch &&
          Amount >= (Key.first ? FewestEvents : LeastNs))
        Out.Telling.insert(Key.second);

    // Light code's contexts are made from them.
    for (const trace::Sample &S : Set.Samples)
      for (std::vector Stack = Sampled.stackFrom(S.Frame);
           const Address *A : drop_begin(Stack, !Stack.empty()))
        if (isInProbedBinary(A))
          Out.Telling.insert(A->Self);

    // There, only its lines say which function with probes an address is in.
    for (const Address &A : Sampled.Addresses)
      if (isInProbedBinary(&A))
        if (code::Binary *In = open(routineOf(A)->Binary);
            In && In->wasOptimisedAtLink())
          Out.Telling.insert(A.Self);
  }

  /// A probe often only waits where the program would have. Over a few hot
  /// loops that can be most of its samples, but over many functions it evens
  /// out.
  bool isLarge() const {
    constexpr size_t ManyFunctions = 600;
    DenseSet<std::pair<Id, uint32_t>> Ran;
    return any_of(Set.Nodes, [&](const trace::Node &N) {
      if (N.Kind == file::NodeKind::Function)
        Ran.insert({N.Owner, N.Index});
      return Ran.size() == ManyFunctions;
    });
  }

  /// A timeline's times are to agree with its durations. Much of rewritten
  /// code's cost is outside its probes, and taking off theirs alone makes
  /// totals less true.
  void findProbes() {
    if (All.KeepsProbeTime || Set.Run.hasTimeline() || !isLarge())
      return;
    std::vector<const Address *> Timed;
    uint64_t WholeNs = 0, LostNs = 0;
    for (const trace::Hit &H : Sampled.Hits)
      if (const Address *A = userTimeIn(H); A && isInProbedBinary(A)) {
        Timed.push_back(A);
        WholeNs += H.Amount;
        LostNs += open(routineOf(*A)->Binary) ? 0 : H.Amount;
      }
    constexpr uint64_t WholeOverLittle = 20;
    Out.HasLostProbes = LostNs > WholeNs / WholeOverLittle;
    if (Out.HasLostProbes)
      return;
    forEachInOrder(Timed, [&](const Address &A, const trace::Routine &R) {
      if (code::Binary *In = open(R.Binary);
          In && !In->isRewritten() && In->isProbe(runningAt(A, R)))
        Out.InProbes.insert(A.Self);
    });
  }

  void chooseBinaries() {
    for (const trace::Binary &B : Sampled.Binaries) {
      code::Binary *In = open(B.Self);
      bool IsOwn = Probed.contains(B.Self);
      if (In && In->hasLines() &&
          (IsOwn || All.Wanted == Lines::All || !In->hasOnlyPackagedLines()))
        Out.WithLines.insert(B.Self);
      const trace::Module *M = findRecord(Set.Modules, B.Module);
      if (!In && IsOwn && M)
        Out.Notes.push_back(
            M->Path + " has changed or gone since the run, so its lines have "
                      "no time. A file from 'footfall merge' keeps them.");
    }
  }

  trace::CodeFacts::Instruction describe(Id Binary, uint64_t Offset,
                                         uint64_t Running, bool WithLines) {
    trace::CodeFacts::Instruction Result{Offset};
    code::Binary *In = WithLines ? open(Binary) : nullptr;
    if (!In)
      return Result;
    // A sample at either edge of a probe may be the program's, so it keeps a
    // line. In a sum such as findProbes makes, the two edges cancel out.
    Result.IsProbe = In->isProbe(Offset) && In->isProbe(Running);
    for (const metadata::Location &L : In->linesOf(Offset))
      Result.Frames.push_back(
          {L.File.str(), L.Line, L.InlinedName.str(), L.IsCalled});
    return Result;
  }

  void describeInOrder(ArrayRef<const Address *> Wanted) {
    forEachInOrder(Wanted, [&](const Address &A, const trace::Routine &R) {
      if (!Out.Instructions.contains(A.Self))
        Out.Instructions[A.Self] = describe(
            R.Binary, R.Offset + A.Offset, runningAt(A, R),
            Out.Telling.contains(A.Self) || Out.WithLines.contains(R.Binary));
    });
  }

  /// A sample belongs to its innermost frame, or to its first with probes.
  void describeSampled() {
    std::vector<const Address *> Wanted;
    for (const trace::Hit &H : Sampled.Hits) {
      std::vector<const Address *> Stack = Sampled.stackOf(H);
      auto Own =
          find_if(Stack, [&](const Address *A) { return isInProbedBinary(A); });
      if (!Stack.empty())
        Wanted.push_back(Stack.front());
      if (Own != Stack.end())
        Wanted.push_back(*Own);
    }
    describeInOrder(Wanted);
  }

  struct Peak {
    Id Address;
    uint64_t Count;
  };
  /// By offset in a routine.
  using Peaks = std::map<uint64_t, Peak>;

  /// Whether it has more than all the lesser ones around it together.
  static bool standsOut(const Peaks &All, uint64_t Offset, uint64_t Count) {
    constexpr uint64_t FewestSamples = 6, Reach = 48;
    uint64_t Around = 0;
    for (const auto &[At, Each] :
         make_range(All.lower_bound(Offset - std::min(Offset, Reach)),
                    All.upper_bound(SaturatingAdd(Offset, Reach))))
      Around += 2 * Each.Count < Count ? Each.Count : 0;
    return Count >= std::max(FewestSamples, Around);
  }

  void findStalls(const trace::Routine &R, const Peaks &Own) {
    std::vector<code::Instruction> Code;
    for (const auto &[Offset, Each] : Own) {
      code::Binary *In =
          standsOut(Own, Offset, Each.Count) ? open(R.Binary) : nullptr;
      if (In && Code.empty())
        Code = In->disassemble(R.Offset);
      auto Before = find_if(Code, [At = R.Offset + Offset](const auto &I) {
        return I.At + I.Size == At;
      });
      if (In && Before != Code.end() && Before->MayStall)
        Out.Stalls[Each.Address] = describe(R.Binary, Before->At, Before->At,
                                            Out.WithLines.contains(R.Binary));
    }
  }

  void findStalls() {
    std::map<Id, Peaks> ByRoutine;
    for (const trace::Hit &H : Sampled.Hits)
      if (const Address *A = userTimeIn(H)) {
        Peak &Sum = ByRoutine[A->Routine][A->Offset];
        Sum = {A->Self, Sum.Count + H.Count};
      }
    for (const auto &[Routine, Own] : ByRoutine)
      if (const trace::Routine *R = findRecord(Sampled.Routines, Routine))
        findStalls(*R, Own);
  }

  /// Less than these is not worth opening the DWARF for.
  static constexpr uint64_t FewestEvents = 100, LeastNs = 2000000;

  CodeReader &All;
  const trace::Trace &Set;
  const trace::SampledAddresses &Sampled;
  trace::CodeFacts Out;
  /// The binaries that have probes.
  std::set<Id> Probed;
};

trace::CodeFacts CodeReader::read(const trace::Member &M) {
  if (!M.Set ||
      M.Set->Sampled.Routines.size() + M.Set->Sampled.Hits.size() == 0)
    return {.HasInstructions = Wanted != Lines::None};
  if (std::optional<trace::CodeFacts> Kept =
          M.Symbols.empty() ? std::nullopt
                            : trace::CodeFacts::decode(M.Symbols)) {
    Kept->HasInstructions = Wanted != Lines::None;
    if (KeepsProbeTime) {
      Kept->InProbes.clear();
      Kept->HasLostProbes = false;
    }
    return std::move(*Kept);
  }
  return SetReader(*this, *M.Set).run();
}

} // namespace footfall::input
