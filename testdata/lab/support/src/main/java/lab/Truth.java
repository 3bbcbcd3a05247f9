package lab;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** What dumpsleuth should conclude. A scenario states it last, and the launcher writes it out. */
public final class Truth {
  static final List<Ledger> LEDGERS = new CopyOnWriteArrayList<>();
  private static Truth stated;

  private final Map<String, Object> json = new LinkedHashMap<>();
  private final Set<String> culprits = new TreeSet<>();
  private final Set<String> deadlocked = new TreeSet<>();
  private final Set<String> blocked = new TreeSet<>();
  private final List<Object> locks = new ArrayList<>();

  private Truth() {}

  public static Truth verdict(String verdict, String story) {
    stated = new Truth();
    stated.json.put("story", story);
    stated.json.put("jdk", System.getProperty("java.version"));
    stated.json.put("verdict", verdict);
    return stated;
  }

  /** A kind of finding that the report must have, and threads that it must name as culprits. */
  public Truth cause(String kind, Thread... threads) {
    json.put("cause", kind);
    return add(culprits, threads);
  }

  public Truth deadlocked(Thread... threads) {
    return add(deadlocked, threads);
  }

  public Truth blocked(Thread... threads) {
    return add(blocked, threads);
  }

  /** No pool's waiter will ever proceed: those that hold part of an awaited pool are deadlocked. */
  public Truth waitersNeverProceed() {
    Set<String> holdingAwaited = new TreeSet<>();
    for (Ledger ledger : LEDGERS) {
      if (!ledger.waiters.isEmpty()) {
        holdingAwaited.addAll(ledger.holders.keySet());
      }
    }
    for (Ledger ledger : LEDGERS) {
      for (String waiter : ledger.waiters.keySet()) {
        (holdingAwaited.contains(waiter) ? deadlocked : blocked).add(waiter);
      }
    }
    return this;
  }

  /** The hang passes through a lock, so a heap dump alone need not prove it. */
  public Truth lock(String kind, String name) {
    Map<String, Object> lock = new LinkedHashMap<>();
    lock.put("kind", kind);
    lock.put("name", name);
    locks.add(lock);
    return this;
  }

  /** No dump records the deciding fact, so dumpsleuth need only be honest. */
  public Truth unprovable() {
    json.put("provable", false);
    return this;
  }

  /** The verdict and its cause must be found, but not called proven. Figures and roles are not compared. */
  public Truth likely() {
    json.put("likely", true);
    return this;
  }

  /** The field or the method that is to answer for the memory, as Class.member. */
  public Truth owner(String member) {
    json.put("owner", member);
    return this;
  }

  private Truth add(Set<String> names, Thread[] threads) {
    for (Thread thread : threads) {
      names.add(thread.getName());
    }
    return this;
  }

  static void write(String file) throws IOException {
    Map<String, Object> json = new LinkedHashMap<>(stated.json);
    json.put("culprits", stated.culprits);
    json.put("pools", LEDGERS.stream().map(Ledger::toJson).collect(Collectors.toList()));
    json.put("locks", stated.locks);
    json.put("deadlocked", stated.deadlocked);
    json.put("blocked", stated.blocked);
    for (String key : new String[] {"says", "never_says"}) {
      if (!Lab.setting(key, "").isEmpty()) {
        json.put(key, Lab.setting(key));
      }
    }
    json.put("secrets", Collections.singleton(Lab.SECRET));
    Path partial = Files.write(Paths.get(file + ".part"), render(json).getBytes(StandardCharsets.UTF_8));
    Files.move(partial, Paths.get(file), StandardCopyOption.ATOMIC_MOVE);
  }

  // A JSON library would add its classes to every heap and its version to every class path.
  private static String render(Object value) {
    if (value instanceof Map) {
      return ((Map<?, ?>) value).entrySet().stream()
          .map(entry -> render(entry.getKey()) + ":" + render(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof Collection) {
      return ((Collection<?>) value).stream().map(Truth::render).collect(Collectors.joining(",", "[", "]"));
    }
    if (value instanceof String) {
      return '"' + ((String) value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
    return String.valueOf(value);
  }
}
