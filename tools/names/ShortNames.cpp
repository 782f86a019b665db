// Works on the demangler's text rather than on the symbol, so that it also
// serves names that never had one. The one trap is that brackets in an
// operator's name are not brackets. Scopes end in "::", or in Ada in a dot.

#include "names/ShortNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr StringLiteral Gap = "...";

bool isInWord(char C) { return isAlnum(C) || C == '_'; }

/// The length of the first part of \p Rest that must not be taken apart.
size_t atomOf(StringRef Rest) {
  auto Through = [&](StringRef Open, char Close) -> size_t {
    size_t End = Rest.starts_with(Open) ? Rest.find(Close, 2) : Rest.npos;
    return End == Rest.npos ? 1 : End + 1;
  };
  switch (Rest.front()) {
  case '(':
    return Through("(anonymous namespace)", ')');
  case '-':
    return Rest.starts_with("->") ? 2 : 1;
  // An Ada operator, and the note after a routine that a compiler made.
  case '.':
    return Through(".\"", '"');
  case ' ':
    return Through(" [", ']');
  default:
    break;
  }
  size_t Length = 0;
  while (Length != Rest.size() && isInWord(Rest[Length]))
    ++Length;
  if (Rest.take_front(Length) != "operator")
    return std::max<size_t>(Length, 1);
  // Longer ones first.
  for (StringRef Operator : {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                             "<=", ">=", "->", "()", "<", ">", " "})
    if (Rest.substr(Length).starts_with(Operator))
      return Length + Operator.size();
  return Length;
}

bool isOperator(StringRef Part) {
  return Part.consume_front("operator") && (Part.empty() || !isInWord(Part[0]));
}

/// Calls Visit(Part, Depth). A bracket has the depth of what is around it.
template <typename Visitor> void scan(StringRef Name, Visitor Visit) {
  unsigned Depth = 0;
  while (!Name.empty()) {
    StringRef Part = Name.take_front(atomOf(Name));
    if ((Part == ">" || Part == ")") && Depth)
      --Depth;
    Visit(Part, Depth);
    Depth += Part == "<" || Part == "(";
    Name = Name.drop_front(Part.size());
  }
}

/// The length of the bracket that \p Rest starts with, up to where it closes.
size_t bracketOf(StringRef Rest) {
  size_t At = 0;
  for (unsigned Depth = 0; At != Rest.size() && (Depth || !At);) {
    StringRef Part = Rest.substr(At, atomOf(Rest.substr(At)));
    Depth += Part == "<" || Part == "(";
    Depth -= Depth && (Part == ">" || Part == ")");
    At += Part.size();
  }
  return At;
}

bool followsAbbreviation(StringRef Short, StringRef Name) {
  while (!Short.empty() && !Name.empty()) {
    size_t Length = atomOf(Name);
    if (Length == 1 && Short[0] == Name[0] &&
        (Short.consume_front("<...>") || Short.consume_front("(...)")))
      Length = bracketOf(Name);
    else if (!Short.consume_front(Name.take_front(Length)))
      return false;
    Name = Name.drop_front(Length);
  }
  // What is left may be the parameters, and qualifiers after them.
  return Short.empty() &&
         !Name.substr(Name.starts_with("(") ? bracketOf(Name) : 0)
              .contains(':') &&
         (Name.empty() || Name[0] == '(' || Name.starts_with(" const"));
}

size_t parametersStart(StringRef Name) {
  size_t Start = Name.size();
  scan(Name, [&](StringRef Part, unsigned Depth) {
    // Callgrind's "(below main)" is a name, and has no parameters.
    if (Part == "(" && Depth == 0 && Part.begin() != Name.begin())
      Start = Part.begin() - Name.begin();
  });
  return Start;
}

/// Replaces the templates that are inside \p Keep others, but for those that
/// have at most \p Short bytes.
std::string collapseTemplates(StringRef Name, unsigned Keep, StringRef With,
                              size_t Short = 0) {
  std::string Result;
  unsigned Depth = 0;
  const char *Copied = Name.begin(), *Start = nullptr;
  auto Replace = [&](const char *End) {
    if (static_cast<size_t>(End - Start) <= Short)
      return;
    Result.append(Copied, Start).append(With);
    Copied = End;
  };
  scan(Name, [&](StringRef Part, unsigned) {
    // Rust's "<Type as Trait>::f" has a scope there, and no arguments.
    StringRef Before = Name.take_front(Part.begin() - Name.begin());
    bool Opens = Part == "<" &&
                 (Depth || !(Before.empty() || Before.ends_with("::"))),
         Closes = Part == ">" && Depth;
    Depth -= Closes;
    if (Opens && Depth == Keep)
      Start = Part.begin();
    else if (Closes && Depth == Keep)
      Replace(Part.end());
    Depth += Opens;
  });
  if (Depth > Keep)
    Replace(Name.end());
  return Result.append(Copied, Name.end());
}

std::string replaceAll(std::string Text, StringRef From, StringRef To) {
  for (size_t At = 0; (At = StringRef(Text).find(From, At)) != StringRef::npos;
       At += To.size())
    Text.replace(At, From.size(), To);
  return Text;
}

/// The end of a name says the most, so the outer scopes go first.
std::string keepEnd(StringRef Name, size_t Width) {
  size_t Room = Width - std::min(Width, Gap.size());
  StringRef Tail;
  bool IsDotted = hasDottedScopes(Name);
  scan(Name, [&](StringRef Part, unsigned Depth) {
    StringRef Rest(Part.begin(), Name.end() - Part.begin());
    // A file's name is fitted too, and its extension alone would say nothing.
    bool EndsScope = Rest.consume_front("::") || Rest.consume_front("/") ||
                     (IsDotted && Rest.consume_front(".") && Rest.size() > 3);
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

StringRef longestWord(StringRef Name) {
  StringRef Longest;
  while (!Name.empty()) {
    StringRef Word = Name.drop_until(isInWord).take_while(isInWord);
    if (Word.size() > Longest.size())
      Longest = Word;
    Name = Name.substr(Word.end() - Name.begin());
  }
  return Longest;
}

bool hasDottedScopes(StringRef Name) {
  // The suffixes that optimisers add end in a number, or are ".cold".
  StringRef Path = Name.split(" [").first, Last = Path.rsplit('.').second;
  return !Last.empty() && !isDigit(Last[0]) && Last != "cold" &&
         Path.find_first_of(":(") == Path.npos;
}

StringRef withoutReturnType(StringRef Name) {
  // Only a template's name has one.
  if (!Name.contains(">("))
    return Name;
  StringRef Head = Name.take_front(parametersStart(Name));
  size_t Start = 0;
  bool InOperator = false;
  scan(Head, [&](StringRef Part, unsigned Depth) {
    InOperator |= Depth == 0 && isOperator(Part);
    if (Part == " " && Depth == 0 && !InOperator)
      Start = Part.end() - Head.begin();
  });
  return Head.ends_with(">") && Head != Name ? Name.substr(Start) : Name;
}

StringRef withoutSignature(StringRef Name) {
  Name = withoutReturnType(Name);
  return Name.take_front(parametersStart(Name));
}

std::string tidyName(StringRef Name) {
  std::string Text = replaceAll(Name.str(), "__cxx11::", "");
  Text = replaceAll(std::move(Text), "[abi:cxx11]", "");
  Text = replaceAll(std::move(Text), "(anonymous namespace)::", "");
  return replaceAll(
      std::move(Text),
      "std::basic_string<char, std::char_traits<char>, std::allocator<char>>",
      "std::string");
}

std::string templateName(StringRef Name) {
  return collapseTemplates(withoutSignature(Name), 0, "<...>");
}

std::string abbreviateTemplates(StringRef Name, unsigned Keep) {
  constexpr size_t ShortList = 16;
  return collapseTemplates(Name, Keep, "<...>", ShortList);
}

bool abbreviates(StringRef Short, StringRef Name) {
  Name = withoutReturnType(Name);
  return followsAbbreviation(Short, Name) ||
         followsAbbreviation(Short, tidyName(Name));
}

StringRef scopeOf(StringRef Name) {
  Name = withoutSignature(Name);
  StringRef Separator = hasDottedScopes(Name) ? "." : "::", Scope;
  // A conversion operator's type has scopes of its own.
  bool InOperator = false;
  scan(Name, [&](StringRef Part, unsigned Depth) {
    size_t At = Part.begin() - Name.begin();
    InOperator |= Depth == 0 && Part == "operator ";
    if (Depth == 0 && !InOperator && Name.substr(At).starts_with(Separator))
      Scope = Name.take_front(At);
  });
  return Scope;
}

std::string plainName(StringRef Name) {
  return collapseTemplates(tidyName(withoutSignature(Name)), 0, "");
}

std::string fitName(StringRef Name, size_t Width) {
  if (Name.size() <= Width)
    return Name.str();
  std::string Text = tidyName(withoutReturnType(Name));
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
