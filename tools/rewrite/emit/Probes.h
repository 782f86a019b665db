// The probes of one function. Each takes the registers that are live where it
// goes, and keeps those.

#ifndef FOOTFALL_REWRITE_EMIT_PROBES_H
#define FOOTFALL_REWRITE_EMIT_PROBES_H

#include "rewrite/analyse/Plan.h"
#include "rewrite/emit/Emitter.h"

#include "footfall/abi/TimelineABI.h"

namespace footfall::rewrite {

class ProbeWriter {
public:
  ProbeWriter(Emitter &Out, const Plan &P, Address Descriptor,
              const Liveness &Live);

  /// The registers that other code has to keep for the probes.
  RegisterSet held() const { return Held; }
  /// After a call that has left the cursor alone.
  void reload();

  /// After openGap.
  void enter(RegisterSet Live) {
    findNode({Rsp, P.hasGap() ? GapSize : 0}, Live, /*ByShortcut=*/false);
  }
  /// Both take the row that holds afterwards, and keep the flags.
  void openGap(const Row &Wider, Assembler::Label WayOut, RegisterSet Live);
  void closeGap(const Row &Original);
  /// After closeGap, and before the node's flags are read.
  void inheritFlags(RegisterSet Live);
  /// Anywhere that the frame is known.
  void leaveShortcut(RegisterSet Live);
  /// The call that was counted for the shortcut goes to the old entry.
  void redirect(RegisterSet Live);
  /// This and countRepeats keep the flags.
  void count(uint32_t Counter, RegisterSet Live);
  /// Before the call, or after callForWork and resume.
  void countWork(uint32_t Counter, const instrument::LibraryWork &Work,
                 bool IsAfter, RegisterSet Live);
  /// Leaves what countWork needs in %rax and %rdx.
  void callForWork(const instrument::LibraryWork &Work,
                   llvm::function_ref<void()> Call);
  /// Before a rep movs or a rep stos.
  void countRepeats(uint32_t Counter, const instrument::LibraryWork &Work,
                    RegisterSet Live);
  /// Before a tail call it also does what testForVisit does. One that \p
  /// Returns is made as an ordinary call.
  void beforeCall(const CallSite &Site, bool Returns, RegisterSet Live);
  /// Points the cursor at the function's node again.
  void resume(RegisterSet Live);
  /// The same, while the cursor is still on the site's slot.
  void stepBack(const CallSite &Site, RegisterSet Live);

  /// Clears the zero flag if code without probes entered the function.
  void testForVisit(RegisterSet Live);
  void leave();
  /// Clears the zero flag if the tail call has to be an ordinary one.
  void handOver(const CallSite &Site);

  // For a timeline. The first follows beforeCall, and the others resume.
  void recordCall(const CallSite &Site);
  void recordReturn(const CallSite &Site);
  void recordLanding();

  // Before a copy that may be of a stack: a call like memcpy, or a rep movs.
  void announceCopyCall();
  void announceStringCopy(uint8_t ItemSize);

  void announce(abi::Events Around);
  void announceReturn();
  /// Before beforeCall, which may leave a test in the flags.
  void noteLock(const abi::LockFunction &Callee);

private:
  static constexpr Register Arguments[] = {Rdi, Rsi, Rdx, Rcx, R8, R9};

  void keepingFlags(llvm::function_ref<void()> Write);
  Scratch borrow(RegisterSet Live, Scratch::Needs Wanted) {
    return {Out, Live & ~Held, F.UsesRedZone, Wanted};
  }
  int32_t offsetOf(const CallSite &Site) const {
    return abi::slotOffset(&Site - P.Sites.data());
  }
  void loadCursor(Register Thread, Register Node);
  void provideNode(Register Thread, Register Node);
  void record(Stamp How, abi::EventKind What, int32_t FromCursor = 0);
  /// Where the return address is, if the unwind table says so simply.
  std::optional<Operand> frame() const;
  Operand findWindow(Register Place, Register Thread, Assembler::Label Outside);
  void findNode(Operand Frame, RegisterSet Live, bool ByShortcut);
  void passAddress(Operand Place, Register Spare, unsigned Number);
  void saveNode(Operand Place, Register Thread, Register Node);
  void callCopyHelper(Register Count, uint8_t Scale);
  void restoreNode(std::optional<Operand> Frame, int32_t Pushed,
                   const Scratch &S);

  Emitter &Out;
  const Plan &P;
  const Function &F;
  Address Descriptor;
  /// %r11 and %r10, or none.
  RegisterSet Held;
  /// The routines that resume calls, by frame and by live registers.
  std::map<std::tuple<Register, int64_t, RegisterSet>, Assembler::Label>
      Resumers;
  Row InRoutine;
  std::deque<Row> MadeRows;
};

} // namespace footfall::rewrite

#endif
