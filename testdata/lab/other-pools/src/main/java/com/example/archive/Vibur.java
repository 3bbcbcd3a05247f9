package com.example.archive;

import lab.Lab;
import lab.pools.Lender;
import org.vibur.dbcp.ViburDBCPDataSource;

/** Vibur, which counts its loans with a semaphore. */
public final class Vibur {
  public static void main(String[] args) throws Exception {
    ViburDBCPDataSource source = new ViburDBCPDataSource();
    source.setJdbcUrl(Memory.URL);
    source.setUsername(Memory.USER);
    source.setPassword(Lab.SECRET);
    source.setPoolInitialSize(1);
    source.setPoolMaxSize(Lender.CAPACITY);
    source.setConnectionTimeoutInMs(0);
    source.start();
    Memory.tell(source);
  }
}
