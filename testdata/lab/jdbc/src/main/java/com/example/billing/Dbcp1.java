package com.example.billing;

import lab.Lab;
import lab.pools.Lender;
import org.apache.commons.dbcp.BasicDataSource;

/** DBCP 1, on commons-pool 1. */
public final class Dbcp1 {
  public static void main(String[] args) throws Exception {
    BasicDataSource source = new BasicDataSource();
    source.setDriverClassName(Database.DRIVER);
    source.setUrl(Database.URL);
    source.setUsername(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setMaxActive(Lender.CAPACITY);
    source.setMaxWait(Lender.MAX_WAIT);
    Database.tell(source);
  }
}
