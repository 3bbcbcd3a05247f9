package lab;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A running service's own record: which thread began and ended what, and when. It has no thread and
 * no lock, and adds no frame around the work, so that it leaves the dumps as they would be.
 */
public final class Journal implements AutoCloseable {
  private static final AtomicLong COUNT = new AtomicLong();
  private static final FileOutputStream FILE = openFile();

  private final long number = COUNT.incrementAndGet();
  private final String work;

  private Journal(String work) {
    this.work = work;
  }

  public static Journal begin(String work) {
    Journal entry = new Journal(work);
    entry.write();
    return entry;
  }

  @Override
  public void close() {
    write();
  }

  /** An entry's first line is its beginning, and its second is its end. */
  private void write() {
    String thread = Thread.currentThread().getName();
    String line = number + "\t" + System.currentTimeMillis() + "\t" + work + "\t" + thread + "\n";
    try {
      FILE.write(line.getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static FileOutputStream openFile() {
    try {
      return new FileOutputStream("journal.tsv", true);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
