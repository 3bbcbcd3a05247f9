package com.example.office;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import lab.Lab;
import lab.Truth;

/** The benchmark's heaps: "count" of what the setting "shape" names, or an archive or a depot that fills the heap. */
public final class Hoard {
  private static Object kept;

  public static void main(String[] args) {
    String shape = Lab.setting("shape");
    if (shape.equals("archive")) {
      kept = new Archive();
      fillHeap(() -> ((Archive) kept).fileLetter());
      Truth.verdict("memory", "The JVM ran out of memory.").owner("Archive.byNumber");
    } else if (shape.equals("depot")) {
      kept = new Depot();
      fillHeap(() -> ((Depot) kept).receiveParcel());
      Truth.verdict("memory", "The JVM ran out of memory.").owner("Depot.backlog");
    } else {
      kept = build(shape, Lab.number("count"));
      Truth.verdict("healthy", "The JVM keeps much, and has room for it.").owner("Hoard.kept");
    }
  }

  private static void fillHeap(Runnable grow) {
    try {
      while (true) {
        grow.run();
      }
    } catch (OutOfMemoryError dumped) {
      kept = null;
    }
  }

  private static List<Object> build(String shape, int count) {
    List<Object> items = shape.equals("list") ? new LinkedList<>() : new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(shape.equals("loaders") ? withOwnLoader() : shape.equals("list") ? null : new Object());
    }
    return items;
  }

  private static Object withOwnLoader() {
    return Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
  }
}
