#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "parsers/heap/fact_heap.h"

namespace dumpsleuth {

inline constexpr std::string_view kHeapJsonFormat = "dumpsleuth-heap";
// Users keep these files, so every later release must still read this version.
inline constexpr int kHeapJsonVersion = 1;

// Whether the text claims to be a heap.json. It may still be malformed.
bool is_heap_json(std::string_view text);

// Throws InputError.
std::unique_ptr<FactHeap> read_heap_json(const std::string& file_name, std::string_view text);

std::string write_heap_json(const FactHeap& heap);

}  // namespace dumpsleuth
