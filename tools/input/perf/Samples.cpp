// The order of the fields is that of <linux/perf_event.h>, and the numbers of
// the registers are those of <asm/perf_regs.h>.

#include "input/perf/Samples.h"

using namespace llvm;

namespace footfall::input::perf {
namespace {

constexpr unsigned WordSize = sizeof(uint64_t);
/// Older headers lack these.
constexpr uint64_t FormatLost = 1 << 4, BranchIndex = 1 << 17,
                   BranchCounters = 1 << 19;

StringRef takeWords(Reader &In, uint64_t Count) {
  return In.bytes(std::min<uint64_t>(Count, UINT16_MAX) * WordSize);
}

void readCounts(Reader &In, uint64_t Format, Sample &To) {
  bool IsGroup = Format & PERF_FORMAT_GROUP;
  uint64_t First = In.fixed(WordSize);
  takeWords(In, popcount(Format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
                                   PERF_FORMAT_TOTAL_TIME_RUNNING)));
  for (uint64_t Left = IsGroup ? First : 1; Left && !In.failed(); --Left) {
    uint64_t Count = IsGroup ? In.fixed(WordSize) : First;
    if (Format & PERF_FORMAT_ID)
      To.Counts.emplace_back(In.fixed(WordSize), Count);
    takeWords(In, (Format & FormatLost) != 0);
  }
}

void skipBranches(Reader &In, uint64_t Type) {
  uint64_t Count = std::min<uint64_t>(In.fixed(WordSize), UINT16_MAX);
  takeWords(In, ((Type & BranchIndex) != 0) +
                    Count * (Type & BranchCounters ? 4 : 3));
}

void readRegisters(Reader &In, uint64_t Mask, Snapshot &To) {
  using namespace rewrite;
  constexpr Register No = NoRegister;
  constexpr Register InOrder[] = {Rax, Rbx, Rcx, Rdx, Rsi, Rdi, Rbp, Rsp,
                                  Rip, No,  No,  No,  No,  No,  No,  No,
                                  R8,  R9,  R10, R11, R12, R13, R14, R15};
  uint64_t Abi = In.fixed(WordSize);
  for (; Abi != PERF_SAMPLE_REGS_ABI_NONE && Mask; Mask &= Mask - 1) {
    uint64_t Value = In.fixed(WordSize), Number = countr_zero(Mask);
    if (Abi == PERF_SAMPLE_REGS_ABI_64 && Number < std::size(InOrder) &&
        InOrder[Number] != No)
      To.Registers[InOrder[Number]] = Value;
  }
}

} // namespace

std::optional<Sample> parseSample(StringRef Body, const perf_event_attr &How) {
  Reader In(Body, 0);
  auto Has = [&](uint64_t Field) { return (How.sample_type & Field) != 0; };
  auto Take = [&](uint64_t Field) {
    return Has(Field) ? In.fixed(WordSize) : 0;
  };

  Sample S;
  Take(PERF_SAMPLE_IDENTIFIER);
  S.Address = Take(PERF_SAMPLE_IP);
  uint64_t Task = Take(PERF_SAMPLE_TID);
  S.Pid = Lo_32(Task);
  S.Tid = Hi_32(Task);
  S.TimeNs = Take(PERF_SAMPLE_TIME);
  for (uint64_t Field : {PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
                         PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU})
    Take(Field);
  // At a frequency, the period changes as the run goes on.
  S.Period = Has(PERF_SAMPLE_PERIOD) ? In.fixed(WordSize)
             : How.freq              ? 0
                                     : How.sample_period;
  if (Has(PERF_SAMPLE_READ))
    readCounts(In, How.read_format, S);
  S.Chain =
      objects::itemsIn<uint64_t>(takeWords(In, Take(PERF_SAMPLE_CALLCHAIN)));
  if (Has(PERF_SAMPLE_RAW))
    In.bytes(In.fixed(4));
  if (Has(PERF_SAMPLE_BRANCH_STACK))
    skipBranches(In, How.branch_sample_type);
  if (Has(PERF_SAMPLE_REGS_USER))
    readRegisters(In, How.sample_regs_user, S.User);
  if (StringRef Room = In.bytes(Take(PERF_SAMPLE_STACK_USER)); !Room.empty())
    S.User.Stack = Room.take_front(In.fixed(WordSize));
  return In.failed() ? std::nullopt : std::optional(std::move(S));
}

} // namespace footfall::input::perf
