// Checks the file's framing, and feeds its chunks to the decoder until the end
// or the first fault. A live file goes through the runtime's own encoder first.

#include "trace/Reader.h"
#include "trace/Records.h"

#include "footfall/ImageEncoder.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

using namespace llvm;

namespace footfall::trace {
namespace {

constexpr uint64_t Mebibyte = uint64_t{1} << 20;
constexpr uint64_t LargestChunk = 256 * Mebibyte;
/// All of a file's chunks together may grow to this, plus so many times its
/// size.
constexpr uint64_t FreeExpansion = 64 * Mebibyte;
constexpr uint64_t LargestRatio = 1000;

enum class Extent : uint8_t { ProcessOnly, Everything };

template <typename T> T readStruct(StringRef Bytes) {
  T Value;
  std::copy_n(Bytes.begin(), sizeof(T), reinterpret_cast<char *>(&Value));
  return Value;
}

class Parser {
public:
  Parser(StringRef Bytes, Extent Wanted)
      : Bytes(Bytes), Wanted(Wanted),
        Allowance(FreeExpansion + LargestRatio * Bytes.size()) {}

  Expected<Trace> run() {
    if (Error E = checkHeader())
      return E;
    if (readStruct<file::Header>(Bytes).Shape == file::Form::Live)
      parseImage();
    else
      parseChunks();
    if (!Decoder.hasProcess())
      return createStringError(Out.Damage +
                               ", before any data; run the program again");
    return std::move(Out);
  }

  // The encoder's sink.
  void put(uint8_t Byte) { Encoded += static_cast<char>(Byte); }
  void endRecord() {
    if (Encoded.size() >= Mebibyte)
      endChunk(file::Chunk::Records);
  }
  void endChunk(file::Chunk Kind) {
    if (Out.Damage.empty() && !Decoder.decode(Kind, Encoded))
      Out.Damage = "it is damaged";
    Encoded.clear();
  }
  void putUnit(image::Bytes Frame) {
    // An empty one keeps the later units in step with their records.
    std::optional<StringRef> Contents = expand({Frame.Data, Frame.Size});
    Decoder.decode(file::Chunk::Unit, Contents.value_or(""));
  }

private:
  Error checkHeader() const {
    StringRef Magic(reinterpret_cast<const char *>(&file::Magic),
                    sizeof(file::Magic));
    if (Bytes.empty())
      return createStringError("the file is empty; run the program again");
    if (!Bytes.starts_with(Magic.take_front(Bytes.size())))
      return createStringError(
          "not a Footfall profile; name the .footfall file that a program "
          "built with footfall-cc wrote");
    if (Bytes.size() < sizeof(file::Header))
      return createStringError(
          "it is cut short in its header; run the program again");
    auto Header = readStruct<file::Header>(Bytes);
    if (Header.Version > file::Version)
      return createStringError(
          "its format is version %u, newer than the version %u that this "
          "footfall reads; upgrade Footfall",
          Header.Version, file::Version);
    if (Header.Version == 0 || (Header.Shape != file::Form::Finished &&
                                Header.Shape != file::Form::Live))
      return createStringError("its header is damaged; run the program again");
    return Error::success();
  }

  /// Lasts until the next call. Nothing if the frame is bad in any way.
  std::optional<StringRef> expand(StringRef Frame) {
    // RFC 8878, 3.1.1.1.1: the flag for a checksum, in the byte after the
    // magic.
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

  void stop(StringRef What, uint64_t Offset) {
    Out.Damage = ("it is " + What + " at byte " + Twine(Offset)).str();
  }

  void parseChunks() {
    uint64_t At = sizeof(file::Header);
    for (uint32_t Seen = 0;; ++Seen) {
      if (Bytes.size() - At < sizeof(file::ChunkHeader))
        return stop("cut short", Bytes.size());
      auto Header = readStruct<file::ChunkHeader>(Bytes.substr(At));
      if (!Header.isIntact())
        return stop("damaged", At);
      StringRef Frame = Bytes.substr(At + sizeof(Header), Header.Size);
      if (Frame.size() != Header.Size)
        return stop("cut short", Bytes.size());
      if (!parseChunk(Header.Kind, Frame, Seen))
        return stop("damaged", At);
      At += sizeof(Header) + Header.Size;
      if (Wanted == Extent::ProcessOnly && Decoder.hasProcess())
        return;
      if (Header.Kind == file::Chunk::End)
        return At == Bytes.size() ? void() : stop("followed by other data", At);
    }
  }

  bool parseChunk(file::Chunk Kind, StringRef Frame, uint32_t Seen) {
    std::optional<StringRef> Contents = expand(Frame);
    if (!Contents)
      return false;
    switch (Kind) {
    case file::Chunk::Process:
    case file::Chunk::Records:
    case file::Chunk::Unit:
      return Decoder.decode(Kind, *Contents);
    case file::Chunk::End:
      return Decoder.hasProcess() && Contents->size() >= sizeof(Seen) &&
             support::endian::read32le(Contents->data()) == Seen;
    case file::Chunk::Events:
    case file::Chunk::Memory:
      break;
    }
    // From a later writer, and safe to skip.
    return true;
  }

  void parseImage() {
    if (Bytes.size() < image::FirstBlock)
      return stop("cut short", Bytes.size());
    std::unique_ptr<MemoryBuffer> Aligned;
    if (!isAddrAligned(Align(image::Alignment), Bytes.begin())) {
      Aligned = MemoryBuffer::getMemBufferCopy(Bytes);
      Bytes = Aligned->getBuffer();
    }
    auto Facts = readStruct<image::Header>(Bytes);
    image::View Image(Bytes.begin(),
                      std::min<uint64_t>(Bytes.size(), UINT32_MAX));
    image::Encoder<Parser> Encoder(Image, Facts, image::Reading::Now, *this);
    Encoder.encodeProcess();
    if (Wanted == Extent::ProcessOnly || !Decoder.hasProcess())
      return;
    bool Sound = Encoder.encodeRecords();
    if (Bytes.size() < Facts.Size)
      stop("cut short", Bytes.size());
    // A file that stopped growing ends in the middle of a block.
    else if (!Sound && !(Facts.Losses & file::FileStopped))
      Out.Damage = "it is damaged";
  }

  StringRef Bytes;
  Extent Wanted;
  uint64_t Allowance;
  Trace Out;
  ChunkDecoder Decoder{Out};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> Context{
      ZSTD_createDCtx(), ZSTD_freeDCtx};
  SmallVector<char, 0> Expanded;
  std::string Encoded;
};

bool isInUse(int Fd) {
  flock Lock{.l_type = F_RDLCK,
             .l_whence = SEEK_SET,
             .l_start = file::InUseLockOffset,
             .l_len = 1};
  return fcntl(Fd, F_OFD_GETLK, &Lock) == 0 && Lock.l_type != F_UNLCK;
}

/// Reads a header before anything else, so that a huge foreign file or an
/// endless device is refused at once.
Expected<std::unique_ptr<MemoryBuffer>> load(int Fd) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Fd, Status))
    return errorCodeToError(Code);
  if (Status.type() == sys::fs::file_type::fifo_file)
    return errorOrToExpected(MemoryBuffer::getOpenFile(Fd, "", -1, false));
  file::Header Header{};
  Expected<size_t> Size = sys::fs::readNativeFileSlice(
      Fd, {reinterpret_cast<char *>(&Header), sizeof(Header)}, 0);
  if (!Size)
    return Size.takeError();
  if (Header.Magic != file::Magic)
    return MemoryBuffer::getMemBufferCopy(
        {reinterpret_cast<char *>(&Header), *Size});
  // A live file changes, so it is copied rather than mapped.
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      Fd, "", -1, false, /*IsVolatile=*/Header.Shape == file::Form::Live));
}

Expected<Trace> read(StringRef Path, Extent Wanted) {
  auto Named = [&](Error E, StringRef Advice = "") {
    return createStringError(Path + ": " + toString(std::move(E)) + Advice);
  };
  Expected<sys::fs::file_t> Fd = sys::fs::openNativeFileForRead(Path);
  if (!Fd)
    return Named(Fd.takeError(), "; check the path and its permissions");
  auto Close = make_scope_exit([&] { close(*Fd); });
  // Asked first: a process that ends meanwhile must not look killed.
  bool IsRunning = isInUse(*Fd);
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = load(*Fd);
  if (!Buffer)
    return Named(Buffer.takeError());
  Expected<Trace> Result = Parser((*Buffer)->getBuffer(), Wanted).run();
  if (!Result)
    return Named(Result.takeError());
  if (IsRunning && Result->Run.Ending == file::Ending::Unknown) {
    Result->Run.IsRunning = true;
    // It may have grown since its size was taken.
    Result->Damage.clear();
  }
  return Result;
}

} // namespace

Expected<Trace> readTrace(StringRef Path) {
  return read(Path, Extent::Everything);
}

Expected<Process> readProcess(StringRef Path) {
  Expected<Trace> Start = read(Path, Extent::ProcessOnly);
  if (!Start)
    return Start.takeError();
  return std::move(Start->Run);
}

Expected<Trace> parseTrace(StringRef Bytes) {
  return Parser(Bytes, Extent::Everything).run();
}

bool looksLikeProfile(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto Start = MemoryBuffer::getFileSlice(Path, sizeof(file::Header), 0,
                                          /*IsVolatile=*/true);
  if (!Start)
    return false;
  // Text can start with the same word, as in "FOOTFALL_OPTIONS=".
  auto Header = readStruct<file::Header>((*Start)->getBuffer());
  return Header.Magic == file::Magic && Header.Version <= UINT16_MAX;
}

} // namespace footfall::trace
