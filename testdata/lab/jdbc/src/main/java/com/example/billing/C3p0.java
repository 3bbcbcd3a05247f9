package com.example.billing;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import lab.Lab;
import lab.pools.Lender;

/** c3p0, where a timeout of 0 means none. */
public final class C3p0 {
  public static void main(String[] args) throws Exception {
    ComboPooledDataSource source = new ComboPooledDataSource();
    source.setDriverClass(Database.DRIVER);
    source.setJdbcUrl(Database.URL);
    source.setUser(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setMaxPoolSize(Lender.CAPACITY);
    source.setCheckoutTimeout(Math.max(Lender.MAX_WAIT, 0));
    if (Lab.flag("records")) {
      source.setUnreturnedConnectionTimeout(Lab.LONG_MILLIS / 1000);
      source.setDebugUnreturnedConnectionStackTraces(true);
    }
    Database.tell(source);
  }
}
