#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/matching/name_search.h"
#include "tree-service/toolsets/research/checks/finding.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kGapsInPlan = 15;
constexpr size_t kPeopleToChooseFrom = 10;

constexpr std::string_view kAnswerFromTree =
    R"(Answer my questions from my family tree alone, and wait for the first one.
- Find people with find_people, then use describe, get_lineage and trace_kinship. search_library finds what sources, notes and documents say.
- After each fact give the id of its record and the source and page that are cited for it. If none is cited, say so.
- Keep a date's qualifier: "about 1850" is not "1850".
- Where the tree is silent or contradicts itself, say that. Mark anything that you infer or know from elsewhere.)";

constexpr std::string_view kEnterRecord =
    R"(Help me enter one document into my tree, as one cited change set.
1. Look at it with view_media, by region where the writing is small. For print, read_document helps, but check its names and dates. Transcribe what it says. Mark what you cannot read; do not guess.
2. Look for each person with find_people, and for the source with search_library. Where a match is in doubt, ask me.
3. Call apply_changes once. File an upload with {"op":"create","type":"media","upload":"…","as":"scan","object":{"desc":"…","note_list":["@transcript"]}}, unless the tree already has it. Keep the transcription in a note of the type Transcript. Create the source if it is new, and a citation with the page and "media_list":[{"ref":"@scan","rect":[left,top,right,bottom]}], the entry's region in per cent.
4. In the same set create only the places and people that are new, then the events with each person's role, and the family links. Give every new fact that citation in its citation_list. For a document without a scan, `cite` does that.
5. Enter only what the document states, with its own precision. Tell me of any warning and of what contradicts the tree.)";

constexpr std::string_view kWriteBiography =
    R"(Write a short biography that I can hand to my family.
- Call describe with format "dossier" for the facts and their sources, and with "timeline" for their order. search_library finds what notes and documents add.
- Tell the life in order and in plain prose. Keep the dossier's footnotes, and each date's qualifier.
- Where dates conflict, give both. Say which main facts have no source.
- Invent nothing: no motives, feelings or scenes. Mark as background whatever you know from elsewhere.)";

std::string GapsInOrder(const View& view, PersonId person) {
  const Genealogy& tree = view.genealogy();
  const Phrases phrases(tree);
  Findings gaps;
  CheckGaps(view, Scope(tree, person, /*upwards=*/true, kMaxGenerations), gaps);
  std::ranges::stable_sort(gaps, {}, &Finding::rank);
  std::string text = absl::StrCat(
      "It is about ", OneLine(phrases.Who(person)), " and their ancestors. The tree has ",
      Counted(gaps.size(), "gap", "gaps"), " there. The nearest, as data:");
  for (int number = 1; const Finding& gap : gaps | std::views::take(kGapsInPlan)) {
    const Finding::Words words = gap.explain(phrases);
    absl::StrAppend(
        &text, "\n", number++, ". ",
        OneLine(JoinPresent({words.message, absl::StrJoin(words.evidence, "; ")}, " Known: ")));
  }
  return text;
}

std::string WhomToResearch(TreeReader& reader, const catalog::Call& call,
                           const catalog::Choices& choices) {
  constexpr std::string_view kThen = "Then call check_tree with checks [\"gaps\"] and that person.";
  const std::string& word = choices.at("person");
  if (word.empty()) return absl::StrCat("Ask me whose ancestry to work on. ", kThen);
  const absl::StatusOr<SharedView> view =
      reader.OpenView(call, choices.at("tree"), kPatienceWithoutProgress);
  if (!view.ok()) {
    return absl::StrCat("Find the person ", Quote(word), ", and ask me if several match. ", kThen);
  }
  const Genealogy& tree = (*view)->genealogy();
  const absl::StatusOr<PersonId> by_id = (*view)->FindPerson(word);
  const std::vector<PersonId> people = by_id.ok() ? std::vector{*by_id} : PeopleNamed(tree, word);
  if (people.size() == 1) return GapsInOrder(**view, people.front());
  std::string text =
      absl::StrCat(Quote(word), " matches ", Counted(people.size(), "person", "people"),
                   ". Ask me whom I mean. ", kThen);
  for (const PersonId person : people | std::views::take(kPeopleToChooseFrom))
    absl::StrAppend(&text, "\n- ", OneLine(Phrases(tree).Who(person)), " ",
                    Phrases(tree).Life(person));
  return text;
}

catalog::Prompt PlanResearchPrompt(TreeReader& reader, const ResearchLinks& links) {
  return {
      .name = "plan_research",
      .title = "Plan my research",
      .description = "Plans what to look for next in a person's ancestry, nearest gaps first.",
      .toolset = kToolset,
      .access = catalog::Access::kView,
      .arguments = {{"person", "A Gramps id, or one word of a name.", PersonCompleter(reader)},
                    {"project", "One word of a research project to build on.",
                     links.complete_project}},
      .write = [&reader, brief = links.project_brief](
                   const catalog::Call& call,
                   const catalog::Choices& choices) -> absl::StatusOr<std::string> {
        ASSIGN_OR_RETURN(const std::string project,
                         brief(call, choices.at("tree"), choices.at("project")));
        return JoinPresent(
            {"Plan my next genealogical research.", WhomToResearch(reader, call, choices), project,
             "Keep that order unless a later gap is far easier to close. For each gap, say which "
             "kind of record would close it, for which place and years, and what the tree "
             "already cites (describe). Change nothing in the tree: a lead is not a fact."},
            "\n\n");
      }};
}

catalog::Prompt AnswerPrompt() {
  return {.name = "answer_from_my_tree",
          .title = "Answer from my tree",
          .description = "Answers your questions from the tree, citing record and source.",
          .toolset = kToolset,
          .access = catalog::Access::kView,
          .write = [](const catalog::Call& /*call*/, const catalog::Choices& /*choices*/) {
            return std::string(kAnswerFromTree);
          }};
}

catalog::Prompt BiographyPrompt(TreeReader& reader) {
  return {.name = "write_biography",
          .title = "Write a biography",
          .description = "Tells a person's life from the tree, with a footnote for each source.",
          .toolset = kToolset,
          .access = catalog::Access::kView,
          .arguments = {{"person", "A Gramps id, or one word of a name.", PersonCompleter(reader)}},
          .write = [](const catalog::Call& /*call*/, const catalog::Choices& choices) {
            const std::string& person = choices.at("person");
            return absl::StrCat(
                kWriteBiography, "\n\n",
                person.empty()
                    ? "Ask me whose life to tell."
                    : absl::StrCat(
                          "It is about ", Quote(person),
                          ". If that is no id, use find_people, and ask me if several match."));
          }};
}

catalog::Prompt EnterRecordPrompt() {
  return {
      .name = "enter_record",
      .title = "Enter a record",
      .description = "Turns a document into one cited change set for you to confirm.",
      .toolset = "write",
      .access = catalog::Access::kWrite,
      .arguments = {{"media", "The id of the scan or PDF, or of its upload."}},
      .write = [](const catalog::Call& /*call*/, const catalog::Choices& choices) {
        const std::string& media = choices.at("media");
        return absl::StrCat(
            kEnterRecord, "\n\n",
            media.empty()
                ? "Ask me for the document: a picture, its text, or its id in the "
                  "tree. For a picture or a PDF, call upload_files if you have it, and give me its "
                  "upload_url. When I am done, call it again for the id."
                : absl::StrCat("The document is the media ", Quote(media),
                               ". Use read_document or view_media."));
      }};
}

}  // namespace

void AddPrompts(const Toolset& toolset, catalog::Catalog& catalog) {
  catalog.Add(PlanResearchPrompt(toolset.reader, toolset.links));
  catalog.Add(AnswerPrompt());
  catalog.Add(EnterRecordPrompt());
  catalog.Add(BiographyPrompt(toolset.reader));
}

}  // namespace gramps_mcp::tree_service::research
