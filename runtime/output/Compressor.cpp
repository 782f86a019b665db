// Contexts are made in memory that is mapped for the purpose.

#include "output/Compressor.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace footfall::rt {

static constexpr int UsualLevel = 3, QuickLevel = 1;
/// A negative level is the step between the places where zstd looks for
/// repeats.
static constexpr int SkippingLevel = -1000;

uint64_t Compressor::compress(image::Bytes Input, Effort How, Buffer &To,
                              uint64_t Offset) {
  if (!Context) {
    uint64_t Size = ZSTD_estimateCCtxSize(UsualLevel);
    if (!Workspace.reserve(Size))
      return 0;
    Context = ZSTD_initStaticCCtx(Workspace.data(), Size);
  }
  uint64_t Room = ZSTD_compressBound(Input.Size);
  if (!To.reserve(Offset + Room))
    return 0;
  ZSTD_CCtx_reset(Context, ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(Context, ZSTD_c_compressionLevel,
                         How == Effort::Usual   ? UsualLevel
                         : How == Effort::Quick ? QuickLevel
                                                : SkippingLevel);
  ZSTD_CCtx_setParameter(Context, ZSTD_c_literalCompressionMode,
                         ZSTD_ps_enable);
  ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(Context, ZSTD_c_contentSizeFlag, 1);
  size_t Size =
      ZSTD_compress2(Context, To.data() + Offset, Room, Input.Data, Input.Size);
  return ZSTD_isError(Size) ? 0 : Size;
}

image::Bytes decompress(image::Bytes Frame, Buffer &To) {
  uint64_t Size = ZSTD_getFrameContentSize(Frame.Data, Frame.Size);
  uint64_t Workspace = roundUp(ZSTD_estimateDCtxSize(), PageSize);
  if (Size > UINT32_MAX || !To.reserve(Workspace + Size) ||
      ZSTD_decompressDCtx(ZSTD_initStaticDCtx(To.data(), Workspace),
                          To.data() + Workspace, Size, Frame.Data,
                          Frame.Size) != Size)
    return {};
  return {To.data() + Workspace, Size};
}

} // namespace footfall::rt
