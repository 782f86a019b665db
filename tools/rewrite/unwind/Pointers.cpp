// The encodings are those of the Linux Standard Base, "DWARF Exception Header
// Encoding". On x86-64 a pointer is absolute, or relative to its own place.

#include "rewrite/unwind/Pointers.h"

#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace footfall::rewrite {

static constexpr uint8_t FormatBits = 0x0f, BaseBits = 0x70;

unsigned sizeOfEncoding(uint8_t Encoding) {
  switch (Encoding & FormatBits) {
  case DW_EH_PE_udata4:
  case DW_EH_PE_sdata4:
    return 4;
  case DW_EH_PE_absptr:
  case DW_EH_PE_udata8:
  case DW_EH_PE_sdata8:
    return 8;
  default:
    return 0;
  }
}

Address TableReader::pointer(uint8_t Encoding) {
  Address Here = Base + offset(), Value = 0;
  if (unsigned Size = sizeOfEncoding(Encoding))
    Value = (Encoding & DW_EH_PE_signed) ? SignExtend64(fixed(Size), 8 * Size)
                                         : fixed(Size);
  else if (Encoding == DW_EH_PE_uleb128)
    Value = number();
  else
    fail();
  if ((Encoding & BaseBits) == DW_EH_PE_pcrel)
    return Value ? Here + Value : 0;
  if (Encoding & BaseBits)
    fail();
  return Value;
}

void TableWriter::append(const TableWriter &More) {
  for (const Pointer &P : More.Pointers)
    setPointer(size() + P.Offset, P.Encoding, P.Value);
  append(More.Bytes);
}

void TableWriter::number(uint64_t Value) {
  raw_string_ostream Out(Bytes);
  encodeULEB128(Value, Out);
}

void TableWriter::signedNumber(int64_t Value) {
  raw_string_ostream Out(Bytes);
  encodeSLEB128(Value, Out);
}

void TableWriter::pointer(uint8_t Encoding, Address Value) {
  setPointer(size(), Encoding, Value);
  Bytes.append(sizeOfEncoding(Encoding), '\0');
}

std::string TableWriter::placedAt(Address Base) const {
  std::string Placed = Bytes;
  for (auto [Offset, Value, Encoding] : Pointers) {
    if (Value && (Encoding & BaseBits) == DW_EH_PE_pcrel)
      Value -= Base + Offset;
    std::memcpy(&Placed[Offset], &Value, sizeOfEncoding(Encoding));
  }
  return Placed;
}

} // namespace footfall::rewrite
