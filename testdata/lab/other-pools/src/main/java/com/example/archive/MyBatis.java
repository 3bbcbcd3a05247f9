package com.example.archive;

import lab.Lab;
import lab.pools.Lender;
import org.apache.ibatis.datasource.pooled.PooledDataSource;

/** MyBatis's pool, which lists its active connections. */
public final class MyBatis {
  public static void main(String[] args) throws Exception {
    PooledDataSource source = new PooledDataSource("org.h2.Driver", Memory.URL, Memory.USER, Lab.SECRET);
    source.setPoolMaximumActiveConnections(Lender.CAPACITY);
    source.setPoolMaximumCheckoutTime(Lender.MAX_WAIT);
    source.setPoolTimeToWait(Lender.MAX_WAIT);
    Memory.tell(source);
  }
}
