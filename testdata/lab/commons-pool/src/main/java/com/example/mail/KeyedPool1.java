package com.example.mail;

import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool.BaseKeyedPoolableObjectFactory;
import org.apache.commons.pool.impl.GenericKeyedObjectPool;

/** One key of a keyed pool of commons-pool 1. */
public final class KeyedPool1 extends Lender.Of<Session> {
  private static final class Sessions extends BaseKeyedPoolableObjectFactory<String, Session> {
    @Override
    public Session makeObject(String relay) {
      return new Session();
    }
  }

  private final GenericKeyedObjectPool<String, Session> pool;
  private final String relay;

  private KeyedPool1(GenericKeyedObjectPool<String, Session> pool, String relay) {
    super("GenericKeyedObjectPool", relay);
    this.pool = pool;
    this.relay = relay;
  }

  @Override
  protected Session borrow() throws Exception {
    return pool.borrowObject(relay);
  }

  @Override
  protected void giveBack(Session session) throws Exception {
    pool.returnObject(relay, session);
  }

  public static void main(String[] args) throws Exception {
    GenericKeyedObjectPool<String, Session> pool = new GenericKeyedObjectPool<>(new Sessions());
    pool.setMaxActive(CAPACITY);
    pool.setMaxWait(MAX_WAIT);
    pool.setMaxTotal(Stories.is("shared-limit") ? CAPACITY : -1);
    Stories.tell(new KeyedPool1(pool, "relay-a"), new KeyedPool1(pool, "relay-b"));
  }
}
