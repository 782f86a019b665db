// LLVM's wrapper of zlib neither streams nor writes gzip's header.

#include "export/GzipStream.h"

#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace footfall::exports {

static constexpr size_t BufferSize = 1 << 16;

GzipStream::GzipStream(raw_ostream &Out) : Out(Out) {
  constexpr int WithGzipHeader = 16, DefaultMemory = 8;
  // Stacks repeat so much that the higher levels gain little.
  if (deflateInit2(&State, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WithGzipHeader,
                   DefaultMemory, Z_DEFAULT_STRATEGY) != Z_OK)
    report_bad_alloc_error("cannot start zlib");
  SetBufferSize(BufferSize);
}

GzipStream::~GzipStream() {
  flush();
  compress("", Z_FINISH);
  deflateEnd(&State);
}

void GzipStream::write_impl(const char *Bytes, size_t Size) {
  // zlib's sizes have 32 bits.
  for (StringRef Rest(Bytes, Size); !Rest.empty();
       Rest = Rest.substr(BufferSize))
    compress(Rest.take_front(BufferSize), Z_NO_FLUSH);
}

void GzipStream::compress(StringRef Bytes, int Flush) {
  State.next_in = const_cast<Bytef *>(Bytes.bytes_begin());
  State.avail_in = Bytes.size();
  do {
    char Buffer[BufferSize];
    State.next_out = reinterpret_cast<Bytef *>(Buffer);
    State.avail_out = sizeof(Buffer);
    deflate(&State, Flush);
    Out.write(Buffer, sizeof(Buffer) - State.avail_out);
  } while (State.avail_out == 0);
}

} // namespace footfall::exports
