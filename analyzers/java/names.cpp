#include "analyzers/java/names.h"

#include <algorithm>
#include <array>

namespace dumpsleuth {

std::string_view simple_name(std::string_view class_name) {
  const std::size_t dot = class_name.rfind('.');
  return dot == std::string_view::npos ? class_name : class_name.substr(dot + 1);
}

bool is_named(std::string_view class_name, std::string_view suffix) {
  if (!class_name.ends_with(suffix)) return false;
  return class_name.size() == suffix.size() || class_name[class_name.size() - suffix.size() - 1] == '.';
}

bool is_jdk_class(std::string_view class_name) {
  constexpr std::array<std::string_view, 7> kPackages{"java.",    "jdk.",     "sun.",   "javax.",
                                                      "com.sun.", "libcore.", "dalvik."};
  return std::any_of(kPackages.begin(), kPackages.end(),
                     [&](std::string_view package) { return class_name.starts_with(package); });
}

std::string without_generated_parts(std::string_view name) {
  constexpr std::array<std::string_view, 6> kMarks{"$$", "$HibernateProxy", "$ByteBuddy", "$MockitoMock", "/0x", "+0x"};
  for (const std::string_view mark : kMarks) name = name.substr(0, name.find(mark));
  // Counters: lambda$main$3, Outer$1, $Proxy42, GeneratedMethodAccessor7.
  const bool is_counted = name.find('$') != std::string_view::npos || name.find("Generated") != std::string_view::npos;
  if (is_counted) name = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return std::string(name);
}

}  // namespace dumpsleuth
