#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/heap/heap.h"
#include "parsers/hprof/records.h"

namespace dumpsleuth::testing {

// Writes small heap dumps. Class names are the JVM's: "java/lang/String", "[B".
class HprofWriter {
 public:
  using Type = hprof::Type;
  struct Field {
    std::string name;
    Type type = Type::Object;
    std::uint64_t value = 0;  // Of a static field.
  };
  struct Call {
    ObjectId type = 0;
    std::string method;
    int line = 0;
    std::vector<ObjectId> locals;
  };

  explicit HprofWriter(std::size_t id_size = 8) : id_size_(id_size) {}

  // An address for an object that is written later, so that others can point at it.
  ObjectId reserve_id() { return next_id_ += 24; }

  ObjectId add_class(std::string_view name, std::vector<Field> fields = {}, ObjectId super = 0,
                     const std::vector<Field>& statics = {}, ObjectId id = 0);
  // `values` are in the order of the record: the class's own fields, then its superclass's.
  ObjectId add_instance(ObjectId type, const std::vector<std::uint64_t>& values = {}, ObjectId id = 0);
  // An Object[], unless `type` is given.
  ObjectId add_array(const std::vector<ObjectId>& elements, ObjectId type = 0);
  ObjectId add_primitives(Type element, std::string_view bytes);
  // A compact string; `coder` 1 is UTF-16.
  ObjectId add_string(std::string_view bytes, int coder = 0);
  void add_root(ObjectId object);
  void add_thread(ObjectId thread, const std::vector<Call>& stack);
  void add_bytes(std::string_view bytes) { segments_.back() += bytes; }
  void start_segment() { segments_.emplace_back(); }

  std::string bytes() const;
  std::unique_ptr<Heap> open() const;

 private:
  std::string id_bytes(ObjectId id) const;
  std::string symbol(std::string_view text);
  ObjectId start_object(hprof::Tag tag, ObjectId id);
  ObjectId shared_class(std::string_view name, std::vector<Field> fields);

  struct Class {
    std::uint32_t serial;
    std::vector<Field> fields;  // Inherited ones too.
  };
  std::size_t id_size_;
  ObjectId next_id_ = 0x1000;
  std::uint32_t next_serial_ = 1;
  std::string top_records_;
  std::vector<std::string> segments_{1};
  std::map<std::string, ObjectId> symbols_;
  std::map<ObjectId, Class> classes_;
  std::map<std::string_view, ObjectId> shared_classes_;
};

// Opens a dump that is named "test.hprof".
std::unique_ptr<Heap> open_hprof_bytes(std::string bytes);

}  // namespace dumpsleuth::testing
