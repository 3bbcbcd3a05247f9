package com.example.store;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import lab.Journal;
import lab.Lab;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ships the log to a collector over TCP, behind logback's bounded queue. */
class CollectorAppender extends AppenderBase<ILoggingEvent> {
  private final Socket socket = new Socket();

  static void installIfConfigured() {
    if (Lab.number("collector.port", 0) == 0) {
      return;
    }
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    CollectorAppender collector = new CollectorAppender();
    collector.setContext(context);
    collector.start();
    AsyncAppender queue = new AsyncAppender();
    queue.setName("collector");
    queue.setContext(context);
    queue.setQueueSize(32);
    queue.setDiscardingThreshold(0);
    queue.addAppender(collector);
    queue.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(queue);
  }

  @Override
  protected void append(ILoggingEvent event) {
    try (Journal entry = Journal.begin("log")) {
      if (!socket.isConnected()) {
        socket.setSendBufferSize(4096);
        socket.connect(new InetSocketAddress(Lab.LOOPBACK, Lab.number("collector.port")));
      }
      socket.getOutputStream().write((event + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      addError("the collector is gone", failure);
    }
  }
}
