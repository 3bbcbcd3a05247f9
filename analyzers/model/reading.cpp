#include "analyzers/model/reading.h"

#include "analyzers/model/words_of.h"

namespace dumpsleuth {

std::string_view to_string(Disposition disposition) {
  return word_for(disposition, {"idle", "working", "waiting", "outside", "spinning", "unknown"});
}

std::string_view to_string(Reason reason) {
  return word_for(
      reason, {"no-java-code", "known-loop", "own-loop", "reads-messages", "keeps-alive", "takes-turns", "carrier",
               "in-request", "in-callback", "in-task", "unclear-shape", "unlisted-virtual-thread", "state-not-shown"});
}

Disposition StackReading::disposition() const {
  if (is_idle()) return Disposition::Idle;
  if (!is_in_task()) return Disposition::Unknown;
  if (is_at_work()) return Disposition::Working;
  return is_outside() ? Disposition::Outside : Disposition::Waiting;
}

}  // namespace dumpsleuth
