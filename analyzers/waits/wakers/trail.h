#pragma once

#include <unordered_map>

#include "analyzers/model/scene.h"

// What it means that a thread reaches an awaited object by one way rather than another.
namespace dumpsleuth {

// One object on the way back from an awaited one, and what the way to it has passed.
struct Trail {
  static constexpr int kPrivate = -1;

  ObjectId object = 0;
  int previous = -1;  // In the search's list; -1 at the start.
  Reference via;      // From this object to the previous.
  int distance = 0;   // 0 for the awaited object and the JDK's wrappers around it.

  bool in_container = false;   // It has passed a collection or an array.
  bool in_queue = false;       // One that is worked off in order.
  bool has_payload = false;    // And something else before that, such as a task.
  bool in_library = false;     // The awaited object is a field of the library through which the thread waits.
  int past_container = 0;      // Steps since the first collection, or since a later queue.
  int past_shared = kPrivate;  // Steps since the first object that many threads or a static field have.
  std::string_view shared_party;

  bool is_private() const { return past_shared == kPrivate; }
};

// A local variable.
struct Touch {
  ThreadIndex thread = 0;
  int frame = -1;
};

enum class Involvement : std::uint8_t {
  None,       // The waiter's own objects, or those of a fellow waiter.
  Bystander,  // It could get there, and nothing says that it will.
  Sharer,     // Its task has it close by, through something that others have too.
  Server,
  Producer,
};

// The threads' locals, by object.
class Touches {
 public:
  explicit Touches(const Scene& scene);

  // All of the waiter's. Of very many threads that have the object at one place, some stand for the rest.
  std::vector<Touch> of(ObjectId object, ThreadIndex waiter) const;
  // The next step back. `is_static_value` says that a static field has `via.from`.
  Trail extend(const Trail& trail, const Reference& via, ThreadIndex waiter, bool is_static_value) const;
  Involvement involvement(const Trail& trail, const Touch& touch, ThreadIndex waiter) const;
  // The same for a way that ends at a thread's own object.
  Involvement involvement_of_thread(const Trail& trail, ThreadIndex thread, ThreadIndex waiter) const;

 private:
  const std::vector<Touch>& all_of(ObjectId object) const;
  bool is_this(const Trail& trail, const Touch& touch) const;
  bool is_lent_for_good(const Thread& thread, const Touch& touch) const;
  Involvement of_waiter(const Trail& trail, const Touch& touch) const;

  const Scene& scene_;
  // Each object's locals are chained, from the last thread's back. There may be millions, and few are asked for.
  struct Link {
    Touch touch;
    std::uint32_t previous = 0;  // From 1.
  };
  std::vector<Link> links_;
  IdMap<std::uint32_t> last_links_;
  mutable std::unordered_map<ObjectId, std::vector<Touch>> touches_;
};

// Whether the thread is a loop that waits for input from outside the JVM.
bool does_input(const Thread& thread);

}  // namespace dumpsleuth
