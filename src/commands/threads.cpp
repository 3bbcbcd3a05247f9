#include "src/commands/threads.h"

#include <fmt/core.h>

#include <span>
#include <stdexcept>

#include "parsers/error.h"
#include "parsers/evidence.h"
#include "src/exit_status.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"
#include "src/threads/listings.h"
#include "src/wording/words.h"

namespace dumpsleuth {
namespace {

std::span<const ThreadDump> chosen_dumps(const Evidence& evidence, const ThreadsOptions& options) {
  const std::span<const ThreadDump> dumps = evidence.dumps;
  if (dumps.empty()) throw InputError(options.files.back(), "has no thread dump; take one with `jstack -l PID`");
  if (options.dump > dumps.size()) {
    throw std::invalid_argument(
        fmt::format("--dump {}: the input has only {}", options.dump, counted(dumps.size(), "thread dump")));
  }
  return options.dump == 0 ? dumps : dumps.subspan(options.dump - 1, 1);
}

}  // namespace

int run_threads(const ThreadsOptions& options) {
  const Output output(options.output, options.files);
  ThreadGrouper grouper(options.patterns);
  const Evidence evidence = open_evidence(options.files, progress_bar());
  std::vector<GroupedDump> dumps;
  for (const ThreadDump& dump : chosen_dumps(evidence, options)) dumps.push_back(grouper.group(dump));

  // Whoever asks for threads by name or frame wants to see them, idle or not.
  const bool with_idle = options.idle || !options.patterns.name.empty() || !options.patterns.frame.empty();
  switch (options.format) {
    case ThreadsFormat::Text:
      output.write(text_listing(dumps, with_idle, output.style()));
      break;
    case ThreadsFormat::Json:
      output.write(json_listing(dumps));
      break;
    case ThreadsFormat::Folded:
      output.write(folded_listing(dumps, with_idle));
      break;
  }

  for (const std::string& note : evidence.notes) print_diagnostic(note);
  for (const GroupedDump& grouped : dumps) {
    const ThreadDump& dump = *grouped.dump;
    if (dump.is_cut)
      print_diagnostic(
          fmt::format("{}: the dump is cut short, so threads may be missing", place(dump.file, dump.line)));
    if (dump.unread_lines == 0) continue;
    print_diagnostic(fmt::format("{}: {} inside the dump could not be read", place(dump.file, dump.first_unread_line),
                                 counted(dump.unread_lines, "line")));
  }
  return kExitClean;
}

}  // namespace dumpsleuth
