package com.example.office;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import lab.Lab;
import lab.Truth;

/** Runs out of memory in the way that the setting "fault" names, beside a constant list that is not the cause. */
public final class MemoryLeak {
  private static final List<byte[]> TEMPLATES = new ArrayList<>();
  private static final Map<String, Object> PREVIEWS = new HashMap<>();
  private static final ThreadLocal<List<Preview>> RECENT = ThreadLocal.withInitial(ArrayList::new);
  private static final ExecutorService PRINTERS = Executors.newFixedThreadPool(40);

  /** Given up after the error, so that the lab has room to finish. */
  private static byte[] reserve = new byte[4_000_000];

  private static class Preview {
    final byte[] pixels = new byte[1024];
  }

  private static final class SpooledPreview extends Preview {
    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      waitForPrinter(this);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 100; i++) {
      TEMPLATES.add(new byte[40_000]);
    }
    String fault = Lab.setting("fault", "");
    try {
      for (int document = 0; ; document++) {
        render(fault, document);
      }
    } catch (OutOfMemoryError | ExecutionException dumped) {
      reserve = null;
      TEMPLATES.clear();
      if (!fault.equals("direct")) {
        PREVIEWS.clear();
      }
    }
    Truth.verdict("memory", "The JVM ran out of memory. No thread hangs.").owner(ownerOf(fault));
  }

  private static void render(String fault, int document) throws InterruptedException, ExecutionException {
    String name = Lab.SECRET + document;
    switch (fault) {
      case "thread-locals":
        PRINTERS.submit(() -> RECENT.get().add(new Preview())).get();
        break;
      case "backlog":
        Preview preview = new Preview();
        PRINTERS.execute(() -> print(preview));
        break;
      case "one-request":
        renderAll();
        break;
      case "huge-array":
        readAttachment(1_195_725_856);
        break;
      case "finalizer":
        new SpooledPreview();
        break;
      case "direct":
        PREVIEWS.put(name, ByteBuffer.allocateDirect(100_000));
        break;
      case "class-loaders":
        PREVIEWS.put(name, Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {List.class}, (p, m, a) -> null));
        break;
      default:
        PREVIEWS.put(name, new Preview());
    }
  }

  private static String ownerOf(String fault) {
    switch (fault) {
      case "thread-locals":
        return "MemoryLeak.RECENT";
      case "backlog":
        return "MemoryLeak.PRINTERS";
      case "one-request":
        return "MemoryLeak.renderAll";
      case "huge-array":
        return "MemoryLeak.readAttachment";
      case "finalizer":
        return "SpooledPreview.finalize";
      default:
        return "MemoryLeak.PREVIEWS";
    }
  }

  private static void renderAll() {
    for (List<Preview> pages = new ArrayList<>(); ; ) {
      pages.add(new Preview());
    }
  }

  private static byte[] readAttachment(int length) {
    return new byte[length];
  }

  private static void print(Preview preview) {
    try {
      Thread.sleep(preview.pixels.length);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private static void waitForPrinter(Preview preview) {
    while (reserve != null) {
      LockSupport.parkNanos(preview, 100_000_000);
    }
  }
}
