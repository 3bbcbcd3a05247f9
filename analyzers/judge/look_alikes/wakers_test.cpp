#include "testing/catch.h"
#include "testing/outcome.h"

// Waits that nobody can end, and like ones that somebody will.
namespace dumpsleuth::testing {
namespace {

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

TEST_CASE("the UI thread that joins a thread which waits for it is in a deadlock") {
  const Pose hands_over{ThreadState::Waiting, "java.lang.Object.wait:native java.awt.EventQueue.invokeAndWait"};
  const Actor ticker("ticker", hands_over, "shop.Ticker.run");
  CHECK(outcome(thrice(ticker + Actor("ui", kJoins, "shop.Ticker.stop", kInUserInterface))) ==
        "deadlock error [ticker ui]");
  CHECK_FALSE(is_error(StagedJvm(ticker + Actor("ui", kRuns, "shop.Panel.paint", kInUserInterface))));
}

TEST_CASE("parties that wait at one Phaser do not wait for each other") {
  const Pose arrives = parked("juc.Phaser.arriveAndAwaitAdvance(phaser)", "juc.Phaser$QNode");
  const Cast parties =
      Actor("a", arrives, "shop.Shards.read").on("first") + Actor("b", arrives, "shop.Shards.read").on("second");
  CHECK(outcome(thrice(parties).heap(
            "phaser java.util.concurrent.Phaser evenQ=first; first phaser=phaser next=second; second phaser=phaser")) ==
        "lost-signal error [a b]");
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

TEST_CASE("a lone worker at a latch is not taken to wait for its own task") {
  CHECK(outcome(thrice(Actor("report", kAwaitsLatch, "shop.Team.load", kInFutureTask))) ==
        "unanswered-wait error [report]");
  CHECK(outcome(thrice(Actor("report", kGetsTask, "shop.Team.load", kInFutureTask))) == "deadlock error [report]");
}

}  // namespace
}  // namespace dumpsleuth::testing
