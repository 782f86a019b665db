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
/// A chunk ends with the first record that fills it, and none is this large.
constexpr uint64_t InputSize = 4 * uint64_t{1024} * 1024;
constexpr uint64_t OutputSize = ZSTD_COMPRESSBOUND(InputSize);

class ChunkWriter {
public:
  explicit ChunkWriter(long Fd) : Fd(Fd) {
    if (!Input)
      return;
    Context = ZSTD_initStaticCCtx(Input + InputSize + OutputSize, ContextSize);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_compressionLevel, CompressionLevel);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_contentSizeFlag, 1);
    file::Header Header{file::Magic, file::Version, file::Form::Finished};
    append(&Header, sizeof(Header));
  }
  ChunkWriter(const ChunkWriter &) = delete;
  ChunkWriter &operator=(const ChunkWriter &) = delete;
  ~ChunkWriter() {
    if (Input)
      systemCall(SYS_munmap, Input, InputSize + OutputSize + ContextSize);
  }

  long error() const { return Input ? Error : -ENOMEM; }

  void put(uint8_t Byte) {
    if (Filled != InputSize)
      Input[Filled++] = static_cast<char>(Byte);
    else
      Error = -EOVERFLOW;
  }

  void endRecord() {
    if (Filled >= ChunkSize)
      endChunk(file::Chunk::Records);
  }

  void endChunk(file::Chunk Kind) {
    char *Output = Input + InputSize;
    size_t Size =
        Error ? 0 : ZSTD_compress2(Context, Output, OutputSize, Input, Filled);
    if (ZSTD_isError(Size))
      Error = -ENOMEM;
    appendChunk(Kind, {Output, Size});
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
  uint64_t ContextSize = ZSTD_estimateCCtxSize(CompressionLevel);
  char *Input = mapMemory(InputSize + OutputSize + ContextSize);
  ZSTD_CCtx *Context = nullptr;
  uint64_t Filled = 0, Offset = 0;
  uint32_t NumChunks = 0;
  long Error = 0;
};

static_assert(OutputSize % 8 == 0, "zstd's workspace must be aligned");

} // namespace

long writeChunks(long Fd, const image::Header &Facts, image::Reading Mode,
                 image::Contents &Written) {
  ChunkWriter Out(Fd);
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
