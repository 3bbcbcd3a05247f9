#include "parsers/hprof/open_hprof.h"

#include <algorithm>
#include <mutex>

#include "parsers/hprof/dump_contents.h"
#include "parsers/hprof/java_text.h"
#include "parsers/hprof/referrer_search.h"

namespace dumpsleuth {
namespace hprof {
namespace {

// A compact string keeps UTF-16 in the byte order of the machine that it was on.
std::endian string_byte_order(const ClassTable& classes) {
  const ClassLayout* utf16 = classes.named("java.lang.StringUTF16");
  const bool is_big = utf16 != nullptr && utf16->static_value("HI_BYTE_SHIFT") == Value::integer(8);
  return is_big ? std::endian::big : std::endian::little;
}

class HprofHeap : public Heap {
 public:
  HprofHeap(const InputFile& file, const Progress& progress)
      : heap_(file, progress),
        progress_(progress),
        source_{file.name, "hprof", heap_.outline.time_ms, heap_.losses.empty(), heap_.losses},
        string_order_(string_byte_order(heap_.classes)),
        referrer_search_(heap_) {}

  const HeapSource& source() const override { return source_; }
  std::span<const HeapClass* const> classes() const override { return heap_.classes.all(); }
  std::span<const HeapThread> threads() const override { return heap_.roots.threads(); }

  const HeapClass* class_of(ObjectId object) const override {
    const Record* record = heap_.peek(object);
    return record != nullptr ? heap_.classes.of(*record) : nullptr;
  }

  Value field(ObjectId object, std::string_view name) const override {
    const Record* record = heap_.peek(object);
    return record != nullptr ? field_of(*record, name) : Value{};
  }

  Value static_field(const HeapClass& owner, std::string_view name) const override {
    return heap_.classes[owner.index].static_value(name);
  }

  std::optional<std::string> text(ObjectId string) const override {
    const std::optional<Record> record = heap_.find(string);
    if (!record) return std::nullopt;
    if (record->element == Type::Char) return from_utf16(record->body, std::endian::big);
    const ClassLayout* type = heap_.classes.of(*record);
    return type != nullptr && type->name == "java.lang.String" ? text_of_string(*record) : std::nullopt;
  }

  bool references(ObjectId object, std::size_t most, std::vector<Reference>& out) const override {
    const Record* record = heap_.peek(object);
    if (record == nullptr) return false;
    return heap_.for_each_reference(*record, [&](ObjectId target, std::size_t position) {
      if (most-- == 0) return false;
      heap_.describe(*record, target, position, out.emplace_back());
      return true;
    });
  }

  std::vector<Reference> static_references() const override {
    std::vector<Reference> found;
    for (const HeapClass* type : classes()) heap_.classes[type->index].append_static_references(found);
    return found;
  }

  Listing<ObjectId> objects_with(std::span<const std::string_view> fields) const override {
    std::vector<bool> wanted(classes().size());
    for (std::uint32_t index = 0; index < wanted.size(); ++index) {
      const auto has = [&](std::string_view name) { return heap_.classes[index].slot(name) != nullptr; };
      wanted[index] = heap_.scan.census[index].objects > 0 && std::all_of(fields.begin(), fields.end(), has);
    }
    return {heap_.instances_of(wanted, SIZE_MAX), heap_.losses.empty()};
  }

  Listing<Reference> referrers(std::span<const ObjectId> targets, std::size_t most) const override {
    if (targets.empty()) return {.complete = true};
    Listing<Reference> found = referrer_search_.find(targets, most);
    IdMap<bool> wanted(targets.size());
    for (const ObjectId target : targets) wanted.add(target, true);
    for (const Reference& reference : static_references()) {
      if (wanted.find(reference.to) != nullptr) found.items.push_back(reference);
    }
    std::stable_sort(found.items.begin(), found.items.end(),
                     [](const Reference& a, const Reference& b) { return a.from < b.from; });
    found.complete = found.complete && found.items.size() <= most && heap_.losses.empty();
    found.items.resize(std::min(found.items.size(), most));
    return found;
  }

  const HeapContents* contents() const override {
    std::call_once(contents_made_, [&] { contents_.emplace(heap_, progress_); });
    return &*contents_;
  }

 private:
  Value field_of(const Record& object, std::string_view name) const {
    if (object.tag == Tag::Class) return {};  // A dump leaves out the fields of Class objects.
    if (object.tag != Tag::Instance) return Value::absent();
    const ClassLayout* type = heap_.classes.of(object);
    if (type == nullptr || !type->layout_known) return {};
    const Slot* slot = type->slot(name);
    return slot != nullptr ? heap_.field(object, *slot) : Value::absent();
  }

  std::optional<std::string> text_of_string(const Record& string) const {
    const Value value = field_of(string, "value");
    const std::optional<Record> array = value.kind == Value::Kind::Reference ? heap_.find(value.bits) : std::nullopt;
    if (array && array->element == Type::Byte) {
      const bool is_utf16 = field_of(string, "coder") == Value::integer(1);
      return is_utf16 ? from_utf16(array->body, string_order_) : from_latin1(array->body);
    }
    if (!array || array->element != Type::Char) return std::nullopt;
    const Value count = field_of(string, "count");
    if (count.kind != Value::Kind::Integer) return from_utf16(array->body, std::endian::big);
    // Up to JDK 6 a substring shares its parent's array.
    Cursor in = array->read_body();
    const std::string_view chars = in.skip(2 * field_of(string, "offset").bits).bytes(2 * count.bits);
    return in.ok() ? std::optional(from_utf16(chars, std::endian::big)) : std::nullopt;
  }

  IndexedDump heap_;
  Progress progress_;
  HeapSource source_;
  std::endian string_order_;
  mutable ReferrerSearch referrer_search_;
  mutable std::once_flag contents_made_;
  mutable std::optional<DumpContents> contents_;
};

}  // namespace
}  // namespace hprof

bool is_hprof(std::string_view content) { return content.starts_with(hprof::kMagic); }

std::unique_ptr<Heap> open_hprof(const InputFile& file, const Progress& progress) {
  return std::make_unique<hprof::HprofHeap>(file, progress);
}

}  // namespace dumpsleuth
