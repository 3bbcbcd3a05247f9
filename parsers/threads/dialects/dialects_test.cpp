#include <algorithm>

#include "testing/catch.h"
#include "testing/thread_dumps.h"

namespace dumpsleuth::testing {
namespace {

constexpr std::string_view kOddName = "says \"hi\"\nand waits";

std::string locks_in(const ThreadDump& dump, std::string_view name) { return locks_of(thread_named(dump, name)); }

TEST_CASE("each tool's dump of one program gives the same threads and locks") {
  struct Sample {
    const char* file;
    const char* dialect;
    std::size_t threads;
    const char* first;
    const char* second;
  };
  const char* first = "WAITING parks on ReentrantLock$NonfairSync of second, holds Tangle$Left";
  const char* second = "BLOCKED enters Tangle$Left of first, holds Tangle$Right, holds ReentrantLock$NonfairSync";
  const char* first_without_monitors = "WAITING parks on ReentrantLock$NonfairSync of second";
  const Sample sample = GENERATE_COPY(
      Sample{"jstack-l-jdk25.txt", "hotspot", 14, first, second},
      Sample{"jstack-jdk8.txt", "hotspot", 11, first, "BLOCKED enters Tangle$Left of first, holds Tangle$Right"},
      Sample{"jhsdb-jdk17.txt", "jhsdb", 8, first, second},
      Sample{"threadinfo-jdk8.txt", "threadmxbean", 7, first, second},
      Sample{"tomcat-jdk17.txt", "threadmxbean", 9, first, second},
      Sample{"dropwizard-jdk17.txt", "threadmxbean", 9, first_without_monitors,
             "BLOCKED enters Tangle$Left of first, holds ReentrantLock$NonfairSync"},
      Sample{"arthas-busiest.txt", "arthas", 17, first_without_monitors, "BLOCKED enters Tangle$Left of first"},
      Sample{"jcmd-jdk25.json", "jcmd-json", 10, "WAITING parks on ReentrantLock$NonfairSync, holds Tangle$Left",
             "BLOCKED enters Tangle$Left, holds Tangle$Right"});
  CAPTURE(sample.file);
  const ThreadDump dump = dump_in(dialect_sample(sample.file));
  CHECK(dump.dialect == sample.dialect);
  CHECK(dump.threads.size() == sample.threads);
  CHECK(dump.unread_lines == 0);
  CHECK_FALSE(dump.is_cut);
  CHECK(dump.is_selection == (dump.dialect == "arthas"));
  CHECK(dump.lock_ids_are_addresses == (dump.dialect == "hotspot" || dump.dialect == "jhsdb"));
  CHECK(dump.shows_monitors == (sample.first != first_without_monitors));
  CHECK(locks_in(dump, "first") == sample.first);
  CHECK(locks_in(dump, "second") == sample.second);
  CHECK(locks_in(dump, kOddName) == "WAITING waits on Tangle$Mailbox");
  CHECK(thread_named(dump, "second").stack[0].method == "lockThenMonitors");
  CHECK(thread_named(dump, "second").stack[0].line == 50);
}

TEST_CASE("HotSpot's header fields are read in old and new forms") {
  const ThreadDump dump = dump_in(R"(4711:
2024-03-01 10:00:00
Full thread dump OpenJDK 64-Bit Server VM (21.0.2+13 mixed mode):

"new" #31 [99] daemon prio=5 os_prio=0 cpu=1,50ms elapsed=2.25s allocated=1K tid=0xffffffffe2875c0a nid=99 runnable  [0x1]
   java.lang.Thread.State: RUNNABLE
	at a.B$$Lambda/0x0007.run(java.base@21/Unknown Source)
	at loader/module@1.0/a.B.call(B.java:7)
	- eliminated <0x10> (a a.Gone)

"old" prio=10 tid=60000000044e3840 nid=12 lwp_id=99 waiting for monitor entry [9f..9f]
	at a.B.call(Native Method)
	- waiting to lock <9fffffff420bf978> (a [I)

"VM Thread" os_prio=0 tid=0x2 nid=3 runnable
JNI global refs: 7, weak refs: 0
)");
  REQUIRE(dump.threads.size() == 2);
  CHECK(dump.pid == 4711);
  CHECK(dump.epoch_seconds == 1709287200.0);
  CHECK(dump.jvm == "OpenJDK 64-Bit Server VM (21.0.2+13 mixed mode)");
  const DumpedThread& thread = dump.threads[0];
  CHECK(thread.id == 31);
  CHECK(thread.line == 5);
  CHECK(thread.daemon);
  CHECK(thread.vm_address == 0xffffffffe2875c0a);
  CHECK(thread.cpu_ms == 1.5);
  CHECK(thread.age_seconds == 2.25);
  CHECK(thread.held.empty());
  CHECK(thread.stack[0] == Frame{"a.B$$Lambda/0x0007", "run", "", Frame::kUnknownLine});
  CHECK(thread.stack[1] == Frame{"a.B", "call", "B.java", 7});
  CHECK(locks_in(dump, "old") == "BLOCKED enters [I");
  CHECK(dump.threads[1].wait->lock.id == 0x9fffffff420bf978);
}

TEST_CASE("a monitor released in Object.wait is not held, however it is printed") {
  const ThreadDump dump = dump_in(R"x("misprinted" #1 tid=0x1 nid=0x1 in Object.wait()
   java.lang.Thread.State: WAITING (on object monitor)
	at java.lang.Object.wait(Native Method)
	- waiting on <no object reference available>
	at a.B.inner(B.java:1)
	- locked <0x10> (a a.Kept)
	at a.B.run(B.java:2)
	- waiting to re-lock in wait() <0x20> (a a.Released)
"unnamed" #2 tid=0x2 nid=0x2 in Object.wait()
   java.lang.Thread.State: BLOCKED (on object monitor)
	at java.lang.Object.wait(Native Method)
	at a.B.inner(B.java:1)
	- locked <0x30> (a a.Inner)
	at a.B.run(B.java:2)
	- locked <0x40> (a a.Outer)
"outer" #3 tid=0x3 nid=0x3 in Object.wait()
   java.lang.Thread.State: WAITING (on object monitor)
	at java.lang.Object.wait(Native Method)
	at a.B.inner(B.java:1)
	- locked <0x50> (a a.Inner)
	at a.B.run(B.java:2)
	- locked <0x10> (a a.Kept)
"woken" #4 tid=0x4 nid=0x4 runnable
   java.lang.Thread.State: RUNNABLE
	at sun.misc.Unsafe.park(Native Method)
	- parking to wait for  <0x60> (a a.Sync)
	at a.B.inner(B.java:1)
	- locked <0x70> (a a.Twice)
	at a.B.run(B.java:2)
	- locked <0x70> (a a.Twice)
)x");
  CHECK(locks_in(dump, "misprinted") == "WAITING waits on Released, holds Kept");
  CHECK(locks_in(dump, "unnamed") == "BLOCKED enters Inner, holds Outer");
  CHECK(locks_in(dump, "outer") == "WAITING waits on Kept, holds Inner");
  CHECK(locks_in(dump, "woken") == "RUNNABLE, holds Twice");
  CHECK(thread_named(dump, "woken").held[0].frame == 2);
}

TEST_CASE("JDK 8's wait for a class is told from Object.wait") {
  const ThreadDump dump = dump_in(dialect_sample("class-init-jdk8.txt"));
  CHECK(locks_in(dump, "warmup-markets") == "RUNNABLE awaits class ");
  CHECK(locks_in(dump, "Finalizer") == "WAITING waits on ReferenceQueue$Lock");
}

TEST_CASE("a mounted virtual thread is kept apart from its carrier") {
  const ThreadDump dump = dump_in(R"("carrier" #20 [1] daemon prio=5 tid=0x1  [0x2]
   Carrying virtual thread #31
	at jdk.internal.vm.Continuation.run(Continuation.java:248)
   Mounted virtual thread #31
	at a.B.call(B.java:1)
	- waiting to lock <0x10> (a a.Monitor)
	at java.lang.VirtualThread.run(VirtualThread.java:329)

   Locked ownable synchronizers:
	- <0x20> (a a.Worker)
)");
  REQUIRE(dump.threads.size() == 1);
  REQUIRE(dump.mounted.size() == 1);
  CHECK(dump.threads[0].carried_id == 31);
  CHECK(dump.threads[0].stack.size() == 1);
  CHECK(locks_of(dump.threads[0]) == "UNKNOWN, holds Worker");
  CHECK(dump.mounted[0].id == 31);
  CHECK(locks_of(dump.mounted[0]) == "BLOCKED enters Monitor");
}

TEST_CASE("the JVM's deadlock report pasted alone is a dump") {
  const std::string whole = dialect_sample("jstack-jdk8.txt");
  const ThreadDump dump = dump_in(whole.substr(whole.find("Found one")));
  CHECK(dump.is_selection);
  CHECK(dump.jvm_reported_deadlocked == 2);
  CHECK(locks_in(dump, "first") == "WAITING parks on ReentrantLock$NonfairSync of second, holds Tangle$Left");
}

TEST_CASE("jstack -F has no names, and its BLOCKED means nothing") {
  const ThreadDump dump = dump_in(dialect_sample("jstack-F-jdk8.txt"));
  CHECK(dump.dialect == "jstack-F");
  CHECK(dump.threads.size() == 8);
  CHECK(std::ranges::count(dump.threads, ThreadState::Blocked, &DumpedThread::state) == 0);
  CHECK(dump.threads[1].state == ThreadState::Waiting);
  REQUIRE(dump.reported_only.size() == 2);
  CHECK(locks_of(dump.reported_only[0]) == "BLOCKED enters Tangle$Left of first");
}

TEST_CASE("mixed stacks keep their Java frames, and say when those are lost") {
  CHECK(thread_named(dump_in(dialect_sample("jhsdb-mixed-jdk25.txt")), "first").stack_is_cut);
  CHECK(locks_in(dump_in(dialect_sample("jstack-m-jdk8.txt")), "second") == "BLOCKED enters Tangle$Left of first");

  const ThreadDump dump = dump_in(R"(Attaching to process ID 7, please wait...
JVM version is 25.472-b08
----------------- 8 -----------------
0x00007f01	__pthread_cond_wait + 0xc5
0x00007f02	* java.lang.Thread.sleep(long) bci:0 (Interpreted frame)
0x00007f03	* a.B.main(java.lang.String[]) bci:4 line:9 (Interpreted frame)
0x00007f04	<StubRoutines>
----------------- 9 -----------------
0x00007f01	__pthread_cond_wait + 0xc5
)");
  REQUIRE(dump.threads.size() == 1);
  CHECK(dump.threads[0].stack[1] == Frame{"a.B", "main", "", 9});
  CHECK_FALSE(dump.threads[0].stack_is_cut);
}

TEST_CASE("Thread.dump_to_file is read in both formats, with and without states") {
  const ThreadDump text = dump_in(dialect_sample("jcmd-jdk25.txt"));
  CHECK(text.dialect == "jcmd-text");
  CHECK_FALSE(text.is_snapshot);
  CHECK(text.jvm.starts_with("25."));
  CHECK(text.pid == dump_in(dialect_sample("jcmd-jdk25.json")).pid);
  CHECK(locks_in(text, "second") == "BLOCKED enters Tangle$Left, holds Tangle$Right");

  const ThreadDump json = dump_in(dialect_sample("virtual-threads-jdk21.json"));
  CHECK_FALSE(json.shows_monitors);
  CHECK(thread_named(json, "request-6").is_virtual);
  CHECK(thread_named(json, "request-6").state == ThreadState::Waiting);
  CHECK_FALSE(thread_named(json, "ForkJoinPool-1-worker-1").is_virtual);
}

TEST_CASE("stacks that ThreadInfo and Dubbo shorten are marked") {
  const ThreadDump info = dump_in(dialect_sample("threadinfo-jdk8.txt"));
  CHECK(thread_named(info, "first").stack_is_cut);
  CHECK_FALSE(thread_named(info, "second").stack_is_cut);

  const ThreadDump dubbo = dump_in(dialect_sample("dubbo-2.7-jdk8.txt.gz"));
  CHECK(dubbo.threads.size() == 412);
  CHECK(std::ranges::count_if(dubbo.threads, [](auto& t) { return t.stack_is_cut && t.stack.size() == 32; }) == 401);
}

TEST_CASE("the actuator's text and JSON agree") {
  const ThreadDump text = dump_in(dialect_sample("actuator-boot3-jdk21.txt.gz"));
  const ThreadDump json =
      dump_in("HTTP/1.1 200\r\nExpires: 0\r\n\r\n" + dialect_sample("actuator-boot3-jdk21.json.gz"));
  CHECK(text.dialect == "visualvm");
  CHECK(json.dialect == "actuator-json");
  REQUIRE(json.threads.size() == 32);
  for (const DumpedThread& thread : json.threads) {
    if (thread.state != ThreadState::Waiting) continue;
    const DumpedThread& other = thread_named(text, thread.name);
    CHECK(locks_of(other) == locks_of(thread));
    CHECK(std::ranges::equal(other.stack, thread.stack));
  }
}

TEST_CASE("Arthas's table gives threads without stacks") {
  const ThreadDump dump = dump_in(dialect_sample("arthas-table.txt"));
  CHECK(dump.threads.size() == 16);
  CHECK(thread_named(dump, "Reference Handler").id == 2);
  CHECK(thread_named(dump, "main").state == ThreadState::TimedWaiting);
  CHECK(thread_named(dump, "main").stack_is_cut);
}

TEST_CASE("JConsole's text is read") {
  const ThreadDump dump = dump_in(R"(Name: worker 1
State: BLOCKED on a.Left@1f owned by: worker 2
Total blocked: 1  Total waited: 0

Stack trace:
app//a.B.run(B.java:5)
   - locked a.Right@2f
)");
  CHECK(locks_in(dump, "worker 1") == "BLOCKED enters Left of worker 2, holds Right");
}

TEST_CASE("IntelliJ's debugger and IDE dumps are read") {
  const ThreadDump debugger = dump_in(R"("old@501" prio=5 tid=0xd nid=NA waiting for monitor entry
  java.lang.Thread.State: BLOCKED
	 blocks new@502
	 waiting for new@502 to release lock on <0x1c8> (a a.Left)
	  at a.B.run(B.java:5)
	  - locked <0x1c9> (a a.Right)

"new@502" tid=0xe nid=NA virtual waiting for monitor entry
  java.lang.Thread.State: BLOCKED
	 waiting for old@501 to release lock on instance of a.Right(id=457)
	at a.B.run(B.java:9)

"timed@503" prio=5 tid=0xf nid=NA waiting
  java.lang.Thread.State: WAITING
	  at jdk.internal.misc.Unsafe.park(Unsafe.java:-1)
	  at java.util.concurrent.locks.LockSupport.parkNanos(LockSupport.java:252)
)");
  CHECK(locks_in(debugger, "old") == "BLOCKED enters Left of new, holds Right");
  CHECK(thread_named(debugger, "old").id == 13);
  CHECK(thread_named(debugger, "new").wait->lock.id == 0x1c9);
  CHECK(thread_named(debugger, "new").is_virtual);
  CHECK(locks_in(debugger, "timed") == "TIMED_WAITING");

  const ThreadDump ide = dump_in(R"("pooled" prio=0 tid=0x0 nid=0x0 blocked
     java.lang.Thread.State: BLOCKED
 on a.Left@d3 owned by "AWT-EventQueue-0" Id=24
	at a.B.run(B.java:5)
)");
  CHECK(locks_in(ide, "pooled") == "BLOCKED enters Left of AWT-EventQueue-0");
  CHECK_FALSE(ide.lock_ids_are_addresses);
}

TEST_CASE("a javacore is read") {
  const std::string text = R"(0SECTION       TITLE subcomponent dump routine
1TIDATETIME    Date: 2024/03/01 at 10:00:00:250
1CIPROCESSID   Process ID: 17 (0x11)
0SECTION       THREADS subcomponent dump routine
3XMTHREADINFO      "blocked" J9VMThread:0x01, omrthread_t:0x02, java/lang/Thread:0x03, state:B, prio=5
3XMJAVALTHREAD            (java/lang/Thread getId:0x1E, isDaemon:true)
3XMTHREADBLOCK     Blocked on: a/Left@0x00E5 Owned by: "waiter" (J9VMThread:0x04, java/lang/Thread:0x06)
4XESTACKTRACE                at a/B.run(B.java:39(Compiled Code))
NULL
3XMTHREADINFO      "waiter" J9VMThread:0x04, omrthread_t:0x05, java/lang/Thread:0x06, state:CW, prio=5
3XMJAVALTHREAD            (java/lang/Thread getId:0x1F, isDaemon:false)
3XMTHREADBLOCK     Waiting on: a/Queue@0x00F5 Owned by: <unowned>
4XESTACKTRACE                at java/lang/Object.wait(Native Method)
4XESTACKTRACE                at java/lang/Object.wait(Object.java:189)
4XESTACKTRACE                at a/B$$Lambda$1/0x0001.run(Bytecode PC:4)
5XESTACKTRACE                   (entered lock: a/Queue@0x00F5, entry count: 1)
5XESTACKTRACE                   (entered lock: a/Left@0x00E5, entry count: 1)
NULL
3XMTHREADINFO      Anonymous native thread
NULL
)";
  const ThreadDump dump = dump_in(text + "0SECTION       HOOK subcomponent dump routine\n");
  CHECK(dump.threads.size() == 2);
  CHECK(dump.pid == 17);
  CHECK(dump.epoch_seconds == 1709287200.0);
  CHECK(locks_in(dump, "blocked") == "BLOCKED enters Left of waiter");
  CHECK(locks_in(dump, "waiter") == "WAITING waits on Queue, holds Left");
  CHECK(dump.threads[0].stack[0] == Frame{"a.B", "run", "B.java", 39});
  CHECK(dump.threads[1].stack[2].class_name == "a.B$$Lambda$1/0x0001");
  CHECK_FALSE(dump.is_cut);
  CHECK(dump_in(text).is_cut);
}

TEST_CASE("an Android trace is read") {
  const ThreadDump dump = dump_in(R"(----- pid 42 at 2024-03-01 12:00:00.5+0200 -----
Cmd line: com.example.app
DALVIK THREADS (2):
"main" prio=5 tid=1 Blocked
  | group="main" sCount=1 flags=1 obj=0x72 self=0xb4
  at a.B.run(B.java:7)
  - waiting to lock <0x0d3a> (a java.lang.Class<a.Left>) held by thread 5

"sleeper" daemon prio=5 tid=5 Sleeping
  native: #00 pc 0004df5c  /system/lib64/libc.so (syscall+28)
  at java.lang.Thread.sleep(Native method)
  - sleeping on <0x0922> (a java.lang.Object)
  at java.lang.Thread.sleep(Thread.java:450)
  - locked <0x0922> (a java.lang.Object)
  at a.C.run(C.java:9)
  - locked <0x0d3a> (a java.lang.Class<a.Left>)

"binder" prio=5 (not attached)
  | sysTid=44 nice=0

----- end 42 -----
)");
  REQUIRE(dump.threads.size() == 2);
  CHECK(dump.epoch_seconds == 1709287200.5);
  CHECK(dump.threads[0].wait->owner_id == dump.threads[1].id);
  CHECK(dump.threads[0].wait->lock.class_name == "java.lang.Class for a.Left");
  CHECK(locks_in(dump, "sleeper") == "TIMED_WAITING, holds Left");
  CHECK(dump.unread_lines == 0);
  CHECK_FALSE(dump.is_cut);
}

TEST_CASE("hot threads give a dump for each node, with each thread's first stack") {
  const std::string node = R"(::: {node}{id}{host}
   Hot threads at 2024-03-01T10:00:00.000Z, interval=500ms, busiestThreads=3:

   90.1% [cpu=90.1%, other=0.0%] (450ms out of 500ms) cpu usage by thread 'search[T#1]'
     9/10 snapshots sharing following 2 elements
       app//a.B.score(B.java:3)
       java.base@21/java.lang.Thread.run(Thread.java:1583)
     unique snapshot
       java.base@21/java.lang.Thread.run(Thread.java:1583)
)";
  const std::vector<ThreadDump> dumps = dumps_in(node + node);
  REQUIRE(dumps.size() == 2);
  CHECK(dumps[1].is_selection);
  CHECK(thread_named(dumps[1], "search[T#1]").stack.size() == 2);
  CHECK(dumps[1].unread_lines == 0);
}

TEST_CASE("a pasted stack is a dump, with or without a header or 'at'") {
  const std::string text = GENERATE(
      "It hangs here:\n```\n at sun.misc.Unsafe.park(Native Method)\n at a.Pool.take(Pool.java:3)\n```",
      "sun.misc.Unsafe.park(Native Method)\na.Pool.take(Pool.java:3)",
      "java.lang.Thread.State: WAITING (parking)\nat sun.misc.Unsafe.park(Native Method)\nat a.Pool.take(Pool.java:3)",
      "\"t\" #9 tid=0x1 nid=0x2 waiting on condition\nat sun.misc.Unsafe.park(Native Method)\nat a.Pool.take(P.java:3)",
      "10:00:01 | at sun.misc.Unsafe.park(Native Method)\n10:00:02 | at a.Pool.take(Pool.java:3)\n");
  CAPTURE(text);
  const ThreadDump dump = dump_in(text);
  REQUIRE(dump.threads.size() == 1);
  CHECK(dump.is_selection);
  CHECK(dump.threads[0].state == ThreadState::Waiting);
  CHECK(dump.threads[0].stack.size() == 2);
  CHECK(dump.threads[0].stack_is_cut);
}

}  // namespace
}  // namespace dumpsleuth::testing
