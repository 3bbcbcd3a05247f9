#include <fmt/core.h>

#include <algorithm>

#include "testing/catch.h"
#include "testing/thread_dumps.h"

namespace dumpsleuth::testing {
namespace {

// The thread that has the lock which `waiter` waits for, by whatever the dump gives: an id, a name or the lock.
std::string_view owner_for(const ThreadDump& dump, std::string_view waiter) {
  const std::optional<LockWait>& wait = thread_named(dump, waiter).wait;
  for (const DumpedThread& thread : dump.threads) {
    if (!wait) break;
    const auto is_awaited = [&wait](const HeldLock& held) { return held.lock.id == wait->lock.id; };
    const bool is_named = wait->owner_id && thread.id ? wait->owner_id == thread.id : wait->owner_name == thread.name;
    if (is_named || std::ranges::any_of(thread.held, is_awaited)) return thread.name;
  }
  return "";
}

TEST_CASE("each product's dump of one deadlock gives its threads, stacks and owners") {
  struct Sample {
    const char* file;
    const char* dialect;
    std::size_t threads;
    const char* checkout;
    bool is_reported = false;
  };
  const char* everything = "BLOCKED enters Stock of restock-1, holds Basket";
  const char* without_owner = "BLOCKED enters Stock, holds Basket";
  const Sample sample = GENERATE_COPY(
      Sample{"ignite.txt", "thread-list", 7, everything, true},
      Sample{"jolokia.json.gz", "threadinfo-json", 12, everything},
      Sample{"wildfly-cli.txt.gz", "threadinfo-json", 9, everything},
      Sample{"solr.json", "threadinfo-json", 8, everything, true}, Sample{"flink.json", "threadmxbean", 8, everything},
      Sample{"spark4.txt", "threadmxbean", 8, everything}, Sample{"spark3.json", "threadinfo-json", 6, without_owner},
      Sample{"spark3-page.txt", "thread-list", 6, without_owner},
      Sample{"hadoop.txt", "hadoop", 6, "BLOCKED enters Stock of restock-1"},
      Sample{"jrockit.txt", "jrockit", 2, everything, true}, Sample{"sap.txt", "hotspot", 2, without_owner},
      Sample{"graalvm.txt", "thread-list", 2, "BLOCKED"}, Sample{"mission-control.txt", "thread-list", 8, "BLOCKED"},
      Sample{"yourkit.txt", "thread-list", 2, "UNKNOWN"});
  CAPTURE(sample.file);
  const std::string text = dialect_sample(std::string("shop/") + sample.file);
  const ThreadDump dump = dump_in(text);
  const DumpedThread& checkout = thread_named(dump, "checkout-1");
  CHECK(dump.dialect == sample.dialect);
  CHECK(dump.threads.size() == sample.threads);
  CHECK(dump.unread_lines == 0);
  CHECK(locks_of(checkout) == sample.checkout);
  CHECK(checkout.reported_deadlocked == sample.is_reported);
  REQUIRE(checkout.stack.size() == 3);
  CHECK(checkout.stack[1].class_name == "shop.Basket");
  CHECK(checkout.stack[1].method == "pay");
  CHECK(checkout.stack[1].line == 21);
  CHECK(owner_for(dump, "checkout-1") == (checkout.wait ? "restock-1" : ""));
  CHECK(owner_for(dump, "restock-1") == (checkout.wait ? "checkout-1" : ""));
  if (dump.threads.size() > 2) CHECK(dumps_in(text + text).size() == 2);
}

TEST_CASE("layouts that no dialect was written for are read") {
  struct Sample {
    const char* file;
    bool shows_owners = true;
  };
  const Sample sample =
      GENERATE(Sample{"admin4j.txt"}, Sample{"controller.json"}, Sample{"elasticsearch-tests.txt"}, Sample{"gson.json"},
               Sample{"h2.txt"}, Sample{"holds.txt"}, Sample{"nifi.txt"}, Sample{"labelled.txt"},
               Sample{"spark4-page.html"}, Sample{"spark4.json"}, Sample{"to-string.txt"}, Sample{"titled-fields.txt"},
               Sample{"trino.json"}, Sample{"lucene-leaks.txt", false}, Sample{"no-ids.txt", false});
  CAPTURE(sample.file);
  const ThreadDump dump = dump_in(dialect_sample(std::string("layouts/") + sample.file));
  CHECK(dump.threads.size() == 4);
  CHECK(dump.lost_lines == 0);
  CHECK_FALSE(dump.is_cut);
  CHECK(thread_named(dump, "pay 1").state == ThreadState::Waiting);
  CHECK(thread_named(dump, "pay 1").stack.size() == 4);
  CHECK(thread_named(dump, "lock-renewer").state == ThreadState::Blocked);
  CHECK(thread_named(dump, "lock-renewer").stack.front() == Frame{"shop.Basket", "reprice", "Shop.java", 22});
  CHECK(owner_for(dump, "pay 1") == (sample.shows_owners ? "lock-renewer" : ""));
  CHECK(owner_for(dump, "lock-renewer") == (sample.shows_owners ? "pay 1" : ""));
}

TEST_CASE("threads under a notice of a deadlock are marked, with or without owners") {
  const ThreadDump dump =
      dump_in(dialect_sample(GENERATE("layouts/deadlock-report.txt", "layouts/deadlock-notice.txt")));
  REQUIRE(dump.threads.size() == 2);
  CHECK(dump.lost_lines == 0);
  CHECK(thread_named(dump, "pay 1").stack.size() == 4);
  CHECK(std::ranges::all_of(dump.threads, &DumpedThread::reported_deadlocked));
}

TEST_CASE("a guess above threads that queue for one owner marks none") {
  const ThreadDump dump = dump_in(R"(I think I found a deadlock:
"a" Id=1 BLOCKED on a.B@1 owned by "busy" Id=3
"b" Id=2 BLOCKED on a.B@1 owned by "busy" Id=3
)");
  CHECK(std::ranges::none_of(dump.threads, &DumpedThread::reported_deadlocked));
}

TEST_CASE("a frame is read in each spelling") {
  const std::string frame = GENERATE(
      "at shop/Basket.pay(Ljava/lang/String;)V(Shop.java:21)[optimized]", "shop.Basket.pay(int, long) Shop.java:21",
      "A  SP 0x7f00 IP 0x55d0 size=32    shop.Basket.pay(Shop.java:21)", "My Shop.jar//shop.Basket.pay(Shop.java:21)",
      "at shop.Basket.pay(Shop.java:21) ~[shop.jar:1.0]", "shop.Gift(shop.Basket).pay(int) line: 21",
      "shop.Basket.pay:21");
  CAPTURE(frame);
  const ThreadDump dump = dump_in(fmt::format("\"t\" #1 tid=0x1 nid=0x1 runnable\n{}\n", frame));
  REQUIRE(dump.threads[0].stack.size() == 1);
  CHECK(dump.threads[0].stack[0].class_name == "shop.Basket");
  CHECK(dump.threads[0].stack[0].method == "pay");
  CHECK(dump.threads[0].stack[0].line == 21);
}

TEST_CASE("frames that a runtime or an agent adds are left out") {
  const ThreadDump dump = dump_in(R"("native" #1 thread=0x7f state=BLOCKED
  A  SP 0x1 IP 0x2 size=32 jdk.internal.misc.Unsafe.park(Unsafe.java:56)
  A  SP 0x1 IP 0x2 size=32 com.oracle.svm.core.monitor.JavaMonitor.monitorEnter(JavaMonitor.java:75)
  A  SP 0x1 IP 0x2 size=32 a.B.run(B.java:1)
  A  SP 0x1 IP 0x2 size=32 com.oracle.svm.core.thread.PlatformThreads.threadStartRoutine(PlatformThreads.java:8)
"profiled" #2 thread=0x8f state=TIMED_WAITING
  at java.lang.Thread.$$YJP$$sleep(Native Method)
  at java.lang.Thread.sleep(Thread.java)
  at a.B.run(B.java:1)
)");
  CHECK(thread_named(dump, "native").stack.size() == 1);
  REQUIRE(thread_named(dump, "profiled").stack.size() == 2);
  CHECK(thread_named(dump, "profiled").stack[0].method == "sleep");
}

TEST_CASE("a wait is known when the JDK's frames were filtered out") {
  const ThreadDump dump = dump_in(R"("parked" #1 tid=0x1 nid=0x1 waiting on condition
   java.lang.Thread.State: WAITING (parking)
	at a.Queue.take(Queue.java:1)
"waiting" #2 tid=0x2 nid=0x2 in Object.wait()
   java.lang.Thread.State: TIMED_WAITING (on object monitor)
	at a.Mailbox.read(Mailbox.java:1)
	- locked <0x10> (a a.Mailbox)

)");
  CHECK(locks_of(thread_named(dump, "parked")) == "WAITING parks on ");
  CHECK(locks_of(thread_named(dump, "waiting")) == "TIMED_WAITING waits on Mailbox");
  CHECK(std::ranges::all_of(dump.threads, &DumpedThread::lacks_inner_frames));
}

TEST_CASE("Hadoop's page is sampled thread by thread, counted, and cut at a fixed depth") {
  std::string text = dialect_sample("shop/hadoop.txt");
  const ThreadDump dump = dump_in(text);
  CHECK_FALSE(dump.is_snapshot);
  CHECK_FALSE(dump.is_cut);
  CHECK(thread_named(dump, "Finalizer").blocked_count == 1);
  CHECK(thread_named(dump, "Finalizer").waited_count == 2);

  const std::string without_last = text.substr(0, text.find("Thread 10 "));
  CHECK(dump_in(without_last).is_cut);
  CHECK_FALSE(dump_in(without_last + "  Inactive\n").is_cut);
  for (int i = 0; i < 17; ++i) text += "    shop.Filter.next(Shop.java:1)\n";
  CHECK(thread_named(dump_in(text), "restock-1").stack_is_cut);
  CHECK_FALSE(dump_in(text).is_cut);
}

TEST_CASE("what a tool says of a stuck thread is kept") {
  const ThreadDump paper = dump_in(dialect_sample("shop/paper.txt"));
  CHECK(paper.is_selection);
  CHECK(thread_named(paper, "Server thread").stuck_seconds == 10);
  CHECK(thread_named(paper, "Server thread").stack.size() == 19);

  const std::vector<ThreadDump> crash = dumps_in(dialect_sample("layouts/paper-crash.txt"));
  REQUIRE(crash.size() == 2);
  CHECK(crash[1].threads.size() == 4);
  CHECK(std::ranges::count_if(crash[1].threads, &DumpedThread::reported_stuck) == 1);

  CHECK(dump_in(dialect_sample("shop/yourkit.txt")).threads[0].stuck_seconds == 132);
  const ThreadDump weblogic = dump_in(dialect_sample("shop/weblogic.txt"));
  CHECK(std::ranges::count_if(weblogic.threads, &DumpedThread::reported_stuck) == 2);
  CHECK(locks_of(weblogic.threads[0]) == "BLOCKED enters Basket");

  const ThreadDump arthas =
      dump_in("\"t\" Id=1 RUNNABLE\n at a.B.run(B.java:1)\n -  locked a.B@5d <---- but blocks 37 other threads!\n");
  CHECK(arthas.threads[0].reported_waiters == 37);
}

TEST_CASE("coroutines are a selection, without the frames that launched them") {
  const ThreadDump dump = dump_in(R"(Coroutines dump 2026/03/03 09:14:07

Coroutine "pay#2":StandaloneCoroutine{Active}@3c2f310c, state: SUSPENDED
	at shop.Basket.pay(Shop.kt:14)
	at _COROUTINE._CREATION._(CoroutineDebugging.kt:69)
	at shop.ShopKt.main(Shop.kt:30)

Coroutine BlockingCoroutine{Active}@7b, state: RUNNING
	at shop.ShopKt.main(Shop.kt:31)
)");
  CHECK(dump.is_selection);
  CHECK(dump.unread_lines == 0);
  CHECK(dump.threads.size() == 2);
  CHECK(thread_named(dump, "pay#2").state == ThreadState::Waiting);
  CHECK(thread_named(dump, "pay#2").stack.size() == 1);
}

TEST_CASE("the coroutines below an IDE's threads are no threads") {
  const ThreadDump dump = dump_in(R"("AWT-EventQueue-0" prio=0 tid=0x0 nid=0x0 runnable
     java.lang.Thread.State: RUNNABLE
	at a.B.run(B.java:5)

---------- Coroutine dump ----------
- "update":StandaloneCoroutine{Active}@73a3a09e, state: SUSPENDED [Dispatchers.Default]
	at a.C.invokeSuspend(C.kt:85)
)");
  CHECK(dump.threads.size() == 1);
  CHECK(dump.lost_lines == 0);
}

TEST_CASE("an old javacore's owners and deadlock come from its section on locks") {
  const ThreadDump dump = dump_in(R"(0SECTION       TITLE subcomponent dump routine
1STHEAPFREE    Bytes of Heap Space Free: 100
1STHEAPALLOC   Bytes of Heap Space Allocated: 400
2LKMONINUSE      sys_mon_t:0x01 infl_mon_t: 0x00:
3LKMONOBJECT       a.Left@A0/A8: Flat locked by thread ident 0x16, entry count 1
3LKWAITNOTIFY            "second" (0x20)
3LKWAITNOTIFY            "behind" (0x30)
2LKREGMON          Heap lock (0x02): <unowned>
3LKWAITNOTIFY            "first" (0x10)
2LKFLATMON         ident 0x16 "first" (0x10) ee 0x11
1LKDEADLOCK    Deadlock detected !!!
2LKDEADLOCKTHR  Thread "first" (0x10)
4LKDEADLOCKOBJ      a.Right@B0/B8:
2LKDEADLOCKTHR  Thread "second" (0x20)
4LKDEADLOCKOBJ      a.Left@A0/A8:
2LKDEADLOCKTHR  Thread "first" (0x10)
3XMTHREADINFO      "first" (TID:0x1, sys_thread_t:0x10, state:CW, native ID:0x14D0) prio=5
4XESTACKTRACE          at a.B.run(B.java:1)
3XMTHREADINFO      "second" (TID:0x2, sys_thread_t:0x20, state:CW, native ID:0x14D1) prio=5
4XESTACKTRACE          at a.B.run(B.java:2)
3XMTHREADINFO      "behind" (TID:0x3, sys_thread_t:0x30, state:CW, native ID:0x14D2) prio=5
4XESTACKTRACE          at a.B.run(B.java:3)
0SECTION       CL subcomponent dump routine
)");
  CHECK(locks_of(thread_named(dump, "first")) == "BLOCKED enters Right of second, holds Left");
  CHECK(locks_of(thread_named(dump, "second")) == "BLOCKED enters Left of first");
  CHECK(locks_of(thread_named(dump, "behind")) == "BLOCKED enters Left of first");
  CHECK(thread_named(dump, "second").reported_deadlocked);
  CHECK_FALSE(thread_named(dump, "behind").reported_deadlocked);
  CHECK(thread_named(dump, "first").native_id == 0x14D0);
  CHECK(dump.jvm_reported_deadlocked == 2);
  CHECK(dump.memory->areas[0].used == 0x300);
}

TEST_CASE("a javacore says which error caused it, and how full the heap was") {
  const ThreadDump dump = dump_in(R"(0SECTION       TITLE subcomponent dump routine
1TISIGINFO     Dump Event "systhrow" (00040000) Detail "java/lang/OutOfMemoryError" "Java heap space" received
2CIUSERARG               -Xmx2m
1STHEAPTOTAL   Total memory:                   2000 (0x7D0)
1STHEAPINUSE   Total memory in use:            1990 (0x7C6)
1STHEAPFREE    Total memory free:                10 (0xA)
1XMCURTHDINFO  Current thread
3XMTHREADINFO      "loader" J9VMThread:0x01, state:R, prio=5
4XESTACKTRACE                at a/B.run(B.java:39)
1XMTHDINFO     Thread Details
0SECTION       HOOK subcomponent dump routine
)");
  REQUIRE(dump.memory);
  CHECK(dump.memory->error == "java.lang.OutOfMemoryError");
  CHECK(dump.memory->message == "Java heap space");
  CHECK(dump.memory->current_thread == "loader");
  CHECK(dump.memory->areas[0].used == 1990);
  CHECK(dump.memory->areas[0].total == 2000);
  CHECK(dump.memory->areas[0].max == 2 << 20);
}

TEST_CASE("HotSpot's Heap section is read for each collector") {
  const std::string area =
      GENERATE(" garbage-first heap   total 4096K, used 1024K [0x00000000ff800000, 0x0000000100000000)",
               " garbage-first heap   total reserved 8192K, committed 4096K, used 1024K [0x00000000ff800000, "
               "0x0000000100000000)",
               " ZHeap           used 1M, capacity 4M, max capacity 8M",
               "Shenandoah Heap\n 8192K max, 6144K soft max, 4096K committed, 1024K used",
               " ParOldGen       total 4096K, used 1024K [0x00000000ff800000, 0x00000000ffc00000, 0x0000000100000000)");
  CAPTURE(area);
  const std::string section = "Heap\n" + area + "\n Metaspace       used 516K, committed 704K, reserved 1114112K\n";
  const std::string text = dialect_sample("jstack-l-jdk25.txt");
  const ThreadDump dump = dump_in(text + section);
  REQUIRE(dump.memory);
  REQUIRE(dump.memory->areas.size() == 2);
  const MemoryArea& heap = dump.memory->areas[0];
  CHECK(heap.kind == (area.starts_with(" ParOld") ? MemoryArea::Kind::Old : MemoryArea::Kind::Heap));
  CHECK(std::tuple(heap.used >> 20, heap.total >> 20, heap.max.value_or(0) >> 20) == std::tuple(1U, 4U, 8U));
  CHECK(dump.memory->areas[1].kind == MemoryArea::Kind::Classes);
  CHECK_FALSE(dump_in(text + "a\nlater\nJVM's\nexit\n" + section).memory);
}

TEST_CASE("the JVM's native threads, ids and counters are kept") {
  const ThreadDump dump = dump_in(dialect_sample("jstack-l-jdk25.txt"));
  const auto vm_thread = std::ranges::find(dump.vm_threads, "VM Thread", &VmThread::name);
  REQUIRE(vm_thread != dump.vm_threads.end());
  CHECK(vm_thread->cpu_ms > 0);
  CHECK(vm_thread->native_id > thread_named(dump, "main").native_id);
  CHECK(dump.shows_daemons);

  const ThreadDump tomcat = dump_in(dialect_sample("tomcat-jdk17.txt"));
  CHECK_FALSE(tomcat.shows_daemons);
  CHECK(thread_named(tomcat, "second").blocked_count > 0);
  CHECK(thread_named(tomcat, "second").reported_deadlocked);
}

}  // namespace
}  // namespace dumpsleuth::testing
