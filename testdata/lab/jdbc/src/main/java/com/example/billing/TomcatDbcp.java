package com.example.billing;

import lab.Lab;
import lab.pools.Lender;
import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;

/** Tomcat's relocated copy of DBCP 2 and commons-pool2, registered with JMX as Tomcat does it. */
public final class TomcatDbcp {
  public static void main(String[] args) throws Exception {
    BasicDataSource source = new BasicDataSource();
    source.setDriverClassName(Database.DRIVER);
    source.setUrl(Database.URL);
    source.setUsername(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setMaxTotal(Lender.CAPACITY);
    source.setMaxWaitMillis(Lender.MAX_WAIT);
    source.setJmxName("billing:type=DataSource");
    Database.tell(source);
  }
}
