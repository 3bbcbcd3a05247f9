package com.example.reviews;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.event.CommandFailedEvent;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import com.mongodb.event.CommandSucceededEvent;
import com.mongodb.event.ConnectionPoolListener;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.bson.Document;

/** The MongoDB driver. It hands out no connection, but calls listeners while it holds one. */
public final class Mongo extends Lender implements CommandListener {
  private static final String ADDRESS = Lab.LOOPBACK + ":" + Lab.setting("mongodb.port");
  private static final ThreadLocal<Lab.Work> ON_COMMAND = new ThreadLocal<>();
  private static final ThreadLocal<Boolean> FAIL_CHECK_OUT = ThreadLocal.withInitial(() -> false);

  /** Not an Exception, which the driver would catch. */
  private static final class BrokenListener extends Error {}

  private final MongoClient client;

  private Mongo() {
    super("DefaultConnectionPool", ADDRESS);
    client =
        MongoClients.create(
            MongoClientSettings.builder()
                .applyConnectionString(new ConnectionString("mongodb://lab:" + Lab.SECRET + "@" + ADDRESS))
                .applyToConnectionPoolSettings(
                    pool ->
                        pool.maxSize(CAPACITY)
                            .maxWaitTime(MAX_WAIT, TimeUnit.MILLISECONDS)
                            .addConnectionPoolListener(poolListener()))
                .addCommandListener(this)
                .build());
  }

  /** A proxy, since the interface's methods differ between versions. */
  private static ConnectionPoolListener poolListener() {
    return (ConnectionPoolListener)
        Proxy.newProxyInstance(
            Mongo.class.getClassLoader(),
            new Class<?>[] {ConnectionPoolListener.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("connectionCheckedOut") && FAIL_CHECK_OUT.get()) {
                throw new BrokenListener();
              }
              return method.getName().equals("hashCode") ? 0 : null;
            });
  }

  private static Document run(MongoClient client, Document command) {
    return client.getDatabase("admin").runCommand(command);
  }

  @Override
  public void commandStarted(CommandStartedEvent event) {
    Lab.Work work = ON_COMMAND.get();
    if (work != null && !event.getCommandName().startsWith("sasl")) {
      ON_COMMAND.remove();
      Lab.task(work).run();
    }
  }

  @Override
  public void commandSucceeded(CommandSucceededEvent event) {}

  @Override
  public void commandFailed(CommandFailedEvent event) {}

  @Override
  protected Object with(Lab.Work work) {
    ON_COMMAND.set(work);
    return run(client, new Document("ping", 1));
  }

  /** An error from a listener makes the driver drop the connection that it has just checked out. */
  @Override
  protected void lose() {
    FAIL_CHECK_OUT.set(true);
    try {
      run(client, new Document("ping", 1));
    } catch (BrokenListener expected) {
      FAIL_CHECK_OUT.remove();
    }
  }

  @Override
  protected void stall(Lab.Work work) {
    ON_COMMAND.set(work);
    run(client, new Document("sleep", 1).append("millis", Lab.LONG_MILLIS).append("lock", "none"));
  }

  @Override
  protected String loggingIn() {
    return "SaslAuthenticator.sendSaslContinue";
  }

  private static void prepareServer() {
    try (MongoClient admin = MongoClients.create("mongodb://" + ADDRESS)) {
      run(admin, new Document("createUser", "lab").append("pwd", Lab.SECRET).append("roles", Collections.emptyList()));
      if (Stories.is("stuck-creation")) {
        Document silence =
            new Document("failCommands", Collections.singletonList("saslContinue"))
                .append("blockConnection", true)
                .append("blockTimeMS", Lab.LONG_MILLIS);
        run(admin, new Document("configureFailPoint", "failCommand").append("mode", "alwaysOn").append("data", silence));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    prepareServer();
    Stories.tell(new Mongo());
  }
}
