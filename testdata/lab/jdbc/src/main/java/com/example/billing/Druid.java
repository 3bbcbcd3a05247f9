package com.example.billing;

import com.alibaba.druid.pool.DruidDataSource;
import lab.Lab;
import lab.pools.Lender;

/** Druid. */
public final class Druid {
  public static void main(String[] args) throws Exception {
    DruidDataSource source = new DruidDataSource();
    source.setDriverClassName(Database.DRIVER);
    source.setUrl(Database.URL);
    source.setUsername(Database.USER);
    source.setPassword(Lab.SECRET);
    source.setMaxActive(Lender.CAPACITY);
    source.setMaxWait(Lender.MAX_WAIT);
    source.setValidationQuery("select 1");
    source.setFilters("stat");
    source.setRemoveAbandoned(Lab.flag("records"));
    Database.tell(source);
  }
}
