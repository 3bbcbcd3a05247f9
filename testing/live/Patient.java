import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;

/** Does what each argument says, makes the file "ready", and sleeps for -Dseconds. Java 8. */
public class Patient {
  interface Work {
    void run() throws Exception;
  }

  static final List<Object> kept = new ArrayList<>();
  static volatile long sink;
  static Object hoard;

  public static void main(String[] ailments) throws Exception {
    for (String ailment : ailments) {
      if (!ailment.contains("=")) Patient.class.getDeclaredMethod(ailment).invoke(null);
    }
    Thread.sleep(200);
    new File("ready").createNewFile();
    Thread.sleep(1000L * Integer.getInteger("seconds", 300));
  }

  static Thread thread(String name, Work work) {
    Thread thread = new Thread(() -> {
      try {
        work.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }, name);
    thread.setDaemon(true);
    return thread;
  }

  static void forEver() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  /** Only a dump with locks shows the owner of a ReentrantLock. */
  static void deadlock() {
    ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
    CyclicBarrier both = new CyclicBarrier(2);
    for (int side : new int[] {0, 1}) {
      thread("teller-" + side, () -> {
        locks[side].lock();
        both.await();
        locks[1 - side].lock();
      }).start();
    }
    while (!locks[0].hasQueuedThreads() || !locks[1].hasQueuedThreads()) Thread.yield();
  }

  /** Only a heap proves this one. */
  static void selfWait() {
    ExecutorService single = Executors.newFixedThreadPool(1, task -> thread("single", task::run));
    single.submit(() -> single.submit(() -> 1).get());
  }

  static void hangingHook() {
    Runtime.getRuntime().addShutdownHook(thread("hook", Patient::forEver));
    thread("last-resort", () -> {  // Should the test die first.
      Thread.sleep(300_000);
      Runtime.getRuntime().halt(1);
    }).start();
  }

  static void secretName() {
    String password = new StringBuilder("2retnuh").reverse().toString();
    thread("sync redis://app:" + password + "@cache:6379", () -> Thread.sleep(300_000)).start();
    thread("r://a:" + password + "@cache", () -> Thread.sleep(300_000)).start();
  }

  static void sockets() throws Exception {
    ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    kept.add(silent);
    Files.write(Paths.get("port"), String.valueOf(silent.getLocalPort()).getBytes());
    for (String name : new String[] {"reader", "timed-reader", "writer"}) {
      Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort());
      if (name.equals("timed-reader")) socket.setSoTimeout(300_000);
      thread(name, () -> {
        while (name.equals("writer")) socket.getOutputStream().write(new byte[65536]);
        socket.getInputStream().read();
      }).start();
    }
  }

  static void chatter() {
    thread("chatter", () -> {
      while (true) System.out.write(new byte[8192]);
    }).start();
  }

  static void spin() {
    thread("spinner", () -> {
      while (true) sink++;
    }).start();
  }

  static void virtual() throws Exception {
    Runnable parked = thread("", Patient::forEver)::run;
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    Class<?> type = Class.forName("java.lang.Thread$Builder");
    type.getMethod("name", String.class).invoke(builder, "fetch password=hunter2");
    kept.add(type.getMethod("start", Runnable.class).invoke(builder, parked));
  }

  /** Compiled by C2 without -XX:+UseCountedLoopSafepoints, this has no safepoint. */
  static long count(int limit) {
    long sum = 1;
    for (int i = 0; i < limit; i++) {
      for (int j = 0; j < limit; j++) sum = sum * 31 + (sum >>> 7) + i;
    }
    return sum;
  }

  static void noSafepoint() {
    for (int i = 0; i < 20_000; i++) sink = count(20);
    thread("counter", () -> {
      Thread.sleep(300);
      new File("counting").createNewFile();
      sink = count(Integer.MAX_VALUE - 1);
    }).start();
  }

  static void ballast() {
    Object[] chain = null;
    for (int i = 0; i < 4_000_000; i++) chain = new Object[] {chain};
    kept.add(chain);
  }

  /** Fills the heap and goes on trying. */
  static void thrash() {
    for (int i = 0; i < 8; i++) {
      thread("filler-" + i, () -> {
        while (!new File("ready").exists()) Thread.sleep(10);
        while (true) {
          try {
            hoard = new Object[] {hoard};
          } catch (OutOfMemoryError e) {
            sink++;
          }
        }
      }).start();
    }
  }
}
