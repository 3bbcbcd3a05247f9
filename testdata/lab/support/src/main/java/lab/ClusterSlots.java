package lab;

import java.util.function.ToIntFunction;

/** How the lab's Redis Cluster divides its slots: equal ranges, in the order of redis.ports. */
public final class ClusterSlots {
  private static final int SLOTS = 16384;
  private static final int MASTERS = Lab.numbers("redis.ports").length;

  private ClusterSlots() {}

  public static int masterOf(int slot) {
    return ((slot + 1) * MASTERS - 1) / SLOTS;
  }

  /** The first key, of the form prefix + number, that the given master serves. */
  public static String keyOn(int master, String prefix, ToIntFunction<String> slotOf) {
    int number = 0;
    while (masterOf(slotOf.applyAsInt(prefix + number)) != master) {
      number++;
    }
    return prefix + number;
  }
}
