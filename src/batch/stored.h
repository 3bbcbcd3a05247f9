#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/batch/batch.h"

// The JSON that `batch` writes and reads back. schemas/ describes it. Readers throw InputError.
namespace dumpsleuth {

std::string write_batch_json(const Batch& batch);

// The incidents of a JSON report from `analyze` or `batch`, in Batch::earlier. Nothing when the text is no such report.
std::optional<Batch> read_earlier_report(const std::string& file_name, std::string_view text);

// Whether it is what a job that died leaves of its JSON report: nothing, or the first few bytes.
bool is_unwritten_report(const InputFile& file);

std::string write_baseline(const Batch& batch);
std::vector<BaselineEntry> read_baseline(const InputFile& file);

}  // namespace dumpsleuth
