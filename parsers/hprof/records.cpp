#include "parsers/hprof/records.h"

#include <bit>

namespace dumpsleuth::hprof {
namespace {

Value real(double number) { return {Value::Kind::Real, std::bit_cast<std::uint64_t>(number)}; }

Value read_unchecked_value(Cursor& in, Type type) {
  switch (type) {
    case Type::Object:
      return Value::reference(in.id());
    case Type::Boolean:
      return Value::integer(in.u1() != 0 ? 1 : 0);
    case Type::Byte:
      return Value::integer(static_cast<std::int8_t>(in.u1()));
    case Type::Char:
      return Value::integer(in.u2());
    case Type::Short:
      return Value::integer(static_cast<std::int16_t>(in.u2()));
    case Type::Int:
      return Value::integer(static_cast<std::int32_t>(in.u4()));
    case Type::Long:
      return Value::integer(static_cast<std::int64_t>(in.u8()));
    case Type::Float:
      return real(std::bit_cast<float>(in.u4()));
    case Type::Double:
      return real(std::bit_cast<double>(in.u8()));
    default:
      in.skip(in.left() + 1);
      return {};
  }
}

// Lists them only when `out` is given.
void read_fields(Cursor& in, bool with_values, std::vector<ClassRecord::Field>* out) {
  const std::size_t count = in.u2();
  if (out != nullptr) out->reserve(std::min(count, in.left()));
  for (std::size_t done = 0; done < count && in.ok(); ++done) {
    ClassRecord::Field field{.name = in.id(), .type = static_cast<Type>(in.u1())};
    if (with_values || size_of(field.type, in.id_size()) == 0) field.value = read_value(in, field.type);
    if (out != nullptr) out->push_back(field);
  }
}

ClassRecord read_class(Cursor& in, bool with_fields) {
  ClassRecord record;
  record.super = in.skip(4).id();
  for (ObjectId& attachment : record.attachments) attachment = in.id();
  in.skip(2 * in.id_size() + 4);  // Two reserved ids, and an instance size that counts no header.
  for (std::size_t constants = in.u2(); constants > 0 && in.ok(); --constants) {
    read_value(in, static_cast<Type>(in.skip(2).u1()));
  }
  read_fields(in, true, with_fields ? &record.statics : nullptr);
  read_fields(in, false, with_fields ? &record.fields : nullptr);
  return record;
}

}  // namespace

Value read_value(Cursor& in, Type type) {
  const Value value = read_unchecked_value(in, type);
  return in.ok() ? value : Value{};
}

Notation notation_of(Type type) {
  switch (type) {
    case Type::Boolean:
      return Notation::Boolean;
    case Type::Char:
      return Notation::Char;
    case Type::Byte:
      return Notation::Byte;
    case Type::Float:
      return Notation::Float;
    default:
      return Notation::Plain;
  }
}

ClassRecord read_class(Cursor& in) { return read_class(in, true); }

std::size_t class_length(std::string_view rest, std::size_t id_size) {
  Cursor in(rest, id_size);
  read_class(in, false);
  return in.ok() ? rest.size() - in.left() : rest.size() + 1;
}

Record record_at(const Dump& dump, std::size_t offset) {
  Record found;
  walk<Stretch::Short>(dump, {offset, offset + 1, dump.bytes.size()}, [&](const Record& record) {
    found = record;
    return false;
  });
  return found;
}

}  // namespace dumpsleuth::hprof
