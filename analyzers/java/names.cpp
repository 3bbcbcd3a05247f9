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

std::string_view outer_class(std::string_view class_name) { return class_name.substr(0, class_name.find('$')); }

std::string_view package_of(std::string_view class_name) {
  return class_name.substr(0, class_name.size() - simple_name(class_name).size());
}

std::string_view party_of(std::string_view class_name) {
  // Under these, the third package names the project.
  constexpr auto kHosts = std::to_array<std::string_view>(
      {"org.apache", "org.eclipse", "org.jboss", "org.glassfish", "com.google", "com.github", "io.github", "net.sf",
       "com.alibaba", "com.sun", "jdk.internal", "uk.co", "cn.com", "com.netflix", "software.amazon"});
  constexpr std::size_t kLongestDomain = 3;
  const std::size_t first = class_name.find('.');
  if (first == std::string_view::npos) return {};
  const std::size_t second = class_name.find('.', first + 1);
  const bool starts_with_domain = first <= kLongestDomain || class_name.starts_with("software.");
  if (!starts_with_domain || second == std::string_view::npos) return class_name.substr(0, first);
  const std::size_t third = class_name.find('.', second + 1);
  const bool is_host = std::ranges::find(kHosts, class_name.substr(0, second)) != kHosts.end();
  return class_name.substr(0, is_host && third != std::string_view::npos ? third : second);
}

std::string_view without_trailing_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::string without_numbers(std::string_view name) {
  std::string shape;
  for (const char character : name) {
    const bool is_number = (character >= '0' && character <= '9') || character == '*';
    if (!is_number || !shape.ends_with('*')) shape += is_number ? '*' : character;
  }
  return shape;
}

std::string without_generated_parts(std::string_view name) {
  constexpr std::array<std::string_view, 6> kMarks{"$$", "$HibernateProxy", "$ByteBuddy", "$MockitoMock", "/0x", "+0x"};
  for (const std::string_view mark : kMarks) name = name.substr(0, name.find(mark));
  // Counters: lambda$main$3, Outer$1, $Proxy42, GeneratedMethodAccessor7.
  const bool is_counted = name.find('$') != std::string_view::npos || name.find("Generated") != std::string_view::npos;
  if (is_counted) name = without_trailing_number(name);
  return std::string(name);
}

}  // namespace dumpsleuth
