#include "parsers/process/read_process_samples.h"

#include "parsers/process/sample_json.h"
#include "parsers/process/top.h"

namespace dumpsleuth {

std::vector<ProcessSample> read_process_samples(const std::string& file_name, std::string_view text) {
  if (is_sample_json(text)) return {read_sample_json(file_name, text)};
  return read_top(file_name, text);
}

}  // namespace dumpsleuth
