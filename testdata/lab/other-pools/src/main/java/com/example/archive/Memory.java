package com.example.archive;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import lab.pools.Lender;
import lab.pools.Stories;

/** A database in memory, behind any JDBC pool. */
final class Memory extends Lender.Of<Connection> {
  static final String URL = "jdbc:h2:mem:archive";
  static final String USER = "lab";

  private final DataSource source;

  private Memory(DataSource source) {
    super(source.getClass().getSimpleName(), "archive");
    this.source = source;
  }

  static void tell(DataSource source) throws Exception {
    Stories.tell(new Memory(source));
  }

  @Override
  protected Connection borrow() throws SQLException {
    return source.getConnection();
  }

  @Override
  protected void giveBack(Connection connection) throws SQLException {
    connection.close();
  }
}
