#include "src/wording/pinning.h"

#include "analyzers/java/frames.h"

namespace dumpsleuth {

Pinning pinning_of(const Narration& story) {
  const auto initialises = [](const Thread& t) { return t.is_virtual && has_call(t.stack, {{"", "<clinit>"}}); };
  if (story.scene.any(story.found.culprits, initialises)) {
    return {"a static initialiser",
            "Move the wait out of the static initialiser, or load that class from a platform thread at start-up. An "
            "initialiser pins its thread on JDK 24 and later too."};
  }
  return {"synchronized code",
          "Replace the synchronized blocks around the wait with a ReentrantLock, or move to JDK 24 or later, where "
          "synchronized no longer pins."};
}

}  // namespace dumpsleuth
