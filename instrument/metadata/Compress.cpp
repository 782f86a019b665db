// LLVM's wrapper of zstd writes no checksum, and the pass links none of LLVM.

#include "instrument/metadata/Compress.h"

#include "llvm/Support/ErrorHandling.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::metadata {

std::string compress(StringRef Data, int Level) {
  std::string Frame(ZSTD_compressBound(Data.size()), '\0');
  size_t Size = 0;
  if (ZSTD_CCtx *Context = ZSTD_createCCtx()) {
    ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(Context, ZSTD_c_compressionLevel, Level);
    Size = ZSTD_compress2(Context, Frame.data(), Frame.size(), Data.data(),
                          Data.size());
    ZSTD_freeCCtx(Context);
  }
  // With room for the worst case, only memory can run out.
  if (!Size || ZSTD_isError(Size))
    report_bad_alloc_error("footfall: cannot compress");
  Frame.resize(Size);
  return Frame;
}

} // namespace footfall::metadata
