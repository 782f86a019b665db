// One row for each class, file or module, with its costliest functions below
// it.

#include "names/ShortNames.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Group;
using analysis::GroupBy;

StringRef nounFor(GroupBy Kind) {
  return Kind == GroupBy::Class  ? "class"
         : Kind == GroupBy::File ? "file"
                                 : "module";
}

/// Templates are abbreviated where that leaves the rows distinct.
std::vector<std::string> nameGroups(ArrayRef<Group> Groups, GroupBy Kind,
                                    bool MayAbbreviate) {
  std::vector<std::string> Names;
  StringMap<unsigned> Uses;
  for (const Group &G : Groups) {
    if (G.Name.empty())
      Names.push_back(Kind == GroupBy::Class ? "[global]" : "[unknown]");
    else if (Kind == GroupBy::Class && MayAbbreviate)
      Names.push_back(
          analysis::abbreviateTemplates(analysis::tidyName(G.Name)));
    else
      Names.push_back(G.Name);
    ++Uses[Names.back()];
  }
  for (auto [G, Name] : zip_equal(Groups, Names))
    if (Uses[Name] > 1)
      Name = G.Name;
  return Names;
}

/// As perf would have it, with the kernel as a module of its own.
void printUserAndKernel(const Page &To, const Profile &P, const Flat &Figures,
                        ArrayRef<Group> Groups, ArrayRef<std::string> Names) {
  constexpr size_t MostNamed = 5;
  std::optional<MetricId> Kernel = P.Metrics.find(profile::KernelTime);
  uint64_t Whole = Figures.Total[metric::Running];
  if (!Kernel || !P.Metrics[*Kernel].IsRoutine || !Figures.Total[*Kernel])
    return;
  std::string Text = "Of the running time, the kernel has " +
                     formatShare(Figures.Total[*Kernel], Whole);
  ListSeparator Comma;
  for (auto [G, Name] : zip(Groups, Names.take_front(MostNamed)))
    if (uint64_t Own = G.Self[metric::Running] - G.Self[*Kernel])
      Text += (StringRef(Comma).empty() ? "; outside it, " : ", ") + Name +
              " " + formatShare(Own, Whole);
  To.paragraph(Text + ".");
}

} // namespace

void printGroups(const Page &To, const Profile &P, const ListOptions &Options,
                 GroupBy Kind) {
  Flat Figures = analysis::flatten(P);
  printSummary(To, P, Figures);
  std::vector<Group> Groups =
      analysis::buildGroups(P, Figures, Kind, Options.By);
  ArrayRef<Group> Shown = ArrayRef(Groups).take_front(Options.Limit);
  std::vector<std::string> Names =
      nameGroups(Shown, Kind, To.Width != SIZE_MAX);

  Columns Layout(P, Figures, Options.By, Columns::Lead::Self);
  Table List = Layout.makeTable(nounFor(Kind));
  constexpr size_t FewMembers = 3;
  for (auto [G, Name] : zip_equal(Shown, Names)) {
    Table::Row Heading{
        {}, Name, "[" + formatCount(G.Members.size(), "function") + "]"};
    Layout.fill(Heading, G, {});
    Heading.Colour = Ink::Bold;
    List.add(std::move(Heading));
    for (Index F : ArrayRef(G.Members).take_front(
             Options.Limit == SIZE_MAX ? SIZE_MAX : FewMembers)) {
      Table::Row Row = rowFor(P, F, Figures);
      if (StringRef Scope = analysis::scopeOf(Row.Name);
          Kind == GroupBy::Class && !Scope.empty() &&
          Scope.begin() == Row.Name.data())
        Row.Name = StringRef(Row.Name).substr(Scope.size()).ltrim(":.").str();
      Row.Indent = "  ";
      Layout.fill(Row, Figures.Rows[F], {F});
      List.add(std::move(Row));
    }
  }
  List.print(To);

  Values Rest;
  for (const Group &G : drop_begin(Groups, Shown.size()))
    Rest += G.Self;
  Layout.sayNotShown(To, Groups.size() - Shown.size(), nounFor(Kind), Rest,
                     "--all");
  if (Kind == GroupBy::Module)
    printUserAndKernel(To, P, Figures, Shown, Names);
  printLegend(To, P, &List);
}

} // namespace footfall::report
