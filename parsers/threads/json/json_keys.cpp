#include "parsers/threads/json/json_keys.h"

#include <array>
#include <string>
#include <unordered_map>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

struct Spellings {
  JsonKey meaning;
  std::string_view keys;
};

constexpr std::array<Spellings, 26> kSpellings{{
    {JsonKey::Name, "threadname name"},
    {JsonKey::Id, "threadid id tid javathreadid"},
    {JsonKey::NativeId, "nid nativeid nativethreadid osthreadid"},
    {JsonKey::State, "threadstate state status threadstatus"},
    {JsonKey::Daemon, "daemon isdaemon"},
    {JsonKey::Virtual, "virtual isvirtual"},
    {JsonKey::Deadlocked,
     "deadlocks deadlock deadlocked isdeadlocked deadlockedthreads deadlockedthreadids monitordeadlockedthreads"},
    {JsonKey::BlockedCount, "blockedcount blockcount"},
    {JsonKey::WaitedCount, "waitedcount waitcount"},
    {JsonKey::CpuTime, "cputime"},
    {JsonKey::Stack, "stacktrace stack frames stackframes stacktraceelements stacktraces trace callstack elems"},
    {JsonKey::AwaitedLock, "lockname lockinfo lock lockwaiting blockedbylock blockedon waitingon waitingfor"},
    {JsonKey::Owner, "owner lockowner blockedby ownedby heldby"},
    {JsonKey::OwnerName, "lockownername ownername blockedbythreadname"},
    {JsonKey::OwnerId, "lockownerid ownerid blockedbythreadid lockownerthreadid"},
    {JsonKey::HeldMonitors, "lockedmonitors monitorslocked monitors ownedmonitors heldmonitors"},
    {JsonKey::HeldSynchronizers, "lockedsynchronizers synchronizerslocked synchronizers ownablesynchronizers"},
    {JsonKey::HeldLocks, "holdinglocks heldlocks ownedlocks locks"},
    {JsonKey::ClassName, "classname class declaringclass"},
    {JsonKey::Method, "methodname method function"},
    {JsonKey::File, "filename file"},
    {JsonKey::Line, "linenumber line lineno"},
    {JsonKey::IsNative, "nativemethod isnativemethod native"},
    {JsonKey::IdentityHash, "identityhashcode identityhash hashcode"},
    {JsonKey::Depth, "lockedstackdepth stackdepth depth"},
    {JsonKey::Skipped, "lockedstackframe stackframe"},
}};

}  // namespace

JsonKey meaning_of(std::string_view key) {
  static const auto meanings = [] {
    std::unordered_map<std::string_view, JsonKey> table;
    for (auto [meaning, keys] : kSpellings) {
      while (!keys.empty()) table.emplace(take_word(keys), meaning);
    }
    return table;
  }();
  const auto found = meanings.find(lower_letters(key));
  return found == meanings.end() ? JsonKey::Other : found->second;
}

}  // namespace dumpsleuth::threads
