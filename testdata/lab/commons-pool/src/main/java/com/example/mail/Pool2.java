package com.example.mail;

import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** A pool of commons-pool2. */
public final class Pool2 extends Lender.Of<Session> {
  private static final class Sessions extends BasePooledObjectFactory<Session> {
    @Override
    public Session create() {
      return new Session();
    }

    @Override
    public PooledObject<Session> wrap(Session session) {
      return new DefaultPooledObject<>(session);
    }
  }

  private final GenericObjectPool<Session> pool;

  private Pool2(GenericObjectPool<Session> pool) {
    super("GenericObjectPool", "sessions");
    this.pool = pool;
  }

  @Override
  protected Session borrow() throws Exception {
    return pool.borrowObject();
  }

  @Override
  protected void giveBack(Session session) {
    pool.returnObject(session);
  }

  public static void main(String[] args) throws Exception {
    GenericObjectPool<Session> pool = new GenericObjectPool<>(new Sessions());
    pool.setMaxTotal(CAPACITY);
    pool.setMaxWaitMillis(MAX_WAIT);
    Stories.tell(new Pool2(pool));
  }
}
