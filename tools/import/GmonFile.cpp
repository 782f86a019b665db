// The layout is that of glibc's <sys/gmon_out.h>.

#include "import/GmonFile.h"
#include "trace/Cursor.h"
#include "trace/FieldWriter.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace footfall::imports {
namespace {

enum Tag : uint8_t { HistogramTag, ArcTag, BlockCountsTag };

constexpr uint64_t HeaderSize = 20;
constexpr uint64_t UnitNameSize = 15;
/// Each takes 24 bytes here, and 2 in the file.
constexpr size_t MostBins = size_t{1} << 25;

class GmonParser {
public:
  explicit GmonParser(StringRef Bytes)
      : Data(Bytes, /*IsLittleEndian=*/true, sizeof(uint64_t)) {}

  Expected<GmonFile> run() {
    for (uint64_t Start; !Data.eof(At) && Out.Damage.empty();) {
      Start = At.tell();
      bool IsSound = readRecord();
      if (errorToBool(At.takeError()))
        Out.Damage = "it is cut short at byte " + std::to_string(Data.size());
      else if (!IsSound)
        Out.Damage = "it is damaged at byte " + std::to_string(Start);
      if (Out.Bins.size() > MostBins)
        return createStringError("it has samples at more than the limit of " +
                                 Twine(MostBins) + " addresses");
      if (!Out.Damage.empty() && Start == HeaderSize)
        return createStringError(Out.Damage +
                                 ", before any data; run the program again");
    }
    consumeError(At.takeError());
    return std::move(Out);
  }

private:
  bool readRecord() {
    switch (Data.getU8(At)) {
    case HistogramTag:
      return readHistogram();
    case ArcTag:
      if (GmonFile::Arc A{Data.getU64(At), Data.getU64(At), Data.getU32(At)};
          At)
        Out.Arcs.push_back(A);
      return true;
    case BlockCountsTag:
      // No compiler of this century writes them.
      Data.skip(At, Data.getU32(At) * 2 * sizeof(uint64_t));
      return true;
    default:
      return false;
    }
  }

  bool readHistogram() {
    uint64_t Low = Data.getU64(At), High = Data.getU64(At);
    uint32_t NumBins = Data.getU32(At), Rate = Data.getU32(At);
    StringRef Unit = Data.getBytes(At, UnitNameSize + 1).drop_back(At ? 1 : 0);
    Unit = Unit.split('\0').first;
    StringRef Bins = Data.getBytes(At, NumBins * sizeof(uint16_t));
    if (!At || Low > High || High > INT64_MAX || !Rate ||
        (Out.NumHistograms && (Rate != Out.TicksInUnit || Unit != Out.Unit)))
      return false;
    ++Out.NumHistograms;
    std::tie(Out.Low, Out.High, Out.NumBins, Out.TicksInUnit, Out.Unit) =
        std::tuple(Low, High, NumBins, Rate, Unit.str());

    auto StartOf = [&](uint64_t Bin) -> uint64_t {
      __uint128_t Units = (High - Low) / GmonUnit;
      return (Low / GmonUnit + Units * Bin / NumBins) * GmonUnit;
    };
    for (uint64_t I = 0; I != NumBins && Out.Bins.size() <= MostBins; ++I)
      if (uint16_t Ticks = support::endian::read16le(&Bins.data()[2 * I]))
        Out.Bins.push_back({StartOf(I),
                            std::max(StartOf(I + 1), StartOf(I) + GmonUnit),
                            Ticks});
    return true;
  }

  DataExtractor Data;
  DataExtractor::Cursor At{HeaderSize};
  GmonFile Out;
};

} // namespace

bool isGmon(StringRef Start) {
  // The version that follows has a zero byte, and text has none.
  return Start.starts_with("gmon") && Start.substr(4, 4).contains('\0');
}

Expected<GmonFile> parseGmon(StringRef Bytes) {
  if (Bytes.size() < HeaderSize)
    return createStringError(
        "it is cut short in its header; run the program again");
  if (Bytes.substr(4, 4) != StringRef("\1\0\0\0", 4))
    return createStringError(
        "it is not version 1 of gmon.out, from a little-endian machine; save "
        "the text that its own gprof or sprof prints, and name that");
  return GmonParser(Bytes).run();
}

std::string encodeSymbols(const Symbols &Table) {
  trace::FieldWriter Out;
  Out.string(Table.Program).string(Table.BuildId);
  Out.number(Table.Functions.size());
  for (const auto &[Start, F] : Table.Functions) {
    Out.number(Start).number(F.End).number(F.Owner);
    Out.string(F.Symbol).string(F.Name);
    Out.string(F.Definition.File).number(F.Definition.Line);
  }
  Out.number(Table.Lines.size());
  for (const auto &[Address, Where] : Table.Lines)
    Out.number(Address).string(Where.File).number(Where.Line);
  return Out.take();
}

std::optional<Symbols> decodeSymbols(StringRef Bytes) {
  trace::Cursor In(Bytes);
  Symbols Table{In.string().str(), In.string().str()};
  auto ReadPlace = [&] {
    return Symbols::Place{In.string().str(), In.index()};
  };
  uint64_t Free = 0;
  for (uint32_t Left = In.count(); Left && !In.failed(); --Left) {
    uint64_t Start = In.number();
    Symbols::Code F{In.number(), In.number(), In.string().str(),
                    In.string().str(), ReadPlace()};
    if (Start < std::exchange(Free, F.End) || F.End <= Start)
      In.fail();
    Table.Functions.emplace(Start, std::move(F));
  }
  for (uint32_t Left = In.count(); Left && !In.failed(); --Left) {
    uint64_t Address = In.number();
    Table.Lines.emplace(Address, ReadPlace());
  }
  return In.failed() ? std::nullopt : std::optional(std::move(Table));
}

} // namespace footfall::imports
