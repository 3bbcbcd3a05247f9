#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "parsers/heap_json/memory_json.h"
#include "src/heap/answers.h"
#include "src/output/json.h"

namespace dumpsleuth {
namespace {

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

std::string heap_document(const Json& body, const AboutHeap& about) {
  Json document{{"schema", 1}};
  document.update(body);
  document["notes"] = about.notes;
  return json_text(document);
}

Json bytes_json(std::uint64_t bytes, const AboutHeap& about) { return about.has_sizes ? Json(bytes) : Json(); }

Json label_json(const ObjectLabel& label) {
  Json json{{"address", is_address(label.id) ? Json(fmt::format("{:#x}", label.id)) : Json()},
            {"class", label.class_name.empty() ? Json() : Json(label.class_name)}};
  if (label.is_class) json["is_class"] = true;
  if (label.thread) json["thread"] = *label.thread;
  return json;
}

Json total_json(const ClassTotal& total, const AboutHeap& about) {
  return {{"instances", total.instances}, {"shallow_bytes", bytes_json(total.shallow_bytes, about)}};
}

Json class_json(const std::string& name, const ClassTotal& total, const AboutHeap& about) {
  Json json{{"name", name}};
  json.update(total_json(total, about));
  return json;
}

Json retained_json(const Amount& retained, const AboutHeap& about) {
  Json json{{"objects", retained.objects}, {"bytes", bytes_json(retained.bytes, about)}};
  if (retained.native_bytes != 0) json["native_bytes"] = retained.native_bytes;
  return json;
}

Json retainer_json(const Retainer& retainer, const AboutHeap& about) {
  Json json{{"object", label_json(retainer.object)},
            {"shallow_bytes", bytes_json(retainer.shallow_bytes, about)},
            {"retained", retained_json(retainer.retained, about)}};
  if (retainer.entries) json["entries"] = *retainer.entries;
  if (!retainer.via.empty()) json["via"] = retainer.via;
  for (const Retainer& inner : retainer.largest) json["largest"].push_back(retainer_json(inner, about));
  return json;
}

// In the form that heap.json has it.
Json stored_form(const auto& part) { return Json::parse(write_memory_json(part)); }

Json path_json(const RootPath& path) {
  const auto step_json = [](const PathStep& step) {
    Json json{{"via", step.via}, {"object", label_json(step.object)}};
    if (step.skipped_before > 0) json["skipped_before"] = step.skipped_before;
    return json;
  };
  return {{"strong", path.is_strong}, {"steps", array_of(path.steps, step_json)}};
}

struct ScalarJson {
  Json operator()(std::monostate) const { return {}; }
  Json operator()(const ValueView::Text& text) const { return text.content; }
  Json operator()(double number) const {
    return std::isfinite(number) ? Json(number) : Json(fmt::format("{}", number));
  }
  Json operator()(const auto& plain) const { return plain; }
};

Json value_json(const ValueView& view) {
  Json json = Json::object();
  if (!view.name.empty()) json["name"] = view.name;
  if (!view.key.empty()) json["key"] = value_json(view.key.front());
  if (view.kind == ValueView::Kind::Unknown) json["unknown"] = true;
  if (view.kind == ValueView::Kind::Masked) json["masked"] = true;
  if (view.kind == ValueView::Kind::Object) json.update(label_json(view.object));
  if (view.kind == ValueView::Kind::Null || view.scalar.index() != 0) {
    json["value"] = std::visit(ScalarJson(), view.scalar);
  }
  if (view.size) json["size"] = *view.size;
  if (!view.members.empty()) json["members"] = array_of(view.members, value_json);
  const auto* text = std::get_if<ValueView::Text>(&view.scalar);
  if (view.has_more || (text != nullptr && text->is_cut)) json["more"] = true;
  return json;
}

Json inspected_json(const InspectedObject& object) {
  Json json = value_json(object.value);
  json["shallow_bytes"] = or_null(object.shallow_bytes);
  if (object.frames.empty()) return json;
  json["frames"] = array_of(object.frames, [](const FrameView& frame) {
    return Json{{"call", frame.call.empty() ? Json() : Json(frame.call)},
                {"locals", array_of(frame.locals, value_json)}};
  });
  return json;
}

Json referrers_json(const ObjectReferrers& entry) {
  const auto referrer_json = [](const ReferringObject& referrer) {
    return Json{{"from", referrer.from ? label_json(*referrer.from) : Json()},
                {"via", referrer.via},
                {"more_alike", referrer.more_alike}};
  };
  return {{"object", label_json(entry.object)},
          {"referrers", array_of(entry.referrers.items, referrer_json)},
          {"complete", entry.referrers.complete}};
}

}  // namespace

std::string heap_answer_json(const HistogramAnswer& answer, const AboutHeap& about) {
  const auto row_json = [&](const HistogramRow& row) {
    Json json = class_json(row.name, row.total, about);
    if (answer.is_comparison) json["before"] = total_json(row.before, about);
    return json;
  };
  const HistogramRow sum = answer.total();
  Json body{{"objects", sum.total.instances}, {"shallow_bytes", bytes_json(sum.total.shallow_bytes, about)}};
  if (answer.is_comparison) body["before"] = total_json(sum.before, about);
  body["classes"] = array_of(std::span(answer.rows).first(answer.shown), row_json);
  return heap_document(body, about);
}

std::string heap_answer_json(const InspectionAnswer& answer, const AboutHeap& about) {
  return heap_document({{"matches", answer.target.count}, {"values", array_of(answer.objects, inspected_json)}}, about);
}

std::string heap_answer_json(const ReferrersAnswer& answer, const AboutHeap& about) {
  return heap_document({{"matches", answer.target.count}, {"targets", array_of(answer.objects, referrers_json)}},
                       about);
}

std::string heap_answer_json(const PathsAnswer& answer, const AboutHeap& about) {
  Json body{{"paths", array_of(answer.paths, path_json)}};
  const auto way_json = [](const MergedPaths::Way& way) {
    return Json{
        {"instances", way.instances}, {"example", fmt::format("{:#x}", way.example)}, {"path", stored_form(way.path)}};
  };
  if (answer.merged) {
    body["merged"] = {{"instances", answer.instances},
                      {"strongly_reachable", answer.merged->strongly_reachable},
                      {"ways", array_of(answer.merged->ways, way_json)}};
  }
  return heap_document(body, about);
}

std::string heap_answer_json(const Retention& answer, const AboutHeap& about) {
  const auto accumulation_json = [&](const Accumulation& accumulation) {
    Json json = retainer_json(accumulation.retainer, about);
    json["contents"] = array_of(accumulation.contents,
                                [&](const HistogramRow& row) { return class_json(row.name, row.total, about); });
    json["path"] = path_json(accumulation.path);
    return json;
  };
  const auto class_retention_json = [&](const ClassRetention& row) {
    Json json = class_json(row.name, row.reachable, about);
    json["retained"] = retained_json(row.retained, about);
    return json;
  };
  Json body{{"reachable", retained_json(answer.reachable, about)},
            {"unreachable", retained_json(answer.garbage, about)},
            {"accumulations", array_of(answer.accumulations, accumulation_json)},
            {"retainers", array_of(answer.objects, [&](const Retainer& row) { return retainer_json(row, about); })},
            {"classes", array_of(answer.classes, class_retention_json)}};
  if (answer.of_target) body["of_target"] = retained_json(*answer.of_target, about);
  if (answer.target) body["target"] = retainer_json(*answer.target, about);
  for (const LoaderRetention& row : answer.loaders) {
    Json json{{"loader", row.loader ? label_json(*row.loader) : Json()},
              {"stopped", row.is_stopped},
              {"classes", row.classes}};
    json.update(total_json(row.reachable, about));
    json["retained"] = retained_json(row.retained, about);
    body["loaders"].push_back(json);
  }
  return heap_document(body, about);
}

std::string heap_answer_json(const OwnersAnswer& answer, const AboutHeap& about) {
  const auto owner_json = [&](const OwnerChange& change) {
    Json json = stored_form(change.after);
    if (answer.earlier) {
      json["before"] = {{"entries", change.entries_before},
                        {"bytes", change.bytes_before},
                        {"native_bytes", change.native_bytes_before}};
    }
    return json;
  };
  Json body{{"live_bytes", answer.account.live_bytes}, {"soft_bytes", answer.account.soft_bytes}};
  if (answer.earlier) body["live_bytes_before"] = answer.earlier->live_bytes;
  body["owners"] = array_of(answer.rows, owner_json);
  return heap_document(body, about);
}

std::string heap_answer_json(const Waste& answer, const AboutHeap& about) {
  constexpr std::array<const char*, Waste::kKinds> kKeys{"duplicate_strings", "duplicate_arrays", "empty_collections",
                                                         "oversized_collections"};
  Json totals;
  for (std::size_t kind = 0; kind < Waste::kKinds; ++kind) {
    totals[kKeys[kind]] = {{"objects", answer.totals[kind].objects}, {"bytes", answer.totals[kind].bytes}};
  }
  const auto place_json = [&](const Waste::Place& place) {
    return Json{{"kind", kKeys[static_cast<std::size_t>(place.kind)]},
                {"keeper", stored_form(place.keeper)},
                {"objects", place.total.objects},
                {"bytes", place.total.bytes},
                {"example", fmt::format("{:#x}", place.example)}};
  };
  const auto duplicate_json = [](const Waste::Duplicate& row) {
    return Json{{"example", label_json({row.example, row.class_name})}, {"copies", row.copies}, {"bytes", row.bytes}};
  };
  return heap_document({{"live_bytes", answer.live_bytes},
                        {"waste", totals},
                        {"places", array_of(answer.places, place_json)},
                        {"duplicates", array_of(answer.duplicates, duplicate_json)}},
                       about);
}

}  // namespace dumpsleuth
