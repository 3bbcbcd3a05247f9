package com.example.mail;

import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/** A pool of commons-pool 1. */
public final class Pool1 extends Lender.Of<Session> {
  private static final class Sessions extends BasePoolableObjectFactory<Session> {
    @Override
    public Session makeObject() {
      return new Session();
    }
  }

  private final GenericObjectPool<Session> pool;

  private Pool1(GenericObjectPool<Session> pool) {
    super("GenericObjectPool", "sessions");
    this.pool = pool;
  }

  @Override
  protected Session borrow() throws Exception {
    return pool.borrowObject();
  }

  @Override
  protected void giveBack(Session session) throws Exception {
    pool.returnObject(session);
  }

  public static void main(String[] args) throws Exception {
    GenericObjectPool<Session> pool = new GenericObjectPool<>(new Sessions());
    pool.setMaxActive(CAPACITY);
    pool.setMaxWait(MAX_WAIT);
    Stories.tell(new Pool1(pool));
  }
}
