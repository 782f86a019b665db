// Text output: the page, and tables that fit it.

#ifndef FOOTFALL_REPORT_FORMAT_TABLE_H
#define FOOTFALL_REPORT_FORMAT_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace footfall::report {

enum class Ink : uint8_t { Plain, Bold, Faint, Warm, Hot };

/// The ink for something that takes \p Part of \p Whole.
Ink heatOf(uint64_t Part, uint64_t Whole);

struct Page {
  llvm::raw_ostream &Out;
  size_t Width = SIZE_MAX;
  bool HasColour = false;

  void write(const llvm::Twine &Text, Ink Colour = Ink::Plain) const;
  void line(const llvm::Twine &Text = "", Ink Colour = Ink::Plain) const;
  /// Breaks \p Text at spaces to fit the width.
  void paragraph(const llvm::Twine &Text, Ink Colour = Ink::Plain) const;
};

/// Columns of figures, then a name that is shortened to fit what is left.
class Table {
public:
  struct Row {
    std::vector<std::string> Figures;
    std::string Name;
    /// After the name. The place is left out when there is no room for it.
    std::string Note, Place;
    std::string Indent;
    Ink Colour = Ink::Plain;
    /// Noted only if another module has a row with this name and place.
    llvm::StringRef Module;
  };

  Table(std::vector<std::string> Titles, std::string NameTitle)
      : Rows{{std::move(Titles), std::move(NameTitle), "", "", "", Ink::Bold}} {
  }

  void add(Row R) { Rows.push_back(std::move(R)); }
  /// Lets a column go when the names need its room. Earlier offers go first.
  void offerColumn(llvm::StringRef Title);
  /// By its place, where a title is the user's and may be another's too.
  void offerColumn(size_t Column) { Offered.push_back(Column); }
  void print(const Page &To) const;

  /// Whether any time in it says how many samples it rests on.
  bool hasFewSamples() const;
  bool hasEstimates() const;
  bool hasNote(llvm::StringRef Note) const;

private:
  std::vector<std::string> notes() const;
  /// Zero for a column that is left out.
  std::vector<size_t> layOut(size_t PageWidth,
                             llvm::ArrayRef<std::string> Notes) const;

  std::vector<Row> Rows;
  std::vector<size_t> Offered;
};

} // namespace footfall::report

#endif
