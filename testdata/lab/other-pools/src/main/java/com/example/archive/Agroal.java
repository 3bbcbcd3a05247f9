package com.example.archive;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.time.Duration;
import lab.Lab;
import lab.pools.Lender;

/** Agroal, which lists all its connections and hands free ones to its waiters. */
public final class Agroal {
  public static void main(String[] args) throws Exception {
    AgroalDataSourceConfigurationSupplier config = new AgroalDataSourceConfigurationSupplier();
    config
        .connectionPoolConfiguration()
        .maxSize(Lender.CAPACITY)
        .acquisitionTimeout(Duration.ofMillis(Lender.MAX_WAIT))
        .connectionFactoryConfiguration()
        .jdbcUrl(Memory.URL)
        .principal(new NamePrincipal(Memory.USER))
        .credential(new SimplePassword(Lab.SECRET));
    Memory.tell(AgroalDataSource.from(config));
  }
}
