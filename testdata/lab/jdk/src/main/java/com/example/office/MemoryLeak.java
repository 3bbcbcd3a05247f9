package com.example.office;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lab.Truth;

/** A cache with no eviction fills the heap, beside a smaller list that is not the cause. */
public final class MemoryLeak {
  private static final List<byte[]> TEMPLATES = new ArrayList<>();
  private static final Map<String, Preview> PREVIEWS = new HashMap<>();

  private static final class Preview {
    final byte[] pixels = new byte[1024];
  }

  public static void main(String[] args) {
    for (int i = 0; i < 100; i++) {
      TEMPLATES.add(new byte[40_000]);
    }
    try {
      for (int document = 0; ; document++) {
        PREVIEWS.put("document-" + document, new Preview());
      }
    } catch (OutOfMemoryError dumped) {
      PREVIEWS.clear();
    }
    Truth.verdict("healthy", "A map of previews grew until the JVM ran out of memory. No thread hangs.")
        .retainer("PREVIEWS", PREVIEWS.getClass());
  }
}
