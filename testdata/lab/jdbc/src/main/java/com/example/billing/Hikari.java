package com.example.billing;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.util.Properties;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;

/** HikariCP, where a timeout of 0 means none. */
public final class Hikari {
  public static void main(String[] args) throws Exception {
    Properties newerSettings = new Properties();
    if (Stories.is("stuck-creation") || Stories.is("refused")) {
      newerSettings.setProperty("initializationFailTimeout", "-1");
    }
    HikariConfig config = new HikariConfig(newerSettings);
    config.setJdbcUrl(Database.URL);
    config.setUsername(Database.USER);
    config.setPassword(Lab.SECRET);
    config.setMaximumPoolSize(Lender.CAPACITY);
    config.setConnectionTimeout(Math.max(Lender.MAX_WAIT, 0));
    config.setAllowPoolSuspension(Stories.is("suspended"));
    config.setLeakDetectionThreshold(Lab.flag("records") ? Lab.LONG_MILLIS : 0);
    Database.tell(new HikariDataSource(config));
  }
}
