#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "parsers/threads/dump_list.h"

namespace dumpsleuth::threads {

// Receives a JSON document piece by piece. An element of an array goes by the array's key.
class JsonListener {
 public:
  virtual ~JsonListener() = default;

  // A shorter document that means the same to this listener, and has the same faults.
  virtual std::optional<std::string> condense(std::string_view /*document*/) { return std::nullopt; }

  // A string, number or boolean under `key`, in an object that is itself under `parent`. The views do not last.
  virtual void on_value(std::string_view /*parent*/, std::string_view /*key*/, std::string_view /*value*/) {}
  virtual void on_array_start(std::string_view /*key*/) {}
  virtual void on_object_start(std::string_view /*key*/) {}
  virtual void on_object_end(std::string_view /*key*/) {}
  // The document has ended, or is cut here.
  virtual void on_end() {}

  // Whether the document has shown itself to be a thread dump, so that a fault in it is an error.
  virtual bool has_threads() const { return false; }
};

// One tool's way of writing threads as JSON.
struct JsonDialect {
  std::string_view name;
  // Whether a document may be in this dialect, judging by its first key and its first few lines.
  bool (*recognises)(std::string_view first_key, std::string_view start);
  // A listener that fills `dump`.
  std::unique_ptr<JsonListener> (*listen)(ThreadDump& dump, DumpList& list);
};

}  // namespace dumpsleuth::threads
