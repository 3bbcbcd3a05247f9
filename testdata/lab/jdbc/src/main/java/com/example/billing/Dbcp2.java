package com.example.billing;

import lab.Lab;
import lab.pools.Lender;
import org.apache.commons.dbcp2.BasicDataSource;

/** DBCP 2, with a keyed pool of statements inside each connection. */
public final class Dbcp2 {
  public static void main(String[] args) throws Exception {
    BasicDataSource source = new BasicDataSource();
    source.setDriverClassName(Database.DRIVER);
    source.setUrl(Database.URL);
    source.setUsername(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setMaxTotal(Lender.CAPACITY);
    source.setMaxWaitMillis(Lender.MAX_WAIT);
    source.setPoolPreparedStatements(true);
    source.setRemoveAbandonedOnBorrow(Lab.flag("reclaims"));
    Database.tell(source);
  }
}
