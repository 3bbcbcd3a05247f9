package com.example.mail;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import lab.Lab;
import lab.Truth;
import lab.pools.Stories;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** A pool of one session, whose place is not with any borrower while two senders wait. */
public final class BetweenLoans extends BasePooledObjectFactory<Session> {
  private final ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final GenericObjectPool<Session> pool = new GenericObjectPool<>(this);
  private volatile boolean refuses;

  private BetweenLoans() throws IOException {}

  @Override
  public Session create() throws IOException {
    if (refuses) {
      throw new IOException("refused");
    }
    return new Session();
  }

  @Override
  public PooledObject<Session> wrap(Session session) {
    return new DefaultPooledObject<>(session);
  }

  @Override
  public void destroyObject(PooledObject<Session> session) throws IOException {
    if (Stories.is("stuck-destroy")) {
      try (Socket goodbye = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
        goodbye.getInputStream().read();
      }
    }
  }

  private Thread[] startSenders() {
    Thread[] senders = Lab.start("sender", 2, () -> pool.returnObject(pool.borrowObject()));
    Lab.awaitParked(senders);
    return senders;
  }

  private void stuckDestroy() {
    Thread bulk = Lab.start("bulk", () -> pool.invalidateObject(pool.borrowObject()));
    Lab.awaitInside(".read", bulk);
    startSenders();
    Truth.verdict("stall", "Destroying the only session waits for a silent server.").cause("stuck-holders", bulk).likely();
  }

  private void unfilled() throws Exception {
    pool.setMinIdle(1);
    pool.setTimeBetweenEvictionRunsMillis(Lab.LONG_MILLIS);
    Session only = pool.borrowObject();
    Thread[] senders = startSenders();
    refuses = true;
    try {
      pool.invalidateObject(only);
    } catch (IOException expected) {
      refuses = false;
    }
    Truth.verdict("stall", "Replacing the only session failed once, and the evictor's next run is far off.")
        .cause("lost-wakeup", senders)
        .likely();
  }

  private void readLater() throws Exception {
    AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();
    channel.connect(silent.getLocalSocketAddress()).get();
    CompletionHandler<Integer, Session> giveBack =
        new CompletionHandler<Integer, Session>() {
          @Override
          public void completed(Integer bytes, Session session) {
            pool.returnObject(session);
          }

          @Override
          public void failed(Throwable failure, Session session) {
            pool.returnObject(session);
          }
        };
    channel.read(ByteBuffer.allocate(1), pool.borrowObject(), giveBack);
  }

  public static void main(String[] args) throws Exception {
    BetweenLoans story = new BetweenLoans();
    story.pool.setMaxTotal(1);
    if (Stories.is("stuck-destroy")) {
      story.stuckDestroy();
    } else if (Stories.is("in-flight")) {
      story.readLater();
      story.startSenders();
      Truth.verdict("starvation", "The callback of a pending read will return the only session.").cause("saturation").likely();
    } else {
      story.unfilled();
    }
  }
}
