#pragma once

#include <optional>
#include <span>

#include "analyzers/memory/owners/trails.h"

// What the names and settings on the way to a pile say of it.
namespace dumpsleuth {

// `keeper_step` is the step along the keeper's field.
MemoryOwner::Use use_of(std::span<const TrailStep> trail, std::size_t keeper_step, bool has_many_entries);

// The size at which one of these objects evicts or refuses entries; 0 when it evicts and does not say when.
std::optional<std::uint64_t> limit_of(const KeeperTree& tree, std::span<const TrailStep> trail, std::uint64_t entries);

}  // namespace dumpsleuth
