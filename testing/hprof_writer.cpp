#include "testing/hprof_writer.h"

#include "parsers/hprof/open_hprof.h"

namespace dumpsleuth::testing {
namespace {

using hprof::Tag;

std::string big_endian(std::uint64_t value, std::size_t size) {
  std::string bytes(size, '\0');
  for (; size > 0; value >>= 8) bytes[--size] = static_cast<char>(value);
  return bytes;
}

std::string u4(std::uint64_t value) { return big_endian(value, 4); }

std::string top_record(char tag, const std::string& body) { return tag + u4(0) + u4(body.size()) + body; }

}  // namespace

std::string HprofWriter::id_bytes(ObjectId id) const { return big_endian(id, id_size_); }

std::string HprofWriter::symbol(std::string_view text) {
  std::string id = id_bytes(symbols_.emplace(text, symbols_.size() + 1).first->second);
  top_records_ += top_record(0x01, id + std::string(text));
  return id;
}

ObjectId HprofWriter::start_object(Tag tag, ObjectId id) {
  if (id == 0) id = reserve_id();
  add_bytes(static_cast<char>(tag) + id_bytes(id) + u4(1));
  return id;
}

ObjectId HprofWriter::shared_class(std::string_view name, std::vector<Field> fields) {
  ObjectId& id = shared_classes_[name];
  if (id == 0) id = add_class(name, std::move(fields));
  return id;
}

ObjectId HprofWriter::add_class(std::string_view name, std::vector<Field> fields, ObjectId super,
                                const std::vector<Field>& statics, ObjectId id) {
  id = start_object(Tag::Class, id);
  const std::uint32_t serial = next_serial_++;
  top_records_ += top_record(0x02, u4(serial) + id_bytes(id) + u4(1) + symbol(name));

  add_bytes(id_bytes(super) + std::string(5 * id_size_ + 6, '\0') + big_endian(statics.size(), 2));
  for (const Field& field : statics) {
    add_bytes(symbol(field.name) + static_cast<char>(field.type));
    add_bytes(big_endian(field.value, hprof::size_of(field.type, id_size_)));
  }
  add_bytes(big_endian(fields.size(), 2));
  for (const Field& field : fields) add_bytes(symbol(field.name) + static_cast<char>(field.type));

  const std::vector<Field>& inherited = classes_[super].fields;
  fields.insert(fields.end(), inherited.begin(), inherited.end());
  classes_[id] = {serial, std::move(fields)};
  return id;
}

ObjectId HprofWriter::add_instance(ObjectId type, const std::vector<std::uint64_t>& values, ObjectId id) {
  std::string body;
  for (std::size_t at = 0; at < values.size(); ++at) {
    body += big_endian(values[at], hprof::size_of(classes_.at(type).fields.at(at).type, id_size_));
  }
  id = start_object(Tag::Instance, id);
  add_bytes(id_bytes(type) + u4(body.size()) + body);
  return id;
}

ObjectId HprofWriter::add_array(const std::vector<ObjectId>& elements, ObjectId type) {
  if (type == 0) type = shared_class("[Ljava/lang/Object;", {});
  const ObjectId id = start_object(Tag::ObjectArray, 0);
  add_bytes(u4(elements.size()) + id_bytes(type));
  for (const ObjectId element : elements) add_bytes(id_bytes(element));
  return id;
}

ObjectId HprofWriter::add_primitives(Type element, std::string_view bytes) {
  const ObjectId id = start_object(Tag::PrimitiveArray, 0);
  add_bytes(u4(bytes.size() / hprof::primitive_size(element)) + static_cast<char>(element));
  add_bytes(bytes);
  return id;
}

ObjectId HprofWriter::add_string(std::string_view bytes, int coder) {
  const ObjectId type = shared_class("java/lang/String", {{"value"}, {"coder", Type::Byte}});
  return add_instance(type, {add_primitives(Type::Byte, bytes), static_cast<std::uint64_t>(coder)});
}

void HprofWriter::add_root(ObjectId object) {
  add_bytes(static_cast<char>(Tag::JniGlobal) + id_bytes(object) + id_bytes(1));
}

void HprofWriter::add_thread(ObjectId thread, const std::vector<Call>& stack) {
  const std::string serial = u4(next_serial_++);
  add_bytes(static_cast<char>(Tag::ThreadObject) + id_bytes(thread) + serial + serial);
  std::string trace = serial + serial + u4(stack.size());
  for (std::size_t depth = 0; depth < stack.size(); ++depth) {
    const Call& call = stack[depth];
    const std::string frame = id_bytes(next_serial_++);
    top_records_ += top_record(0x04, frame + symbol(call.method) + symbol("()V") + symbol("Source.java") +
                                         u4(classes_.at(call.type).serial) + u4(call.line));
    trace += frame;
    for (const ObjectId local : call.locals) {
      add_bytes(static_cast<char>(Tag::JavaFrame) + id_bytes(local) + serial + u4(depth));
    }
  }
  top_records_ += top_record(0x05, trace);
}

std::string HprofWriter::bytes() const {
  std::string file = std::string("JAVA PROFILE 1.0.2") + '\0' + u4(id_size_) + big_endian(1'700'000'000'000, 8);
  file += top_records_;
  for (const std::string& segment : segments_) file += top_record(0x1C, segment);
  return file + top_record(0x2C, "");
}

std::unique_ptr<Heap> HprofWriter::open() const { return open_hprof_bytes(bytes()); }

std::unique_ptr<Heap> open_hprof_bytes(std::string bytes) {
  return open_hprof({.name = "test.hprof", .content = Bytes::copy_of(std::move(bytes))});
}

}  // namespace dumpsleuth::testing
