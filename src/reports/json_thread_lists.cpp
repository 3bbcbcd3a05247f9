#include "src/reports/json_thread_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "parsers/large_array.h"

namespace dumpsleuth {
namespace {

// Text from a dump cannot pass for this key, since a string's quotes are escaped.
constexpr std::string_view kListKey = "#threads";

void append_string(std::string& out, const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    ((out += '"') += text) += '"';
  } else {
    out.append(json_text(text)).pop_back();
  }
}

// `inside` is a line end and the indentation of the array's elements.
void append_array(std::string& out, std::span<const ReportThread> threads, std::span<const ThreadIndex> list,
                  std::string_view inside) {
  const std::string before_name = fmt::format("{0}{{{0}  \"name\": ", inside);
  const std::string before_id = fmt::format(",{}  \"id\": ", inside);
  const std::string after_id = fmt::format("{}}},", inside);
  out += '[';
  for (const ThreadIndex index : list) {
    const ReportThread& thread = threads[index];
    append_string(out += before_name, thread.name);
    out += before_id;
    if (thread.id) {
      const fmt::format_int id(*thread.id);
      out.append(id.data(), id.size());
    } else {
      out += "null";
    }
    out += after_id;
  }
  out.pop_back();
  out.append(inside.substr(0, inside.size() - 2)).append("]");
}

}  // namespace

Json JsonThreadLists::entry(ThreadIndex thread) const {
  return {{"name", threads_[thread].name}, {"id", or_null(threads_[thread].id)}};
}

Json JsonThreadLists::placeholder(std::vector<ThreadIndex> threads) {
  if (threads.empty()) return Json::array();
  lists_.push_back(std::move(threads));
  return {{kListKey, lists_.size() - 1}};
}

std::string JsonThreadLists::text_of(const Json& document) const {
  constexpr std::size_t kEntryBytes = 128;
  const std::string outline = json_text(document);
  std::size_t entries = 0;
  for (const auto& list : lists_) entries += list.size();
  std::string text;
  reserve_large(text, outline.size() + entries * kEntryBytes);

  const std::string key = fmt::format(" \"{}\": ", kListKey);
  std::string_view rest = outline;
  for (std::size_t at = rest.find(key); at != std::string_view::npos; at = rest.find(key)) {
    const std::size_t open = rest.rfind('{', at);
    std::size_t list = 0;
    std::from_chars(rest.data() + at + key.size(), rest.data() + rest.size(), list);
    append_array(text += rest.substr(0, open), threads_, lists_.at(list), rest.substr(open + 1, at - open));
    rest.remove_prefix(rest.find('}', at) + 1);
  }
  text += rest;
  return text;
}

}  // namespace dumpsleuth
