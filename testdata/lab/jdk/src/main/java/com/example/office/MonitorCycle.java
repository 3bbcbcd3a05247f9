package com.example.office;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;

/** Two moves lock two rooms in opposite order. Threads in Object.wait show the rooms as locked too. */
public final class MonitorCycle {
  private static final class Room {
    int desks;

    synchronized void moveDeskTo(Room other, CountDownLatch bothLocked) {
      desks--;
      Lab.meet(bothLocked);
      other.addDesk();
    }

    synchronized void addDesk() {
      desks++;
    }

    synchronized void awaitDesks(int wanted) throws InterruptedException {
      while (desks < wanted) {
        wait();
      }
    }
  }

  public static void main(String[] args) {
    Room east = new Room();
    Room west = new Room();
    Thread planner = Lab.start("planner", () -> east.awaitDesks(10));
    Thread unrelated = Lab.start("annex-planner", () -> new Room().awaitDesks(10));
    Lab.awaitParked(planner, unrelated);
    CountDownLatch bothLocked = new CountDownLatch(2);
    Thread toWest = Lab.start("move-west", () -> east.moveDeskTo(west, bothLocked));
    Thread toEast = Lab.start("move-east", () -> west.moveDeskTo(east, bothLocked));
    Lab.awaitParked(toWest, toEast);
    Thread[] deliveries = Lab.start("delivery", 2, west::addDesk);
    Lab.awaitParked(deliveries);
    Truth.verdict("deadlock", "Two monitors are locked in opposite order, and a thread in wait() cannot get one back.")
        .lock("monitor", "east")
        .lock("monitor", "west")
        .deadlocked(toWest, toEast)
        .blocked(deliveries)
        .blocked(planner);
  }
}
