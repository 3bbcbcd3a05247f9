#pragma once

#include <unistd.h>

#include <cerrno>
#include <exception>

namespace dumpsleuth::capture {

// Effective ids.
struct Account {
  uid_t user = 0;
  gid_t group = 0;
};

// While this lives, root acts as another user. JDK 8 trusts only its own, and a folder that a JVM controls gets no
// chance to misuse root's rights. For anyone but root the calls fail and change nothing.
class ActingAs {
 public:
  explicit ActingAs(Account other)
      : changed_group_(own_.group != other.group && ::setegid(other.group) == 0),
        changed_user_(own_.user != other.user && ::seteuid(other.user) == 0) {}
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
  ~ActingAs() {
    const int error = errno;
    if ((changed_user_ && ::seteuid(own_.user) != 0) || (changed_group_ && ::setegid(own_.group) != 0))
      std::terminate();
    errno = error;
  }

 private:
  Account own_{::geteuid(), ::getegid()};
  bool changed_group_;
  bool changed_user_;
};

}  // namespace dumpsleuth::capture
