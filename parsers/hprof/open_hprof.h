#pragma once

#include <memory>
#include <string_view>

#include "parsers/heap/heap.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth {

bool is_hprof(std::string_view content);

// Indexes the dump. One that is cut short is read as far as it goes (see HeapSource::losses). Throws InputError.
std::unique_ptr<Heap> open_hprof(const InputFile& file, const Progress& progress = {});

}  // namespace dumpsleuth
