#pragma once

#include <string>

#include "parsers/heap/memory_account.h"
#include "parsers/heap_json/json_item.h"

// A memory account as JSON: the "memory" of heap.json, which reports repeat. schemas/heap.schema.json describes it.
namespace dumpsleuth {

std::string write_memory_json(const MemoryAccount& account);
std::string write_memory_json(const MemoryOwner& owner);
std::string write_memory_json(const Keeper& keeper);
std::string write_memory_json(const std::vector<KeepingStep>& path);

// Throws InputError.
MemoryAccount read_memory_json(const heap_json::Item& item);

}  // namespace dumpsleuth
