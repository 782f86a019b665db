// In Markdown a name goes in a code span, where nothing is markup and "@name"
// notifies nobody. Renderers disagree on how to escape a span in a table, so
// the few names that would need it are written as HTML entities instead.

#include "report/diff/DiffWriter.h"
#include "names/ShortNames.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::report {
namespace {

constexpr size_t NameInSentence = 48;

std::string shortenFor(const Page &To, StringRef Name, size_t Width) {
  return analysis::fitName(Name, To.Width == SIZE_MAX ? SIZE_MAX : Width);
}

std::string cutTo(StringRef Text, size_t Width) {
  constexpr StringLiteral Gap = "...";
  if (Text.size() <= Width)
    return Text.str();
  size_t End = Width - std::min(Width, Gap.size());
  // Never in the middle of a UTF-8 sequence.
  while (End && (Text[End] & 0xc0) == 0x80)
    --End;
  return End ? (Text.take_front(End) + Gap).str() : "";
}

class TextWriter final : public DiffWriter {
public:
  explicit TextWriter(const Page &To) : To(To) {}

  void heading(const Sentence &Text) override { paragraph(Text, Ink::Bold); }

  void paragraph(const Sentence &Text, Ink Colour) override {
    std::string Whole;
    for (const Span &Part : Text)
      Whole += Part.Text;
    To.paragraph(Whole, Colour);
  }

  void table(DiffTable Rows) override {
    if (Rows.PlaceTitle == "source")
      fitSource(Rows);
    Table Out(Rows.Titles, Rows.NameTitle);
    for (const std::string &Title : Rows.Dispensable)
      Out.offerColumn(Title);
    for (Table::Row &R : Rows.Rows)
      Out.add(std::move(R));
    Out.print(To);
  }

  void gap() override { To.line(); }

  std::string shorten(StringRef Name) const override {
    return shortenFor(To, Name, NameInSentence);
  }

private:
  /// A Table would drop a place that does not fit, and would not line them up.
  void fitSource(DiffTable &Rows) const {
    size_t Used = 0, NameWidth = 0;
    for (auto [I, Title] : enumerate(Rows.Titles)) {
      size_t Width = Title.size();
      for (const Table::Row &R : Rows.Rows)
        Width = std::max(Width, R.Figures[I].size());
      Used += Width + 2;
    }
    for (const Table::Row &R : Rows.Rows)
      NameWidth = std::max(NameWidth, R.Name.size());
    Used += NameWidth + 2;
    for (Table::Row &R : Rows.Rows) {
      R.Place = cutTo(R.Place, To.Width - std::min(To.Width, Used));
      if (!R.Place.empty())
        R.Name.resize(NameWidth, ' ');
    }
  }

  const Page To;
};

std::string codeSpan(StringRef Raw) {
  std::string Text = printable(Raw);
  if (StringRef(Text).trim().empty())
    return "";
  if (Text.find_first_of("`|\\") == std::string::npos)
    return "`" + Text + "`";
  std::string Html = "<code>";
  for (char C : Text)
    if (isPrint(C) && !isAlnum(C) && C != ' ')
      Html += "&#" + utostr(C) + ";";
    else
      Html += C;
  return Html + "</code>";
}

/// For the report's own words, where only a few signs could be taken as markup.
std::string escaped(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (StringRef("~*_[]<|`").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

class MarkdownWriter final : public DiffWriter {
public:
  explicit MarkdownWriter(const Page &To) : To(To) {}

  void heading(const Sentence &Text) override {
    startBlock() << "#### " << render(Text) << '\n';
  }

  void paragraph(const Sentence &Text, Ink Colour) override {
    StringRef Strong = Colour == Ink::Hot || Colour == Ink::Bold ? "**" : "";
    startBlock() << (Colour == Ink::Warm ? "> " : "") << Strong << render(Text)
                 << Strong << '\n';
  }

  void table(DiffTable Rows) override {
    bool HasPlaces =
        any_of(Rows.Rows, [](const Table::Row &R) { return !R.Place.empty(); });
    raw_ostream &Out = startBlock();
    for (const std::string &Title : Rows.Titles)
      Out << "| " << Title << ' ';
    Out << "| " << Rows.NameTitle << (HasPlaces ? " | " + Rows.PlaceTitle : "")
        << " |\n";
    for (size_t I = 0; I != Rows.Titles.size(); ++I)
      Out << "|--:";
    Out << (HasPlaces ? "|:--|:--|\n" : "|:--|\n");
    for (const Table::Row &R : Rows.Rows) {
      for (const std::string &Figure : R.Figures)
        Out << "| " << escaped(Figure) << ' ';
      Out << "| ";
      for (char C : R.Indent)
        C == ' ' ? Out << "&nbsp;" : Out << C;
      Out << codeSpan(shortenFor(To, R.Name, NameInTable))
          << (R.Note.empty() ? "" : " " + escaped(R.Note))
          << (HasPlaces ? " | " + codeSpan(cutTo(R.Place, NameInTable)) : "")
          << " |\n";
    }
  }

  void gap() override {}

  std::string shorten(StringRef Name) const override {
    return shortenFor(To, Name, NameInSentence);
  }

private:
  static constexpr size_t NameInTable = 80;

  raw_ostream &startBlock() {
    return To.Out << (std::exchange(HasStarted, true) ? "\n" : "");
  }

  static std::string render(const Sentence &Text) {
    std::string Result;
    for (const Span &Part : Text)
      Result += Part.IsLiteral ? codeSpan(Part.Text) : escaped(Part.Text);
    return Result;
  }

  const Page To;
  bool HasStarted = false;
};

} // namespace

std::unique_ptr<DiffWriter> makeTextWriter(const Page &To) {
  return std::make_unique<TextWriter>(To);
}

std::unique_ptr<DiffWriter> makeMarkdownWriter(const Page &To) {
  return std::make_unique<MarkdownWriter>(To);
}

} // namespace footfall::report
