// A frame says how large it will be, so a bomb is refused before it takes any
// memory.

#include "trace/Chunks.h"

#include "llvm/Support/Endian.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::trace {
namespace {

constexpr uint64_t Mebibyte = uint64_t{1} << 20;
constexpr uint64_t LargestChunk = 256 * Mebibyte;
/// All of a set's chunks together may grow to this, plus so many times the
/// file's size.
constexpr uint64_t FreeExpansion = 64 * Mebibyte;
constexpr uint64_t LargestRatio = 1000;

} // namespace

std::string describeFault(StringRef What, uint64_t Offset) {
  return (What + " at byte " + Twine(Offset)).str();
}

ChunkReader::ChunkReader(const Source &File)
    : File(File), Context(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  renewAllowance();
}

void ChunkReader::renewAllowance(uint64_t Extra) {
  Allowance = FreeExpansion + LargestRatio * File.size() + Extra;
}

bool ChunkReader::next() {
  Start = End;
  ++NumSeen;
  IsCut = !File.readStruct(Start, Header);
  if (IsCut || !Header.isIntact())
    return false;
  End = Start + sizeof(Header) + Header.Size;
  IsCut = End > File.size();
  return !IsCut;
}

std::string ChunkReader::fault() const {
  return IsCut ? describeFault("cut short", File.size())
               : describeFault("damaged", Start);
}

std::string ChunkReader::faultAtEnd() const {
  return End == File.size() ? "" : describeFault("followed by other data", End);
}

std::optional<StringRef> ChunkReader::contents() {
  if (Header.Size > ZSTD_compressBound(LargestChunk))
    return std::nullopt;
  Compressed.resize_for_overwrite(Header.Size);
  Compressed.truncate(File.read(Start + sizeof(Header), Compressed));
  return expand(frame());
}

std::optional<StringRef> ChunkReader::expand(StringRef Frame) {
  // RFC 8878, 3.1.1.1.1: the flag for a checksum, in the byte after the magic.
  constexpr uint8_t HasChecksum = 4;
  uint64_t Size = ZSTD_getFrameContentSize(Frame.data(), Frame.size());
  if (Size > std::min(LargestChunk, Allowance) ||
      support::endian::read32le(Frame.begin()) != ZSTD_MAGICNUMBER ||
      !(Frame[4] & HasChecksum))
    return std::nullopt;
  Allowance -= Size;
  Expanded.resize_for_overwrite(Size);
  if (ZSTD_decompressDCtx(Context.get(), Expanded.data(), Size, Frame.data(),
                          Frame.size()) != Size)
    return std::nullopt;
  return StringRef(Expanded.data(), Size);
}

bool ChunkReader::addTo(EventIndex &Index) const {
  file::EventsHeader Head;
  uint64_t Payload = Start + sizeof(Header);
  return File.readStruct(Payload, Head) &&
         Index.add(Head, Payload, Header.Size);
}

bool ChunkReader::countsChunks(StringRef Contents) const {
  return Contents.size() >= sizeof(NumSeen) &&
         support::endian::read32le(Contents.data()) == NumSeen - 1;
}

} // namespace footfall::trace
