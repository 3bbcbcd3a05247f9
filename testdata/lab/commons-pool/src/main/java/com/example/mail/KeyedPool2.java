package com.example.mail;

import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;

/** One key of a keyed pool of commons-pool2. */
public final class KeyedPool2 extends Lender.Of<Session> {
  private static final class Sessions extends BaseKeyedPooledObjectFactory<String, Session> {
    @Override
    public Session create(String relay) {
      return new Session();
    }

    @Override
    public PooledObject<Session> wrap(Session session) {
      return new DefaultPooledObject<>(session);
    }
  }

  private final GenericKeyedObjectPool<String, Session> pool;
  private final String relay;

  private KeyedPool2(GenericKeyedObjectPool<String, Session> pool, String relay) {
    super("GenericKeyedObjectPool", relay);
    this.pool = pool;
    this.relay = relay;
  }

  @Override
  protected Session borrow() throws Exception {
    return pool.borrowObject(relay);
  }

  @Override
  protected void giveBack(Session session) {
    pool.returnObject(relay, session);
  }

  public static void main(String[] args) throws Exception {
    GenericKeyedObjectPool<String, Session> pool = new GenericKeyedObjectPool<>(new Sessions());
    pool.setMaxTotalPerKey(CAPACITY);
    pool.setMaxWaitMillis(MAX_WAIT);
    pool.setMaxTotal(Stories.is("shared-limit") ? CAPACITY : -1);
    Stories.tell(new KeyedPool2(pool, "relay-a"), new KeyedPool2(pool, "relay-b"));
  }
}
