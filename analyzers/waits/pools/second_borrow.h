#pragma once

#include <span>

#include "analyzers/model/scene.h"

// What stacks show of a pool's waiters that have a loan already.
namespace dumpsleuth {

// A nested transaction, a pipeline, or a method that borrows entered twice.
bool looks_like_second_borrow(const Scene& scene, Stack stack);

// Waiters at two lines of one method: those at the later one have passed the earlier. Further out than `depth`, two
// lines are more often two branches.
std::vector<ThreadIndex> past_another_borrow(const Scene& scene, std::span<const ThreadIndex> waiters,
                                             std::size_t depth);

// Waiters that were called back by a method in which others wait to borrow.
std::vector<ThreadIndex> inside_another_borrow(const Scene& scene, std::span<const ThreadIndex> waiters);

// How many of the application's frames may be its wrapping of the pool.
inline constexpr std::size_t kHelperFrames = 3;

}  // namespace dumpsleuth
