// The parts that a comparison is printed in, so that the terminal and a pull
// request get the same report.

#ifndef FOOTFALL_REPORT_DIFF_DIFFWRITER_H
#define FOOTFALL_REPORT_DIFF_DIFFWRITER_H

#include "report/format/Table.h"

#include <memory>

namespace footfall::report {

/// Whatever comes from a profile has to be literal.
struct Span {
  std::string Text;
  bool IsLiteral = false;
};
using Sentence = std::vector<Span>;

inline Span literal(llvm::StringRef Text) { return {Text.str(), true}; }

struct DiffTable {
  std::vector<std::string> Titles;
  std::string NameTitle;
  /// What the rows have as their Place: "where", or "source" for its text.
  std::string PlaceTitle;
  /// The titles of columns that a narrow page can do without, least first.
  std::vector<std::string> Dispensable;
  std::vector<Table::Row> Rows;
};

class DiffWriter {
public:
  virtual ~DiffWriter() = default;
  virtual void heading(const Sentence &Text) = 0;
  virtual void paragraph(const Sentence &Text, Ink Colour = Ink::Plain) = 0;
  virtual void table(DiffTable Rows) = 0;
  /// Sets what follows apart, where that takes more than a new paragraph.
  virtual void gap() = 0;
  /// For use in a sentence.
  virtual std::string shorten(llvm::StringRef Name) const = 0;
};

std::unique_ptr<DiffWriter> makeTextWriter(const Page &To);
/// GitHub's and GitLab's kind. The page's width applies only to names.
std::unique_ptr<DiffWriter> makeMarkdownWriter(const Page &To);

} // namespace footfall::report

#endif
