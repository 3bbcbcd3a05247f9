package com.example.archive;

import lab.Lab;
import lab.pools.Lender;
import org.h2.jdbcx.JdbcConnectionPool;

/** H2's pool, which only counts its loans, and whose borrowers poll. */
public final class H2 {
  public static void main(String[] args) throws Exception {
    JdbcConnectionPool source = JdbcConnectionPool.create(Memory.URL, Memory.USER, Lab.SECRET);
    source.setMaxConnections(Lender.CAPACITY);
    source.setLoginTimeout(Lender.MAX_WAIT / 1000);
    Memory.tell(source);
  }
}
