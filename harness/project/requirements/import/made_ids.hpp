#pragma once

#include "harness/project/requirements/import/fields.hpp"

/// A table without ids gets ids that depend only on each row's own text, so that inserting a row changes no
/// other id.
namespace sils::project {

/// Is true if the field could be a column of ids under an unusual name.
bool looks_like_ids(const RecordTable& table, std::size_t field);

/// Gives an id to each requirement that has none, and adds a note that says so.
void make_ids(Import& imported, const Origin& file, const ImportOptions& options);

}  // namespace sils::project
