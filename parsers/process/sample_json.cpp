#include "parsers/process/sample_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "parsers/error.h"
#include "parsers/json_document.h"
#include "parsers/json_members.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kSampleFormat = "dumpsleuth-process";
constexpr int kSampleVersion = 1;

struct SampleForm {
  using Tree = nlohmann::ordered_json;

  static constexpr auto words_for(BlockedOn::Kind) { return std::array{"socket", "pipe", "file"}; }
  static constexpr auto words_for(BlockedOn::Direction) { return std::array{"read", "write", "other"}; }
  static constexpr auto words_for(BlockedOn::Stream) { return std::array{"none", "stdout", "stderr"}; }

  static Tree written(std::same_as<char> auto letter) { return std::string(1, letter); }

  static void members(Is<BlockedOn> auto& blocked, const auto& visit) {
    visit("kind", blocked.kind);
    visit("direction", blocked.direction);
    visit("peer", blocked.peer);
    visit("receive_queue_bytes", blocked.receive_queue_bytes);
    visit("send_queue_bytes", blocked.send_queue_bytes);
    visit("is_full", blocked.is_full);
    visit("stream", blocked.stream);
  }

  static void members(Is<SampledThread> auto& thread, const auto& visit) {
    visit("native_id", thread.native_id);
    visit("name", thread.name);
    visit("state", thread.state);
    visit("cpu_seconds", thread.cpu_seconds);
    visit("cpu_percent", thread.cpu_percent);
    visit("blocked_on", thread.blocked_on);
  }

  static void members(Is<CollectorCounters> auto& counters, const auto& visit) {
    visit("name", counters.collector);
    visit("young_collections", counters.young_collections);
    visit("young_seconds", counters.young_seconds);
    visit("full_collections", counters.full_collections);
    visit("full_seconds", counters.full_seconds);
    visit("seconds_in_current_collection", counters.seconds_in_current_collection);
    visit("old_used_bytes", counters.old_used_bytes);
    visit("old_max_bytes", counters.old_max_bytes);
    visit("metaspace_used_bytes", counters.metaspace_used_bytes);
    visit("metaspace_max_bytes", counters.metaspace_max_bytes);
  }

  static void members(Is<ProcessSample> auto& sample, const auto& visit) {
    visit("pid", sample.pid);
    visit("epoch_seconds", sample.epoch_seconds);
    visit("uptime_seconds", sample.uptime_seconds);
    visit("dump_file", sample.dump_file);
    visit("jvm_did_not_answer", sample.jvm_did_not_answer);
    visit("collector", sample.collector);
    visit("threads", sample.threads);
  }
};

// `path` names the value in an error. A key that is missing or null leaves its member as it is.
template <typename T>
void from_sample_json(const nlohmann::json& json, const std::string& path, T& value) {
  const auto expect = [&](bool holds, std::string_view what) {
    if (!holds) throw InputError(path, fmt::format("must be {}", what));
  };
  if constexpr (kIsOptional<T>) {
    from_sample_json(json, path, value.emplace());
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = SampleForm::words_for(value);
    const auto name = std::find(names.begin(), names.end(), json.is_string() ? json.get<std::string>() : "");
    expect(name != names.end(), fmt::format("{}, {} or {}", names[0], names[1], names[2]));
    value = static_cast<T>(name - names.begin());
  } else if constexpr (std::same_as<T, char>) {
    expect(json.is_string() && json.get<std::string>().size() == 1, "one letter");
    value = json.get<std::string>().front();
  } else if constexpr (std::same_as<T, std::string>) {
    expect(json.is_string(), "a string");
    json.get_to(value);
  } else if constexpr (std::same_as<T, bool>) {
    expect(json.is_boolean(), "true or false");
    json.get_to(value);
  } else if constexpr (std::is_integral_v<T>) {
    expect(json.is_number_unsigned(), "a whole number that is not negative");
    json.get_to(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    expect(json.is_number() && json >= 0, "a number that is not negative");
    json.get_to(value);
  } else if constexpr (std::ranges::range<T>) {
    expect(json.is_array(), "an array");
    for (const nlohmann::json& element : json) {
      const std::string element_path = fmt::format("{}/{}", path, value.size());
      from_sample_json(element, element_path, value.emplace_back());
    }
  } else {
    expect(json.is_object(), "an object");
    SampleForm::members(value, [&](const char* key, auto& member) {
      const auto found = json.find(key);
      if (found != json.end() && !found->is_null()) from_sample_json(*found, fmt::format("{}/{}", path, key), member);
    });
  }
}

}  // namespace

bool is_sample_json(std::string_view text) {
  constexpr std::size_t kHead = 4096;  // The format's key comes before the threads, also when the keys are sorted.
  const std::string_view head = text.substr(0, kHead);
  const std::size_t start = head.find_first_not_of(" \t\r\n");
  return start != head.npos && head[start] == '{' && head.find(fmt::format("\"{}\"", kSampleFormat)) != head.npos;
}

ProcessSample read_sample_json(const std::string& file_name, std::string_view text) {
  const nlohmann::json document = parse_json_document(file_name, text);
  if (!document.contains("version") || document["version"] != kSampleVersion) {
    throw InputError(file_name, fmt::format("is not of version {}, which this dumpsleuth reads", kSampleVersion));
  }
  ProcessSample sample{.file = file_name};
  from_sample_json(document, file_name + ": ", sample);
  return sample;
}

std::string write_sample_json(const ProcessSample& sample) {
  nlohmann::ordered_json document{{"format", kSampleFormat}, {"version", kSampleVersion}};
  document.update(to_json_tree<SampleForm>(sample));
  return document.dump(1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace dumpsleuth
