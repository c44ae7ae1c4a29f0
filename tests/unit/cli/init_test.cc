#include "cli/client_lines.h"
#include "cli/tree_settings.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::cli {
namespace {

TEST(InitTest, AnAddressIsTakenAsCopied) {
  for (const char* address :
       {"https://tree.example.org", " https://Tree.Example.org:443/ ", "tree.example.org/api",
        "https://tree.example.org/api/", "https://tree.example.org/api/people/?page=1",
        "https://tree.example.org/#top"}) {
    EXPECT_THAT(BackendUrlsWithin(address), ElementsAre("https://tree.example.org")) << address;
  }
  EXPECT_THAT(BackendUrlsWithin("localhost:5000"), ElementsAre("http://localhost:5000"));
  EXPECT_THAT(BackendUrlsWithin("http://pi/gramps/tree?x=1"),
              ElementsAre("http://pi/gramps/tree", "http://pi/gramps", "http://pi"));
}

TEST(InitTest, WhatIsNoWebAddressIsRefused) {
  for (const char* address : {"", "ftp://pi", "https://ann:secret@pi", "my tree"})
    EXPECT_THAT(BackendUrlsWithin(address), IsEmpty()) << address;
}

TEST(InitTest, AnyValueIsReadBackAsItWasWritten) {
  for (const char* value : {"plain", "", "a b", "#x", "a #b", "$HOME", "it's", "\"q\"", "a\\",
                            "'\\\"\\", "pässwörd", "=a="}) {
    const Environment written = {{"NAME", value}};
    EXPECT_EQ(Must(ParseEnvFile(FormatEnvFile(written))), written) << value;
  }
  EXPECT_EQ(FormatEnvFile({{"A", "b"}, {"C", "$d"}}), "A=b\nC='$d'\n");
}

TEST(InitTest, PathsStayOneWordInAShell) {
  EXPECT_EQ(ShellLine({"/bin/x", "--a", "O'Brien tree", "$(x)", ""}),
            R"(/bin/x --a 'O'\''Brien tree' '$(x)' '')");
}

}  // namespace
}  // namespace gramps_mcp::cli
