#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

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

Json retained_json(const Retained& retained, const AboutHeap& about) {
  return {{"objects", retained.objects}, {"bytes", bytes_json(retained.bytes, about)}};
}

Json retainer_json(const Retainer& retainer, const AboutHeap& about) {
  return {{"object", label_json(retainer.object)},
          {"shallow_bytes", bytes_json(retainer.shallow_bytes, about)},
          {"retained", retained_json(retainer.retained, about)}};
}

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
  return heap_document({{"paths", array_of(answer.paths, path_json)}}, about);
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
  return heap_document(
      {{"reachable", retained_json(answer.reachable, about)},
       {"unreachable", retained_json(answer.garbage, about)},
       {"accumulations", array_of(answer.accumulations, accumulation_json)},
       {"retainers", array_of(answer.objects, [&](const Retainer& row) { return retainer_json(row, about); })},
       {"classes", array_of(answer.classes, class_retention_json)}},
      about);
}

}  // namespace dumpsleuth
