// Works on the demangler's text rather than on the symbol, so that it also
// serves names that never had one. The one trap is that brackets in an
// operator's name are not brackets. Scopes end in "::", or in Ada in a dot.

#include "analysis/Names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr StringLiteral Gap = "...";

/// The length of the part at \p At that must not be taken apart.
size_t atomAt(StringRef Name, size_t At) {
  StringRef Rest = Name.substr(At);
  for (StringRef Whole : {"(anonymous namespace)", "->"})
    if (Rest.starts_with(Whole))
      return Whole.size();
  // An Ada operator, and the note after a routine that a compiler made.
  for (auto [Open, Close] : {std::pair{".\"", '"'}, std::pair{" [", ']'}})
    if (size_t End = Rest.starts_with(Open) ? Rest.find(Close, 2) : Rest.npos;
        End != Rest.npos)
      return End + 1;
  if ((At && (isAlnum(Name[At - 1]) || Name[At - 1] == '_')) ||
      !Rest.consume_front("operator"))
    return 1;
  // Longer ones first.
  for (StringRef Operator : {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                             "<=", ">=", "->", "()", "<", ">", " "})
    if (Rest.consume_front(Operator))
      break;
  return Name.size() - At - Rest.size();
}

/// Calls Visit(Part, Depth). A bracket has the depth of what is around it.
template <typename Visitor> void scan(StringRef Name, Visitor Visit) {
  unsigned Depth = 0;
  for (size_t At = 0; At != Name.size();) {
    StringRef Part = Name.substr(At, atomAt(Name, At));
    if ((Part == ">" || Part == ")") && Depth)
      --Depth;
    Visit(Part, Depth);
    Depth += Part == "<" || Part == "(";
    At += Part.size();
  }
}

size_t parametersStart(StringRef Name) {
  size_t Start = Name.size();
  scan(Name, [&](StringRef Part, unsigned Depth) {
    if (Part == "(" && Depth == 0)
      Start = Part.begin() - Name.begin();
  });
  return Start;
}

/// Replaces the contents of templates nested more deeply than \p Keep.
std::string collapseTemplates(StringRef Name, unsigned Keep, StringRef With) {
  std::string Result;
  unsigned Depth = 0;
  scan(Name, [&](StringRef Part, unsigned) {
    bool Closes = Part == ">" && Depth;
    if (Part == "<" && Depth++ == Keep)
      Result += With;
    if (Depth <= Keep)
      Result += Part;
    Depth -= Closes;
  });
  return Result;
}

std::string replaceAll(std::string Text, StringRef From, StringRef To) {
  for (size_t At = 0; (At = Text.find(From, At)) != std::string::npos;
       At += To.size())
    Text.replace(At, From.size(), To);
  return Text;
}

std::string tidy(StringRef Name) {
  std::string Text = replaceAll(Name.str(), "__cxx11::", "");
  Text = replaceAll(Text, "[abi:cxx11]", "");
  Text = replaceAll(Text, "(anonymous namespace)::", "");
  return replaceAll(
      Text,
      "std::basic_string<char, std::char_traits<char>, std::allocator<char>>",
      "std::string");
}

/// The end of a name says the most, so the outer scopes go first.
std::string keepEnd(StringRef Name, size_t Width) {
  size_t Room = Width - std::min(Width, Gap.size());
  StringRef Tail;
  bool IsDotted = hasDottedScopes(Name);
  scan(Name, [&](StringRef Part, unsigned Depth) {
    StringRef Rest(Part.begin(), Name.end() - Part.begin());
    bool EndsScope =
        Rest.consume_front("::") || (IsDotted && Rest.consume_front("."));
    if (Tail.empty() && Depth == 0 && EndsScope && Rest.size() <= Room)
      Tail = Rest;
  });
  if (!Tail.empty())
    return (Gap + Tail).str();
  // Never in the middle of a UTF-8 sequence.
  auto IsContinuation = [](char C) { return (C & 0xc0) == 0x80; };
  size_t Head = Room / 2;
  while (Head && IsContinuation(Name[Head]))
    --Head;
  return (Name.take_front(Head) + Gap +
          Name.take_back(Room - Room / 2).drop_while(IsContinuation))
      .str();
}

} // namespace

bool hasDottedScopes(StringRef Name) {
  // The suffixes that optimisers add end in a number, or are ".cold".
  StringRef Path = Name.split(" [").first, Last = Path.rsplit('.').second;
  return !Last.empty() && !isDigit(Last[0]) && Last != "cold" &&
         Path.find_first_of(":(") == Path.npos;
}

StringRef withoutReturnType(StringRef Name) {
  // Only a template's name has one.
  StringRef Head = Name.take_front(parametersStart(Name));
  size_t Start = 0;
  bool InOperator = false;
  scan(Head, [&](StringRef Part, unsigned Depth) {
    InOperator |= Depth == 0 && Part.starts_with("operator");
    if (Part == " " && Depth == 0 && !InOperator)
      Start = Part.end() - Head.begin();
  });
  return Head.ends_with(">") && Head != Name ? Name.substr(Start) : Name;
}

StringRef withoutSignature(StringRef Name) {
  Name = withoutReturnType(Name);
  return Name.take_front(parametersStart(Name));
}

std::string plainName(StringRef Name) {
  return collapseTemplates(tidy(withoutSignature(Name)), 0, "");
}

std::string fitName(StringRef Name, size_t Width) {
  if (Name.size() <= Width)
    return Name.str();
  std::string Text = tidy(withoutReturnType(Name));
  for (unsigned Keep : {2, 1, 0})
    if (Text.size() > Width)
      Text = collapseTemplates(Text, Keep, "<...>");
  if (size_t Start = parametersStart(Text);
      Text.size() > Width && Text.size() - Start > Gap.size() + 2)
    Text = Text.substr(0, Start) + "(...)";
  if (Text.size() > Width && withoutSignature(Text).size() > Width)
    Text = plainName(Name);
  else if (Text.size() > Width)
    Text = withoutSignature(Text).str();
  return Text.size() <= Width ? Text : keepEnd(Text, Width);
}

} // namespace footfall::analysis
