#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analyzers/java/frames.h"
#include "analyzers/privacy/secrets.h"
#include "src/output/json.h"
#include "src/threads/listings.h"

namespace dumpsleuth {
namespace {

Json listed_thread(const DumpedThread* thread) {
  if (thread == nullptr) return nullptr;
  Json entry = Json::object();
  entry["name"] = without_personal_data(thread->name);
  entry["id"] = or_null(thread->id);
  entry["line"] = thread->line == 0 ? Json() : Json(thread->line);
  return entry;
}

Json listed_threads(const std::vector<const DumpedThread*>& threads) {
  Json list = Json::array();
  for (const DumpedThread* thread : threads) list.push_back(listed_thread(thread));
  return list;
}

Json listed_group(const StackGroup& group) {
  Json frames = Json::array();
  for (const Frame& frame : group.first().stack) frames.push_back(to_string(frame));
  Json entry = Json::object();
  entry["state"] = to_string(group.first().state);
  entry["idle"] = group.is_idle();
  entry["disposition"] = to_string(group.disposition);
  entry["reason"] = to_string(group.reason);
  entry["stack_is_cut"] = group.first().stack_is_cut;
  entry["stack"] = std::move(frames);
  entry["threads"] = listed_threads(group.threads);
  return entry;
}

Json listed_lock(const ContendedLock& contended) {
  Json entry = Json::object();
  entry["id"] = fmt::format("{:#x}", contended.lock.id);
  entry["class"] = contended.lock.class_name;
  entry["kind"] = contended.is_monitor ? "monitor" : "synchronizer";
  entry["holder"] = listed_thread(contended.holder);
  entry["waiters"] = listed_threads(contended.waiters);
  return entry;
}

Json listed_dump(const GroupedDump& grouped) {
  const ThreadDump& dump = *grouped.dump;
  Json entry = Json::object();
  entry["file"] = without_secrets(dump.file);
  entry["dialect"] = dump.dialect;
  entry["time"] = dump.time.empty() ? Json() : Json(dump.time);
  entry["java_threads"] = dump.threads.size();
  entry["matched"] = grouped.matched;
  entry["is_cut"] = dump.is_cut;
  entry["is_selection"] = dump.is_selection;
  entry["unread_lines"] = dump.unread_lines;
  entry["groups"] = Json::array();
  for (const StackGroup& group : grouped.groups) entry["groups"].push_back(listed_group(group));
  entry["locks"] = Json::array();
  for (const ContendedLock& lock : grouped.locks) entry["locks"].push_back(listed_lock(lock));
  return entry;
}

}  // namespace

std::string json_listing(std::span<const GroupedDump> dumps) {
  Json document = {{"schema", 1}, {"dumps", Json::array()}};
  for (const GroupedDump& grouped : dumps) document["dumps"].push_back(listed_dump(grouped));
  return json_text(document);
}

}  // namespace dumpsleuth
