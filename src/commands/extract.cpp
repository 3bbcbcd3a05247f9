#include "src/commands/extract.h"

#include "analyzers/analyze.h"
#include "parsers/error.h"
#include "parsers/heap_json/heap_json.h"
#include "src/exit_status.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"

namespace dumpsleuth {

int run_extract(const ExtractOptions& options) {
  const Output output(options.output, options.files, Output::Content::HeapJson);
  const Evidence evidence = open_evidence(options.files, progress_bar());
  if (!evidence.latest_heap()) {
    throw InputError(options.files.back(), "has no heap to extract from; give an hprof or MAT exports as well");
  }
  output.write(write_heap_json(*summarize_heap(evidence)));
  for (const std::string& note : evidence.notes) print_diagnostic(note);
  const HeapSource& source = evidence.latest_heap()->source();
  if (evidence.heaps.size() > 1) print_diagnostic("the summary is of the latest heap, " + source.file);
  for (const std::string& loss : source.losses) print_diagnostic(loss);
  // Scripts delete the heap next.
  return source.losses.empty() ? kExitClean : kExitUnusable;
}

}  // namespace dumpsleuth
