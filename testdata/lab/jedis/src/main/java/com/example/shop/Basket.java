package com.example.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import redis.clients.jedis.Jedis;

/** The places where applications keep the connections of a unit of work. */
interface Basket {
  void keep(Jedis jedis);

  Jedis latest();

  static Basket of(String kind) {
    switch (kind) {
      case "list":
        return new InList();
      case "array":
        return new InArray();
      case "linked":
        return new InNodes();
      case "thread-local":
        return new InThreadLocal();
      case "map-by-thread":
        return new InMapByThread();
      default:
        throw new IllegalArgumentException(kind);
    }
  }

  final class InList implements Basket {
    private final List<Jedis> opened = new ArrayList<>();

    @Override
    public void keep(Jedis jedis) {
      opened.add(jedis);
    }

    @Override
    public Jedis latest() {
      return opened.get(opened.size() - 1);
    }
  }

  final class InArray implements Basket {
    private final Object[] slots = new Object[8];
    private int used;

    @Override
    public void keep(Jedis jedis) {
      slots[used++] = jedis;
    }

    @Override
    public Jedis latest() {
      return (Jedis) slots[used - 1];
    }
  }

  /** A journal of steps, which buries each connection under the steps that follow it. */
  final class InNodes implements Basket {
    private static final int STEPS_PER_CONNECTION = 12;

    private Step last;

    private static final class Step {
      final Step before;
      final Jedis opened;

      Step(Step before, Jedis opened) {
        this.before = before;
        this.opened = opened;
      }
    }

    @Override
    public void keep(Jedis jedis) {
      for (int i = 0; i < STEPS_PER_CONNECTION; i++) {
        last = new Step(last, i == 0 ? jedis : null);
      }
    }

    @Override
    public Jedis latest() {
      Step step = last;
      while (step.opened == null) {
        step = step.before;
      }
      return step.opened;
    }
  }

  final class InThreadLocal implements Basket {
    private static final ThreadLocal<InList> BOUND = ThreadLocal.withInitial(InList::new);

    @Override
    public void keep(Jedis jedis) {
      BOUND.get().keep(jedis);
    }

    @Override
    public Jedis latest() {
      return BOUND.get().latest();
    }
  }

  final class InMapByThread implements Basket {
    private static final Map<Thread, InList> BOUND = new ConcurrentHashMap<>();

    @Override
    public void keep(Jedis jedis) {
      BOUND.computeIfAbsent(Thread.currentThread(), thread -> new InList()).keep(jedis);
    }

    @Override
    public Jedis latest() {
      return BOUND.get(Thread.currentThread()).latest();
    }
  }
}
