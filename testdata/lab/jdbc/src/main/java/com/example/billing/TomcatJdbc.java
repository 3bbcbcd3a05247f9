package com.example.billing;

import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.tomcat.jdbc.pool.DataSource;

/** Tomcat's own JDBC pool. */
public final class TomcatJdbc {
  public static void main(String[] args) throws Exception {
    DataSource source = new DataSource();
    source.setDriverClassName(Database.DRIVER);
    source.setUrl(Database.URL);
    source.setUsername(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setInitialSize(0);
    source.setMinIdle(0);
    source.setMaxIdle(Lender.CAPACITY);
    source.setMaxActive(Lender.CAPACITY);
    source.setMaxWait(Lender.MAX_WAIT);
    source.setFairQueue(!Lab.flag("unfair"));
    source.setLogAbandoned(Lab.flag("records"));
    source.setRollbackOnReturn(true);
    source.setDefaultAutoCommit(!Stories.is("stuck-return"));
    Database.tell(source);
  }
}
