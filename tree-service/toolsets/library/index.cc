#include "tree-service/toolsets/library/index.h"

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "tree-service/toolsets/library/words.h"

namespace gramps_mcp::tree_service::library {
namespace {

// A record's row is its number times this, and the rows of its pages follow.
constexpr int64_t kRowsPerRecord = kMaxPages + 1;
constexpr size_t kSnippetBytes = 500;

constexpr const char* kInsertRow =
    "INSERT INTO words (rowid, title, body, context) VALUES (?, ?, ?, ?)";

struct RecordText {
  std::string title;
  std::string body;
  std::string context;  // The title of what it is part of, which alone makes no match.
};

RecordText TextOfRecord(const Snapshot& records, const Record& record) {
  RecordText text;
  std::vector<std::string> parts;
  for (const char* field : {"author", "pubinfo", "abbrev", "page"})
    parts.emplace_back(record[field].text());
  parts.emplace_back(record["text"]["string"].text());
  if (record["date"]["sortval"].integer() != 0 || !record["date"]["text"].IsBlank())
    parts.push_back(model::DateInWords(record["date"].Unpacked()));
  for (const model::Packed attribute : record["attribute_list"])
    parts.push_back(absl::StrCat(attribute["type"].text(), ": ", attribute["value"].text()));
  // An uploaded file is named after its checksum.
  const std::string_view checksum = record["checksum"].text();
  if (checksum.empty() || !record["path"].text().starts_with(checksum))
    parts.emplace_back(record["path"].text());
  text.title = record[record.type() == model::RecordType::kMedia ? "desc" : "title"].text();
  text.body = JoinPresent(std::move(parts), "; ");
  text.context =
      records.FieldsOf(model::RecordType::kSource, record["source_handle"].text())["title"].text();
  return text;
}

// Each term is quoted, so nothing in it is syntax.
std::string MatchExpression(const std::vector<std::string>& terms) {
  const auto quoted = [](std::string* out, const std::string& term) {
    absl::StrAppend(out, "\"", absl::StrReplaceAll(term, {{"\"", "\"\""}}), "\"");
  };
  return absl::StrCat(absl::StrJoin(terms, " AND ", quoted), " AND {title body}: (",
                      absl::StrJoin(terms, " OR ", quoted), ")");
}

}  // namespace

absl::StatusOr<std::unique_ptr<SearchIndex>> SearchIndex::Make(std::string tree) {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::OpenTemporary());
  RETURN_IF_ERROR(AddWordTokenizer(*database));
  RETURN_IF_ERROR(database->Run(
      "CREATE VIRTUAL TABLE words USING fts5(title, body, context, tokenize = words)"));
  return std::unique_ptr<SearchIndex>(new SearchIndex(std::move(tree), std::move(database)));
}

absl::Status SearchIndex::Follow(const View& view) {
  if (std::exchange(serial_, view.serial()) == view.serial()) return absl::OkStatus();
  documents_ = 0;
  return database_->InTransaction([&]() -> absl::Status {
    for (const model::RecordType type : {model::RecordType::kSource, model::RecordType::kCitation,
                                         model::RecordType::kNote, model::RecordType::kMedia}) {
      for (const SharedRecord& record : view.records().All(type).items())
        RETURN_IF_ERROR(Update(view, *record));
    }
    absl::Status status;
    absl::erase_if(numbers_, [&](const auto& named) {
      if (entries_.at(named.second).serial == serial_) return false;
      status.Update(Erase(named.second));
      entries_.erase(named.second);
      return true;
    });
    return status;
  });
}

absl::Status SearchIndex::Update(const View& view, const Record& record) {
  const bool has_text =
      record.type() == model::RecordType::kMedia && KindOf(record) != FileKind::kOther;
  if (has_text) ++documents_;
  const auto [title, body, context] = TextOfRecord(view.records(), record);
  const size_t fingerprint =
      absl::HashOf(title, body, context, has_text ? MediaFile::Of(tree_, record).content_key : "");
  const auto [named, is_new] =
      numbers_.try_emplace({record.type(), std::string(record.handle())}, last_number_ + 1);
  if (is_new) ++last_number_;
  const int64_t number = named->second;
  const Entry before = std::exchange(entries_[number], {&record, serial_, fingerprint});
  if (!is_new) {
    if (before.fingerprint == fingerprint) return absl::OkStatus();
    RETURN_IF_ERROR(Erase(number));
  }
  if (has_text) lacking_text_.try_emplace(number);
  return database_->Run(kInsertRow, {number * kRowsPerRecord, title, body, context});
}

absl::Status SearchIndex::Erase(int64_t number) {
  lacking_text_.erase(number);
  return database_->Run("DELETE FROM words WHERE rowid >= ? AND rowid < ?",
                        {number * kRowsPerRecord, (number + 1) * kRowsPerRecord});
}

SearchIndex::Backlog SearchIndex::TakeTexts(ExtractionQueue& texts, const Deadline& deadline) {
  Backlog backlog{.documents = documents_};
  std::vector<int64_t> taken;
  for (auto& [number, refusal] : lacking_text_) {
    const Record* media = entries_.at(number).record;
    MediaFile file = MediaFile::Of(tree_, *media);
    absl::StatusOr<std::optional<Document>> document = std::optional<Document>();
    if (refusal.ok() && deadline.Check().ok())
      document = texts.Get(file, {1, kMaxPages}, ExtractionQueue::Need::kForIndex);
    const bool is_ready = document.ok() && document->has_value();
    if (is_ready) refusal = AddPages(number, **document);
    if (!refusal.ok() || !document.ok()) {
      backlog.failed.emplace_back(media, refusal.ok() ? document.status() : refusal);
    } else if (is_ready) {
      taken.push_back(number);
    } else {
      backlog.waiting.push_back(std::move(file));
    }
  }
  for (const int64_t number : taken) lacking_text_.erase(number);
  return backlog;
}

absl::Status SearchIndex::AddPages(int64_t number, const Document& document) {
  const std::string_view title = (*entries_.at(number).record)["desc"].text();
  return database_->InTransaction([&]() -> absl::Status {
    for (int64_t row = number * kRowsPerRecord; const std::string& page : document.pages) {
      ++row;
      if (!page.empty()) RETURN_IF_ERROR(database_->Run(kInsertRow, {row, "", page, title}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<SearchIndex::Match>> SearchIndex::Find(
    const std::vector<std::string>& terms) {
  std::vector<std::pair<double, Match>> ranked;
  const auto add = [&](double rank, int64_t row) {
    const Record* record = entries_.at(row / kRowsPerRecord).record;
    ranked.emplace_back(rank, Match{record, static_cast<int>(row % kRowsPerRecord), row});
  };
  if (terms.empty()) {
    for (const auto& [number, entry] : entries_) add(0, number * kRowsPerRecord);
  } else {
    RETURN_IF_ERROR(
        database_->Run("SELECT bm25(words, 4, 1, 0.5), rowid FROM words WHERE words MATCH ?",
                       {MatchExpression(terms)},
                       [&](const Database::Row& row) { add(row.real(0), row.integer(1)); }));
  }
  // Rows differ between processes, which must agree on where a cursor points.
  std::ranges::sort(ranked, {}, [](const std::pair<double, Match>& item) {
    const Record& record = *item.second.record;
    return std::tuple(item.first, record.type() != model::RecordType::kSource, record.type(),
                      record.id(), record.handle(), item.second.page);
  });
  std::vector<Match> matches(ranked.size());
  std::ranges::copy(std::views::values(ranked), matches.begin());
  return matches;
}

std::string SearchIndex::Snippet(const Match& match, const std::vector<std::string>& terms) {
  std::string snippet;
  const auto choose = [&](const Database::Row& row) {
    const bool in_title = row.text(1).empty() || (absl::StrContains(row.text(0), "**") &&
                                                  !absl::StrContains(row.text(1), "**"));
    snippet = row.text(in_title ? 0 : 1);
  };
  // A hit is still of use without a snippet.
  (terms.empty()
       ? database_->Run("SELECT title, body FROM words WHERE rowid = ?", {match.row}, choose)
       : database_->Run("SELECT snippet(words, 0, '**', '**', '…', 32), "
                        "snippet(words, 1, '**', '**', '…', 32) "
                        "FROM words WHERE words MATCH ? AND rowid = ?",
                        {MatchExpression(terms), match.row}, choose))
      .IgnoreError();
  absl::StrReplaceAll({{"\n", " "}}, &snippet);
  absl::RemoveExtraAsciiWhitespace(&snippet);
  return Shorten(snippet, terms.empty() ? kSnippetBytes / 2 : kSnippetBytes);
}

}  // namespace gramps_mcp::tree_service::library
