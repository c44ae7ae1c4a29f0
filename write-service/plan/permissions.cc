#include "write-service/plan/permissions.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::write_service {
namespace {

bool Allows(const v1::Rights& rights, const Operation& operation) {
  if (rights.write() || operation.rule) return rights.write();
  if (operation.kind == v1::OPERATION_KIND_CREATE) {
    return operation.type == model::RecordType::kFamily ? rights.extend() : rights.create();
  }
  return rights.extend() && operation.kind == v1::OPERATION_KIND_UPDATE &&
         operation.fields.empty() && operation.remove.empty();
}

}  // namespace

absl::Status CheckCallerMay(const v1::Rights& rights, const ChangeSet& set) {
  for (const Operation& operation : set.operations) {
    if (!Allows(rights, operation)) {
      return absl::PermissionDeniedError(absl::StrCat(
          "operations[", operation.position, "]: in this tree you may only create records",
          rights.extend() ? " and add to lists with `add`. Anything else needs a key with the "
                            "scope write."
                          : " other than families. Anything else needs the Editor role in Gramps "
                            "Web."));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckAccountMay(const gramps::Account& account, const v1::Plan& plan) {
  const auto may = [&](std::string_view permission) {
    return account.permissions.contains(permission);
  };
  // One request that only adds records never needs a rollback. Adding a family, however, also
  // edits its members.
  const bool only_adds =
      plan.steps_size() == 1 && plan.steps(0).kind() == v1::Step::KIND_CREATE &&
      absl::c_none_of(plan.steps(0).changes(), [](const auto& change) {
        return change.class_name() == model::NamesOf(model::RecordType::kFamily).class_name;
      });
  if (plan.steps().empty() ||
      (may("AddObject") && (only_adds || (may("EditObject") && may("DeleteObject"))))) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("The server's Gramps account for this tree may ",
                   may("AddObject") ? "only add records other than families and media, so it could "
                                      "neither write nor roll back "
                                      "this set"
                                    : "only read",
                   ". Its owner can give it the Editor role in Gramps Web."));
}

}  // namespace gramps_mcp::write_service
