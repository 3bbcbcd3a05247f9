#include <map>
#include <nlohmann/json.hpp>

#include "parsers/heap_json/memory_json.h"
#include "src/output/json.h"
#include "src/reports/document.h"
#include "src/reports/json_thread_lists.h"
#include "src/reports/phrases.h"

namespace dumpsleuth {
namespace {

constexpr int kReportSchema = 1;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

class JsonReport {
 public:
  explicit JsonReport(const Document& document)
      : document_(document), report_(document.report), lists_(report_.threads) {}

  std::string write() const {
    Json root{{"schema", kReportSchema},
              {"verdict", to_string(report_.verdict)},
              {"certainty", to_string(report_.certainty)},
              {"summary", report_.summary},
              {"symptoms", report_.symptoms},
              {"files", files()},
              {"dumps", each(report_.dumps, &JsonReport::dump)},
              {"heap", heap()},
              {"memory", memory()},
              {"pools", Json::array()},
              {"resources", Json::array()},
              {"deadlocked", threads_in(Role::Deadlocked)},
              {"blocked", threads_in(Role::Blocked)},
              {"dispositions", dispositions()},
              {"findings", each(report_.findings, &JsonReport::finding)},
              {"incomplete", text_or_null(std::string(document_.blind_spot))},
              {"notes", report_.notes}};
    for (const ReportResource& item : report_.resources) {
      root[item.kind == ResourceKind::Pool ? "pools" : "resources"].push_back(resource(item));
    }
    return lists_.text_of(root);
  }

 private:
  template <typename Item, typename Convert>
  Json each(const std::vector<Item>& items, Convert convert) const {
    Json::array_t list;
    list.reserve(items.size());
    for (const Item& item : items) list.push_back((this->*convert)(item));
    return list;
  }

  Json threads_in(Role role) const {
    std::vector<ThreadIndex> threads;
    for (ThreadIndex index = 0; index < report_.threads.size(); ++index) {
      if (report_.threads[index].role == role) threads.push_back(index);
    }
    return lists_.placeholder(std::move(threads));
  }

  Json dispositions() const {
    std::map<std::pair<Disposition, Reason>, std::vector<ThreadIndex>> groups;
    for (ThreadIndex index = 0; index < report_.threads.size(); ++index) {
      groups[{report_.threads[index].disposition, report_.threads[index].reason}].push_back(index);
    }
    Json list = Json::array();
    for (const auto& [key, members] : groups) {
      list.push_back({{"disposition", to_string(key.first)},
                      {"reason", to_string(key.second)},
                      {"threads", lists_.placeholder(members)}});
    }
    return list;
  }

  Json holder(const Holding& holding) const {
    Json entry = lists_.entry(holding.thread);
    entry["count"] = holding.count;
    return entry;
  }

  Json files() const {
    Json names = Json::array();
    for (const auto& [file, kind] : document_.files) {
      if (kind != InputKind::Unrelated) names.push_back(file.name);
    }
    return names;
  }

  Json dump(const DumpSummary& item) const {
    return {{"file", item.file},
            {"dialect", item.dialect},
            {"java_threads", item.java_threads},
            {"jvm_reported_deadlocked", or_null(item.jvm_reported_deadlocked)},
            {"time", text_or_null(item.time)},
            {"seconds_after_first", or_null(item.seconds_after_first)},
            {"unread_lines", item.unread_lines},
            {"waiting", item.waiting},
            {"working", item.working},
            {"idle", item.idle}};
  }

  Json heap() const {
    if (!report_.heap) return nullptr;
    return {
        {"file", report_.heap->file}, {"format", report_.heap->format}, {"time_ms", or_null(report_.heap->time_ms)}};
  }

  // The account as heap.json has it, and the owner that a finding names.
  Json memory() const {
    if (!report_.memory) return {};
    Json json = Json::parse(write_memory_json(*report_.memory->account));
    const std::optional<MemoryTrouble>& trouble = report_.memory->trouble;
    json["blamed"] = trouble && trouble->owner ? Json::parse(write_memory_json(trouble->owner->keeper)) : Json();
    return json;
  }

  Json resource(const ReportResource& item) const {
    const bool is_pool = item.kind == ResourceKind::Pool;
    return {{"kind", is_pool ? item.type : to_string(item.kind)},
            {"label", item.label},
            {"endpoint", or_null(item.endpoint)},
            {"object", text_or_null(address_text(item.object))},
            {"capacity", or_null(item.capacity)},
            {"in_use", or_null(item.in_use)},
            {"leaked", or_null(item.leaked)},
            {"max_wait_ms", or_null(item.max_wait_ms)},
            {"waiters", lists_.placeholder(item.waiters)},
            {"holders", item.holders ? each(*item.holders, &JsonReport::holder) : Json()}};
  }

  Json step(const Step& item) const {
    const Citation& citation = item.citation;
    return {{"topic", item.topic},
            {"text", item.text},
            {"details", item.details},
            {"file", text_or_null(citation.file)},
            {"line", citation.line == 0 ? Json() : Json(citation.line)},
            {"object", text_or_null(address_text(citation.object))},
            {"thread", citation.thread ? lists_.entry(*citation.thread) : Json()},
            {"check", text_or_null(check_command(document_, citation))}};
  }

  Json advice(const Advice& item) const { return {{"text", item.text}, {"cures_cause", item.cures_cause}}; }
  Json missing(const MissingEvidence& item) const { return {{"what", item.what}, {"how_to_get", item.how_to_get}}; }
  Json label(ResourceIndex index) const { return report_.resources[index].label; }

  Json finding(const ReportFinding& item) const {
    return {{"kind", to_string(item.kind)},
            {"severity", to_string(item.severity)},
            {"certainty", to_string(item.certainty)},
            {"fingerprint", item.fingerprint},
            {"aliases", item.aliases},
            {"title", item.title},
            {"summary", item.summary},
            {"cause", item.cause},
            {"permanence", text_or_null(item.permanence)},
            {"resources", each(item.resources, &JsonReport::label)},
            {"culprits", lists_.placeholder(item.culprits)},
            {"victims", lists_.placeholder(item.victims)},
            {"evidence", each(item.evidence, &JsonReport::step)},
            {"advice", each(item.advice, &JsonReport::advice)},
            {"missing", each(item.missing, &JsonReport::missing)}};
  }

  const Document& document_;
  const Report& report_;
  mutable JsonThreadLists lists_;
};

}  // namespace

std::string json_report(const Document& document) { return JsonReport(document).write(); }

}  // namespace dumpsleuth
