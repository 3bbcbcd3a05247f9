#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Counts, times and names as findings and reports word them.
namespace dumpsleuth {

// "1,234,567".
std::string with_commas(std::uint64_t number);

// "1 thread", "1,200 threads". A noun with an irregular plural needs `plural`.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

// The items with the separator between them.
std::string joined(std::span<const std::string> items, std::string_view separator);

// "a, b and c".
std::string listed(std::span<const std::string> items);

// "250 ms", "30 s", "10 min", "3 h", "2 days".
std::string span_of_time(std::int64_t milliseconds);

// "waits" after one, "wait" after several.
std::string verb(std::size_t count, std::string_view plural_form);

// Thread names in short: "worker-*", or "http-nio-8080-exec-* and 2 others".
std::string names_in_short(std::span<const std::string_view> names);

// "an ArrayDeque".
std::string with_article(std::string_view class_name);

}  // namespace dumpsleuth
