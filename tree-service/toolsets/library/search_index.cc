#include "tree-service/toolsets/library/search_index.h"

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "tree-service/toolsets/library/snippet.h"
#include "tree-service/toolsets/library/words.h"

namespace gramps_mcp::tree_service::library {
namespace {

// A record's row is its number times this, and the rows of its pages follow.
constexpr int64_t kRowsPerRecord = kMaxPages + 1;

constexpr const char* kInsertRow =
    "INSERT INTO words (rowid, title, body, context) VALUES (?, ?, ?, ?)";

struct RecordText {
  std::string title;
  std::string body;
  std::string context;  // The title of its source. It can complete a match, but not make one.
};

std::string_view SourceTitle(const Record* source) {
  return source == nullptr ? "" : source->as<model::Source>().title();
}

RecordText TextOfRecord(const Snapshot& records, const Record& record) {
  RecordText text;
  std::vector<std::string> parts;
  const auto add_date = [&](model::DateFields<model::Packed> date) {
    if (date.sortval() != 0 || !date.text().empty())
      parts.push_back(model::DateInWords(date.fields.Unpacked()));
  };
  const auto add_attributes = [&] {
    for (const auto attribute : record.as<model::AnyRecord>().attributes())
      parts.push_back(absl::StrCat(attribute.type(), ": ", attribute.value()));
  };
  if (record.type() == model::RecordType::kSource) {
    const auto source = record.as<model::Source>();
    text.title = source.title();
    for (const std::string_view part :
         {source.author(), source.publication(), source.abbreviation()})
      parts.emplace_back(part);
    add_attributes();
  } else if (record.type() == model::RecordType::kCitation) {
    const auto citation = record.as<model::Citation>();
    text.context = SourceTitle(records.Find(model::RecordType::kSource, citation.source()).get());
    parts.emplace_back(citation.page());
    add_date(citation.date());
    add_attributes();
  } else if (record.type() == model::RecordType::kMedia) {
    const auto media = record.as<model::Media>();
    text.title = media.description();
    add_date(media.date());
    add_attributes();
    // An uploaded file is named after its checksum, which is not worth searching.
    if (media.checksum().empty() || !media.path().starts_with(media.checksum()))
      parts.emplace_back(media.path());
  } else {
    parts.emplace_back(record.as<model::Note>().text().string());
  }
  text.body = JoinPresent(std::move(parts), "; ");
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

absl::StatusOr<std::unique_ptr<SearchIndex>> SearchIndex::Make(std::string tree,
                                                               ExtractionQueue& texts) {
  ASSIGN_OR_RETURN(std::unique_ptr<store::Database> database, OpenTemporaryDatabase());
  RETURN_IF_ERROR(AddWordTokenizer(*database));
  RETURN_IF_ERROR(database->Run(
      "CREATE VIRTUAL TABLE words USING fts5(title, body, context, tokenize = words)"));
  return std::unique_ptr<SearchIndex>(new SearchIndex(std::move(tree), texts, std::move(database)));
}

absl::Status SearchIndex::Follow(const SharedView& view) {
  if (std::exchange(view_, view).lock() == view) return absl::OkStatus();
  const Snapshot& records = view->records();
  const bool was_released = followed_.empty();
  return database_->InTransaction([&] {
    absl::Status status;
    for (const model::RecordType type : {model::RecordType::kSource, model::RecordType::kCitation,
                                         model::RecordType::kNote, model::RecordType::kMedia}) {
      records.All(type).ForEachDifference(
          followed_[type], &Record::handle, [&](const SharedRecord* was, const SharedRecord* is) {
            if (!status.ok()) return;
            status = ApplyDifference(records, was ? was->get() : nullptr, is ? is->get() : nullptr);
          });
      followed_[type] = records.All(type);
    }
    if (!was_released) return status;
    // Every record came as a new one, so an entry that is still without a record was deleted.
    std::vector<Key> deleted;
    for (const auto& [key, number] : numbers_) {
      if (entries_.at(number).record == nullptr) deleted.push_back(key);
    }
    for (const Key& key : deleted) status.Update(Remove(key));
    return status;
  });
}

void SearchIndex::ReleaseRecordsIfViewIsGone() {
  if (followed_.empty() || !view_.expired()) return;
  for (auto& [number, entry] : entries_) entry.record = nullptr;
  followed_.clear();
}

absl::Status SearchIndex::ApplyDifference(const Snapshot& records, const Record* was,
                                          const Record* is) {
  const Record& either = is != nullptr ? *is : *was;
  RETURN_IF_ERROR(is != nullptr ? Update(records, *is)
                                : Remove({either.type(), std::string(either.handle())}));
  if (either.type() != model::RecordType::kSource || SourceTitle(was) == SourceTitle(is))
    return absl::OkStatus();
  // A citation is indexed with its source's title. Without a list of followed citations, they are
  // all about to be updated anyway.
  if (!followed_.contains(model::RecordType::kCitation)) return absl::OkStatus();
  for (const Record* referrer : records.Referrers(either.handle())) {
    if (referrer->type() == model::RecordType::kCitation)
      RETURN_IF_ERROR(Update(records, *referrer));
  }
  return absl::OkStatus();
}

absl::Status SearchIndex::Update(const Snapshot& records, const Record& record) {
  const bool is_document = record.type() == model::RecordType::kMedia && texts_.HasText(record);
  auto [title, body, context] = TextOfRecord(records, record);
  const size_t fingerprint = absl::HashOf(
      title, body, context, is_document ? MediaFile::Of(tree_, record).content_key : "");
  const auto [named, is_new] =
      numbers_.try_emplace({record.type(), std::string(record.handle())}, last_number_ + 1);
  if (is_new) ++last_number_;
  const int64_t number = named->second;
  Entry& entry = entries_[number];
  entry.record = &record;
  if (!is_new && entry.fingerprint == fingerprint) return absl::OkStatus();
  if (entry.is_document) --documents_;
  if (is_document) ++documents_;
  entry = {&record, fingerprint, is_document};
  if (!is_new) RETURN_IF_ERROR(EraseRows(number));
  if (is_document) lacking_text_.try_emplace(number);
  return database_->Run(
      kInsertRow, {number * kRowsPerRecord, std::move(title), std::move(body), std::move(context)});
}

absl::Status SearchIndex::Remove(const Key& key) {
  const int64_t number = numbers_.extract(key).mapped();
  if (entries_.extract(number).mapped().is_document) --documents_;
  return EraseRows(number);
}

absl::Status SearchIndex::EraseRows(int64_t number) {
  lacking_text_.erase(number);
  return database_->Run("DELETE FROM words WHERE rowid >= ? AND rowid < ?",
                        {number * kRowsPerRecord, (number + 1) * kRowsPerRecord});
}

SearchIndex::Backlog SearchIndex::TakeTexts(const Deadline& deadline) {
  Backlog backlog{.documents = documents_};
  std::vector<int64_t> taken;
  for (auto& [number, failure] : lacking_text_) {
    const Record* media = entries_.at(number).record;
    FileText text{.waiting = {MediaFile::Of(tree_, *media)}};
    if (failure.ok() && deadline.Check().ok())
      text =
          texts_.Read(text.waiting.front(), {1, kMaxPages}, ExtractionQueue::Priority::kIndexing);
    if (text.document) failure = AddPages(number, text);
    if (!failure.ok() || !text.failure.ok()) {
      backlog.failed.emplace_back(media, failure.ok() ? text.failure : failure);
    } else if (text.waiting.empty()) {
      taken.push_back(number);
    } else {
      ++backlog.unfinished;
      std::ranges::move(text.waiting, std::back_inserter(backlog.waiting));
    }
  }
  for (const int64_t number : taken) lacking_text_.erase(number);
  return backlog;
}

// A long scan comes here several times, each time with more pages.
absl::Status SearchIndex::AddPages(int64_t number, const FileText& text) {
  Entry& entry = entries_.at(number);
  const std::vector<std::string>& pages = text.document->pages;
  const auto filled = static_cast<int>(std::ssize(pages) - std::ranges::count(pages, ""));
  if (filled == entry.indexed_pages) return absl::OkStatus();
  const std::string title(entry.record->as<model::Media>().description());
  RETURN_IF_ERROR(database_->InTransaction([&]() -> absl::Status {
    for (int page = 1; page <= std::ssize(pages); ++page) {
      const bool is_new = entry.indexed_pages == 0 ||
                          (text.machine_read.contains(page) && !entry.machine_read.contains(page));
      if (is_new && !pages[page - 1].empty())
        RETURN_IF_ERROR(database_->Run(
            kInsertRow, {number * kRowsPerRecord + page, "", pages[page - 1], title}));
    }
    return absl::OkStatus();
  }));
  entry.indexed_pages = filled;
  entry.machine_read.insert(text.machine_read.begin(), text.machine_read.end());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<SearchIndex::Match>> SearchIndex::Find(
    const std::vector<std::string>& terms) {
  std::vector<std::pair<double, Match>> ranked;
  const auto add = [&](double rank, int64_t row) {
    const Entry& entry = entries_.at(row / kRowsPerRecord);
    const auto page = static_cast<int>(row % kRowsPerRecord);
    ranked.emplace_back(rank, Match{entry.record, page, row, entry.machine_read.contains(page)});
  };
  if (terms.empty()) {
    for (const auto& [number, entry] : entries_) add(0, number * kRowsPerRecord);
  } else {
    RETURN_IF_ERROR(
        database_->Run("SELECT bm25(words, 4, 1, 0.5), rowid FROM words WHERE words MATCH ?",
                       {MatchExpression(terms)}, [&](const store::Database::Row& row) {
                         add(row.getColumn(0).getDouble(), row.getColumn(1).getInt64());
                       }));
  }
  // Ties are not broken by row, because rows differ between processes and cursors must not.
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
  const auto choose = [&](const store::Database::Row& row) {
    const std::string title = row.getColumn(0).getString();
    const std::string body = row.getColumn(1).getString();
    const bool in_title = body.empty() || (absl::StrContains(title, kMatchStart) &&
                                           !absl::StrContains(body, kMatchStart));
    snippet = SnippetOf(in_title ? title : body);
  };
  // A hit is still of use without a snippet.
  (terms.empty()
       ? database_->Run("SELECT title, body FROM words WHERE rowid = ?", {match.row}, choose)
       : database_->Run("SELECT marked(words, 0), "
                        "marked(words, 1) "
                        "FROM words WHERE words MATCH ? AND rowid = ?",
                        {MatchExpression(terms), match.row}, choose))
      .IgnoreError();
  absl::StrReplaceAll({{"\n", " "}}, &snippet);
  absl::RemoveExtraAsciiWhitespace(&snippet);
  return snippet;
}

}  // namespace gramps_mcp::tree_service::library
