// Compresses what the encoder produces, a chunk at a time, in memory that is
// mapped for the purpose.

#include "ChunkWriter.h"
#include "Arena.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace footfall::rt {
namespace {

constexpr int CompressionLevel = 3;
/// A cut file loses no more than this of what it still holds.
constexpr uint64_t ChunkSize = 128 * uint64_t{1024};

/// Small at first, since the program may be near a limit on its memory.
class Buffer {
public:
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() {
    if (Data)
      systemCall(SYS_munmap, Data, Capacity);
  }

  char *data() const { return Data; }

  /// Keeps the contents.
  bool reserve(uint64_t Size) {
    if (Size <= Capacity)
      return true;
    Size = roundUp(Size, ChunkSize);
    long Moved =
        Data ? systemCall(SYS_mremap, Data, Capacity, Size, MREMAP_MAYMOVE)
             : static_cast<long>(addressOf(mapMemory(Size)));
    if (Moved <= 0)
      return false;
    Data = pointerTo<char>(Moved);
    Capacity = Size;
    return true;
  }

private:
  char *Data = nullptr;
  uint64_t Capacity = 0;
};

class ChunkWriter {
public:
  ChunkWriter(long Fd, uint32_t Version) : Fd(Fd) {
    uint64_t Size = ZSTD_estimateCCtxSize(CompressionLevel);
    if (!Workspace.reserve(Size)) {
      Error = -ENOMEM;
      return;
    }
    Context = ZSTD_initStaticCCtx(Workspace.data(), Size);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_compressionLevel, CompressionLevel);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_contentSizeFlag, 1);
    file::Header Header{file::Magic, Version, file::Form::Finished};
    append(&Header, sizeof(Header));
  }

  long error() const { return Error; }

  void put(uint8_t Byte) {
    if (Input.reserve(Filled + 1))
      Input.data()[Filled++] = static_cast<char>(Byte);
    else
      Error = -ENOMEM;
  }

  void endRecord() {
    if (Filled >= ChunkSize)
      endChunk(file::Chunk::Records);
  }

  void endChunk(file::Chunk Kind) {
    uint64_t Room = ZSTD_compressBound(Filled);
    size_t Size = Error || !Output.reserve(Room)
                      ? 0
                      : ZSTD_compress2(Context, Output.data(), Room,
                                       Input.data(), Filled);
    if (!Error && (Size == 0 || ZSTD_isError(Size)))
      Error = -ENOMEM;
    appendChunk(Kind, {Output.data(), Size});
    Filled = 0;
  }

  void putUnit(image::Bytes Frame) { appendChunk(file::Chunk::Unit, Frame); }

  void end() {
    for (uint32_t Shift = 0; Shift != 32; Shift += 8)
      put(static_cast<uint8_t>(NumChunks >> Shift));
    endChunk(file::Chunk::End);
  }

private:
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
  Buffer Input, Output, Workspace;
  ZSTD_CCtx *Context = nullptr;
  uint64_t Filled = 0, Offset = 0;
  uint32_t NumChunks = 0;
  long Error = 0;
};

} // namespace

long writeChunks(long Fd, const image::Header &Facts, image::Reading Mode,
                 image::Contents &Written) {
  ChunkWriter Out(Fd, Facts.File.Version);
  if (Out.error())
    return Out.error();
  image::View Image = arena::view();
  image::Encoder<ChunkWriter> Encoder(Image, Facts, Mode, Out);
  Encoder.encodeProcess();
  // Only a stray store by the program can make the image unsound. Without its
  // end, the file is read as incomplete.
  if (Encoder.encodeRecords())
    Out.end();
  Written = Encoder.contents();
  return Out.error();
}

} // namespace footfall::rt
