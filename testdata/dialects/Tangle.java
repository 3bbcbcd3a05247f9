import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Hangs in the ways that dumps print differently. Prints ThreadInfo's text once every thread is in place. */
public class Tangle {
  static class Left {}

  static class Right {}

  static class Mailbox {}

  static final Left LEFT = new Left();
  static final Right RIGHT = new Right();
  static final Mailbox MAILBOX = new Mailbox();
  static final Lock LOCK = new ReentrantLock();
  static final CountDownLatch HOLDING = new CountDownLatch(2);

  interface Job {
    void run() throws Exception;
  }

  static void start(String name, Job job) throws InterruptedException {
    new Thread(() -> {
      try {
        job.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }, name).start();
    Thread.sleep(300);
  }

  static void monitorThenLock() throws InterruptedException {
    synchronized (LEFT) {
      HOLDING.countDown();
      HOLDING.await();
      LOCK.lock();
    }
  }

  static void lockThenMonitors() throws InterruptedException {
    LOCK.lock();
    HOLDING.countDown();
    HOLDING.await();
    synchronized (RIGHT) {
      synchronized (LEFT) {
        LOCK.unlock();
      }
    }
  }

  static void awaitMail(int depth) throws InterruptedException {
    synchronized (MAILBOX) {
      if (depth > 0) awaitMail(depth - 1);
      MAILBOX.wait();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    start("first", Tangle::monitorThenLock);
    start("second", Tangle::lockThenMonitors);
    start("says \"hi\"\nand waits", () -> awaitMail(8));
    for (ThreadInfo thread : ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)) {
      System.out.print(thread);
    }
    System.out.close();
    Thread.sleep(Long.MAX_VALUE);
  }
}
