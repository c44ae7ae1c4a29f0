#include "tree-service/notebook/transfer.h"

#include <fstream>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "re2/re2.h"
#include "tests/unit/tree-service/support/served_notebook.h"

namespace gramps_mcp::tree_service {
namespace {

class NotebookTransferTest : public ServedNotebook {
 protected:
  // An export by the first release, with its main tree renamed to the one that is served here.
  static std::string Format1() {
    std::ostringstream text;
    text << std::ifstream(TEST_DATA "/notebook-format-1.jsonl").rdbuf();
    return absl::StrReplaceAll(text.str(), {{"empty-2", "test"}});
  }

  absl::Status Import(const std::string& text) {
    std::istringstream in(text);
    return ImportNotebooks(served_.reader().store(), served_.clock(), {"test", "empty"}, in)
        .status();
  }

  std::string Export() {
    std::ostringstream out;
    CHECK_OK(ExportNotebooks(served_.reader().store(), served_.clock(), {"test", "empty"}, out)
                 .status());
    return out.str();
  }
};

TEST_F(NotebookTransferTest, AFileFromAWindowsEditorImports) {
  ASSERT_THAT(Import("\uFEFF" + absl::StrReplaceAll(Format1(), {{"\n", "\r\n"}}) + "\r\n"), IsOk());
  EXPECT_EQ(Export(), Format1());
}

TEST_F(NotebookTransferTest, AnImportThatWasCutShortCanBeRepeated) {
  std::vector<std::string> lines = absl::StrSplit(Format1(), '\n');
  lines.resize(4);
  ASSERT_THAT(Import(absl::StrJoin(lines, "\n") + "\n{\"items\":2}"), IsOk());
  EXPECT_THAT(Import(Format1()), IsOk());
  EXPECT_THAT(Import(Format1()), IsOk());
  EXPECT_EQ(Export(), Format1());
}

TEST_F(NotebookTransferTest, AnImportNeverMixesWithOtherItems) {
  Write("Newer", "Newer", "Text");
  const std::string before = Export();
  EXPECT_THAT(Import(Format1()),
              AllOf(FailsWith("Nothing was imported"), FailsWith("already holds")));
  EXPECT_EQ(Export(), before);
}

TEST_F(NotebookTransferTest, AValueEditedIntoAnotherTypeMatchesNoFilter) {
  ASSERT_THAT(Import(absl::StrReplaceAll(Format1(), {{R"(\"cm\":0.1)", R"(\"cm\":\"little\")"},
                                                     {"1850-03-04", "long ago"}})),
              IsOk());
  EXPECT_TRUE(Has(Find("Kit"), R"([{"properties": {"cm": "little", "taken": "long ago"}}])"));
  for (const char* filter : {R"("cm", "value": 0)", R"("taken", "value": "1800-01-01")"}) {
    EXPECT_TRUE(Has(Query(absl::StrCat(R"({"object_type_name": "Kit", "relational_filters": [
        {"operator": ">", "property_name": )",
                                       filter, "}]}")),
                    R"({"object_instances": []})"));
  }
}

struct DamagedExport {
  const char* name;
  const char* pattern;  // Its first match is replaced.
  const char* replacement;
  const char* reason;
};

class DamagedExportTest : public NotebookTransferTest,
                          public testing::WithParamInterface<DamagedExport> {};

TEST_P(DamagedExportTest, ImportsNothing) {
  std::string text = Format1();
  ASSERT_TRUE(RE2::Replace(&text, GetParam().pattern, GetParam().replacement));
  EXPECT_THAT(Import(text), FailsWith(GetParam().reason));
  EXPECT_THAT(Export(), HasSubstr(R"({"items":0})"));
}

constexpr DamagedExport kDamagedExports[] = {
    {"Empty", "(?s).*", "", "not a file from"},
    {"OtherJson", "(?s).*", R"({"some":"json"})", "not a file from"},
    {"NewerVersion", R"("version":1)", R"("version":2)",
     "version 2 of the format, and this server reads 1. Upgrade"},
    {"NoCount", R"(\{"items".*)", "", "incomplete"},
    {"CutInALine", "(?s).{40}$", "", "Line 16"},
    {"LineMissing", R"(\{"name":"object.*\n)", "", "incomplete"},
    {"UnknownTree", R"("tree":"empty")", R"("tree":"unheard-of")", "unheard-of"},
};
INSTANTIATE_TEST_SUITE_P(, DamagedExportTest, testing::ValuesIn(kDamagedExports),
                         NameOfNotebookRow());

}  // namespace
}  // namespace gramps_mcp::tree_service
