#pragma once

#include <string>
#include <vector>

#include "analyzers/model/memory.h"

// What a finding says of the owner of a pile.
namespace dumpsleuth {

// "MailDispatcher.deliveryPool (in its ThreadPoolExecutor.workQueue)"
std::string owner_name(const MemoryOwner& owner);
// "10,450 entries (Quote) in a ConcurrentHashMap"
std::string pile_text(const MemoryOwner& owner);
// Sentences on other keepers and on what is inside the entries, each after a space. May be empty.
std::string pile_remarks(const MemoryOwner& owner);
// How to stop the pile from growing, the best way first.
std::vector<std::string> cures_for(const MemoryOwner& owner);

// What fills a heap that is in no trouble.
std::string memory_note(const MemoryAccount& account);

}  // namespace dumpsleuth
