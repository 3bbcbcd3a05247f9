#include "testing/incidents.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "parsers/evidence.h"

namespace dumpsleuth::testing {

std::vector<std::string> incident_folders(std::string_view collection) {
  std::vector<std::string> folders = files_in(fmt::format("{}/testdata/{}", DUMPSLEUTH_SOURCE_DIR, collection), "");
  std::erase_if(folders, [](const std::string& path) { return !std::filesystem::is_directory(path); });
  return folders;
}

std::vector<std::string> files_in(const std::string& folder, std::string_view prefix) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(prefix)) names.insert(entry.path());
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> thread_dumps_of(const std::string& folder) {
  std::vector<std::string> paths = files_in(folder, "jstack");
  for (std::string& path : files_in(folder, "threads")) paths.push_back(std::move(path));
  return paths;
}

std::vector<std::string> captures_of(const std::string& folder) {
  std::vector<std::string> paths = thread_dumps_of(folder);
  if (const std::vector<std::string> heaps = files_in(folder, "heap"); !heaps.empty()) paths.push_back(heaps.front());
  return paths;
}

nlohmann::json json_in(const std::string& path) { return nlohmann::json::parse(open_input(path).at(0).content.view); }

nlohmann::json truth_in(const std::string& folder) { return json_in(files_in(folder, "truth").at(0)); }

}  // namespace dumpsleuth::testing
