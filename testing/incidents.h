#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

// The captures of real JVMs in testdata/incidents and testdata/hangs, a folder each. All lists are sorted paths.
namespace dumpsleuth::testing {

std::vector<std::string> incident_folders(std::string_view collection = "incidents");
std::vector<std::string> files_in(const std::string& folder, std::string_view prefix);
std::vector<std::string> thread_dumps_of(const std::string& folder);
// Its thread dumps, and its first heap if it has one.
std::vector<std::string> captures_of(const std::string& folder);
nlohmann::json json_in(const std::string& path);
nlohmann::json truth_in(const std::string& folder);

}  // namespace dumpsleuth::testing
