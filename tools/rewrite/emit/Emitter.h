// An assembler that knows how to unwind from each instruction that it writes,
// and that lends probes the registers they need.

#ifndef FOOTFALL_REWRITE_EMIT_EMITTER_H
#define FOOTFALL_REWRITE_EMIT_EMITTER_H

#include "rewrite/describe/Origins.h"
#include "rewrite/emit/Assembler.h"
#include "rewrite/unwind/Rows.h"

#include "footfall/abi/RewrittenABI.h"

#include <deque>
#include <functional>

namespace footfall::rewrite {

/// The bytes below the stack pointer that signals leave alone.
constexpr int32_t RedZone = 128;

/// The words that the loader fills in: the offset of the thread's ThreadWords,
/// and then each helper's address.
struct Imports {
  Address Table;

  static constexpr size_t Count = 1 + std::size(abi::HelperSymbols);
  Operand threadOffset() const { return Operand::at(Table); }
  Operand helper(abi::Helper H) const {
    return Operand::at(Table + sizeof(Address) * (1 + static_cast<size_t>(H)));
  }
};

class Emitter : public Assembler {
public:
  explicit Emitter(Imports Runtime) : Runtime(Runtime) {}
  const Imports Runtime;

  struct RowChange {
    Label From;
    const Row *Holds;
    int32_t Shift;
  };

  /// Null where there are no unwind tables. The row must outlive the emitter.
  void setRow(const Row *Next);
  const Row *row() const { return Now; }
  std::vector<RowChange> takeRowChanges() { return std::exchange(Changes, {}); }

  /// Says what the code from here on stands for.
  void beginPiece(Address Old, Piece::Kind Is);
  /// \p Write writes the instruction that was at \p Old. Probes may follow.
  template <typename Writer> void move(Address Old, Writer Write) {
    beginPiece(Old, Piece::Moved);
    Write();
    beginPiece(Old, Piece::Probe);
  }
  /// After finish.
  std::vector<Piece> takePieces();

  /// Moves the stack pointer down, or up. It keeps the flags.
  void lowerStack(int32_t By);
  /// After a push or a pop.
  void noteLowered(int32_t By);
  /// What \p Original meant before the stack pointer was lowered.
  Operand adjusted(Operand Original) const;

  /// \p Write is called by writeStubs, with the row and the stack as they are
  /// now. Returns where its code will be.
  Label stub(std::function<void()> Write);
  void writeStubs();

private:
  const Row *Now = nullptr;
  int32_t Shift = 0;
  std::vector<RowChange> Changes;
  struct Stub {
    RowChange State;
    Address Old;
    std::function<void()> Write;
  };
  std::deque<Stub> Stubs;
  /// Until they are taken, their new addresses are positions.
  std::vector<Piece> Pieces;
};

/// The registers that probes use, best first. None is preserved across calls,
/// so unwinding never has to restore one.
constexpr Register ScratchOrder[] = {R11, R10, R9, R8, Rcx, Rdx, Rsi, Rdi, Rax};

/// Registers for one probe: dead ones if there are enough, or else saved ones.
class Scratch {
public:
  struct Needs {
    unsigned Count;
    /// What the probe reads, and so cannot borrow.
    RegisterSet Kept = 0;
    bool UsesSpareWords = false;
  };
  Scratch(Emitter &Out, RegisterSet Live, bool RedZoneIsInUse, Needs Wanted);

  Register operator[](unsigned I) const { return Registers[I]; }
  bool isSaved(Register R) const { return Saved & setOf(R); }
  bool hasLoweredStack() const { return Lowered; }
  /// The first or second word that a probe with two registers can use.
  Operand spareWord(unsigned I) const { return word(2 + I); }

  /// Each way out of the probe needs both. They keep the flags.
  void restoreRegisters() const;
  void restoreStack() const { Out.lowerStack(-Lowered); }
  void release() const {
    restoreRegisters();
    restoreStack();
  }
  int32_t lowered() const { return Lowered; }

private:
  Operand word(unsigned I) const;

  Emitter &Out;
  llvm::SmallVector<Register, 3> Registers;
  RegisterSet Saved = 0;
  int32_t Lowered = 0;
};

/// A call into the runtime, below the red zone and any saved registers.
class HelperCall {
public:
  explicit HelperCall(Emitter &Out);
  /// The first holds the result.
  static Operand word(unsigned I) { return {Rsp, int64_t{8} * I}; }
  /// Passes the original stack pointer as the frame.
  void passStackPointer();
  void call(abi::Helper H) { Out.call(Out.Runtime.helper(H)); }
  /// It keeps the flags.
  void finish();

private:
  Emitter &Out;
};

} // namespace footfall::rewrite

#endif
