#pragma once

#include <vector>

#include "analyzers/model/scene.h"

// Which frames are the user's own code, to be opened.
namespace dumpsleuth {

// Sets the scene's `home`, and each thread's `place`.
void find_application(Scene& scene);

// Whether a frame of this stack is the application's: no known library's, and neither above nor below all the frames of
// the packages that `main` is in, where the stack has such.
class ApplicationFrames {
 public:
  ApplicationFrames(const Scene& scene, Stack stack);
  bool operator()(const Frame& frame) const;

 private:
  const Catalogue& catalogue_;
  std::vector<std::string_view> parties_;  // Empty when nothing tells them apart.
};

// The innermost call in each of the application's classes, for the `most` innermost classes.
std::vector<Frame> application_calls(const Scene& scene, Stack stack, std::size_t most);

// The frames above the thread's place through which it waits, without the JDK's means of waiting. Empty when the
// application waits by itself.
Stack client_frames(const Thread& thread);

// The outermost frame that is the thread's own, not java.lang.Thread's or a wrapper's; null for none.
const Frame* foot_of(Stack stack);

// Whose code the thread starts in.
std::string_view party_of_foot(Stack stack);

// A library's thread has called the application, which waits for room in that same library.
bool feeds_own_library(const Thread& thread);

// Whether the party's code has called the thread's place or, without the application's, is where the thread starts.
bool has_party_below_place(const Thread& thread, std::string_view party);

// Whether its place is in the code that `main` is in, as far as the evidence shows a `main`.
bool is_at_home(const Scene& scene, const Thread& thread);

// Whether it is one of the threads that tidy up after the collector.
bool only_cleans(const Thread& thread);

// Whether it looks at everything now and then, and so is not at work for any one thing.
bool only_watches(const Thread& thread);

}  // namespace dumpsleuth
