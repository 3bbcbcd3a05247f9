package com.example.office;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;

/** At shutdown, each of two threads waits for the other to end. */
public final class JoinCycle {
  private final CountDownLatch shuttingDown = new CountDownLatch(3);
  private Thread reader;
  private Thread writer;

  private void stopAfterPeer() throws InterruptedException {
    Lab.meet(shuttingDown);
    (Thread.currentThread() == reader ? writer : reader).join();
  }

  public static void main(String[] args) {
    JoinCycle link = new JoinCycle();
    link.reader = Lab.start("link-reader", link::stopAfterPeer);
    link.writer = Lab.start("link-writer", link::stopAfterPeer);
    link.shuttingDown.countDown();
    Thread closer = Lab.start("closer", link.reader::join);
    Lab.awaitParked(link.reader, link.writer, closer);
    Truth.verdict("deadlock", "Two threads join each other, and a third joins one of them.")
        .deadlocked(link.reader, link.writer)
        .blocked(closer);
  }
}
