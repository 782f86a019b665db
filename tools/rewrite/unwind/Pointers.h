// The DW_EH_PE encodings, in which unwind tables store addresses.

#ifndef FOOTFALL_REWRITE_UNWIND_POINTERS_H
#define FOOTFALL_REWRITE_UNWIND_POINTERS_H

#include "rewrite/Input.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/DataExtractor.h"

namespace footfall::rewrite {

/// Zero for a LEB128 encoding, or for none that is known.
unsigned sizeOfEncoding(uint8_t Encoding);

/// Reads a table that is loaded at a known address. After one bad read it has
/// failed for good, and gives zeroes.
class TableReader {
public:
  TableReader(llvm::StringRef Bytes, Address Base)
      : Data(Bytes, /*IsLittleEndian=*/true, sizeof(Address)), Base(Base) {}
  TableReader(const TableReader &) = delete;
  TableReader &operator=(const TableReader &) = delete;
  ~TableReader() { llvm::consumeError(At.takeError()); }

  bool failed() { return IsRefused || !At; }
  void fail() { IsRefused = true; }
  uint64_t offset() const { return At.tell(); }
  void seek(uint64_t Offset) { At.seek(Offset); }

  uint64_t fixed(unsigned Size) { return Data.getUnsigned(At, Size); }
  uint8_t byte() { return Data.getU8(At); }
  uint64_t number() { return Data.getULEB128(At); }
  int64_t signedNumber() { return Data.getSLEB128(At); }
  llvm::StringRef string() { return Data.getCStrRef(At); }
  llvm::StringRef bytes(uint64_t Size) { return Data.getBytes(At, Size); }

  /// For an indirect encoding, the address of the pointer. Zero stays zero.
  Address pointer(uint8_t Encoding);

private:
  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor At{0};
  Address Base;
  bool IsRefused = false;
};

/// A table whose own address is not known yet.
class TableWriter {
public:
  uint64_t size() const { return Bytes.size(); }
  void append(llvm::StringRef More) { Bytes += More; }
  void append(const TableWriter &More);
  void byte(uint8_t Value) { Bytes += static_cast<char>(Value); }
  void word(uint32_t Value) { append(bytesOf(Value)); }
  void number(uint64_t Value);
  void signedNumber(int64_t Value);

  /// The encoding must have a size.
  void pointer(uint8_t Encoding, Address Value);
  /// The same, over bytes that are there already.
  void setPointer(uint64_t Offset, uint8_t Encoding, Address Value) {
    Pointers.push_back({Offset, Value, Encoding});
  }

  std::string placedAt(Address Base) const;

private:
  struct Pointer {
    uint64_t Offset;
    Address Value;
    uint8_t Encoding;
  };
  std::string Bytes;
  std::vector<Pointer> Pointers;
};

} // namespace footfall::rewrite

#endif
