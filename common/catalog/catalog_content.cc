// The catalog's resources and prompts, which users choose and attach, and their completion.
#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/catalog/caller.h"
#include "common/catalog/catalog.h"

namespace gramps_mcp::catalog {
namespace {

constexpr size_t kAllTrees = SIZE_MAX;
constexpr size_t kMaxCompletions = 100;
constexpr size_t kLongestChoice = 400;
constexpr absl::Duration kCompletionTimeout = absl::Seconds(2);

std::optional<Choices> MatchTemplate(std::string_view pattern, std::string_view uri) {
  const std::vector<std::string_view> wanted = absl::StrSplit(pattern, '/');
  const std::vector<std::string_view> given = absl::StrSplit(uri, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  Choices choices;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].starts_with('{')) {
      choices.emplace(wanted[i].substr(1, wanted[i].size() - 2), UrlDecode(given[i]));
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return choices;
}

v1::Resource ListingOf(const Resource& resource, const Resource::Instance& instance) {
  v1::Resource listed;
  listed.set_uri(instance.uri);
  listed.set_name(instance.name);
  listed.set_description(resource.description);
  listed.set_mime_type(resource.mime_type);
  return listed;
}

}  // namespace

absl::StatusOr<v1::ListCatalogResponse> Catalog::ListResources(const Call& call) const {
  v1::ListCatalogResponse response;
  for (const Resource& resource : resources_) {
    if (!resource.listed || !IsOffered(call, resource.toolset, resource.access)) continue;
    *(resource.uri.ends_with('}') ? response.add_templates() : response.add_resources()) =
        ListingOf(resource, {resource.uri, resource.name});
    if (!resource.list) continue;
    for (const std::string& tree : UsableTrees(call, resource.access, kAllTrees)) {
      ASSIGN_OR_RETURN(const std::vector<Resource::Instance> instances, resource.list(call, tree));
      for (const auto& instance : instances)
        *response.add_resources() = ListingOf(resource, instance);
    }
  }
  return response;
}

absl::StatusOr<v1::ReadResourceResponse> Catalog::ReadResource(const Call& call,
                                                               std::string_view uri) const {
  for (const Resource& resource : resources_) {
    std::optional<Choices> choices = MatchTemplate(resource.uri, uri);
    if (!choices || !IsOffered(call, resource.toolset, resource.access)) continue;
    if (const auto tree = choices->find("tree"); tree != choices->end()) {
      tree->second = LowerCase(tree->second);
      if (!trees_()->contains(tree->second) ||
          !HasAccess(call.caller, tree->second, resource.access)) {
        continue;
      }
    }
    v1::ReadResourceResponse response;
    response.set_mime_type(resource.mime_type);
    if (!resource.meta.is_null()) response.set_meta(Dump(resource.meta));
    ASSIGN_OR_RETURN(*response.mutable_text(), resource.read(call, *choices));
    return response;
  }
  return absl::NotFoundError(absl::StrCat("Unknown resource ", Quote(uri), "."));
}

v1::ListCatalogResponse Catalog::ListPrompts(const Call& call) const {
  v1::ListCatalogResponse response;
  for (const Prompt& prompt : prompts_) {
    if (!IsOffered(call, prompt.toolset, prompt.access)) continue;
    v1::Prompt& listed = *response.add_prompts();
    listed.set_name(prompt.name);
    listed.set_title(prompt.title);
    listed.set_description(prompt.description);
    const auto add = [&](std::string_view name, std::string_view description) {
      v1::Prompt::Argument& argument = *listed.add_arguments();
      argument.set_name(name);
      argument.set_description(description);
    };
    for (const Prompt::Argument& argument : prompt.arguments)
      add(argument.name, argument.description);
    add("tree", "One word of the tree's name, if you have several.");
  }
  return response;
}

// The tree whose id is `word`, or else all trees whose ids contain it.
std::vector<std::string> Catalog::TreesLike(const Call& call, Access access,
                                            std::string_view word) const {
  std::vector<std::string> trees = UsableTrees(call, access, kAllTrees);
  if (absl::c_contains(trees, LowerCase(word))) return {LowerCase(word)};
  std::erase_if(trees, [folded = Fold(word)](const std::string& id) {
    return !absl::StrContains(Fold(id), folded);
  });
  return trees;
}

absl::StatusOr<v1::GetPromptResponse> Catalog::GetPrompt(
    const Call& call, const v1::GetPromptRequest& request) const {
  const auto prompt = std::ranges::find(prompts_, request.name(), &Prompt::name);
  if (prompt == prompts_.end() || !IsOffered(call, prompt->toolset, prompt->access)) {
    return absl::NotFoundError(absl::StrCat("Unknown prompt ", Quote(request.name()), "."));
  }
  Choices choices = {{"tree", ""}};
  for (const Prompt::Argument& argument : prompt->arguments) choices[argument.name] = "";
  for (const auto& [name, value] : request.arguments()) {
    if (!choices.contains(name)) return Invalid("This prompt has no argument ", Quote(name), ".");
    if (value.size() > kLongestChoice) return Invalid("`", name, "` is too long: give one word.");
    choices[name] = absl::StripAsciiWhitespace(value);
  }
  std::vector<std::string> trees = TreesLike(call, prompt->access, choices["tree"]);
  choices["tree"] = trees.size() == 1 ? trees.front() : "";
  v1::GetPromptResponse response;
  ASSIGN_OR_RETURN(const std::string text, prompt->write(call, choices));
  if (trees.size() == 1) {
    response.set_text(absl::StrCat("Work in the tree ", Quote(trees.front()), ".\n\n", text));
    return response;
  }
  if (trees.empty()) trees = UsableTrees(call, prompt->access, kAllTrees);
  trees.resize(std::min(trees.size(), kMaxCompletions));
  response.set_text(
      absl::StrCat("First ask me which tree I mean: ", absl::StrJoin(trees, ", "), ".\n\n", text));
  return response;
}

std::vector<std::string> Catalog::Completions(const Call& call, Access access,
                                              const Completer& completer,
                                              const v1::CompleteRequest& request) const {
  if (request.typed().size() > kLongestChoice) return {};
  if (request.argument() == "tree") return TreesLike(call, access, request.typed());
  const auto named = request.chosen().find("tree");
  const std::vector<std::string> trees =
      TreesLike(call, access, named == request.chosen().end() ? "" : named->second);
  if (!completer || trees.size() != 1) return {};
  Call limited = call;
  limited.deadline = call.deadline.Within(kCompletionTimeout);
  return completer(limited, trees.front(), request.typed()).value_or(std::vector<std::string>());
}

v1::CompleteResponse Catalog::Complete(const Call& call, const v1::CompleteRequest& request) const {
  std::vector<std::string> values;
  for (const Prompt& prompt : prompts_) {
    if (prompt.name != request.reference() || !IsOffered(call, prompt.toolset, prompt.access))
      continue;
    const auto argument =
        std::ranges::find(prompt.arguments, request.argument(), &Prompt::Argument::name);
    values =
        Completions(call, prompt.access,
                    argument == prompt.arguments.end() ? nullptr : argument->complete, request);
  }
  for (const Resource& resource : resources_) {
    if (resource.uri != request.reference() || !IsOffered(call, resource.toolset, resource.access))
      continue;
    const auto variable = resource.completers.find(request.argument());
    values =
        Completions(call, resource.access,
                    variable == resource.completers.end() ? nullptr : variable->second, request);
  }
  v1::CompleteResponse response;
  response.set_total(static_cast<int32_t>(values.size()));
  values.resize(std::min(values.size(), kMaxCompletions));
  response.mutable_values()->Assign(values.begin(), values.end());
  return response;
}

}  // namespace gramps_mcp::catalog
