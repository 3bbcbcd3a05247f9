#include "analyzers/catalogue/recorded_calls.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/collections.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostRecordedFrames = 1024;

// "\tat app//com.shop.Orders.place(Orders.java:42)"
RecordedCall call_in_line(std::string_view line) {
  const std::size_t open = std::min(line.find('('), line.size() - 1);
  std::string_view name = line.substr(0, open);
  name.remove_prefix(name.find_last_of(" /") + 1);
  const std::string_view source = line.substr(open + 1, line.size() - open - 2);
  const std::size_t dot = name.rfind('.');
  const std::size_t colon = source.find(':');
  RecordedCall call{std::string(name.substr(0, dot)), std::string(name.substr(dot + 1)),
                    std::string(source.substr(0, colon))};
  if (colon != std::string_view::npos)
    std::from_chars(source.data() + colon + 1, source.data() + source.size(), call.line);
  return call;
}

class CallCollector {
 public:
  explicit CallCollector(const Scene& scene) : scene_(scene) {}

  void add_text(const std::string& text) {
    std::istringstream lines(text);
    for (std::string line; !is_full() && std::getline(lines, line);) add(call_in_line(line));
  }

  void add_elements(std::span<const JavaObject> elements) {
    for (const JavaObject& element : elements) {
      if (is_full()) return;
      const auto name = [&](std::string_view field) { return element[field].text(TextKind::CodeName).value_or(""); };
      add({name("declaringClass"), name("methodName"), name("fileName"),
           static_cast<int>(element["lineNumber"].count().value_or(Frame::kUnknownLine))});
    }
  }

  // HotSpot keeps a stack in linked chunks, each with an array of the frames' classes. Methods are only numbers there.
  void add_backtrace(JavaObject chunk) {
    constexpr int kMostChunks = 8;
    for (int count = 0; count < kMostChunks && chunk && !is_full(); ++count) {
      std::vector<JavaObject> arrays = elements_of(chunk, kMostRecordedFrames).items;
      std::erase_if(arrays, [](const JavaObject& array) { return array.class_name() != "java.lang.Object[]"; });
      if (arrays.empty()) return;
      for (const JavaObject& type : elements_of(arrays.front(), kMostRecordedFrames).items) {
        if (is_full()) return;
        type.type();  // So that a summary names it.
        const std::string_view name = class_named_by(*scene_.heap, type.id());
        if (calls_.empty() || calls_.back().class_name != name) add({std::string(name)});
      }
      chunk = arrays.size() > 1 ? arrays[1] : JavaObject();
    }
  }

  std::vector<RecordedCall> take() { return std::move(calls_); }

 private:
  bool is_full() const {
    constexpr std::size_t kShownFrames = 3;
    return calls_.size() == kShownFrames;
  }

  void add(RecordedCall call) {
    if (!call.class_name.empty() && scene_.catalogue->may_be_application(call.frame()))
      calls_.push_back(std::move(call));
  }

  const Scene& scene_;
  std::vector<RecordedCall> calls_;
};

}  // namespace

std::vector<RecordedCall> recorded_calls(const Scene& scene, const JavaObject& trace) {
  if (trace.is_a("AtomicReference") && !trace["value"].is_a("AtomicReference"))
    return recorded_calls(scene, trace["value"]);
  CallCollector calls(scene);
  if (trace.class_name() == "java.lang.String") {
    calls.add_text(trace.text(TextKind::StackTrace).value_or(""));
  } else if (trace.class_name().ends_with("[]")) {
    calls.add_elements(elements_of(trace, kMostRecordedFrames).items);
  } else {
    // commons-pool2 wraps its exception.
    const JavaObject exception = trace["snapshot"] ? trace["snapshot"] : trace;
    const std::vector<JavaObject> elements = elements_of(exception["stackTrace"], kMostRecordedFrames).items;
    calls.add_elements(elements);
    if (elements.empty()) calls.add_backtrace(exception["backtrace"]);
  }
  return calls.take();
}

}  // namespace dumpsleuth
