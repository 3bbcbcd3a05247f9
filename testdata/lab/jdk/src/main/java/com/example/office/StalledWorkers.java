package com.example.office;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** Every worker of a server reads from a peer that never answers. No pool or lock is involved. */
public final class StalledWorkers {
  private static final int WORKERS = 8;
  private static ServerSocket silentPeer;

  private static void askPeer() throws Exception {
    try (Socket socket = new Socket(Lab.LOOPBACK, silentPeer.getLocalPort())) {
      socket.getInputStream().read();
    }
  }

  public static void main(String[] args) throws Exception {
    silentPeer = new ServerSocket(0, 50, InetAddress.getByName(Lab.LOOPBACK));
    List<Thread> threads = new ArrayList<>();
    ExecutorService server = Executors.newFixedThreadPool(WORKERS, Lab.named("http-nio-8080-exec", threads));
    for (int request = 0; request < 2 * WORKERS; request++) {
      server.execute(Lab.task(StalledWorkers::askPeer));
    }
    Thread[] workers = threads.toArray(new Thread[0]);
    Lab.awaitInside("read", workers);
    Truth.verdict("stall", "All workers read a socket with no timeout, and requests queue behind them.")
        .cause("stuck-holders", workers);
  }
}
