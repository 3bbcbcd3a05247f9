package com.example.office;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/** Data for the benchmark: a backlog of parcels, each of which its customer has too. */
final class Depot {
  private static final int CUSTOMERS = 200_000;

  private final Queue<Parcel> backlog = new ArrayDeque<>();
  private final Map<String, Customer> customers = new HashMap<>();
  private final Random random = new Random(2);
  private long received;

  private static final class Customer {
    final Set<Parcel> expected = new HashSet<>();
  }

  private static final class Parcel {
    final List<Scan> scans = new ArrayList<>(3);
    String label;
    Customer customer;
    Double weight;
  }

  private static final class Scan {
    long time;
    String station;
  }

  void receiveParcel() {
    Parcel parcel = new Parcel();
    parcel.label = "P-" + received++;
    parcel.weight = random.nextDouble();
    parcel.customer = customers.computeIfAbsent("c" + random.nextInt(CUSTOMERS), name -> new Customer());
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      Scan scan = new Scan();
      scan.time = received;
      scan.station = left == 1 ? "gate" : "belt";
      parcel.scans.add(scan);
    }
    parcel.customer.expected.add(parcel);
    backlog.add(parcel);
  }
}
