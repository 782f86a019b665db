// The first contexts are all admitted, so most programs have an exact tree. A
// large program has millions that it enters a few times each, and making a node
// takes as long as a hundred calls. So the rest of the budget is a reserve, for
// contexts that are hot and for functions that are new. Its price rises as it
// is spent, and so it never runs out: a phase that starts late is served too.
//
// Only counts decide, so a program that repeats itself gets the same tree.

#include "tree/Budget.h"
#include "arena/Arena.h"
#include "process/Options.h"

namespace footfall::rt::budget {
namespace {

constexpr uint64_t DefaultBudget = 256 * Mebibyte;
/// For each function in each thread, while the reserve is full.
constexpr uint64_t Allowance = 2048;
/// At first. A node of its own spares each call a few nanoseconds, but it has
/// to be made, and then competes for the caches.
constexpr uint64_t CallsForEachByte = 3;
/// Nobody chooses to make a joint, so each takes no more of what is left.
constexpr uint64_t ShareForJoint = 1 << 16;
constexpr uint64_t FewFibers = 64, RoomForFibers = 8 * Mebibyte;

/// Set before there are threads.
uint64_t ForAllComers = UINT64_MAX, Reserve = 1, WeightOfRecursion = 1;
/// All relaxed: the budget need not be exact.
uint64_t Admitted, Spent, NumFibers;

uint64_t read(const uint64_t &Word) {
  return __atomic_load_n(&Word, __ATOMIC_RELAXED);
}

void add(uint64_t &Word, uint64_t More) {
  __atomic_fetch_add(&Word, More, __ATOMIC_RELAXED);
}

uint64_t leftInReserve() { return Reserve - smaller(Reserve, read(Spent)); }

} // namespace

uint64_t begin() {
  // A program that has a limit on address space keeps nearly all of it. Half of
  // the arena is left for what has to be made whatever the budget.
  uint64_t Limit = limitOn(RLIMIT_AS);
  uint64_t Asked = options().MemoryBudget;
  uint64_t Whole = smaller(Asked ? Asked : DefaultBudget,
                           smaller(Limit / 32, arena::LargestSize / 2));
  // Whoever sets a budget wants exact contexts more than speed.
  ForAllComers = Asked ? Whole / 4 * 3 : smaller(Whole / 2, DefaultBudget / 4);
  // Recursion that does not fold multiplies contexts without end, so the sooner
  // that they are shared, the less is spent in vain.
  WeightOfRecursion = Asked ? 1 : 16;
  Reserve = smaller(Whole - ForAllComers, Whole / 4) + 1;
  return Whole;
}

bool admit(uint64_t Size, bool IsRecursive) {
  if (read(Admitted) >= ForAllComers)
    return false;
  add(Admitted, IsRecursive ? WeightOfRecursion * Size : Size);
  return true;
}

bool grant(uint32_t &Granted, uint64_t Size) {
  if (Granted >= Allowance * leftInReserve() / Reserve)
    return false;
  Granted += Size;
  noteEarned(Size);
  return true;
}

uint32_t priceOf(uint64_t Size) {
  uint64_t Scarcity = 16 * Reserve / (leftInReserve() + 1);
  return Scarcity >= UINT16_MAX || !leftInReserve()
             ? UINT32_MAX
             : smaller<uint64_t>(CallsForEachByte * Size * Scarcity * Scarcity /
                                     256,
                                 UINT32_MAX);
}

void noteEarned(uint64_t Size) { add(Spent, Size); }

void noteJoint(uint64_t Size) {
  if (!admit(Size, /*IsRecursive=*/false))
    noteEarned(smaller(Size, leftInReserve() / ShareForJoint));
}

void noteFiber() { add(NumFibers, 1); }

bool hasCrowdOfFibers() {
  return read(NumFibers) > FewFibers &&
         read(Admitted) > smaller(ForAllComers / 4, RoomForFibers);
}

} // namespace footfall::rt::budget
