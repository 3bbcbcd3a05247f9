#pragma once

#include <string>
#include <string_view>

// A thread's name can hold a URL or a token. These mask names as reports do, and leave all else as it is.
namespace dumpsleuth::capture {

// HotSpot's thread dump.
std::string masked_thread_dump(std::string_view dump);

// What Thread.dump_to_file writes.
std::string masked_json_dump(std::string_view dump);

// The system's name for a thread, which is cut so short that a secret in it could not be recognised.
std::string masked_system_name(std::string_view name);

}  // namespace dumpsleuth::capture
