#include "common/base/text.h"
#include "tests/unit/tree-service/support/served_notebook.h"
#include "tree-service/notebook/notebook.h"
#include "tree-service/notebook/own_research.h"
#include "tree-service/toolsets/notebook/open_page.h"

namespace gramps_mcp::tree_service {
namespace {

class ResearchPagesTest : public ServedNotebook {
 protected:
  using Edit = v1::EditOwnResearchRequest;

  std::string NewPage(std::string_view project, std::string_view title, std::string_view text) {
    return json::Text(Write(project, title, text).at("page"));
  }

  // What a button on the account page does.
  absl::Status Press(Edit::Action action, const std::string& id, const std::string& tree = "test") {
    Edit request;
    request.set_tree(tree);
    request.set_action(action);
    request.set_id(id);
    return EditOwnResearch(served_.reader(), served_.call.caller, request).status();
  }

  v1::ListOwnResearchResponse OwnResearch() {
    v1::ListOwnResearchRequest request;
    request.add_trees("test");
    return Must(ListOwnResearch(served_.reader(), served_.call.caller, request));
  }

  absl::StatusOr<v1::GetOwnPageResponse> OwnPage(const std::string& id) {
    v1::GetOwnPageRequest request;
    request.set_tree("test");
    request.set_id(id);
    return notebook::OpenPage(served_.reader(), {}, served_.call, request);
  }

  std::string Completed(std::string_view typed) {
    return absl::StrJoin(Must(links_.complete_project(served_.call, "test", typed)), "; ");
  }

  std::string ListedResources() {
    return Must(served_.catalog().ListResources(served_.call)).SerializeAsString();
  }

  std::string WriteSecrets(const std::string& about) {
    Call("add_bookmark", R"({"id": "$0", "note": "A secret mark"})", about);
    return NewPage("Hush secret", "Secret lead",
                   absl::StrCat("A secret of [[", about, "]]. [[Secret stub]]"));
  }

  // Tries every way to what `WriteSecrets` wrote.
  void ExpectNoSecrets(const std::string& page, const std::string& about) {
    const std::string answers =
        absl::StrCat(Dump(Call("list_research")), Dump(Outline("Hush")), TitlesFound("secret"),
                     Dump(PagesAbout(about)), ListedResources(), Brief("hush"), Brief(""),
                     Completed(""), Completed("hush"));
    EXPECT_FALSE(absl::StrContainsIgnoreCase(answers, "secret")) << answers;
    for (const std::string& name : std::vector<std::string>{page, "Secret lead", "Secret stub"})
      EXPECT_TRUE(Refused(Read(name), "."));
    EXPECT_EQ(Resource("Hush%20secret"), "refused");
    EXPECT_EQ(Resource("Hush%20secret/" + page), "refused");
  }

  void Become(const std::string& user) { served_.call.caller.set_user(user); }
};

TEST_F(ResearchPagesTest, APageIsKeptAsWritten) {
  const std::string text = "# Łódź?\r\n\n* [[I0044|John]] <b>may</b> be in [[S0001]] 🚢\n\t";
  Json page = Read(NewPage("Doe origins", "First lead", text));
  EXPECT_TRUE(Has(page, R"({"project": "Doe origins", "title": "First lead", "records": [
      {"id": "I0044", "title": "John Doe"}, {"id": "S0001", "title": "Parish register"}]})"));
  EXPECT_EQ(page["text"], text);
  EXPECT_EQ(page["date"], UtcTime(served_.clock().TimeNow()));
  EXPECT_EQ(Read("first LEAD"), page);
}

TEST_F(ResearchPagesTest, ATakenTitleGetsANumber) {
  const std::string first = NewPage("Adding", "Census", "One");
  EXPECT_TRUE(
      Has(Write("adding", "Census", "Two"), R"j({"title": "Census (2)", "project": "Adding"})j"));
  EXPECT_EQ(Read(first)["text"], "One");
}

TEST_F(ResearchPagesTest, ARepeatAddsNothing) {
  Write("Adding", "Census", "One");
  const std::string second = NewPage("Adding", "Census", "Two");
  EXPECT_EQ(NewPage("Adding", "Census", "Two"), second);
  EXPECT_EQ(Outline("Adding")["total"], 2);
}

TEST_F(ResearchPagesTest, ALinkToAMissingPageMakesAnEmptyOne) {
  EXPECT_TRUE(Has(
      Write("Links", "Hub", "[[Ship lists]], [[ship lists|those]], [[Hub]], [[1851]], [[I9999]]"),
      R"({"empty_pages_made": ["Ship lists", "1851"], "warnings": ["~I9999"]})"));
  EXPECT_TRUE(Has(Read("Ship lists"), R"({"text": "", "linked_from": [{"title": "Hub"}]})"));
}

TEST_F(ResearchPagesTest, PagesThatTheFirstVersionWroteKeepTheirLinks) {
  Write("Links", "Hub", "[[Ship lists]]");
  EXPECT_EQ(Each(Read("Ship lists")["linked_from"], "/title"), "Hub");
  const Notebook notebook(served_.reader().store(), served_.clock(), "test");
  const auto drop_link_indexes = [&](Notebook::Edit& edit) {
    edit.SetFullyIndexed(false);
    return notebook.Scan("page/", [&](NotebookItem item) {
      if (item.indexes_size() > 1) item.mutable_indexes()->RemoveLast();
      edit.Put(std::move(item));
      return true;
    });
  };
  ASSERT_THAT(notebook.Write(drop_link_indexes), IsOk());
  Write("Links", "Later", "[[Ship lists]]");
  EXPECT_EQ(Each(Read("Ship lists")["linked_from"], "/title"), "Hub; Later");
  Write("Links", "Last", "[[Hub]]");
  EXPECT_TRUE(IsFullyIndexed(Must(notebook.Head())));
}

TEST_F(ResearchPagesTest, AnEmptyPageCanBeFilled) {
  Write("Links", "Hub", "[[Ship lists]], [[1851]]");
  const Json empty = Read("Ship lists");
  EXPECT_EQ(Write("Links", "Ship lists", "None found.")["page"], empty["page"]);
  EXPECT_EQ(Each(Read("Hub")["links_to"], "/title"), "1851; Ship lists");
}

TEST_F(ResearchPagesTest, BracketsInCodeAreNoLink) {
  EXPECT_TRUE(
      Has(Write("Links", "Code", "In R, `rows[[1]]`.\n```sh\n[[ -f scan ]]\n```\n[[Scripts]]"),
          R"({"empty_pages_made": ["Scripts"]})"));
}

TEST_F(ResearchPagesTest, ProjectsAreListedLatestFirstAndPagesByDate) {
  Write("Diary of a trip", "Monday", "Rain.");
  Write("Diary of a trip", "Friday", "Rain.");
  Write("Diary at home", "Monday", "Sun.");
  EXPECT_TRUE(Has(Call("list_research"), R"({"projects": [{"project": "Diary at home", "pages": 1},
      {"project": "Diary of a trip", "pages": 2}]})"));
  EXPECT_TRUE(
      Has(Outline("trip"), R"({"pages": [{"title": "Monday", "date": "~^\\d{4}-\\d\\d-\\d\\d"},
      {"title": "Friday", "date": "~^\\d{4}-\\d\\d-\\d\\d", "excerpt": "Rain."}]})"));
}

TEST_F(ResearchPagesTest, AnAmbiguousNameListsTheChoices) {
  const std::string page = NewPage("Diary of a trip", "Monday", "Rain.");
  Write("Diary at home", "Monday", "Sun.");
  EXPECT_TRUE(Refused(Outline("Diary"), "Diary at home.*Diary of a trip"));
  EXPECT_TRUE(Refused(Read("Monday"), page));
  EXPECT_TRUE(Refused(Read("Sunday"), "no page"));
}

TEST_F(ResearchPagesTest, ALongOutlineComesAHundredAtATime) {
  std::string links;
  for (int stub = 0; stub < 104; ++stub) absl::StrAppend(&links, "[[Stub ", stub, "]]");
  Write("Hoard", "Hub", links);
  Json first = Outline("Hoard");
  Json rest =
      Call("list_research", R"({"project": "Hoard", "cursor": "$0"})", json::Text(first["next"]));
  EXPECT_EQ(first["total"], 105);
  EXPECT_EQ(first["pages"].size(), 100);
  EXPECT_EQ(rest["pages"].size(), 5);
  for (const Json& page : rest["pages"]) EXPECT_FALSE(json::Holds(first["pages"], page));
}

TEST_F(ResearchPagesTest, ASearchNeedsEveryWordAndRanksTitlesFirst) {
  Write("Search", "Müller mill", "Burnt down.");
  Write("Search", "Tenants", "The Müllers rented it.");
  EXPECT_EQ(TitlesFound("muller"), "Müller mill; Tenants");
  EXPECT_EQ(TitlesFound("\"MÜLLER\" (rent*"), "Tenants");
  EXPECT_EQ(TitlesFound("muller zeppelin"), "");
  EXPECT_TRUE(Refused(Call("search_research", R"({"query": "?!"})"), "no word"));
}

TEST_F(ResearchPagesTest, ASnippetStartsShortlyBeforeTheMatch) {
  Write("Search", "Tenants",
        absl::StrJoin(std::vector<std::string>(100, "Filler. "), "") + "The Müllers rented it.");
  EXPECT_TRUE(Has(Call("search_research", R"({"query": "rented"})"),
                  R"({"pages": [{"snippet": "~^…(Filler. ){6}The Müllers rented it.$"}]})"));
}

TEST_F(ResearchPagesTest, NoBookmarkReplacesAnother) {
  for (const char* note : {"Baptisms", "And a burial", "Baptisms"})
    Call("add_bookmark", R"({"id": "S0001", "page": 3, "note": "$0"})", note);
  Call("add_bookmark", R"({"id": "I0002"})");
  Json bookmarks = Call("list_research")["bookmarks"];
  EXPECT_TRUE(Has(bookmarks, R"([{"id": "I0002", "title": "Mary Quill", "page": null, "note": null},
      {"id": "S0001", "page": 3}, {"id": "S0001", "page": 3}])"));
  bookmarks.erase(0);
  EXPECT_THAT(Each(bookmarks, "/note"), AllOf(HasSubstr("Baptisms"), HasSubstr("And a burial")));
}

TEST_F(ResearchPagesTest, ABookmarkNeedsARecord) {
  EXPECT_TRUE(Refused(Call("add_bookmark", R"({"id": "I9999"})"), "I9999"));
}

TEST_F(ResearchPagesTest, ALinkSurvivesAChangeOfId) {
  EXPECT_EQ(PagesAbout("I0004"), nullptr);
  Write("Fay", "Who was Jon?", "[[I0004]]");
  tree_.Edit(model::RecordType::kPerson, "I0004").Set({{"gramps_id", "I0777"}});
  served_.Update(tree_);
  EXPECT_EQ(Each(PagesAbout("I0777"), "/title"), "Who was Jon?");
  EXPECT_TRUE(
      Has(Read("Who was Jon?"), R"({"records": [{"id": "I0777", "written_as": "I0004"}]})"));
}

TEST_F(ResearchPagesTest, ALinkSaysWhenItsRecordIsGone) {
  Write("Fay", "Who was Jon?", "[[I0004]]");
  tree_.Remove(model::RecordType::kPerson, "I0004");
  served_.Update(tree_);
  EXPECT_TRUE(Has(Read("Who was Jon?"), R"({"records": [{"id": "I0004", "gone": true}]})"));
}

TEST_F(ResearchPagesTest, ProjectsAndPagesAreResources) {
  const std::string page = NewPage("Bräun/Brown 100%?", "Wills", "Nothing on [[I0044]].");
  const std::string project = UrlEncode("Bräun/Brown 100%?");
  EXPECT_THAT(ListedResources(), HasSubstr("gramps://trees/test/research/" + project));
  EXPECT_THAT(Resource(project), HasSubstr(R"("title":"Wills")"));
  EXPECT_EQ(Resource(project + "/" + page), "text/markdown: # Wills\n\nNothing on [[I0044]].");
  EXPECT_EQ(Resource("other/" + page), "refused");
  EXPECT_EQ(Completed("brown"), "Bräun/Brown 100%?");
}

TEST_F(ResearchPagesTest, APlanBuildsOnTheOneProjectThatMatches) {
  const std::string page = NewPage("Quill north", "Wills searched", "Nothing.");
  EXPECT_THAT(Brief("quill"), testing::ContainsRegex(page + ".*Wills searched"));
}

TEST_F(ResearchPagesTest, APlanAsksWhichProjectIsMeant) {
  Write("Quill north", "Start", "North");
  Write("Quill south", "Start", "South");
  EXPECT_THAT(Brief("quill"), testing::ContainsRegex("which project.*Quill south; Quill north"));
  EXPECT_THAT(Brief("zeppelin"), HasSubstr("no project"));
}

TEST_F(ResearchPagesTest, TheLargestPageFits) {
  const auto wide = [](int length) {
    return absl::StrJoin(std::vector<std::string>(length, "𠮷"), "");
  };
  const std::string text = wide(100'000);
  EXPECT_TRUE(Read(NewPage(wide(100), wide(200), text))["text"] == text);
}

TEST_F(ResearchPagesTest, ALargerPageIsRefusedWithTheLimit) {
  const std::string title(201, 'x');
  std::string links;
  for (int link = 0; link < 501; ++link) absl::StrAppend(&links, "[[A ", link, "]]");
  EXPECT_TRUE(Refused(Write(std::string(101, 'x'), "T", "Text"), "project.*100"));
  EXPECT_TRUE(Refused(Write("Limits", title, "Text"), "title.*200"));
  EXPECT_TRUE(Refused(Write("Limits", "T", std::string(100'001, 'x')), "text.*100000"));
  EXPECT_TRUE(Refused(Write("Limits", "T", "[[" + title + "]]"), "200"));
  EXPECT_TRUE(Refused(Write("Limits", "T", links), "500"));
  EXPECT_TRUE(Refused(Write("Limits", " \n", "Text"), "blank"));
  EXPECT_TRUE(Refused(Outline("Limits"), "No one project"));
}

TEST_F(ResearchPagesTest, OnePersonMayKeepTenThousandPages) {
  PretendCount("pages/ann/", 9998);
  EXPECT_TRUE(Refused(Write("Hoard", "Three", "[[A]] [[B]]"), "10000 pages"));
  EXPECT_EQ(Write("Hoard", "Two", "[[A]]")["title"], "Two");
  EXPECT_TRUE(Refused(Write("Hoard", "One more", "Text"), "10000 pages"));
  Become("ben");
  EXPECT_EQ(Write("Hoard", "One more", "Text")["title"], "One more");
}

TEST_F(ResearchPagesTest, OnePersonMayKeepAThousandBookmarks) {
  PretendCount("bookmarks/ann/", 999);
  EXPECT_EQ(Call("add_bookmark", R"({"id": "S0001"})")["id"], "S0001");
  EXPECT_TRUE(Refused(Call("add_bookmark", R"({"id": "I0044"})"), "1000 bookmarks"));
}

using NotebookPrivacyTest = ResearchPagesTest;

TEST_F(NotebookPrivacyTest, OneUsersPagesReachNoOther) {
  const std::string page = WriteSecrets("I0005");
  EXPECT_EQ(TitlesFound("secret"), "Secret lead; Secret stub");
  Become("ben");
  ExpectNoSecrets(page, "I0005");
  EXPECT_EQ(Write("Hush secret", "Secret lead", "Mine")["title"], "Secret lead");
  Become("ann");
  EXPECT_TRUE(Has(Read("Secret lead"), R"({"text": "~^A secret"})"));
}

TEST_F(NotebookPrivacyTest, WithoutTheRightNothingOfTheNotebookShows) {
  const std::string page = WriteSecrets("I0005");
  served_.rights().set_notebook(false);
  ExpectNoSecrets(page, "I0005");
  EXPECT_TRUE(Refused(Write("Other", "More", "Text"), "create_research_page"));
}

TEST_F(NotebookPrivacyTest, APageAboutALivingPersonIsHiddenWhateverTheirId) {
  const std::string page = WriteSecrets("lena");
  EXPECT_EQ(TitlesFound("lead"), "Secret lead");
  served_.rights().set_hide_living(true);
  ExpectNoSecrets(page, "lena");
}

TEST_F(NotebookPrivacyTest, APageAboutAPrivateRecordIsHidden) {
  const std::string page = WriteSecrets("I0006");
  served_.rights().set_hide_private(true);
  ExpectNoSecrets(page, "I0006");
}

TEST_F(NotebookPrivacyTest, APageShowsIfItsWriterSawNoMore) {
  Write("DNA", "The dead", "Ask about [[I0044]].");
  served_.rights().set_hide_living(true);
  Write("DNA", "The stub", "Ask [[lena]].");
  EXPECT_EQ(TitlesFound("ask"), "The stub; The dead");
  EXPECT_THAT(Dump(Read("The stub")), Not(HasSubstr("Amsel")));
}

using OwnResearchTest = ResearchPagesTest;

TEST_F(OwnResearchTest, ListsOwnPagesWithoutTheirTexts) {
  Write("Doe", "First", "One");
  const std::string second = NewPage("Doe", "Second", "Two");
  const v1::ListOwnResearchResponse own = OwnResearch();
  ASSERT_EQ(own.projects_size(), 1);
  ASSERT_EQ(own.projects(0).pages_size(), 2);
  EXPECT_EQ(own.projects(0).tree(), "test");
  EXPECT_EQ(own.projects(0).pages(1).title(), "Second");
  EXPECT_EQ(own.projects(0).pages(1).text(), "");
  EXPECT_EQ(Must(OwnPage(second)).page().text(), "Two");
}

TEST_F(OwnResearchTest, SharingShowsOnePageUntilItIsUndone) {
  const std::string page = NewPage("Doe", "Shared", "[[I0044]]");
  Write("Doe", "Unshared", "Kept back");
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  Become("ben");
  EXPECT_TRUE(Has(Read(page), R"({"text": "[[I0044]]", "author": "ann", "shared": true})"));
  EXPECT_EQ(Outline("Doe")["total"], 1);
  EXPECT_EQ(Each(PagesAbout("I0044"), "/page"), page);
  EXPECT_EQ(OwnResearch().projects_size(), 0);
  Become("ann");
  ASSERT_THAT(Press(Edit::ACTION_UNSHARE_PAGE, page), IsOk());
  Become("ben");
  EXPECT_TRUE(Refused(Read(page), "no page"));
  EXPECT_TRUE(Has(Call("list_research"), R"({"projects": []})"));
}

TEST_F(OwnResearchTest, AnEmptyPageStaysSharedWhenItIsFilled) {
  Write("Doe", "Hub", "[[Ship lists]]");
  const std::string page = json::Text(Read("Ship lists").at("page"));
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  Write("Doe", "Ship lists", "None found.");
  Become("ben");
  EXPECT_TRUE(Has(Read(page), R"({"text": "None found.", "shared": true})"));
}

TEST_F(OwnResearchTest, AnAuthorWithoutANotebookCanOnlyWithdrawWhatTheyShared) {
  const std::string page = NewPage("Doe", "Shared", "Text");
  const std::string unshared = NewPage("Doe", "Unshared", "Text");
  Write("Roe", "Unshared too", "Text");
  Call("add_bookmark", R"({"id": "I0044", "note": "A mark"})");
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  served_.rights().set_notebook(false);

  const v1::ListOwnResearchResponse listed = OwnResearch();
  ASSERT_EQ(listed.projects_size(), 1);
  ASSERT_EQ(listed.projects(0).pages_size(), 1);
  EXPECT_EQ(listed.projects(0).pages(0).id(), page);
  EXPECT_EQ(listed.bookmarks_size(), 0);
  EXPECT_THAT(Press(Edit::ACTION_SHARE_PAGE, unshared), FailsWith("no notebook"));
  EXPECT_THAT(Press(Edit::ACTION_UNSHARE_PAGE, page, "other"), FailsWith("no notebook"));
  ASSERT_THAT(Press(Edit::ACTION_UNSHARE_PAGE, page), IsOk());
  EXPECT_EQ(OwnResearch().projects_size(), 0);
}

TEST_F(OwnResearchTest, AnArchivedProjectTakesNoPagesUntilItReopens) {
  const std::string page = NewPage("Doe", "Shared", "Text");
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  ASSERT_THAT(Press(Edit::ACTION_ARCHIVE_PROJECT, "Doe"), IsOk());
  for (const char* user : {"ben", "ann"}) {
    Become(user);
    EXPECT_TRUE(Refused(Write("Doe", "New", "Text"), "archived"));
  }
  EXPECT_TRUE(Has(Call("list_research"), R"({"projects": [{"archived": true}]})"));
  EXPECT_EQ(Read(page)["text"], "Text");
  ASSERT_THAT(Press(Edit::ACTION_REOPEN_PROJECT, "Doe"), IsOk());
  EXPECT_EQ(Write("Doe", "New", "Text")["title"], "New");
}

TEST_F(OwnResearchTest, ABookmarkCanBeRemovedByItsOwnerAlone) {
  Call("add_bookmark", R"({"id": "S0001", "page": 3})");
  const std::string name = OwnResearch().bookmarks().at(0).name();
  Become("ben");
  EXPECT_THAT(Press(Edit::ACTION_REMOVE_BOOKMARK, name), FailsWith("no such bookmark"));
  Become("ann");
  ASSERT_THAT(Press(Edit::ACTION_REMOVE_BOOKMARK, name), IsOk());
  EXPECT_TRUE(Has(Call("list_research"), R"({"bookmarks": []})"));
}

TEST_F(OwnResearchTest, LinksLeadToRecordsAsTheyNowAreAndToPagesThatTheReaderMaySee) {
  const std::string page = NewPage("Doe", "Lead", "[[I0004]] [[Ship lists]]");
  tree_.Edit(model::RecordType::kPerson, "I0004").Set({{"gramps_id", "I0777"}});
  served_.Update(tree_);
  const auto own = Must(OwnPage(page)).links();
  EXPECT_EQ(own[0].target(), "I0004");
  EXPECT_THAT(own[0].url(), testing::EndsWith("/person/I0777"));
  EXPECT_EQ(json::Text(Read("Ship lists")["page"]), own.rbegin()->page());

  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  Become("ben");
  EXPECT_EQ(Must(OwnPage(page)).links_size(), own.size() - 1);
}

TEST_F(OwnResearchTest, SharedPageAboutSomebodyHiddenIsNotOpened) {
  const std::string page = NewPage("Doe", "Lead", "[[lena]]");
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  Become("ben");
  served_.rights().set_hide_living(true);
  EXPECT_THAT(OwnPage(page).status(), FailsWith("not shared with you"));
}

TEST_F(OwnResearchTest, SomebodyElseCanOpenASharedPageButNotChangeIt) {
  const std::string page = NewPage("Doe", "Lead", "Text");
  const std::string unshared = NewPage("Doe", "Unshared", "Text");
  ASSERT_THAT(Press(Edit::ACTION_SHARE_PAGE, page), IsOk());
  Become("ben");
  EXPECT_EQ(Must(OwnPage(page)).page().text(), "Text");
  EXPECT_THAT(OwnPage(unshared).status(), FailsWith("not shared with you"));
  EXPECT_THAT(Press(Edit::ACTION_UNSHARE_PAGE, page), FailsWith("You have no page"));
  EXPECT_THAT(Press(Edit::ACTION_DELETE_PAGE, page), FailsWith("You have no page"));
  EXPECT_THAT(Press(Edit::ACTION_ARCHIVE_PROJECT, "Doe"), FailsWith("You have no project"));
}

TEST_F(OwnResearchTest, TheCallerNeedsTheNotebookOfThatTree) {
  const std::string page = NewPage("Doe", "Lead", "Text");
  EXPECT_THAT(Press(Edit::ACTION_DELETE_PAGE, page, "other"), FailsWith("no notebook"));
  EXPECT_THAT(Press(Edit::ACTION_UNSPECIFIED, page), FailsWith("does not know"));
  served_.rights().set_notebook(false);
  EXPECT_THAT(OwnPage(page).status(), FailsWith("no notebook"));
}

TEST_F(OwnResearchTest, ADeletedPageIsGoneAndTheLastTakesItsProjectAlong) {
  const std::string doomed = NewPage("Doe", "Doomed", "About [[I0044]]");
  const std::string kept = NewPage("Doe", "Kept", "Text");
  ASSERT_THAT(Press(Edit::ACTION_DELETE_PAGE, doomed), IsOk());
  EXPECT_TRUE(Refused(Read(doomed), "no page"));
  EXPECT_EQ(TitlesFound("about"), "");
  EXPECT_EQ(PagesAbout("I0044"), nullptr);
  EXPECT_EQ(Read(kept)["text"], "Text");
  ASSERT_THAT(Press(Edit::ACTION_DELETE_PAGE, kept), IsOk());
  EXPECT_EQ(OwnResearch().projects_size(), 0);
}

}  // namespace
}  // namespace gramps_mcp::tree_service
