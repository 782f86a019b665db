// Writes man(7) from the commands' tables, so the pages cannot fall behind.

#include "cli/help/Manual.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::cli {
namespace {

/// For one line. Bare hyphens and quotes would be typeset, and not paste.
std::string escape(StringRef Text) {
  std::string Out = Text.starts_with(".") ? "\\&" : "";
  for (char C : Text)
    Out += C == '\\'   ? "\\e"
           : C == '-'  ? "\\-"
           : C == '\'' ? "\\(aq"
           : C == '"'  ? "\\(dq"
           : C == '~'  ? "\\(ti"
           : C == '^'  ? "\\(ha"
                       : std::string(1, C);
  return Out;
}

std::string bold(StringRef Text) { return "\\fB" + escape(Text) + "\\fR"; }
std::string italic(StringRef Text) { return "\\fI" + escape(Text) + "\\fR"; }

void writeTitle(StringRef Name, StringRef Summary, raw_ostream &Out) {
  Out << ".TH " << Name.upper()
      << " 1 \"\" \"Footfall " FOOTFALL_VERSION "\" \"Footfall Manual\"\n"
      << ".nh\n.ad l\n.SH NAME\n"
      << escape(Name) << " \\- " << toLower(Summary.front())
      << escape(Summary.drop_front()) << '\n';
}

void writeItem(StringRef Tag, StringRef Text, raw_ostream &Out) {
  Out << ".TP\n" << Tag << '\n';
  for (StringRef Line : split(Text, '\n'))
    Out << escape(Line) << '\n';
}

void writeExamples(StringRef Lines, raw_ostream &Out) {
  Out << ".SH EXAMPLES\n.nf\n";
  for (StringRef Line : split(Lines.rtrim(), '\n')) {
    Line.consume_front("  ");
    Out << escape(Line) << '\n';
  }
  Out << ".fi\n";
}

std::string tagOf(const Option &O) {
  if (isPositional(O))
    return italic(O.Name) + (isList(O) ? "..." : "");
  std::string Tag = join(map_range(spellings(O), bold), ", ");
  return takesValue(O) ? Tag + " " + italic(O.Placeholder) : Tag;
}

} // namespace

void writeOverviewPage(CommandList All, raw_ostream &Out) {
  writeTitle("footfall", "Show where a native program spent its time", Out);
  Out << R"(.SH SYNOPSIS
\fBfootfall\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIARGUMENT\fR]...
.br
\fBfootfall\fR \fB\-\-help\fR | \fB\-\-version\fR
.SH DESCRIPTION
Footfall counts every call of a program exactly, and samples its time.
A program gets its probes from
.BR footfall\-cc (1),
from
.BR footfall\-link (1),
or from the commands \fBinstrument\fR and \fBrun\fR.
It then writes \fIPROGRAM\fR.\fIPID\fR.\fIN\fR.footfall in the directory where it
started, and the other commands read such files.
.SH COMMANDS
)";
  for (const std::unique_ptr<Command> &C : All)
    writeItem(bold("footfall-" + C->name().str()) + "(1)", C->summary(), Out);
  Out << ".SH EXIT STATUS\n";
  writeItem("0", "Done.", Out);
  writeItem("1", "A --fail-above limit was passed.", Out);
  writeItem("2", "Bad usage, or input that cannot be read.", Out);
  Out << ".PP\n\\fBfootfall run\\fR exits as the program did.\n";
  writeExamples(FirstExamples, Out);
  Out << ".SH SEE ALSO\nThe full manual is in share/doc/footfall, under the "
         "prefix where Footfall is installed.\n";
}

void writeCommandPage(Command &C, raw_ostream &Out) {
  writeTitle("footfall-" + C.name().str(), C.summary(), Out);
  std::vector<Option> Options = C.options();
  Out << ".SH SYNOPSIS\n"
      << bold("footfall " + C.name().str()) << " [\\fIOPTION\\fR]...";
  for (const Option &O : make_filter_range(Options, isPositional))
    Out << (O.TakesTheRest ? " \\fB\\-\\-\\fR " + tagOf(O)
            : isList(O)    ? " [" + tagOf(O) + "]"
                           : " " + tagOf(O));
  Out << "\n.SH OPTIONS\n";
  for (bool Positional : {true, false})
    for (const Option &O : Options)
      if (isPositional(O) == Positional)
        writeItem(tagOf(O), O.Help, Out);
  writeExamples(C.examples(), Out);
  Out << ".SH SEE ALSO\n.BR footfall (1)\n";
}

} // namespace footfall::cli
