package com.example.billing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.postgresql.PGConnection;

/** PostgreSQL behind any JDBC pool. */
final class Database extends Lender.Of<Connection> {
  static final String DRIVER = "org.postgresql.Driver";
  static final String USER = Stories.is("refused") ? "stranger" : "lab";

  /** The kernel accepts connections on its behalf, and nothing ever answers them. */
  private static final ServerSocket SILENT = Stories.is("stuck-creation") ? listen() : null;

  private static final String ADDRESS =
      Lab.LOOPBACK + ":" + (SILENT != null ? SILENT.getLocalPort() : Lab.number("postgresql.port"));
  static final String URL =
      "jdbc:postgresql://" + ADDRESS + "/postgres?sslmode=disable&password=" + Lab.SECRET
          + (Stories.is("stuck-return") ? "&socketFactory=" + Mute.class.getName() : "");

  private final DataSource source;

  private Database(DataSource source) {
    super(source.getClass().getSimpleName(), ADDRESS);
    this.source = source;
  }

  static void tell(DataSource source) throws Exception {
    Stories.tell(new Database(source));
  }

  private static ServerSocket listen() {
    try {
      return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  protected Connection borrow() throws SQLException {
    return source.getConnection();
  }

  @Override
  protected void giveBack(Connection connection) throws SQLException {
    connection.close();
  }

  @Override
  protected void use(Connection connection) throws SQLException {
    execute(connection, "select 1");
  }

  /** A careless caller leaves its statement open too, which some pools keep track of. */
  @Override
  protected void lose() throws SQLException {
    Connection connection = borrow();
    if (Lab.flag("open.statement")) {
      connection.createStatement().executeQuery("select 1");
    }
  }

  @Override
  protected void askInVain(Connection connection) throws SQLException {
    execute(connection, "select pg_sleep(3600)");
  }

  /** The pool rolls the open transaction back. */
  @Override
  protected void stallInReturn(Lab.Work work) throws Exception {
    try (Connection connection = borrow()) {
      connection.setAutoCommit(false);
      use(connection);
      work.run();
      Mute.on = true;
    }
  }

  @Override
  protected void withInnerOnly(Lab.Work work) throws Exception {
    PGConnection inner = borrow().unwrap(PGConnection.class);
    work.run();
    inner.getNotifications();
  }

  /** Only HikariCP can be suspended. By reflection, since the other pools' scenarios run on older JDKs. */
  @Override
  protected void halt() throws ReflectiveOperationException {
    Object pool = source.getClass().getMethod("getHikariPoolMXBean").invoke(source);
    pool.getClass().getMethod("suspendPool").invoke(pool);
  }

  @Override
  protected String loggingIn() {
    return "ConnectionFactoryImpl.doAuthentication";
  }
}
