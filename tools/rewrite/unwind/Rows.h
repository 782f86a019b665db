// An FDE's program as a table: how to unwind from each address.

#ifndef FOOTFALL_REWRITE_UNWIND_ROWS_H
#define FOOTFALL_REWRITE_UNWIND_ROWS_H

#include "rewrite/decode/Instruction.h"
#include "rewrite/unwind/CallFrames.h"

namespace footfall::rewrite {

struct Row {
  /// It holds from here to the next row.
  Address At = 0;
  /// The canonical frame address is Base + Offset, unless there is an
  /// expression, which is kept as its whole instruction.
  Register Base = NoRegister;
  int64_t Offset = 0;
  llvm::StringRef Expression;
  /// What an exception has to pop before it lands.
  uint64_t ArgumentsSize = 0;
  /// By DWARF register number: the instruction that set its rule.
  llvm::SmallVector<std::pair<uint64_t, llvm::StringRef>, 7> Rules;

  /// The bytes that the rewriter has put between the return address and the
  /// rest of the frame. They are part of Offset.
  int32_t Gap = 0;

  static Row atEntry();
  /// Whether each register is saved at a small offset, as withGap needs.
  bool canHaveGap() const;
  Row withGap(int32_t Size) const;
  bool isBasedOn(Register R) const { return Base == R && Expression.empty(); }
  /// Nothing but the return address is on the stack.
  bool isAsAtEntry() const { return isBasedOn(Rsp) && Offset == 8; }
  bool hasCaller() const;
};

/// By its number in DWARF. The return address is Rip.
Register registerNumbered(uint64_t Number);

/// In order; the first is the CIE's alone. Empty if the program has something
/// that cannot be rewritten.
std::vector<Row> rowsOf(const Fde &F);

/// \p Rows is from rowsOf.
const Row &rowAt(llvm::ArrayRef<Row> Rows, Address At);

/// Writes a new FDE's program from rows in any order.
class RowWriter {
public:
  RowWriter(const Cie &Common, const Row &Initial, Address Begin)
      : Common(Common), Last(&Initial), LastOffset(Initial.Offset), At(Begin) {}

  /// From \p From on, \p Next holds, with the stack pointer lower by \p Shift.
  /// The row must outlive the writer.
  void add(Address From, const Row &Next, int32_t Shift);

  std::string program() const { return Out.placedAt(0); }

private:
  void advance(Address To);
  void defineFrame(const Row &Next, int64_t Offset);

  const Cie &Common;
  const Row *Last;
  int64_t LastOffset;
  Address At;
  TableWriter Out;
};

} // namespace footfall::rewrite

#endif
