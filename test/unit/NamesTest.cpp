// Shortening demangled names.

#include "names/ShortNames.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall::analysis;

namespace {

TEST(Names, PlainName) {
  EXPECT_EQ(plainName("main"), "main");
  EXPECT_EQ(plainName("std::pair<int, int> ns::f<int>(char) const"), "ns::f");
  EXPECT_EQ(plainName("(anonymous namespace)::Box<int>::get()"), "Box::get");
  EXPECT_EQ(plainName("name[abi:cxx11](int)"), "name");
  EXPECT_EQ(plainName("apply(void (*)(int))"), "apply");
}

TEST(Names, BracketsInAnOperatorAreNotBrackets) {
  EXPECT_EQ(plainName("Box<int>::operator<<(int)"), "Box::operator<<");
  EXPECT_EQ(plainName("Box<int>::operator->() const"), "Box::operator->");
  EXPECT_EQ(plainName("Box<int>::operator()(int)"), "Box::operator()");
  EXPECT_EQ(plainName("operator new(unsigned long)"), "operator new");
  EXPECT_EQ(plainName("Box::operator Other<int>() const"),
            "Box::operator Other");
}

TEST(Names, LosesTheLeastTellingPartsFirst) {
  llvm::StringRef Name =
      "void outer::Box<std::vector<long long>>::add<int>(char, char)";
  EXPECT_EQ(fitName(Name, 100), Name);
  EXPECT_EQ(fitName(Name, 56),
            "outer::Box<std::vector<long long>>::add<int>(char, char)");
  EXPECT_EQ(fitName(Name, 50),
            "outer::Box<std::vector<...>>::add<int>(char, char)");
  EXPECT_EQ(fitName(Name, 40), "outer::Box<...>::add<...>(char, char)");
  EXPECT_EQ(fitName(Name, 30), "outer::Box<...>::add<...>(...)");
  EXPECT_EQ(fitName(Name, 26), "outer::Box<...>::add<...>");
  EXPECT_EQ(fitName(Name, 20), "outer::Box::add");
  EXPECT_EQ(fitName(Name, 12), "...Box::add");
  EXPECT_EQ(fitName("a_very_long_c_function_name", 13), "a_ver..._name");
}

TEST(Names, Scopes) {
  EXPECT_EQ(scopeOf("main"), "");
  EXPECT_EQ(scopeOf("f(std::string)"), "");
  EXPECT_EQ(scopeOf("a::b ns::Box<c::d>::get<e::f>(g::h)"), "ns::Box<c::d>");
  EXPECT_EQ(scopeOf("Box::operator std::string() const"), "Box");
  EXPECT_EQ(scopeOf("bank.ledger.post [inner]"), "bank.ledger");
  EXPECT_EQ(scopeOf("post.part.0"), "");
}

TEST(Names, AdaNames) {
  EXPECT_EQ(plainName("money.\"<\""), "money.\"<\"");
  EXPECT_EQ(plainName("money.\"<=\".helper"), "money.\"<=\".helper");
  llvm::StringRef Name = "bank.ledger.vault.deposit [inner]";
  EXPECT_EQ(fitName(Name, 26), "...vault.deposit [inner]");
  EXPECT_EQ(fitName(Name, 20), "...deposit [inner]");
  EXPECT_EQ(fitName("accounts.money.\"<\"", 13), "...money.\"<\"");
  EXPECT_EQ(fitName("ledger.long_name [part.0]", 13), "ledge...rt.0]");
  EXPECT_EQ(fitName("/home/me/db/src/rows.c", 15), "...src/rows.c");
  EXPECT_EQ(fitName("a_very_long_file.cpp", 15), "a_very...le.cpp");
  EXPECT_EQ(fitName("long_c_name.part.0", 13), "long_...art.0");
}

RC_GTEST_PROP(Names, AnyTextFits, ()) {
  auto Parts = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("<", ">", "(", ")", "::", " ", "operator",
                                    "name", ".", "\"", "[", "]", "\xc3\xa9"));
  std::string Name;
  for (const std::string &Part : Parts)
    Name += Part;
  auto Width = *rc::gen::inRange<size_t>(8, 60);
  RC_ASSERT(fitName(Name, Width).size() <= Width);
}

} // namespace
