// Compresses what the encoder produces, a chunk at a time. The timeline comes
// last, so a file that is cut short still has its profile and its names.

#include "output/ChunkWriter.h"
#include "arena/Arena.h"
#include "fork/Inheritance.h"
#include "output/Compressor.h"
#include "timeline/EventWriter.h"

namespace footfall::rt {
namespace {

/// A cut file loses no more than this of what it still holds.
constexpr uint64_t ChunkSize = 128 * uint64_t{1024};
/// The program waits for its file, so any more are compressed in haste.
constexpr uint32_t FewChunks = 8;

class ChunkWriter final : public ChunkSink {
public:
  explicit ChunkWriter(long Fd) : Fd(Fd) {
    file::Header Header{file::Magic, file::Version, file::Form::Finished};
    append(&Header, sizeof(Header));
  }
  ChunkWriter(const ChunkWriter &) = delete;
  ChunkWriter &operator=(const ChunkWriter &) = delete;
  ~ChunkWriter() {
    Input.release();
    Output.release();
    Zstd.release();
  }

  long error() const { return Error; }

  void put(uint8_t Byte) {
    if (Filled != Input.capacity() || makeRoom()) [[likely]]
      Input.data()[Filled++] = static_cast<char>(Byte);
  }

  char *data() { return Input.data(); }
  uint64_t size() const { return Filled; }

  void endRecord() {
    if (Filled >= ChunkSize)
      endChunk(file::Chunk::Records);
  }

  void endChunk(file::Chunk Kind) {
    auto How = NumRecordChunks++ < FewChunks ? Compressor::Effort::Usual
                                             : Compressor::Effort::Quick;
    uint64_t Size =
        Error ? 0 : Zstd.compress({Input.data(), Filled}, How, Output, 0);
    if (!Error && !Size)
      Error = -ENOMEM;
    appendChunk(Kind, {Output.data(), Size});
    Filled = 0;
  }

  void putUnit(image::Bytes Frame) { appendChunk(file::Chunk::Unit, Frame); }

  void putChunk(Slice Chunk) override {
    append(Chunk.begin(), Chunk.size());
    ++NumChunks;
  }

  void end() {
    for (uint32_t Shift = 0; Shift != 32; Shift += 8)
      put(static_cast<uint8_t>(NumChunks >> Shift));
    endChunk(file::Chunk::End);
  }

private:
  [[gnu::noinline]] bool makeRoom() {
    if (Input.reserve(Filled + 1))
      return true;
    Error = -ENOMEM;
    return false;
  }

  void append(const void *Data, uint64_t Size) {
    Error = Error ? Error : writeAt(Fd, Data, Size, Offset);
    Offset += Size;
  }

  void appendChunk(file::Chunk Kind, image::Bytes Frame) {
    auto Header =
        file::ChunkHeader::make(Kind, static_cast<uint32_t>(Frame.Size));
    append(&Header, sizeof(Header));
    append(Frame.Data, Frame.Size);
    ++NumChunks;
  }

  long Fd;
  Buffer Input, Output;
  Compressor Zstd;
  uint64_t Filled = 0, Offset = 0;
  uint32_t NumChunks = 0, NumRecordChunks = 0;
  long Error = 0;
};

} // namespace

long writeChunks(long Fd, const image::Header &Facts, image::Reading Mode,
                 image::Contents &Written) {
  ChunkWriter Out(Fd);
  if (Out.error())
    return Out.error();
  image::View Image = arena::view();
  image::Encoder<ChunkWriter> Encoder(Image, Facts, Mode, Out);
  Encoder.encodeProcess();
  // Or there may be no chunk for a record's length to go in.
  if (Out.error())
    return Out.error();
  inherit::UnusedNodes Unused;
  // Only a stray store by the program can make the image unsound. Without its
  // end, the file is read as incomplete.
  bool IsSound =
      Encoder.encodeRecords([&](Ref R) { return Unused.contains(R); });
  if (long Error = Out.error() ? 0 : timeline::copyChunks(Out))
    return Error;
  if (IsSound)
    Out.end();
  Written = Encoder.contents();
  return Out.error();
}

} // namespace footfall::rt
