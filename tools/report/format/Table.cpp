// Colour is only ever emphasis: the text says everything without it.

#include "report/format/Table.h"
#include "names/ShortNames.h"
#include "report/format/Units.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace footfall::report {
namespace {

constexpr size_t NarrowestName = 16;
constexpr size_t ReadableName = 32;
/// A name gives up detail for its place only if it keeps this much.
constexpr size_t ComfortableName = 60;

StringRef escapeFor(Ink Colour) {
  constexpr StringLiteral Escapes[] = {"", "\033[1m", "\033[2m", "\033[33m",
                                       "\033[31m"};
  return Escapes[static_cast<size_t>(Colour)];
}

} // namespace

Ink heatOf(uint64_t Part, uint64_t Whole) {
  if (Part == 0 || Part < Whole / 50)
    return Ink::Plain;
  return Part < Whole / 10 ? Ink::Warm : Ink::Hot;
}

void Page::write(const Twine &Text, Ink Colour) const {
  bool Paints = HasColour && Colour != Ink::Plain;
  Out << (Paints ? escapeFor(Colour) : "") << printable(Text.str())
      << (Paints ? "\033[0m" : "");
}

void Page::line(const Twine &Text, Ink Colour) const {
  write(Text, Colour);
  Out << '\n';
}

void Page::paragraph(const Twine &Text, Ink Colour) const {
  std::string Whole = Text.str();
  for (StringRef Rest = Whole; !Rest.empty();) {
    size_t End =
        Rest.size() <= Width ? Rest.size() : Rest.rfind(' ', Width + 1);
    End = End == StringRef::npos || End == 0 ? Width : End;
    line(Rest.take_front(End), Colour);
    Rest = Rest.substr(End).ltrim(' ');
  }
}

void Table::offerColumn(StringRef Title) {
  for (auto [I, Each] : enumerate(Rows.front().Figures))
    if (Each == Title)
      Offered.push_back(I);
}

std::vector<std::string> Table::notes() const {
  // Empty where there are several.
  DenseMap<std::pair<StringRef, StringRef>, StringRef> OnlyModule;
  for (const Row &R : Rows)
    if (!R.Module.empty())
      if (StringRef &Known =
              OnlyModule.try_emplace({R.Name, R.Place}, R.Module).first->second;
          Known != R.Module)
        Known = "";
  std::vector<std::string> Notes;
  for (const Row &R : Rows) {
    std::string &Note = Notes.emplace_back(R.Note);
    if (!R.Module.empty() && OnlyModule.lookup({R.Name, R.Place}).empty())
      Note += ((Note.empty() ? "[in " : " [in ") + R.Module + "]").str();
  }
  return Notes;
}

std::vector<size_t> Table::layOut(size_t PageWidth,
                                  ArrayRef<std::string> Notes) const {
  std::vector<size_t> Widths(Rows.front().Figures.size());
  size_t Needed = 0;
  for (auto [R, Note] : zip_equal(Rows, Notes)) {
    for (auto [Width, Figure] : zip(Widths, R.Figures))
      Width = std::max(Width, Figure.size());
    Needed = std::max(Needed,
                      std::min(R.Name.size(), ReadableName) + Note.size() + 1);
  }
  for (size_t Width : Widths)
    Needed += Width + 2;
  for (size_t Column : Offered)
    if (Needed > PageWidth)
      Needed -= std::exchange(Widths[Column], 0) + 2;
  return Widths;
}

void Table::print(const Page &To) const {
  std::vector<std::string> Notes = notes();
  std::vector<size_t> Widths = layOut(To.Width, Notes);
  for (auto [R, Note] : zip_equal(Rows, Notes)) {
    if (R.Figures.empty() && R.Name.empty()) {
      To.line();
      continue;
    }
    std::string Figures;
    for (auto [I, Width] : enumerate(Widths)) {
      if (!Width)
        continue;
      StringRef Figure = I < R.Figures.size() ? StringRef(R.Figures[I]) : "";
      Figures += std::string(Width - Figure.size(), ' ') + Figure.str() + "  ";
    }
    size_t Used =
        Figures.size() + R.Indent.size() + (Note.empty() ? 0 : Note.size() + 1);
    size_t Room = std::max(To.Width - std::min(To.Width, Used), NarrowestName);
    bool ShowsPlace =
        !R.Place.empty() &&
        std::min(R.Name.size(), ComfortableName) + 2 + R.Place.size() <= Room;
    if (ShowsPlace)
      Room -= R.Place.size() + 2;

    To.write(Figures, R.Colour);
    To.write(R.Indent, Ink::Faint);
    To.write(analysis::fitName(R.Name, Room),
             R.Colour == Ink::Warm || R.Colour == Ink::Hot ? Ink::Plain
                                                           : R.Colour);
    if (!Note.empty())
      To.write(" " + Note, Ink::Faint);
    if (ShowsPlace)
      To.write("  " + R.Place, Ink::Faint);
    To.line();
  }
}

bool Table::hasFewSamples() const {
  return any_of(
      Rows, [](const Row &R) { return any_of(R.Figures, showsSampleCount); });
}

bool Table::hasEstimates() const {
  return any_of(Rows, [](const Row &R) {
    return any_of(R.Figures, [](StringRef F) { return F.contains('~'); });
  });
}

bool Table::hasNote(StringRef Note) const {
  return any_of(Rows,
                [&](const Row &R) { return StringRef(R.Note).contains(Note); });
}

} // namespace footfall::report
