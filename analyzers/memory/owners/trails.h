#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analyzers/memory/owners/crowds.h"
#include "parsers/heap/memory_account.h"

namespace dumpsleuth {

struct TrailStep {
  ObjectId object = 0;
  const HeapClass* type = nullptr;  // For a Class object, the class that it stands for.
  bool is_class = false;
  CrowdIndex crowd = Crowds::kRoot;
  // How it is kept.
  ObjectId from = 0;
  const HeapClass* declaring = nullptr;  // The class that declares `field`.
  std::string_view field;                // Empty for an element and a local.
  bool is_static = false;
  const GcRoot* local = nullptr;

  std::string_view class_name() const { return type != nullptr ? std::string_view(type->name) : ""; }
};

// The way from a class or a root to an object, with one link standing for each chain.
using Trail = std::vector<TrailStep>;

// Costs a pass over the tree, so ask for many at once.
std::vector<Trail> trails_to(const Crowds& crowds, std::span<const KeeperTree::Rank> ranks);

// The class or superclass that declares an instance field, or null.
const HeapClass* declaring_class(const HeapClass* type, std::string_view field);

// The step along a field or an element.
TrailStep step_along(const Heap& heap, const Reference& reference);

std::vector<KeepingStep> path_of(std::span<const TrailStep> trail);

}  // namespace dumpsleuth
