#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "analyzers/memory/owners/authors.h"
#include "analyzers/memory/owners/trails.h"

namespace dumpsleuth {

// Who is to answer for the object at the end of a trail.
struct Naming {
  Trail trail;  // Through the keeper's field, which the keeper tree may not have taken.
  Keeper keeper;
  std::optional<Keeper> inside;
  std::size_t keeper_step = 0;       // The step along the keeper's field.
  std::size_t container_step = 0;    // The step along the innermost field that is named.
  std::optional<ThreadFrame> frame;  // Of a local.
};

// Names objects in the application's terms.
class Namer {
 public:
  explicit Namer(const Crowds& crowds) : crowds_(crowds), heap_(crowds.tree().heap()), authors_(heap_) {}

  const Authors& authors() const { return authors_; }
  // Costs passes over the tree, so ask for many at once.
  std::vector<Naming> name(std::vector<Trail> trails);
  std::vector<Naming> name(std::span<const KeeperTree::Rank> ranks) { return name(trails_to(crowds_, ranks)); }
  // The innermost of the application's frames from `frame` outwards; -1 when there is none.
  int own_frame(Stack stack, int frame) const;

 private:
  // How a field of the application's leads to an object.
  struct Approach {
    Reference last;
    std::size_t hops = 1;
  };

  Naming name_by_trail(Trail trail) const;
  void name_local(Naming& naming, std::size_t step) const;
  void find_approaches();
  std::optional<std::size_t> step_with_nearer_field(const Naming& naming) const;
  void reroute(std::vector<Naming>& namings);
  void name_thread_locals(std::vector<Naming>& namings) const;

  const Crowds& crowds_;
  const Heap& heap_;
  Authors authors_;
  std::optional<std::unordered_map<ObjectId, Approach>> approaches_;
};

// Whether the compiler made the field up, to capture a variable or an outer object.
bool is_synthetic_field(std::string_view field);

}  // namespace dumpsleuth
