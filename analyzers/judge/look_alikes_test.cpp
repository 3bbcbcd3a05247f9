#include <fmt/core.h>

#include <set>

#include "testing/catch.h"
#include "testing/outcome.h"

// Hangs whose stacks are nearly those of a JVM that is well, each beside that JVM.
namespace dumpsleuth::testing {
namespace {

StagedJvm thrice(const Cast& cast) { return StagedJvm(cast).again(20).again(40); }

TEST_CASE("a callback from the midst of a library's input that waits in the same package waits for itself") {
  const std::string_view call = "org.wire.Batch.await shop.Orders.acknowledged";
  CHECK(outcome(StagedJvm(Actor("sender", kAwaitsLatch, call, "org.wire.Sender.handleResponse org.wire.Sender.run"))) ==
        "deadlock error [sender]");
  CHECK_FALSE(is_error(StagedJvm(Actor("events", kAwaitsLatch, call, "org.wire.Events.deliver org.wire.Events.run"))));
}

TEST_CASE("a receiver that cannot hand a message on waits for the callback, which waits for it") {
  const Actor receiver =
      Actor("receiver", kAwaitsNotify, "org.wire.Callbacks.messageArrived org.wire.Receiver.run").timed();
  const std::string_view foot = "org.wire.Callbacks.deliver org.wire.Callbacks.run java.lang.Thread.run";
  const Actor stuck("callback", kAwaitsNotify, "org.wire.Token.waitForResponse org.wire.Client.publish shop.Valve.open",
                    foot);
  CHECK(outcome(thrice(receiver + stuck).without_cpu_times()) == "deadlock error [callback receiver]");
  CHECK_FALSE(is_error(thrice(receiver.uses(0.001) + Actor("callback", kSleeps, "shop.Valve.open", foot).uses(0.01))));
}

TEST_CASE("a library's consumers on an executor wait for themselves when all of them send to a full queue") {
  const std::string_view send = "org.apache.flow.Producer.send shop.Orders.retry:16 org.apache.flow.Consumer.run";
  const Cast senders = many(2, Actor("consumer", kPuts, send, kInExecutor).on("room")) +
                       Actor("timer", kAwaitsDueTask, "", kInExecutor).timed();
  CHECK(outcome(thrice(senders)) == "deadlock error [consumer-*]");
  const Actor next_stage("packer", kSleeps, "shop.Parcels.pack org.apache.flow.Consumer.run", kInExecutor);
  CHECK_FALSE(is_error(StagedJvm(senders + next_stage)));
  const std::string_view poll = "org.apache.flow.Producer.send shop.Orders.poll org.apache.flow.timers.Task.run";
  CHECK(outcome(thrice(Actor("poller", kPuts, poll, kInExecutor) +
                       Actor("timer", kAwaitsDueTask, "", kInExecutor).timed())) == "unanswered-wait error [poller]");
}

TEST_CASE("a handler that polls for room in its own ring gets nowhere, whatever unrelated threads do") {
  const std::string_view publish = "org.apache.ring.Sequencer.next org.apache.ring.Ring.publish shop.Orders.accept";
  const std::string_view foot = "org.apache.ring.Processor.run java.lang.Thread.run";
  const Cast others = Actor("feed", kAwaitsCondition, publish).timed().uses(0.1) +
                      Actor("front", kSelects, "", "sun.net.httpserver.ServerImpl$Dispatcher.run").uses(0.001);
  CHECK(outcome(thrice(others + Actor("handler", kAwaitsCondition, publish, foot).timed().uses(0.1))) ==
        "deadlock error [handler]");
  CHECK_FALSE(is_error(thrice(others + Actor("handler", kSleeps, "shop.Orders.match", foot).uses(0.002))));
}

TEST_CASE("a server's own loop does not end the wait for a library whose threads do nothing") {
  const Actor joiner =
      Actor("request", kAwaitsNotify, "org.apache.jobs.Manager.join shop.Index.save").timed().uses(0.001);
  const Actor front("dispatcher", kSelects, "", "sun.net.httpserver.ServerImpl$Dispatcher.run java.lang.Thread.run");
  const Actor worker("worker", kTakes, "org.apache.jobs.Worker.run");
  CHECK(outcome(thrice(joiner + front.uses(0.001) + worker)) == "unanswered-wait error [request]");
  CHECK(outcome(thrice(joiner + front.uses(0.001) + worker.uses(0.001))) == "healthy");
}

TEST_CASE("a task that is queued behind consumers' endless loops never starts") {
  const StagedJvm jvm = thrice(many(2, Actor("hub", kTakes, "shop.Hub.drain", kInExecutor)));
  CHECK(outcome(jvm.heap(executor_of({"hub-1", "hub-2"}, {"third"}))) == "unanswered-wait error [hub-*]");
  CHECK(outcome(jvm.heap(executor_of({"hub-1", "hub-2"}, {}))).starts_with("healthy"));
}

TEST_CASE("a mounted virtual thread burns its carrier's CPU") {
  const auto on_carrier_using = [](double share) {
    const Cast cast = Actor("carrier", kCarries).uses(share) + Actor("hook", kRuns, "shop.Hooks.count");
    return thrice(cast).with_dumps([](ThreadDump& dump) {
      const DumpedThread hook = dump.threads.back();
      dump.threads.pop_back();
      dump.mounted.push_back({.name = hook.name, .id = hook.id, .stack = hook.stack});
      dump.mounted.back().is_virtual = true;
      dump.threads.back().carried_id = hook.id;
    });
  };
  CHECK(outcome(on_carrier_using(0.9)) == "spin warning [hook]");
  CHECK_FALSE(outcome(on_carrier_using(0.001)).starts_with("spin"));
}

TEST_CASE("a main that stops something is not waiting for workers that only tick over") {
  const auto main_in = [](const std::string& method) {
    return thrice(Actor("main", kAwaitsCondition, "org.apache.run.Workers.quiesce shop.Relay." + method, kInMain) +
                  Actor("audit", kAwaitsTask, "", kInExecutor).uses(0.0001));
  };
  CHECK(outcome(main_in("stopRelay")) == "unanswered-wait error [main]");
  CHECK_FALSE(is_error(main_in("relayAll")));
}

TEST_CASE("a main that waits in a library is a server's only if something listens") {
  const Actor main("main", kAwaitsLatch, "org.flow.Subscriber.blockingGet org.flow.Mono.block", kInMain);
  CHECK(is_error(thrice(main)));
  CHECK(outcome(thrice(main + Actor("acceptor", kAccepts, "org.wire.Acceptor.run"))) == "healthy");
  CHECK(outcome(thrice(Actor("main", kAwaitsCondition, "org.svc.Monitor.enterWhen org.svc.Manager.awaitStopped",
                             kInMain))) == "healthy");
}

TEST_CASE("a main that joins a server, however deep, keeps it alive") {
  const Actor main("main", kAwaitsCondition,
                   "org.web.Pool.join org.web.Server.join org.db.Main.exec org.db.Command.method org.db.Command.parse "
                   "org.db.Command.prepare org.db.Command.check",
                   kInMain);
  CHECK(outcome(thrice(main + Actor("acceptor", kAccepts, "org.web.Acceptor.run"))) == "healthy");
  CHECK(is_error(thrice(main)));
  const Actor stand_in("Thread-0", kAwaitsNotify, "org.web.Pool.join org.web.Server.join shop.Service.lambda$init$2");
  CHECK(outcome(thrice(stand_in + Actor("acceptor", kAccepts, "org.web.Acceptor.run"))) == "healthy");
}

TEST_CASE("a main that waits for a library which is running the application's job is not stuck") {
  const Actor main("main", kJoinsStage, "org.flow.Environment.execute", kInMain);
  const auto beside = [&](std::string_view foot) {
    return thrice(main + Actor("source", kSleeps, "shop.Source.emit", foot).uses(0.01));
  };
  CHECK(outcome(beside("org.flow.Task.run java.lang.Thread.run")) == "healthy");
  CHECK(is_error(beside(kOwnThread)));
}

TEST_CASE("a main that has set off a platform with many kinds of thread keeps it alive") {
  const auto with_kinds = [](int kinds) {
    Cast cast = Actor("main", kJoinsStage, "org.apache.flow.Environment.execute", kInMain) +
                Actor("acceptor", kAccepts, "org.web.Acceptor.run");
    for (int kind = 0; kind < kinds; ++kind)
      cast = cast + Actor(fmt::format("part{}", kind), kTakes, fmt::format("org.apache.flow.Part{}.run", kind));
    return thrice(cast);
  };
  CHECK(outcome(with_kinds(6)) == "healthy");
  CHECK(is_error(with_kinds(2)));
}

TEST_CASE("a prompt, a pause on a latch and a loop's own poll are no waits") {
  CHECK(outcome(thrice(
            Actor("main", kAwaitsNotify, "org.line.Input.read org.line.Terminal.readKey org.lang.Loop.next", kInMain)
                .timed())) == "healthy");
  const std::string_view foot = "org.apache.log.Service.run java.lang.Thread.run";
  const Actor cleaner =
      Actor("cleaner", kAwaitsLatch, "org.apache.log.Service.pause shop.Cleaner.doWork", foot).timed();
  const Actor raft = Actor("raft", kTakes, "org.apache.log.Client.poll shop.RaftIoThread.doWork", foot).timed();
  CHECK(outcome(StagedJvm(cleaner + raft)) == "healthy");
}

TEST_CASE("a thread that burns under another name each time does one task after another") {
  const auto named = [](const std::string& name) {
    return Actor("job", kRuns, "shop.Rows.sum", kInExecutor).uses(1).with([name](DumpedThread& thread) {
      static std::set<std::string> kept;
      thread.name = *kept.insert(name).first;
    });
  };
  CHECK(outcome(StagedJvm(named("task 6")).then(20, named("task 27")).then(40, named("task 40"))) == "healthy");
}

TEST_CASE("a client that accepts its peer's call is in a task, and a server is not") {
  CHECK(outcome(thrice(Actor("upload", kAccepts, "org.ftp.Client.storeFile shop.Partner.upload", kInExecutor))) ==
        "silent-peer error [upload]");
  CHECK(outcome(thrice(Actor("admin", kAccepts, "org.rpc.Port.serve shop.Admin.open", kInExecutor))) == "healthy");
}

TEST_CASE("tasks that only read a socket are idle only in a server") {
  const Cast readers = many(4, Actor("fetch", kReadsSocket, "shop.Feeds.lambda$refresh$0", kInExecutor));
  CHECK(outcome(thrice(readers)) == "silent-peer error [fetch-*]");
  CHECK(outcome(thrice(readers + Actor("main", kAccepts, "", kInMain))) == "healthy");
}

TEST_CASE("whoever is past the line where others ask for a lock has it already") {
  const Cast crowd =
      many(4, Actor("web", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.quote:26", kInRequest));
  const Actor ahead("late", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.convert:33 shop.Quotes.quote:28",
                    kInRequest);
  CHECK(outcome(thrice(crowd + ahead)) == "deadlock error [late]");
  CHECK(outcome(thrice(crowd)) == "unanswered-wait error [web-*]");
}

TEST_CASE("the UI thread that joins a thread which waits for it is in a deadlock") {
  const Pose hands_over{ThreadState::Waiting, "java.lang.Object.wait:native java.awt.EventQueue.invokeAndWait"};
  const Actor ticker("ticker", hands_over, "shop.Ticker.run");
  CHECK(outcome(thrice(ticker + Actor("ui", kJoins, "shop.Ticker.stop", kInUserInterface))) ==
        "deadlock error [ticker ui]");
  CHECK_FALSE(is_error(StagedJvm(ticker + Actor("ui", kRuns, "shop.Panel.paint", kInUserInterface))));
}

TEST_CASE("CPU that goes into one look-up, or into closing something, is a spin though nobody waits") {
  const auto burning = [](std::string_view frames) { return thrice(Actor("job", kRuns, frames, kInExecutor).uses(1)); };
  CHECK(outcome(burning("java.util.HashMap.getNode java.util.HashMap.get shop.Cache.find")) == "spin error [job]");
  CHECK(outcome(burning("org.pool.Pool.shutdown shop.Batch.finish")) == "spin error [job]");
  CHECK(outcome(burning("shop.Report.compute")) == "spin warning [job]");
}

TEST_CASE("a main is held up by a worker that burns in one call of a library, and not by its own long job") {
  const Actor main("main", kGetsTask, "", kInMain);
  CHECK(is_error(
      thrice(main + Actor("export", kRuns, "org.zip.Names.encode shop.Archives.pack", kInFutureTask).uses(1))));
  CHECK_FALSE(is_error(thrice(main + Actor("export", kRuns, "shop.Archives.pack", kInFutureTask).uses(1))));
}

TEST_CASE("a task that burns on after it was cancelled is a spin") {
  const std::string_view foot = "juc.FutureTask.run(task) juc.ThreadPoolExecutor.runWorker java.lang.Thread.run";
  const StagedJvm burning = thrice(Actor("script", kRuns, "shop.Rules.apply", foot).uses(1));
  CHECK(outcome(burning.heap("task juc.FutureTask state=6")) == "spin error [script]");
  CHECK(outcome(burning.heap("task juc.FutureTask state=0")) == "spin warning [script]");
}

TEST_CASE("a call that pauses before another try in every dump is stuck, and one that is paced is not") {
  const auto pausing = [](std::string_view frames) {
    return thrice(Actor("send", kSleeps, frames, kInExecutor).uses(0.001) +
                  Actor("job", kSleeps, "shop.Jobs.work", kInExecutor).uses(0.01));
  };
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Retryer.call shop.Orders.send")) ==
        "unanswered-wait error [send]");
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Limiter.pace shop.Orders.send")) == "healthy");
}

TEST_CASE("readers that pile up are a leak, and a fixed set is not") {
  const Actor reader("reader", kReadsSocket, "org.dir.Message.readResponse org.dir.ConnectionReader.run");
  CHECK(outcome(StagedJvm(many(20, reader)).then(20, many(50, reader))) == "thread-leak error [reader-*]");
  CHECK(outcome(thrice(many(50, reader))) == "healthy");
}

TEST_CASE("a loop that sleeps under a lock for which others have long waited is stuck, and one long sleep is work") {
  const Cast queue = many(3, Actor("web", kEntersMonitor, "shop.Feed.report:17", kInRequest).on("feed"));
  const auto holder = [](std::string_view frames) { return Actor("emit", kSleeps, frames, kInRequest).holds("feed"); };
  CHECK(outcome(thrice(queue + holder("io.netty.Buffer.onNext shop.Feed.report:18").uses(0.01))) ==
        "unanswered-wait error [emit]");
  CHECK_FALSE(is_error(thrice(queue + holder("shop.Feed.report:18"))));
}

TEST_CASE("native code that only wakes now and then is in one call") {
  const Actor step("mail", kRuns, "org.store.Native.step:native shop.Outbox.add", kInExecutor);
  CHECK(outcome(thrice(step.uses(0.001))) == "silent-peer error [mail]");
  CHECK(outcome(thrice(step.uses(0.2))) == "healthy");
}

TEST_CASE("a loop around a read that returns at once is a spin, and a slow stream is not") {
  const Actor copy("copy", kReadsSocket, "shop.Upload.fetchAll", kInExecutor);
  CHECK(outcome(thrice(copy.uses(0.9))) == "spin warning [copy]");
  CHECK(outcome(thrice(copy.uses(0.01))) == "healthy");
}

TEST_CASE("a request that burns in its helpers is a spin if its fellows have next to nothing to do") {
  const auto serving = [](double fellows_share) {
    const auto cast = [&](const std::string& helper) {
      return Actor("web-1", kRuns, helper + " shop.Search.parse:9", kInRequest).uses(0.5) +
             Actor("web-2", kAwaitsTask, "", kInExecutor).uses(fellows_share);
    };
    return StagedJvm(cast("shop.Lexer.peek")).then(20, cast("shop.Lexer.skip")).then(40, cast("shop.Lexer.peek"));
  };
  CHECK(outcome(serving(0.001)) == "spin error [web-*]");
  CHECK(outcome(serving(0.4)) == "healthy");
}

TEST_CASE("the application's own listener is in a task, and a library's long poll is not") {
  const auto reading = [](const std::string& frames) {
    return outcome(thrice(Actor("orders", kReadsSocket, "okio.Source.read okhttp3.Call.execute " + frames)));
  };
  CHECK(reading("shop.Orders.listen org.springframework.Container.run") == "silent-peer error [orders]");
  CHECK(reading("org.kv.Http.get org.kv.Client.watch shop.Config.run") == "healthy");
}

TEST_CASE("a worker in an executor's own kind of queue is idle") {
  const Actor worker("db", kAwaitsCondition, "org.db.Ring.locked org.db.Ring.next juc.ThreadPoolExecutor.getTask",
                     kInExecutor);
  CHECK(outcome(thrice(many(2, worker))) == "healthy");
}

TEST_CASE("a hook that joins the caller of System.exit is in a deadlock") {
  const Actor job("job", kJoins, "java.lang.Shutdown.runHooks java.lang.System.exit shop.Job.fail");
  CHECK(outcome(StagedJvm(job + Actor("shutdown", kJoins, "shop.Service.stop"))) == "deadlock error [job shutdown]");
}

TEST_CASE("a hook that stops a class joins that class's resting thread, and not the caller of System.exit") {
  const Actor job("job", kJoins, "java.lang.Shutdown.runHooks java.lang.System.exit shop.Job.fail");
  const Actor writer("writer", kTakes, "shop.Outbox.drain");
  const Judged judged(thrice(job + Actor("shutdown", kJoins, "shop.Outbox.destroy") + writer));
  CHECK(judged.analysis.verdict == Verdict::Stall);
  CHECK_THAT(outcome(judged.analysis), ContainsSubstring("writer"));
}

TEST_CASE("a hook that gives its workers a deadline to drain is only a warning") {
  const Cast cast = Actor("SIGTERM handler", kJoins, "java.lang.Shutdown.exit") +
                    Actor("mail", kSleeps, "shop.Spooler.deliver", kInExecutor).uses(0.0001);
  const Actor hook("shutdown", kAwaitsTermination, "shop.Spooler.stop");
  CHECK(outcome(thrice(cast + hook.timed())) == "stuck-shutdown warning [mail]");
  CHECK(outcome(thrice(cast + hook)) == "stuck-shutdown error [mail]");
}

TEST_CASE("parties that wait at one Phaser do not wait for each other") {
  const Pose arrives = parked("juc.Phaser.arriveAndAwaitAdvance(phaser)", "juc.Phaser$QNode");
  const Cast parties =
      Actor("a", arrives, "shop.Shards.read").on("first") + Actor("b", arrives, "shop.Shards.read").on("second");
  CHECK(outcome(thrice(parties).heap(
            "phaser java.util.concurrent.Phaser evenQ=first; first phaser=phaser next=second; second phaser=phaser")) ==
        "lost-signal error [a b]");
}

TEST_CASE("a main is idle at a command line, and in a library's proxy loop") {
  const auto main_in = [](const Pose& pose, std::string_view frames) {
    return outcome(thrice(Actor("main", pose, frames, kInMain)));
  };
  CHECK(main_in(kReadsPipe, "org.lang.CommandLineReader.read org.lang.Parser.line org.lang.Interpreter.step") ==
        "healthy");
  CHECK(main_in(kReadsPipe, "org.lang.Tokens.next org.lang.Parser.line org.lang.Interpreter.step") != "healthy");
  CHECK(main_in(kSelects, "org.wire.Poller.step org.wire.Sockets.proxy") == "healthy");
  CHECK(main_in(kSelects, "org.wire.Poller.step org.wire.Sockets.proxyCall") != "healthy");
}

TEST_CASE("a thread that comes round to a lock that is not reentrant waits for itself") {
  const Pose stamped = parked("juc.locks.StampedLock.readLock", "juc.locks.StampedLock");
  const auto asking = [&](const std::string& below) {
    return thrice(
        Actor("rule", stamped, "org.lang.Cache.get:7 org.lang.Loader.parse shop.Classes.find " + below, kInRequest));
  };
  CHECK(outcome(asking("org.lang.Cache.get:19 org.lang.Loader.parse shop.Rules.apply")) == "deadlock error [rule]");
  CHECK(outcome(asking("shop.Rules.apply")).starts_with("unanswered-wait error"));
}

TEST_CASE("whoever waits for a permit under a lock is blamed for those behind it") {
  const Actor head = Actor("ship", kAcquires, "org.bulk.Sender.execute shop.Log.append", kInExecutor).holds("bulk");
  const Cast queue = many(2, Actor("web", kEntersMonitor, "shop.Web.post", kInRequest).on("bulk"));
  CHECK(outcome(thrice(head + queue)) == "unanswered-wait error [ship]");
}

TEST_CASE("one dump suspects threads whose ages show that more keep coming") {
  const auto aged = [](double youngest, double step) {
    Cast cast;
    for (int count = 0; count < 12; ++count) {
      const std::string name = fmt::format("ssh[7a30d1e{:x}]-thread-1", count);
      cast = cast + Actor(name, kAwaitsTask, "", kInExecutor).aged(youngest + count * step);
    }
    return outcome(StagedJvm(cast));
  };
  CHECK(aged(5, 10).starts_with("thread-leak warning"));
  CHECK(aged(500, 10) == "healthy");
}

TEST_CASE("a thread of another kind that has only just made the stuck call is not blamed") {
  const Actor loop("loop", kReadsSocket, "shop.Quotes.taxRate:30", kInEventLoop);
  const Actor helper("elastic", kReadsSocket, "shop.Quotes.taxRate:30", kInExecutor);
  const StagedJvm before = StagedJvm(loop + Actor("elastic", kAwaitsTask, "", kInExecutor)).again(20);
  CHECK(outcome(before.then(40, loop + helper)) == "silent-peer error [loop]");
}

TEST_CASE("every worker of a server waits for a task that no thread runs") {
  const Cast server =
      Actor("acceptor", kAccepts, "org.wire.Acceptor.run") + Actor("shard", kAwaitsTask, "", kInExecutor);
  const Cast workers = many(4, Actor("web", kGetsTask, "shop.Search.query", kInRequest));
  CHECK(outcome(StagedJvm(server + workers)) == "unanswered-wait error [web-*]");
  CHECK_FALSE(is_error(StagedJvm(server + workers + Actor("busy", kRuns, "shop.Shard.scan", kInFutureTask))));
}

TEST_CASE("a class's only thread that waits for room in that class waits for itself") {
  const Actor worker("appender", kPuts, "ch.qos.logback.Async.put shop.Audit.report",
                     "ch.qos.logback.Async$Worker.run");
  CHECK(outcome(StagedJvm(worker)) == "deadlock error [appender]");
  CHECK_FALSE(is_error(StagedJvm(worker + Actor("other", kTakes, "", "ch.qos.logback.Async$Worker.run"))));
}

TEST_CASE("without CPU times, a reader that keeps one response is stuck though its fellows get through") {
  const auto keeping = [](std::string_view type) {
    const auto cast = [&](const std::string& others) {
      const Actor reader("", kReadsSocket, "shop.Feeds.update:12", kInExecutor);
      const auto is_of_type = [type](DumpedThread& thread) { thread.held.at(0).lock.class_name = type; };
      return reader.named("slow").holds("first").with(is_of_type) +
             reader.named("quick").holds(others).with(is_of_type);
    };
    return outcome(StagedJvm(cast("a")).then(20, cast("b")).then(40, cast("c")).without_cpu_times());
  };
  CHECK(keeping("sun.net.www.http.ChunkedInputStream") == "silent-peer error [slow]");
  CHECK(keeping("org.db.Connection") == "suspect warning [slow]");
}

TEST_CASE("a pattern that backtracks in every dump is a spin though nobody waits") {
  const auto matching = [](int depth) {
    std::string frames;
    for (int level = 0; level < depth; ++level) frames += "java.util.regex.Pattern$Loop.match ";
    return outcome(thrice(Actor("mail", kRuns, frames + "shop.Mails.check", kInExecutor).uses(1)));
  };
  CHECK(matching(30) == "spin error [mail]");
  CHECK(matching(3) == "spin warning [mail]");
}

TEST_CASE("a library's native code that burns under a lock is a spin, and one call after another is not") {
  const Actor query = Actor("report", kRuns, "org.db.Engine.step:native shop.Tree.depth:18").holds("engine").uses(0.7);
  const Actor behind = Actor("other", kEntersMonitor, "org.db.Engine.prepare shop.Tree.depth:18").on("engine");
  CHECK(outcome(thrice(query + behind)) == "spin error [report]");
  CHECK(outcome(StagedJvm(query.has_used(90'000) + behind)) == "spin warning [report]");
  CHECK_FALSE(is_error(thrice(query + behind.uses(0.3))));
}

TEST_CASE("a task that is caught opening a file is not taken to be at work") {
  const auto in = [](std::string_view call) {
    return Actor("backup", {.frames = call}, "shop.Backup.add", kInExecutor);
  };
  CHECK(outcome(StagedJvm(in("sun.nio.fs.UnixNativeDispatcher.open0:native"))) == "suspect warning [backup]");
  CHECK(outcome(StagedJvm(in("sun.nio.fs.UnixNativeDispatcher.stat0:native"))) == "healthy");
}

TEST_CASE("without CPU times, a thread that joins a new worker each time gets on") {
  const auto round = [](int number, int worker) {
    return Actor("main", kJoins, "org.script.Call.run shop.Job.load", kInMain).on(fmt::format("thread-{}", number)) +
           Actor(fmt::format("loader-{}", worker), kSleeps, "org.script.Time.sleep", "org.script.Worker.run");
  };
  CHECK_FALSE(is_error(StagedJvm(round(1, 1)).then(16, round(2, 2)).then(32, round(3, 3)).without_cpu_times()));
}

TEST_CASE("a line editor that waits for keys is idle") {
  const auto reading = [](std::string_view reader) {
    const std::string frames = fmt::format("org.edit.PumpStream.wait org.edit.PumpStream.read {}.readLine", reader);
    return thrice(Actor("main", kAwaitsNotify, frames, kInMain));
  };
  CHECK(outcome(reading("org.edit.keymap.Bindings")) == "healthy");
  CHECK(is_error(reading("org.edit.remote.Session")));
}

TEST_CASE("a pool that is safe for threads is no pool of threads") {
  const auto borrows_from = [](std::string_view type) {
    const Actor waiter("web", kAwaitsNotify, fmt::format("org.lib.{}.getConnection shop.Rates.fetch", type),
                       kInRequest);
    return Judged(StagedJvm(waiter)).first_thread().reading.borrows_from != nullptr;
  };
  CHECK(borrows_from("MultiThreadedManager"));
  CHECK(borrows_from("ThreadSafeManager"));
  CHECK_FALSE(borrows_from("ThreadManager"));
}

TEST_CASE("a periodic task that burns in one call of a library stops a scheduler that has no other thread") {
  const Actor task = Actor("timer-1", kRuns, "org.dates.Rule.next shop.Plans.renew:12",
                           "juc.FutureTask.runAndReset juc.ThreadPoolExecutor.runWorker java.lang.Thread.run")
                         .uses(1);
  const Actor main("main", kAwaitsLatch, "", kInMain);
  CHECK(outcome(thrice(task + main)) == "spin error [timer-*]");
  CHECK(outcome(thrice(task + main + Actor("timer-2", kAwaitsDueTask, "", kInExecutor))) == "spin warning [timer-*]");
}

TEST_CASE("a spin that takes the carriers is an error while virtual threads wait for one") {
  const auto make_virtual = [](DumpedThread& thread) { thread.is_virtual = true; };
  const Cast spinning = Actor("busy", kRuns, "shop.Feed.poll:7").uses(1).with(make_virtual) +
                        Actor("carrier", kCarries).uses(1).with([](DumpedThread& thread) { thread.carried_id = 1; });
  CHECK(outcome(thrice(spinning + many(8, Actor("queued", kRuns, "", "").with(make_virtual)))) == "spin error [busy]");
  CHECK_FALSE(is_error(thrice(spinning)));
}

TEST_CASE("without a main, the application is the few frames between many of one library") {
  const auto place_in = [](std::string_view frames) {
    return std::string(Judged(StagedJvm(Actor("job", kAwaitsLatch, frames))).first_thread().place->class_name);
  };
  CHECK(place_in("org.lib.A.a org.lib.B.b shop.app.Job.step org.lib.C.c") == "shop.app.Job");
  CHECK(place_in("org.lib.A.a shop.app.Job.step org.lib.C.c") == "org.lib.A");
}

TEST_CASE("a pool's own sleeping thread has no loan") {
  const Cast waiters = many(4, Actor("web", kAwaitsLatch, "org.lib.Pool.acquire shop.Rates.fetch", kInRequest));
  const Actor controller("control", kSleeps, "org.lib.Pool.adjust", "org.lib.Pool$1.run java.lang.Thread.run");
  CHECK(is_error(thrice(waiters + controller)));
}

TEST_CASE("a lone worker at a latch is not taken to wait for its own task") {
  CHECK(outcome(thrice(Actor("report", kAwaitsLatch, "shop.Team.load", kInFutureTask))) ==
        "unanswered-wait error [report]");
  CHECK(outcome(thrice(Actor("report", kGetsTask, "shop.Team.load", kInFutureTask))) == "deadlock error [report]");
}

}  // namespace
}  // namespace dumpsleuth::testing
