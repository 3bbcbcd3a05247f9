#pragma once

#include <unistd.h>

#include <cerrno>

#include "src/capture/jvm.h"

namespace dumpsleuth::capture {

// While this lives, root acts as the JVM's user. JDK 8 trusts nobody else, and a folder that the JVM controls gets no
// chance to misuse root's rights. For other users the calls fail and change nothing.
class AsJvmUser {
 public:
  explicit AsJvmUser(const Jvm& jvm)
      : changed_group_(group_ != jvm.group() && ::setegid(jvm.group()) == 0),
        changed_user_(user_ != jvm.user() && ::seteuid(jvm.user()) == 0) {}
  AsJvmUser(const AsJvmUser&) = delete;
  AsJvmUser& operator=(const AsJvmUser&) = delete;
  ~AsJvmUser() {
    const int error = errno;
    if ((changed_user_ && ::seteuid(user_) != 0) || (changed_group_ && ::setegid(group_) != 0)) std::terminate();
    errno = error;
  }

 private:
  uid_t user_ = ::geteuid();
  gid_t group_ = ::getegid();
  bool changed_group_;
  bool changed_user_;
};

}  // namespace dumpsleuth::capture
