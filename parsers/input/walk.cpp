#include "parsers/input/walk.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "parsers/error.h"

namespace dumpsleuth {
namespace {

namespace fs = std::filesystem;

class Walker {
 public:
  void add_path(const std::string& path) {
    std::error_code error;
    if (path != "-" && fs::is_directory(path, error)) {
      add_folder(path);
    } else if (error) {
      throw InputError(path, "cannot be opened: " + error.message());
    } else {
      walk_.files.push_back(fs::path(path).lexically_normal());
    }
  }

  // Links come last, so that a folder which is also reached directly has its own name.
  Walk finish() {
    while (!links_.empty()) follow(links_.extract(links_.begin()).value());
    std::sort(walk_.files.begin(), walk_.files.end());
    walk_.files.erase(std::unique(walk_.files.begin(), walk_.files.end()), walk_.files.end());
    return std::move(walk_);
  }

 private:
  static fs::path real_path(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? path : real;
  }

  void add_folder(const fs::path& folder) {
    if (!entered_.insert(real_path(folder)).second) return;
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error) walk_.files.push_back(folder);
    for (const fs::directory_entry& entry : entries) {
      const fs::path path = entry.path().lexically_normal();
      if (entry.is_regular_file(error)) {
        walk_.files.push_back(path);
      } else if (!entry.is_directory(error)) {
        // Pipes and devices could block for ever.
        walk_.skipped.push_back({entry.exists(error) ? "not a regular file" : "a link that leads nowhere", path});
      } else if (entry.is_symlink(error)) {
        links_.insert(path);
      } else if (path.filename() != ".git") {
        add_folder(path);
      }
    }
  }

  void follow(const fs::path& link) {
    const fs::path target = real_path(link);
    if (entered_.contains(target)) return;
    const fs::path home = real_path(fs::absolute(link).parent_path());
    if (std::mismatch(target.begin(), target.end(), home.begin(), home.end()).first == target.end()) {
      walk_.skipped.push_back({"a link to a folder above it", link});
    } else {
      add_folder(link);
    }
  }

  Walk walk_;
  std::set<fs::path> entered_;
  std::set<fs::path> links_;
};

}  // namespace

Walk walk(const std::vector<std::string>& paths) {
  Walker walker;
  for (const std::string& path : paths) walker.add_path(path);
  return walker.finish();
}

}  // namespace dumpsleuth
