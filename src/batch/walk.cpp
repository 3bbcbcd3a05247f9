#include "src/batch/walk.h"

#include <algorithm>
#include <filesystem>

#include "parsers/error.h"

namespace dumpsleuth {
namespace {

// Links to folders are not followed, since they can form a loop. Pipes and devices could block for ever.
void add_files_under(const std::filesystem::path& folder, std::vector<std::string>& files) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) files.push_back(folder);
  for (const std::filesystem::directory_entry& entry : entries) {
    if (entry.is_regular_file(error)) {
      files.push_back(entry.path().lexically_normal());
    } else if (entry.is_directory(error) && !entry.is_symlink(error) && entry.path().filename() != ".git") {
      add_files_under(entry.path(), files);
    }
  }
}

}  // namespace

std::vector<std::string> walk(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != "-" && std::filesystem::is_directory(path, error)) {
      add_files_under(path, files);
    } else if (error) {
      throw InputError(path, "cannot be opened: " + error.message());
    } else {
      files.push_back(std::filesystem::path(path).lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace dumpsleuth
